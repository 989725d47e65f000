import { evictDurableObject, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { roomApp } from 'handhold/worker';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expectErrors } from '../support/room-errors.ts';
import { eventually, pause } from './game/player.ts';
import { captureLogs, serve } from './inside.ts';

const server = serve();
const directory = () => env.DIRECTORY.getByName('directory');
const listing = async (from = server) => (await (await from.fetch('/rooms')).json()).rooms;
const headCount = async (room) => (await listing()).find(({ name }) => name === room)?.players;
const seat = async (room, from = server) =>
  (await (await from.fetch(`/rooms/${encodeURIComponent(room)}/seat`, { method: 'POST' })).json()).name;
const asleep = (room) => eventually(async () => expect((await server.admin(`/${room}`)).body.asleep).toBe(true));

async function spyOnDirectory(method) {
  const spy = await runInDurableObject(directory(), (instance) => vi.spyOn(Object.getPrototypeOf(instance), method));
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test('a crowd that asks at once is spread over instances, and every seat is good', async () => {
  const seats = await Promise.all(Array.from({ length: 7 }, () => seat('広場')));
  expect(seats.toSorted()).toEqual(['広場', '広場', '広場', '広場~2', '広場~2', '広場~2', '広場~3']);
  const players = [];
  for (const name of seats.toSorted()) players.push(await server.join(name));
  await expect(server.join('広場')).rejects.toMatchObject({ reason: 'RoomFull' });
  await eventually(async () => expect(await headCount('広場~3')).toBe(1));
  expect(await seat('広場')).toBe('広場~3');

  players[0].leave();
  await eventually(async () => expect(await headCount('広場')).toBe(2));
  expect(await seat('広場~3')).toBe('広場');
});

test('the listing follows head counts, fullest first, and outlives an eviction', async () => {
  const ann = await server.join('a quiet one');
  await server.join('busy');
  await server.join('busy');
  const expected = [
    { name: 'busy', players: 2, maxPlayers: 3 },
    { name: 'a quiet one', players: 1, maxPlayers: 3 },
  ];
  await eventually(async () => expect(await listing()).toEqual(expected));
  await evictDurableObject(directory());
  expect(await listing()).toEqual(expected);
  ann.leave();
  await eventually(async () => expect(await listing()).toEqual([expected[0]]));
});

test('only the admin sees rooms that are not public', async () => {
  await server.join('private party');
  await server.join('open party');
  const names = (rooms) => rooms.map(({ name }) => name);
  await eventually(async () =>
    expect(names((await server.admin('')).body.rooms)).toEqual(['open party', 'private party']),
  );
  expect(names(await listing())).toEqual(['open party']);
  for (const options of [{}, { guests: true, spectators: true }, { listed: async () => false }])
    expect(await listing(serve(roomApp(options)))).toEqual([]);
  expect(names(await listing(serve(roomApp({ listed: true }))))).toEqual(['open party', 'private party']);
  expect(() => roomApp({ listed: 'open' })).toThrow('listed: expected true or false');
});

test('a room reports when its head count changes, and not for play, sleep or waking', async () => {
  const report = await spyOnDirectory('report');
  const reported = () => report.mock.calls.filter(([{ name }]) => name === 'thrifty').map(([{ players }]) => players);
  const ann = await server.join('thrifty');
  await asleep('thrifty');
  await evictDurableObject(env.ROOMS.getByName('thrifty'));
  expect(await ann.grab('lamp')).toMatchObject({ ok: true });
  ann.leave();
  await eventually(() => expect(reported()).toEqual([1, 0]));
});

test('a long-silent room is asked: one that sleeps stays, and one that has emptied goes', async () => {
  await server.join('sleepy');
  await eventually(async () => expect(await headCount('sleepy')).toBe(1));
  await asleep('sleepy');
  await evictDurableObject(env.ROOMS.getByName('sleepy'));
  // As if the last report of a room had been lost.
  await runInDurableObject(directory(), (instance) => instance.report({ name: 'gone', players: 2, maxPlayers: 3 }));
  const ask = await spyOnDirectory('ask');
  expect(await headCount('gone')).toBe(2);
  expect(ask).not.toHaveBeenCalled();

  await runInDurableObject(directory(), ({ rooms }) => {
    for (const entry of rooms.values()) entry.heardMs -= 600_000;
  });
  expect([await headCount('gone'), await headCount('sleepy')]).toEqual([undefined, 1]);
  expect(ask.mock.calls.map(([name]) => name).sort()).toEqual(['gone', 'sleepy']);
});

test('a room works while the directory is down, and is listed once it is back', async () => {
  expectErrors('requestFailed');
  const logs = captureLogs();
  const broken = (await spyOnDirectory('call')).mockRejectedValue(new Error('down'));
  expect(await seat('hardy')).toBe('hardy');
  const ann = await server.join('hardy');
  expect(await ann.grab('cup')).toMatchObject({ ok: true });
  expect((await server.fetch('/rooms')).status).toBe(503);
  await pause(200);
  const failures = logs.filter((line) => line.includes('directoryUnreachable') && line.includes('hardy'));
  expect(failures).toHaveLength(2);

  broken.mockRestore();
  await eventually(async () => expect(await headCount('hardy')).toBe(1));
});
