import { env } from 'cloudflare:workers';
import { callRoom, defineRelay, roomApp } from 'handhold/worker';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from './game/player.ts';
import { world } from './game/world.ts';
import { serve, watched } from './inside.ts';

const server = serve();
const seat = async (room: string, via = server) => (await via.fetch(`/rooms/${room}/seat`, { method: 'POST' })).json();

test('players, spectators, admin routes and callRoom each reach the class that has the room’s world', async () => {
  const [ann, bob] = [await server.join('hole-1'), await server.join('clubhouse')];
  expect([ann.room.objects.size, bob.room.objects.size]).toEqual([1, 304]);

  const holes = watched(env.HOLES);
  const watcher = await serve(undefined, { HOLES: holes.binding }).watch('hole-1');
  expect([watcher.objects.size, watcher.players.size]).toEqual([1, 1]);
  expect(holes.calls, 'a relay serves the spectator').toEqual([]);

  expect((await server.admin('/hole-1')).body).toMatchObject({ objects: 1, players: [{ id: ann.room.me.id }] });
  expect(await callRoom(env, 'hole-1', 'name')).toBe('the hole hole-1');
  expect(await callRoom(env, 'hole-1~2', 'name', null, {})).toBe('the hole hole-1~2');
  await eventually(async () =>
    expect((await (await server.fetch('/rooms')).json()).rooms).toEqual([
      { name: 'clubhouse', players: 1, maxPlayers: 3 },
      { name: 'hole-1', players: 1, maxPlayers: 4, spectators: 1 },
    ]),
  );
});

test('the directory fills each room to its own world’s size', async () => {
  const given: string[] = [];
  for (let i = 0; i < 5; i++) for (const room of ['hole-2', 'range']) given.push((await seat(room)).name);
  expect(given.filter((name) => name === 'hole-2')).toHaveLength(4);
  expect(given.filter((name) => name === 'range')).toHaveLength(3);
});

test('a binding that is missing, or is not one of rooms, is named', async () => {
  const missing = 'The Worker has no Durable Object binding named HOLES.';
  const lacking = serve(undefined, { HOLES: 'a variable' });
  expect(await lacking.refusal('/rooms/hole-3')).toBe(`4400 Refused: ${missing}`);
  expect(await lacking.refusal('/rooms/hole-3?handhold-watch')).toBe(`4400 Refused: ${missing}`);
  expect(await seat('hole-3', lacking)).toEqual({ error: 'Refused', message: missing });
  await expect(callRoom({ ...env, HOLES: undefined }, 'hole-3', 'name')).rejects.toThrow(missing);
  await expect(callRoom(env, 'a', 'name', null, { binding: () => 'RELAYS' })).rejects.toThrow('not a binding of rooms');
  expect(() => roomApp({ binding: 'HOLES' as never })).toThrow("binding: expected a function of a room's name");
  expect(() => defineRelay({ ROOMS: world, HOLES: undefined as never })).toThrow('defineRelay: expected');
});

test('a room whose world the relays were not given serves its own spectators', async () => {
  const holes = watched(env.HOLES);
  const binding = (room: string) => (room.startsWith('hole-') ? 'HOLES' : 'ROOMS');
  onTestFinished(() => void roomApp({ binding }));
  const app = roomApp({ spectators: true, binding: (room) => (room === 'hole-4' ? 'EXTRA' : binding(room)) });
  const watcher = await serve(app, { EXTRA: holes.binding }).watch('hole-4');
  expect(watcher.objects.size).toBe(1);
  expect(holes.calls).toHaveLength(1);
});
