import { expect, test } from 'vitest';
import { INSIDE } from '../../../shared/scene/view.ts';
import { enter, start } from '../support.ts';
import { dash, world } from './studio.ts';

test('guests at one address have half of the room between them', async () => {
  const first = await start(world, { frameHz: 20 });
  // The simulator gives its clients no address.
  const guestAt = async (sim, address) => {
    const guest = await enter(sim);
    guest.onServer[INSIDE]().player.connection.admission = { account: null, name: null, data: {}, address };
    return guest;
  };
  const ann = await guestAt(first, 'school');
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
    const guest = await guestAt(sim, address);
    await guest.take(pen);
    const rejected = guest.log('rejected');
    await dash(guest);
    refusals.push(rejected.map(({ reason }) => reason));
  }
  expect([refusals, sim.server.strokes.size]).toEqual([[['TooManyStrokes'], []], 10_001]);
});
