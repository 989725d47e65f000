import { defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { copy, enter, start } from '../support.ts';

const spawns = [0, 2, 4].map((x) => [x, 0, 0]);
const xOf = (actor) => copy(actor.onServer.head.position)[0];

async function fullRoom(skipOccupiedSpawns) {
  const sim = await start(defineWorld({ kinds: {}, objects: {}, spawns, skipOccupiedSpawns }));
  const players = [await enter(sim), await enter(sim), await enter(sim)];
  expect(players.map(xOf)).toEqual([0, 2, 4]);
  return { sim, players };
}

test.for([
  [undefined, [0, 0, 1], 0],
  [true, [0, 0, 1], 2],
  [true, [0, 3, 0], 2],
  [true, [0, 0, 0.3], 0],
] as const)(
  'with skipOccupiedSpawns %s and the second player moved by %j, a joiner is at x = %i',
  async ([skip, by, x]) => {
    const { sim, players } = await fullRoom(skip);
    await players[1].walk(by, 500);
    await sim.run(3000);
    await sim.evict();
    expect(xOf(await enter(sim))).toBe(x);
  },
);

test('spawn points that are all taken are shared in turn', async () => {
  const { sim } = await fullRoom(true);
  expect([xOf(await enter(sim)), xOf(await enter(sim))]).toEqual([0, 2]);
});

test('an NPC takes a free spawn point, and keeps players off it', async () => {
  const { sim, players } = await fullRoom(true);
  for (const player of players.slice(1)) player.room.leave();
  await sim.run(200);
  expect(sim.server.addNpc('guard').head.position[0]).toBe(2);
  expect(xOf(await enter(sim))).toBe(4);
});
