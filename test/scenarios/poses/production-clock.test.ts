import type { Rules } from 'handhold';
import { expect, test } from 'vitest';
import { VirtualClock } from '../../../tools/simulator/clock.ts';
import { Runtime } from '../../../tools/simulator/runtime.ts';
import { enter, start } from '../support.ts';
import { yard } from './yard.ts';

const world = yard();

test("the simulator's clock never passes a pending timer, so a chain of timers cannot see a stall", () => {
  const clock = new VirtualClock();
  const runtime = new Runtime(clock);
  const startMs = runtime.now();
  const seen: number[][] = [];
  const tick = () => {
    if (seen.push([runtime.now() - startMs, clock.nowMs]) < 3) runtime.setTimer(30, tick);
  };
  runtime.setTimer(30, tick);
  runtime.stall(1000);
  clock.advanceTo(2000);
  expect(seen).toEqual([30, 60, 90].map((dueMs) => [dueMs, 1000]));
  expect(runtime.now() - startMs).toBe(2000);
});

async function holding(onTick: Rules<typeof world>['onTick'] = () => {}) {
  const sim = await start(world, { rules: { onTick } });
  const ann = await enter(sim, { latencyMs: 30, jitterMs: 20 });
  await ann.take('orb');
  return { sim, ann, released: ann.log('released') };
}

test.each([[800], [2000], [10_000], [900, 900, 900], [40, 1500, 5, 1500]])(
  'a grip lasts through stalls of the room, the first of %i ms, and the missed ticks are skipped',
  async (...stalls) => {
    let ticks = 0;
    const { sim, ann, released } = await holding(() => void ticks++);
    ticks = 0;
    for (const stallMs of stalls) {
      sim.stallServer(stallMs);
      await sim.run(stallMs + 1);
    }
    await sim.run(100);
    expect(ticks).toBeLessThan(5 * stalls.length + 5);
    await sim.run(2000);
    expect([released, ann.right.held]).toEqual([[], 'orb']);
  },
);

test('a silent player still loses a grip after a stall of the room', async () => {
  const { sim, ann } = await holding();
  sim.stallServer(2000);
  await sim.run(1000);
  sim.setFrames(ann.room, false);
  await sim.run(2200);
  expect(sim.server.objects.get('orb')?.heldBy).toBeNull();
});

test.each([36, 50, 150])('a room whose ticks take %i ms keeps to the true time, and keeps grips', async (costMs) => {
  let busyUntilMs = Infinity;
  const { sim, ann, released } = await holding(() => {
    if (busyUntilMs === Infinity) return;
    busyUntilMs = Math.max(busyUntilMs, sim.nowMs) + costMs;
    sim.stallServer(busyUntilMs - sim.nowMs);
  });
  const epochMs = sim.server.nowMs - sim.nowMs;
  busyUntilMs = 0;
  await sim.run(30_000);
  const askedMs = sim.nowMs;
  expect(await sim.settle(ann.right.interact())).toMatchObject({ ok: true });
  expect(sim.nowMs - askedMs).toBeLessThan(1000);
  expect(sim.nowMs + epochMs - sim.server.nowMs).toBeLessThan(1000);
  expect(released).toEqual([]);
});

test('messages that come faster than the room can take them do not stop its ticks', async () => {
  let ticks = 0;
  let slow = false;
  const sim = await start(world, {
    rules: { onTick: () => void ticks++, onInteract: () => void (slow && sim.stallServer(120)) },
  });
  const ann = await enter(sim);
  await ann.take('orb');
  slow = true;
  for (let left = 100; left > 0; left--, await sim.run(90)) {
    if (left === 20) ticks = 0;
    void ann.right.interact();
  }
  expect(ticks).toBeGreaterThan(10);
});
