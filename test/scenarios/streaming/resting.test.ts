import { defineWorld } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, distance, enter, expectNear, start, yaw } from '../support.ts';

const world = defineWorld({ kinds: {}, objects: {} });
const DEGREE = Math.PI / 180;
const degreesOf = (rotation) => (2 * Math.atan2(rotation[1], rotation[3])) / DEGREE;
const hand = (degrees: number, x = 0) => at([0.2 + x, 1.3, -0.3], yaw(degrees * DEGREE));
const eased = (share: number) => (share >= 1 ? 1 : share * share * (3 - 2 * share));
/** From -1 to 1, with no pattern from one frame to the next. */
const hiss = (nowMs: number) => (Math.sin(nowMs * 12.9898) * 43758.5453) % 1;

async function pair(frameHz = 90) {
  const sim = await start(world, { frameHz });
  const [ann, bob] = [await enter(sim, { latencyMs: 40 }), await enter(sim, { latencyMs: 40 })];
  ann.pose({ right: hand(0) });
  await sim.run(2000);
  return { sim, ann, views: [bob.room.players.get(ann.id), ann.onServer] };
}

describe('a hand that comes to rest', () => {
  test.each([
    { degrees: 0.6, moveMs: 300, restMs: 1200, noise: 0, frameHz: 90 },
    { degrees: 1, moveMs: 1, restMs: 1200, noise: 0, frameHz: 30 },
    { degrees: 1.5, moveMs: 500, restMs: 1200, noise: 0.1, frameHz: 72 },
    { degrees: 5.3, moveMs: 4000, restMs: 3000, noise: 0, frameHz: 90 },
  ])('is seen there after each turn of $degrees degrees in $moveMs ms', async (move) => {
    const { sim, ann, views } = await pair(move.frameHz);
    for (let count = 0; count < 12; count++) {
      const fromMs = sim.nowMs;
      await sim.run(move.moveMs + move.restMs, (nowMs) => {
        const turned = move.degrees * (count + eased((nowMs - fromMs) / move.moveMs));
        ann.pose({ right: hand(turned + move.noise * hiss(nowMs)) });
      });
      for (const { right } of views)
        expect(Math.abs(degreesOf(right.rotation) - move.degrees * (count + 1))).toBeLessThan(0.25);
    }
  });

  test('is seen 6 mm along, as is the head, for one packet, and the room sleeps again', async () => {
    const { sim, ann, views } = await pair();
    const before = ann.link.messagesUp;
    ann.pose({ right: hand(0, 0.006), head: at([0, 1.606, 0]) });
    await sim.run(1000);
    for (const { right, head } of views) {
      expectNear(right.position, hand(0, 0.006).position, 0.001);
      expectNear(head.position, [0, 1.606, 0], 0.001);
    }
    expect(ann.link.messagesUp - before).toBeLessThanOrEqual(2);
    await sim.run(3000);
    expect(sim.asleep).toBe(true);
  });

  test.each([2, 5, 13, 30])('sends next to nothing while it sways every %i s', async (seconds) => {
    const { sim, ann } = await pair(45);
    const sway = (nowMs: number) => {
      const phase = (2 * Math.PI * nowMs) / (1000 * seconds);
      ann.pose({
        right: hand(0.7 * Math.sin(phase) + 0.02 * hiss(nowMs), 0.002 * Math.sin(0.7 * phase)),
        head: at([0.004 * Math.sin(phase), 1.6, 0.0002 * hiss(nowMs)]),
      });
    };
    await sim.run(60_000, sway);
    const before = ann.link.messagesUp;
    await sim.run(60_000, sway);
    expect(ann.link.messagesUp - before).toBeLessThanOrEqual(2);
  });
});

describe('a lone player who comes to rest', () => {
  test.each([
    { x: 0.3, degrees: 0, packets: 1 },
    { x: 0, degrees: 170, packets: 1 },
    { x: 0.05, degrees: 10, packets: 0 },
  ])('$x m along and turned $degrees degrees sends $packets packets', async ({ x, degrees, packets }) => {
    const sim = await start(world);
    const ann = await enter(sim);
    await sim.run(2000);
    const [before, fromMs] = [ann.link.messagesUp, sim.nowMs];
    await sim.run(10_000, (nowMs) => {
      const share = eased((nowMs - fromMs) / 1000);
      ann.pose({ head: at([x * share, 1.6, 0], yaw(degrees * DEGREE * share)) });
    });
    expect([ann.link.messagesUp - before, sim.asleep]).toEqual([packets, true]);
    expect(distance(ann.onServer.head.position, [x * packets, 1.6, 0])).toBeLessThan(0.002);
    expect(degreesOf(ann.onServer.head.rotation)).toBeCloseTo(degrees * packets, 0);
  });
});
