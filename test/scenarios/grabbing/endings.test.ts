import type { ReleaseReason } from 'handhold';
import { expect, test } from 'vitest';
import { type Actor, at, copy, enter, expectNear, plus, start } from '../support.ts';
import { table } from './table.ts';

const world = table();
type Ann = Actor<typeof world>;
const ball = (ann: Ann) => ann.sim.server.objects.get('ball');

/** Ann has the ball, and is swinging it at 3 m/s. */
async function swinging() {
  const ended: { reason: string; speed: number; afterMs: number }[] = [];
  let sinceMs = 0;
  const sim = await start(world, {
    rules: {
      onRelease: (_room, { reason, linear, angular }) =>
        void ended.push({ reason, speed: Math.hypot(...linear, ...angular), afterMs: sim.nowMs - sinceMs }),
    },
  });
  const [ann, bob] = [await enter(sim), await enter(sim)];
  await ann.take('ball');
  await ann.move('right', plus(ann.where('right'), [0, 0.6, 0]), 200);
  sinceMs = sim.nowMs;
  return { sim, ann, bob, ended };
}

const releaseFrom = (pose: ReturnType<typeof at> | null) => (ann: Ann) => {
  ann.pose({ right: pose });
  return ann.right.release({ linear: [0, 9, 0] });
};

test.each<[string, ReleaseReason, number, (ann: Ann) => unknown]>([
  ['a release from a refused source', 'TrackingLost', 0, releaseFrom(at([9, 9, 9]))],
  ['a release from an untracked source', 'TrackingLost', 0, releaseFrom(null)],
  ['silence', 'TrackingLost', 750, (ann) => ann.link.stall(900)],
  ['a lost connection', 'TrackingLost', 750, (ann) => ann.link.cut(800)],
  ['staying untracked', 'TrackingLost', 500, (ann) => ann.pose({ right: null })],
  ['leaving', 'Cancelled', 0, (ann) => ann.room.leave()],
  ['a kick', 'Cancelled', 0, (ann) => ann.onServer.kick()],
  ['the client turning the source off', 'Cancelled', 0, (ann) => Object.assign(ann.right, { enabled: false })],
  ['the rules turning the source off', 'Cancelled', 0, (ann) => ann.onServer.setSourceEnabled('right', false)],
  ['destroying the object', 'Cancelled', 0, (ann) => ball(ann)?.destroy()],
  ['turning grabbing off', 'Cancelled', 0, (ann) => ball(ann)?.setGrabbable(false)],
  ['cancel()', 'Cancelled', 0, (ann) => ann.right.cancel()],
  ['cancel(Recentered)', 'Recentered', 0, (ann) => ann.right.cancel('Recentered')],
  ['cancel(TargetInvalid)', 'TargetInvalid', 0, (ann) => ann.right.cancel('TargetInvalid')],
  ['cancel(Released)', 'Cancelled', 0, (ann) => ann.right.cancel('Released')],
  ["the rules' cancel(TargetInvalid)", 'TargetInvalid', 0, (ann) => ball(ann)?.cancel('TargetInvalid')],
  ["the rules' cancel(Released)", 'Cancelled', 0, (ann) => ball(ann)?.cancel('Released')],
])('%s ends the grip as %s after %i ms, with no throw', async (_name, reason, afterMs, cause) => {
  const { sim, ann, bob, ended } = await swinging();
  const releases = bob.log('released');
  cause(ann);
  await sim.run(3000);
  expect(ended).toMatchObject([{ reason, speed: 0 }]);
  expect(Math.abs((ended[0]?.afterMs ?? Infinity) - afterMs)).toBeLessThan(80);
  expect(releases).toEqual([{ object: 'ball', player: ann.id, source: 'right', reason }]);
  expect(sim.server.claimed).toEqual([]);
  if (ann.room.status !== 'closed') expect(ann.right.held).toBeNull();
});

test('a hand that is untracked for less than the grace keeps its grip and last pose', async () => {
  const { sim, ann, bob, ended } = await swinging();
  await sim.run(400);
  const last = ann.where('right');
  for (let round = 0; round < 3; round++) {
    ann.pose({ right: null });
    await sim.run(430, () => {
      for (const room of [sim.server, ann.room, bob.room]) expectNear(room.objects.get('ball')?.position, last);
    });
    ann.pose({ right: at(last) });
    await sim.run(70);
  }
  expect(ended).toEqual([]);
});

test('a release that the rules refuse leaves the object in the hand', async () => {
  const sim = await start(world, { rules: { canRelease: () => false } });
  const ann = await enter(sim, { latencyMs: 50 });
  await ann.take('ball');
  expect((await sim.settle(ann.right.release({ linear: [0, 3, 0] }))).ok).toBe(false);
  await sim.run(600);
  expect(ann.right.held).toBe('ball');
  expectNear(ann.room.objects.get('ball')?.position, copy(ann.where('right')));
});
