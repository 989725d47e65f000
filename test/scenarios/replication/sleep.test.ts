import { box, defineWorld } from 'handhold';
import { describe, expect, test } from 'vitest';
import { table } from '../grabbing/table.ts';
import { at, copy, enter, expectNear, FLOOR, FLOOR_KIND, plus, start, yaw } from '../support.ts';

const world = table();
/** A headset on a table: a millimetre or two, and a fraction of a degree. */
const noise = (nowMs: number) =>
  at([0.002 * Math.sin(nowMs), 1.6, 0.002 * Math.cos(nowMs * 3)], yaw(0.005 * Math.sin(nowMs * 7)));

describe('a still room', () => {
  test('sleeps through tracker noise, with no handler run, byte sent or row written', async () => {
    const sim = await start(world, { frameHz: 30 });
    const [ann, bob] = [await enter(sim), await enter(sim)];
    await sim.run(8000, (nowMs) => ann.pose({ head: noise(nowMs) }));
    const costs = () => ({ ...sim.totals, up: ann.link.bytesUp, down: bob.link.bytesDown });
    const before = costs();
    await sim.run(60_000, (nowMs) => ann.pose({ head: noise(nowMs) }));
    expect([sim.asleep, costs(), ann.room.status]).toEqual([true, before, 'connected']);
  });

  test('is evicted unnoticed, and the next grab works with nothing lost', async () => {
    const sim = await start(world);
    const [ann, bob] = [await enter(sim, { latencyMs: 30 }), await enter(sim)];
    await ann.take('ball');
    await ann.walk([2, 0.2, 3], 600);
    await sim.settle(ann.right.cancel());
    // A refused sample is the last that the room reads before it rests.
    ann.pose({ left: at([30, 1, 0]) });
    const events = [ann.log('dropped'), ann.log('moved'), bob.log('playerJoined'), bob.log('playerLeft')];
    await sim.run(500);
    await sim.evict();
    await sim.run(300);
    expect(sim.asleep).toBe(true);
    const resting = copy(bob.room.objects.get('ball')?.position ?? []);
    expectNear(sim.server.objects.get('ball')?.position, resting, 0.0001);
    await sim.evict();
    ann.pose({ left: at([2, 0.9, 2.7]) });
    expect((await sim.settle(ann.left.grab('ball'))).ok).toBe(true);
    await sim.run(400);
    expectNear(bob.room.players.get(ann.id)?.left?.position, [2, 0.9, 2.7], 0.001);
    expectNear(bob.room.players.get(ann.id)?.head.position, [2, 1.8, 3], 0.001);
    expect(bob.room.objects.get('ball')?.heldBy).toBe(ann.id);
    expect(events.flat()).toEqual([]);
  });

  test('knows its walls for the first check after waking', async () => {
    const sim = await start(world);
    const eve = await enter(sim, { clientChecks: false });
    await sim.evict();
    expect((await sim.settle(eve.room.teleport([0, 0, -9]))).ok).toBe(false);
  });

  test('sleeps once a grip has not moved for a minute, and keeps it', async () => {
    const sim = await start(world, { frameHz: 30 });
    const ann = await enter(sim);
    const releases = ann.log('released');
    await ann.take('ball');
    await sim.run(59_000, (nowMs) => ann.pose({ head: noise(nowMs) }));
    expect(ann.right.held).toBe('ball');
    await sim.run(8000, (nowMs) => ann.pose({ head: noise(nowMs) }));
    expect([releases, ann.right.held, sim.asleep]).toEqual([[], 'ball', true]);
  });

  test('comes back after a ball is rolled hard across the floor', async () => {
    const sim = await start(world);
    sim.server.objects.get('ball')?.move({ position: [0, 0.05, 1] });
    sim.server.objects.get('ball')?.push({ linear: [6, 0, 0], angular: [0, 60, -60] });
    await sim.run(12_000);
    expect(sim.asleep).toBe(true);
    expect(sim.server.objects.get('ball')?.position[0]).toBeGreaterThan(1);
  });
});

