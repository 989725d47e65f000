import { defineWorld } from '../../../shared/index.ts';
import { compareFarAway } from './comparisons/far-away.ts';
import { compareLatency } from './comparisons/latency.ts';
import { compareRestart } from './comparisons/restart.ts';
import { Dice } from './dice.ts';
import { playFaults } from './faults.ts';
import { playHandling } from './handling/run.ts';
import { playTransfers } from './transfers.ts';
import { type Failure, Trial, type TrialOptions } from './trial.ts';
import { describeWorld, type Generated, generate } from './world/generate.ts';

const TRIALS = {
  faults: playFaults,
  handling: playHandling,
  farAway: compareFarAway,
  restart: compareRestart,
  latency: compareLatency,
  transfers: playTransfers,
};
export const TRIAL_NAMES = Object.keys(TRIALS) as TrialName[];
export type TrialName = keyof typeof TRIALS;

const NO_WORLD = {} as Generated;

export interface Outcome {
  readonly seed: number;
  /** With the world's settings, and the objects that the message names. */
  readonly failure: (Failure & { readonly world: string }) | null;
  /** Faults, acts, and answers by request and outcome. */
  readonly counts: Readonly<Record<string, number>>;
}

export interface SoakOptions extends TrialOptions {
  /** In place of those that the seed draws. */
  readonly trials?: readonly TrialName[];
}

/** Generates one seed's world, and plays in it: under faults or roughly, and then for one comparison and transfers. Longer play has every trial. */
export async function soak(seed: number, options: SoakOptions = {}): Promise<Outcome> {
  // That trial has small worlds of its own.
  const generated = options.trials?.join() === 'transfers' ? NO_WORLD : await generate(seed);
  const world = options.tamper ? defineWorld(options.tamper(generated.world.definition)) : generated.world;
  const trial = new Trial(seed, generated, world, options);
  const dice = new Dice(-seed);
  const drawn = [dice.pick(['faults', 'handling'] as const), dice.pick(['farAway', 'restart', 'latency'] as const)];
  for (const line of options.trace && generated !== NO_WORLD ? describeWorld(generated, () => true) : [])
    options.trace?.(line);
  for (const name of options.trials ?? (trial.length > 1 ? TRIAL_NAMES : [...drawn, 'transfers' as const])) {
    options.trace?.(`== ${name}`);
    trial.count(`trial ${name}`);
    await TRIALS[name](trial);
    if (!trial.failure) continue;
    const words = trial.failure.message.split(/\W+/);
    const lines =
      name === 'transfers'
        ? [name]
        : [`${name}, on: ${generated.summary}`, ...describeWorld(generated, (each) => words.includes(each))];
    return { seed, failure: { ...trial.failure, world: lines.join('\n    ') }, counts: trial.counts };
  }
  return { seed, failure: null, counts: trial.counts };
}

/** A failure in words, with the command that replays it. */
export function report({ seed, failure }: Outcome, length = 1): string | null {
  if (!failure) return null;
  const alone = failure.world === 'transfers' ? '--trials transfers ' : '';
  return [
    `Seed ${seed} failed "${failure.checker}" at ${failure.atMs} ms: ${failure.message}`,
    `  During ${failure.world}`,
    `  Replay: npm run soak -- --from ${seed} --seeds 1 ${length === 1 ? '' : `--length ${length} `}${alone}--trace`,
  ].join('\n');
}
