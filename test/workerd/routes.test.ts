import { env } from 'cloudflare:workers';
import { roomApp } from 'handhold/worker';
import { expect, test } from 'vitest';
import { eventually } from './game/player.ts';
import { captureLogs, serve, watched } from './inside.ts';

const server = serve();

test.each(['Salle à manger', '会議室 🎲', 'غرفة', 'a/b?c#d', '100%25', '<b>\\"', '__proto__', 'f'.repeat(64)])(
  'a room and a player can be called %s',
  async (name) => {
    const { room } = await server.join(name, { name });
    expect(room.me.name).toBe(name);
    await eventually(async () => {
      const { rooms } = await (await server.fetch('/rooms')).json();
      expect(rooms).toContainEqual({ name, players: 1, maxPlayers: 3 });
    });
  },
);

test('composed and decomposed spellings are one room', async () => {
  const ann = await server.join('caf\u00e9');
  const bob = await server.join('cafe\u0301');
  expect([...bob.room.players.keys()].sort()).toEqual([ann.room.me.id, bob.room.me.id]);
});

test("a room's name is measured in characters, once composed", async () => {
  expect((await server.join('e\u0301'.repeat(64))).room.status).toBe('connected');
  expect((await server.join(`${'🎲'.repeat(64)}~2`)).room.status).toBe('connected');
  for (const name of ['🎲'.repeat(65), 'two\nlines']) {
    await expect(server.join(name)).rejects.toMatchObject({ reason: 'InvalidName' });
  }
});

test('plain HTTP gets named errors as JSON', async () => {
  const answer = async (path, from = server) => {
    const response = await from.fetch(path);
    return [response.status, (await response.json()).error];
  };
  expect(await answer('/rooms/hall')).toEqual([426, 'UpgradeRequired']);
  expect(await answer('/rooms/hall', serve(roomApp()))).toEqual([401, 'Unauthorized']);
  expect(await answer(`/rooms/${'a'.repeat(65)}`)).toEqual([400, 'InvalidName']);
  expect(await answer('/room/hall')).toEqual([404, 'NotFound']);
  expect(await answer('/rooms', serve(undefined, { DIRECTORY: undefined }))).toEqual([501, 'NoDirectory']);
});

test('a socket to the wrong path, or to a Worker with no ROOMS, is told so and does not retry', async () => {
  expect(await server.refusal('/room/hall')).toMatch(/^4400 NotFound: .*\/rooms\//);
  expect(await serve(undefined, { ROOMS: undefined }).refusal('/rooms/hall')).toMatch(/^4400 .*named ROOMS/);
});

test('a game adds routes and an error handler of its own', async () => {
  const app = roomApp()
    .get('/rooms/:name/map', (c) => c.text(`map of ${c.req.param('name')}`))
    .get('/broken', () => Promise.reject(new Error('mine')))
    .onError((error, c) => c.text(error.message, 500));
  const own = serve(app);
  expect(await (await own.fetch('/rooms/hall/map')).text()).toBe('map of hall');
  expect(await (await own.fetch('/broken')).text()).toBe('mine');
  expect(await own.refusal('/rooms/hall')).toMatch(/^4400 Unauthorized/);
});

test('the location hint and jurisdiction reach the namespaces', async () => {
  const [rooms, directory] = [watched(env.ROOMS), watched(env.DIRECTORY)];
  const app = roomApp({
    listed: true,
    guests: true,
    jurisdiction: 'eu',
    locationHint: (room) => (room === 'paris' ? 'weur' : 'eeur'),
  });
  const placed = serve(app, { ROOMS: rooms.binding, DIRECTORY: directory.binding });
  await placed.join('paris');
  await placed.fetch('/rooms');
  expect(rooms.calls).toEqual([
    ['jurisdiction', 'eu'],
    ['getByName', 'paris', { locationHint: 'weur' }],
  ]);
  expect(directory.calls[0]).toEqual(['jurisdiction', 'eu']);
});

test('each log entry is one line of JSON that names its room', async () => {
  const logs = captureLogs();
  await server.join('"}\u2028{"level":"error');
  expect(logs.map((line) => JSON.parse(line).room)).toContain('"}\u2028{"level":"error');
});
