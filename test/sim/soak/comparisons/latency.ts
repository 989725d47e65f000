import type { ReadonlyVec3, Rules, ServerRoom, Vec3, World } from '../../../../shared/index.ts';
import { UP } from '../../../../shared/math/vectors.ts';
import { Dice } from '../dice.ts';
import type { Trial } from '../trial.ts';
import { GOAL_LANE } from '../world/furniture.ts';
import { plus } from '../world/geometry.ts';
import { DRILLS, type Drill, FRAME_HZ } from './drills.ts';
import { joinAt } from './figure.ts';

const ROUND_TRIP_MS = 150;
const ATTEMPTS = 3;
/** Longer than any verdict takes to come. */
const VERDICT_MS = 700;
/** A target goes this far to each side, this far in front of the bot. */
const [STROKE, RANGE] = [1, 1.35];

interface Session {
  readonly name: string;
  readonly drill: Drill;
  readonly targetSpeed: number;
  readonly attempts: readonly { readonly hits: boolean; readonly speed: number }[];
}

/** One of the drills that the world allows. */
export function anySession(trial: Trial, dice: Dice): Session {
  const [name, drill] = dice.pick(Object.entries(DRILLS).filter(([, { applies }]) => applies(trial.world.definition)));
  const attempts = Array.from({ length: ATTEMPTS * trial.length }, (_, i) => ({
    hits: i % ATTEMPTS !== 1,
    speed: dice.between(4, 7),
  }));
  return { name, drill, attempts, targetSpeed: dice.between(1.2, 2.2) };
}

/** Two drills get the same verdicts over a 150 ms round trip as over none. */
export async function compareLatency(trial: Trial): Promise<void> {
  const dice = new Dice(trial.seed + 3e9);
  for (const session of [anySession(trial, dice), anySession(trial, dice)]) {
    const { name, attempts } = session;
    const near = await practise(trial, trial.world, session, 0);
    const far = await practise(trial, trial.world, session, ROUND_TRIP_MS / 2);
    for (const [i, attempt] of attempts.entries()) {
      const [expected, got] = [near[i], far[i]];
      trial.count(expected && got ? `${name} ${expected}` : `${name} unclear`);
      const detail = JSON.stringify({ ...attempt, targetSpeed: session.targetSpeed });
      if (expected && got && expected !== got)
        trial.fail('latency', `${name} ${i} was "${got}" at ${ROUND_TRIP_MS} ms, and "${expected}" at none: ${detail}`);
    }
  }
}

/** The verdict on each attempt, or null for one that was not clear. */
export async function practise(
  trial: Trial,
  world: World,
  session: Session,
  latencyMs: number,
): Promise<(string | null)[]> {
  const { drill, attempts, targetSpeed } = session;
  trial.trace('drill', { ...session, latencyMs });
  const verdicts: (string | null)[] = [];
  const words = new Set<string>();
  const home = plus(GOAL_LANE, UP, 1.6);
  const sway = (nowMs: number): Vec3 => {
    const along = ((nowMs / 1000) * targetSpeed) % (4 * STROKE);
    return plus(home, [Math.abs(along - 2 * STROKE) - STROKE, 0, -RANGE]);
  };
  let targetId = '';
  const rules: Rules = {
    onTick: (room) => room.objects.get(targetId)?.steer({ position: sway(room.nowMs) }),
    onHit: (_room, { object }) => void (['serve', 'sword'].includes(object.kind) && words.add('hit')),
    onImpact: (_room, { object, other }) => void ([object.id, other.id].includes(targetId) && words.add('hit')),
    onTouch: (_room, { player }) => void (player.id === targetId && drill === DRILLS.tag && words.add('touched')),
    onBlock: () => void words.add('blocked'),
    onStrike: () => void words.add('struck'),
    onEnter: (_room, { zone }) => void (zone.id === 'goal' && drill === DRILLS.save && words.add('goal')),
    messages: world.definition.messages?.toServer && {
      fire(room, { player, payload }) {
        const hit = room.castShot(player, player.head.position, payload.direction as Vec3);
        if ((hit?.player ?? hit?.object)?.id === targetId) words.add('hit');
      },
    },
  };
  await trial.inRoom(world, { rules, frameHz: FRAME_HZ }, async (sim) => {
    const server: ServerRoom = sim.server;
    const bot = await joinAt(sim, GOAL_LANE, { latencyMs, clientChecks: false });
    const other = drill.target === 'player' ? await joinAt(sim, plus(sway(sim.nowMs), UP, -1.6), { latencyMs }) : null;
    if (drill.target) targetId = other?.id ?? server.spawn('foe', { position: sway(server.nowMs) }).id;
    const frame = (nowMs: number): void => {
      server.stayAwake(500);
      bot.send();
      if (other && other.head[2] > 10) other.head = sway(nowMs);
      other?.send();
    };
    bot.hand = [0.4, 0, -0.1];
    await sim.run(500, frame);
    if (drill.holds) {
      const { id } = server.spawn(drill.holds, { position: plus(bot.head, bot.hand) });
      await sim.run(300, frame);
      const answer = await sim.settle(bot.room.hands.right.grab(id), frame);
      if (!answer.ok) trial.fail('latency', `a ${drill.holds} at rest could not be taken: ${answer.reason}`);
    }
    const target = (): ReadonlyVec3 =>
      bot.room.players.get(targetId)?.head.position ?? bot.room.objects.get(targetId)?.position ?? home;
    await sim.run(300, frame);
    for (const attempt of attempts) {
      words.clear();
      const plan = drill.attempt({ ...attempt, bot, server, home, target, judge: (word) => words.add(word) });
      let step = plan.next();
      while (!step.done) {
        frame(sim.nowMs);
        await sim.run(1000 / FRAME_HZ);
        step = plan.next();
      }
      await sim.run(VERDICT_MS + (drill === DRILLS.save ? 400 : 0), frame);
      verdicts.push(step.value ? [...words].sort().join(' and ') || 'missed' : null);
      trial.trace('verdict', verdicts.at(-1));
      for (const object of [...server.objects.values()]) if (object.kind === 'serve') object.destroy();
    }
  });
  return verdicts;
}
