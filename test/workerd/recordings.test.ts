import { evictDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { replayRoom } from 'handhold/replay';
import { roomApp } from 'handhold/worker';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from './game/player.ts';
import { ORIGIN, serve, watched } from './inside.ts';

const server = serve();
const { admin } = server;
const headers = { Authorization: `Bearer ${env.ADMIN_SECRET}` };
const pathOf = (room: string) => `/${encodeURIComponent(room)}/recordings`;
const list = async (room: string) => (await admin(pathOf(room))).body.recordings;
const remove = (room: string, id: string) =>
  server.fetch(`/admin/rooms${pathOf(room)}/${id}`, { method: 'DELETE', headers });

/** Gives the requests that it makes too. */
async function play(path: string, options = {}, through = server) {
  const requests: string[] = [];
  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation((url, init) => {
    requests.push(String(url).slice(ORIGIN.length));
    return through.fetch(requests.at(-1), init);
  });
  onTestFinished(() => spy.mockRestore());
  const replay = await replayRoom(ORIGIN + path, options);
  await replay.seek(Infinity);
  return { replay, requests };
}

/** Records a point being scored, and does not stop. */
async function record(room: string) {
  const ann = await server.join(room, { name: 'Ann' });
  const { id } = (await admin(pathOf(room), {})).body;
  ann.room.send('score', {});
  await eventually(() => expect([ann.room.recording, ann.room.data.score]).toEqual([true, 1]));
  return { ann, id, path: `/rooms${pathOf(room)}/${id}` };
}

test.each(['match', 'a/../b %2F?_é😀'])('the admin routes record "%s", and list, play and delete it', async (room) => {
  const { id, path } = await record(room);
  expect(await list(room)).toMatchObject([{ id, live: true }]);
  expect(await list(room.slice(0, 1))).toEqual([]);
  expect((await admin(`${pathOf(room)}/stop`, {})).body).toEqual({ id });
  expect((await admin(`${pathOf(room)}/stop`, {})).body).toEqual({ id: null });
  const { replay, requests } = await play(`/admin${path}`, { headers });
  expect([replay.data.score, replay.live, replay.error]).toEqual([1, false, null]);
  expect(requests.filter((request) => !request.startsWith(`/admin${path}`))).toEqual([]);
  const { durationMs } = replay;
  const bytes = (await replay.file()).length;
  expect(await list(room)).toEqual([{ id, startedAt: expect.closeTo(Date.now(), -5), durationMs, bytes, live: false }]);
  expect((await play(`/admin${path}/file`, { headers })).replay).toMatchObject({ durationMs, data: { score: 1 } });
  expect([(await remove(room, id)).status, (await remove(room, id)).status]).toEqual([200, 404]);
  await expect(play(`/admin${path}`, { headers })).rejects.toMatchObject({ reason: 'NotFound' });
});

test('nobody can fetch a recording unless the game allows it, and playing wakes no room', async () => {
  const { id, path } = await record('guarded');
  await admin('/guarded/recordings/stop', {});
  for (const start of ['', '/admin'])
    for (const end of ['', '/file', '/from/0', '/segments/0/1'])
      expect((await server.fetch(start + path + end)).status).toBe(401);
  for (const [method, end] of [
    ['GET', ''],
    ['POST', ''],
    ['POST', '/stop'],
    ['DELETE', `/${id}`],
  ])
    expect((await server.fetch(`/admin/rooms/guarded/recordings${end}`, { method })).status).toBe(401);
  await expect(play(path)).rejects.toThrow("Unauthorized: This recording may not be played. roomApp's `replays`");

  const rooms = watched(env.ROOMS);
  const replays = async (request, asked) =>
    asked.room === 'guarded' && asked.id === id && new URL(request.url).searchParams.get('seat') === '7';
  const choosy = serve(roomApp({ replays }), { ROOMS: rooms.binding });
  await expect(play(path, {}, choosy)).rejects.toMatchObject({ reason: 'Unauthorized' });
  expect((await play(`${path}?seat=7`, {}, choosy)).replay.data.score).toBe(1);
  expect(rooms.calls).toEqual([]);

  const open = serve(roomApp({ replays: true, origins: ['https://fans.test'] }));
  const file = await open.fetch(`${path}/file`, { headers: { Origin: 'https://fans.test' } });
  expect(file.headers.get('Access-Control-Allow-Origin')).toBe('https://fans.test');
  expect((await replayRoom(await file.blob())).error).toBeNull();
  expect((await open.fetch(path, { headers: { Origin: 'https://other.test' } })).ok).toBe(false);
  for (const other of ['/rooms/guarded/recordings', `/rooms/else/recordings/${id}`, '/rooms/guarded/recordings/labels'])
    expect((await open.fetch(other)).status).toBe(404);
});

test('deleting a live recording ends it, and leaves nothing in the bucket', async () => {
  const { ann, id } = await record('deleted');
  expect((await remove('deleted', id)).status).toBe(200);
  await eventually(() => expect(ann.room.recording).toBe(false));
  expect((await env.RECORDINGS.list({ prefix: 'recordings/deleted/' })).objects).toEqual([]);
});

test('a copy of a room does not record, and a reset ends a recording with nothing lost', async () => {
  const { id, path } = await record('original');
  await admin('/copy/import', (await admin('/original/export')).body);
  expect((await server.join('copy')).room.recording).toBe(false);
  expect(await list('copy')).toEqual([]);
  await admin('/original/reset', {});
  await eventually(async () => expect(await list('original')).toMatchObject([{ id, live: false }]));
  expect((await play(`/admin${path}`, { headers })).replay).toMatchObject({ data: { score: 1 }, gaps: [] });
  expect((await server.join('original')).room.recording).toBe(false);
});

test('an empty room can be recorded, and a reset ends that even while the room is out of memory', async () => {
  (await server.join('empty')).room.leave();
  await eventually(async () => expect((await admin('/empty')).body).toMatchObject({ players: [], asleep: true }));
  const { id } = (await admin('/empty/recordings', {})).body;
  await evictDurableObject(env.ROOMS.getByName('empty'));
  await admin('/empty/reset', {});
  await eventually(async () => expect(await list('empty')).toMatchObject([{ id, live: false }]));
});

test('a room that was never used is not found, and nothing is stored for it', async () => {
  expect(await admin('/mistyped/recordings', {})).toMatchObject({ status: 404, body: { error: 'NotFound' } });
  expect([await list('mistyped'), (await admin('/mistyped/export')).status]).toEqual([[], 404]);
});

test('without the binding, the routes say which is missing', async () => {
  const bare = serve(undefined, { RECORDINGS: undefined });
  for (const body of [undefined, {}]) {
    expect(await bare.admin('/a/recordings', body)).toEqual({
      status: 501,
      body: { error: 'NoBucket', message: expect.stringContaining('RECORDINGS') },
    });
  }
});
