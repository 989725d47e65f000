import { Dice } from '../dice.ts';
import type { Trial } from '../trial.ts';
import { anyJourney, differencesOf, travel } from './journey.ts';

/** A restart loses velocities, so cargo may slide a little. */
const SLIDE = 0.3;

/** A journey ends the same way with a crash, an eviction or a reload in the middle of it as without. */
export async function compareRestart(trial: Trial): Promise<void> {
  const dice = new Dice(trial.seed + 2e9);
  const journey = anyJourney(dice, Math.round(dice.between(3000, 6000)) * trial.length);
  const upset = dice.pick(['crash', 'crash', 'eviction', 'reload'] as const);
  const calm = await travel(trial, trial.world, journey, null);
  const found = differencesOf(trial, calm, await travel(trial, trial.world, journey, upset), SLIDE);
  // Two runs that are wrong in the same way must not pass.
  const once = new Set(['arrival', 'task', 'timer 1', ...Object.keys(calm.events)]);
  for (const event of once)
    if (calm.events[event] !== 1) found.push(`even without it, "${event}" fired ${calm.events[event] ?? 0} times`);
  for (const [thing, { by }] of Object.entries(calm.carried))
    if (!by && !thing.startsWith('@')) found.push(`even without it, nothing carries ${thing}`);
  trial.count(`journey with ${upset}`);
  if (found.length > 0) trial.fail('restart', `after ${upset}, ${found.join('; ')}, in ${JSON.stringify(journey)}`);
}
