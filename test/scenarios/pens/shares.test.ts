import { defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { enter, start } from '../support.ts';
import { dash, world } from './studio.ts';

test('guests at one address have half of the room between them', async () => {
  const first = await start(world, { frameHz: 20 });
  const ann = await enter(first, { address: 'school' });
  await ann.take('pen');
  await dash(ann);
  ann.room.leave();
  await first.run(200);
  const storage = new Map(first.storage);
  const [[, ...stroke]] = JSON.parse(storage.get('strokes:0')).strokes;
  const strokes = Array.from({ length: 10_000 }, (_, i) => [i + 1, ...stroke]);
  storage.set('strokes:0', JSON.stringify({ next: 10_001, strokes }));

  const sim = await start(world, { frameHz: 20, storage });
  const refusals = [];
  for (const [address, pen] of [
    ['school', 'pen'],
    ['home', 'pen2'],
  ]) {
    const guest = await enter(sim, { address });
    await guest.take(pen);
    const rejected = guest.log('rejected');
    await dash(guest);
    refusals.push(rejected.map(({ reason }) => reason));
  }
  expect([refusals, sim.server.strokes.size]).toEqual([[['TooManyStrokes'], []], 10_001]);
});

test('strokes count against the rows of a guest, who gets no more by joining again', async () => {
  const sim = await start(defineWorld({ ...world.definition, limits: { maxRowsPerHour: 100 } }) as typeof world);
  for (let visit = 0; visit < 2; visit++) {
    const guest = await enter(sim, { address: 'school' }).catch(() => null);
    if (guest?.room.status !== 'connected') continue;
    await guest.take('pen');
    let frame = 0;
    await sim.run(4000, () => guest.room.draw('right', ++frame % 2 === 0));
    guest.room.leave();
    await sim.run(100);
  }
  expect(JSON.stringify(sim.logs)).toContain('TooManyWrites');
  expect(sim.server.strokes.size).toBeGreaterThan(80);
  expect(sim.server.strokes.size).toBeLessThan(105);
});