test('300 resting objects cost no bytes, asleep or while players move', async () => {
  async function costs(count: number) {
    const crates = Array.from(
      { length: count },
      (_, i) => [`c${i}`, { kind: 'crate', position: [(i % 20) - 10, 0.3, 2 + Math.floor(i / 20)] }] as const,
    );
    const kinds = { floor: FLOOR_KIND, crate: { shape: box(0.4, 0.4, 0.4), body: { mass: 2 }, grab: {} } };
    const sim = await start(defineWorld({ kinds, objects: { floor: FLOOR, ...Object.fromEntries(crates) } }), {
      frameHz: 30,
    });
    const [ann, bob] = [await enter(sim), await enter(sim)];
    await sim.run(5000);
    const before = bob.link.bytesDown;
    await sim.run(2000);
    const still = bob.link.bytesDown - before;
    await ann.walk([2, 0, 0], 2000);
    return { still, moving: bob.link.bytesDown - before };
  }
  const [full, empty] = [await costs(300), await costs(0)];
  expect(full.still).toBe(0);
  expect(empty.moving).toBeGreaterThan(0);
  expect(Math.abs(full.moving - empty.moving)).toBeLessThan(20);
});

describe('a client', () => {
  test('that is alone sends a sample for each half metre, and none for its hands', async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    const before = ann.link.messagesUp;
    await ann.move('right', [0.8, 1.8, 0], 1000);
    expect(ann.link.messagesUp).toBe(before);
    await ann.walk([0, 0, 5.2], 4000);
    expect(ann.link.messagesUp - before).toBe(10);
  });

  test('that was alone shows its present pose to a joiner', async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    await ann.walk([0.3, 0, 0], 300);
    await sim.evict();
    const bob = await enter(sim);
    await sim.run(300);
    expectNear(bob.room.players.get(ann.id)?.right?.position, ann.where('right'));
  });

  test('streams while it holds something, even alone and still', async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    await ann.take('orb');
    const before = ann.link.messagesUp;
    await sim.run(2000);
    expect(ann.link.messagesUp - before).toBeGreaterThanOrEqual(59);
  });

  test('sends nothing while its page is hidden', async () => {
    const sim = await start(world);
    const [ann] = [await enter(sim), await enter(sim)];
    ann.room.hidden = true;
    const before = ann.link.messagesUp;
    await ann.walk([0, 0, 3], 1000);
    expect(ann.link.messagesUp).toBe(before);
  });
});

describe('a restart', () => {
  test('keeps objects where they came to rest', async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    await ann.take('ball');
    await sim.settle(ann.right.release({ linear: [2, 3, 2], angular: [3, 0, 1] }));
    await sim.run(10_000);
    const resting = copy(ann.room.objects.get('ball')?.position ?? []);
    expect(resting[0]).toBeGreaterThan(1);
    const reopened = await start(world, { storage: sim.storage });
    await sim.crash();
    await sim.run(4000);
    for (const room of [sim.server, ann.room, await sim.join(), await reopened.join()])
      expectNear(room.objects.get('ball')?.position, resting, 0.0002);
  });

  test.each(['mid-hold', 'mid-throw'])('in %s leaves no claim, and the ball can be taken again', async (when) => {
    const sim = await start(world);
    const ann = await enter(sim);
    await ann.take('ball');
    await ann.move('right', plus(ann.where('right'), [0, 0.4, 0.5]), 5500);
    if (when === 'mid-throw') await sim.settle(ann.right.release({ linear: [0, 4, 0] }));
    await sim.crash();
    await sim.run(5000);
    expect([ann.room.status, ann.right.held, sim.server.claimed]).toEqual(['connected', null, []]);
    expect(ann.room.objects.get('ball')?.position[1]).toBeLessThan(1.06);
    expect((await sim.settle(ann.right.grab('ball'))).ok).toBe(true);
  });
});
