import { box } from 'handhold';
import { expect, test } from 'vitest';
import { bench, OK, timed } from './bench.ts';

// The budget is 3 messages in and 7 out. The last two cases take a fourth message in.
test.each([
  ['an instant action', {}, 2, 4],
  ['an instant server action', timed(0, { runOn: 'server' }), 1, 2],
  ['a timed action', timed(1000), 2, 4],
  ['a hold', { holdMs: 1000 }, 3, 5],
  ['a hold and a timed action', { holdMs: 1000, ...timed(1000) }, 3, 5],
  ['an approach and a timed action', { approach: { durationMs: 500 }, ...timed(1000) }, 3, 6],
  ['a hold, an approach and a timed action', { holdMs: 500, approach: { durationMs: 500 }, ...timed(1000) }, 4, 7],
  ['a 5 s action, with its signs of life', timed(5000), 4, 4],
])('with two clients, %s takes few messages and at most 120 bytes out', async (_name, use, messagesIn, messagesOut) => {
  const { sim, ann, bob, onServer } = await bench(use);
  await sim.run(2000);
  const totals = () =>
    (['messagesUp', 'messagesDown', 'bytesDown'] as const).map((name) => ann.link[name] + bob.link[name]);
  const before = totals();
  expect(await ann.press()).toEqual(OK);
  await sim.run(7000);
  const [up, down, bytes] = totals().map((total, index) => total - before[index]);
  expect([onServer().state, bob.thing.state, sim.asleep]).toEqual(['down', 'down', true]);
  expect(up).toBeLessThanOrEqual(messagesIn);
  expect(down).toBeLessThanOrEqual(messagesOut);
  expect(bytes).toBeLessThanOrEqual(120);
});

test('idle usable objects cost no message, call or write, even while they are prompted for', async () => {
  const { sim, ann, bob } = await bench();
  await sim.run(3000);
  const totals = () =>
    [ann, bob].flatMap(({ link }) => [link.bytesUp, link.bytesDown, sim.totals.calls, sim.totals.rowsWritten]);
  const before = totals();
  await sim.run(20_000);
  expect([totals(), sim.asleep, ann.room.prompt?.object]).toEqual([before, true, 'thing']);
});

test.each(['evict', 'crash'] as const)('state, shape, usable flag and owner last through %s()', async (upset) => {
  const { sim, ann, bob, join, onServer } = await bench({ shapes: { down: box(3, 0.1, 0.1) } });
  await ann.press();
  onServer('lever').setUsable(false);
  onServer('lever').setOwner(bob.id);
  await sim.run(50);
  await sim[upset]();
  await sim.run(3000);
  const cat = await join();
  for (const room of [sim.server, ann.room, cat.room]) {
    const lever = room.objects.get('lever');
    expect([room.objects.get('thing')?.state, lever?.usable, lever?.ownedBy]).toEqual(['down', false, bob.id]);
    expect(room.castRay([1.2, 1.6, 0], [0, 0, -1])?.object.id).toBe('thing');
  }
  expect(await bob.press()).toEqual(OK);
});
