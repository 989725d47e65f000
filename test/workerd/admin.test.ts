import { runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { signTicket } from 'handhold/tickets';
import { expect, test } from 'vitest';
import { departedKey } from '../../worker/room/host/storage-format.ts';
import { eventually } from './game/player.ts';
import { serve, watched } from './inside.ts';

const server = serve();
const { admin } = server;

async function scored(name: string, score: number) {
  const player = await server.join(name, { name: 'Ann' });
  for (let i = 0; i < score; i++) player.room.send('score', {});
  await eventually(() => expect(player.room.data.score).toBe(score));
  return player;
}

test.each([
  ['GET', ''],
  ['GET', '/a'],
  ['GET', '/a/export'],
  ['GET', '/a/watch'],
  ['GET', '/a/world'],
  ['POST', '/a/kick'],
  ['POST', '/a/mute'],
  ['POST', '/a/reset'],
  ['POST', '/a/import'],
])('%s /admin/rooms%s is closed without its secret', async (method, path) => {
  const [rooms, directory] = [watched(env.ROOMS), watched(env.DIRECTORY)];
  const status = async (ADMIN_SECRET, Authorization?) => {
    const closed = serve(undefined, { ADMIN_SECRET, ROOMS: rooms.binding, DIRECTORY: directory.binding });
    return (await closed.fetch(`/admin/rooms${path}`, { method, headers: Authorization && { Authorization } })).status;
  };
  expect(await status(env.ADMIN_SECRET)).toBe(401);
  expect(await status(env.ADMIN_SECRET, `Bearer ${env.ADMIN_SECRET}x`)).toBe(401);
  expect(await status(undefined, 'Bearer undefined')).toBe(404);
  expect(await status('', 'Bearer ')).toBe(404);
  expect(await status('short', 'Bearer short')).toBe(404);
  expect([...rooms.calls, ...directory.calls]).toEqual([]);
});

test('inspecting shows players, claims, data and counters, and no token', async () => {
  const ann = await scored('inspected', 1);
  await ann.grab('cup');
  const { body } = await admin('/inspected');
  expect(body).toMatchObject({
    name: 'inspected',
    asleep: false,
    players: [{ id: ann.room.me.id, name: 'Ann', account: null, away: false }],
    objects: 305,
    claimed: [{ id: 'cup', claimedBy: ann.room.me.id, heldBy: ann.room.me.id, usedBy: null }],
    data: { score: 1 },
  });
  expect(Math.max(...Object.values(body.counters))).toBeGreaterThan(0);
  expect(JSON.stringify(body)).not.toContain(ann.room.resumeToken);
});

test('a kick, by id or by account, ends the connection, the grip and the token', async () => {
  const ann = await server.join('kicks');
  const ticket = await signTicket({ room: 'kicks', account: 'u7' }, env.TICKET_SECRET);
  const bob = await server.join('kicks', { ticket });
  const { id } = ann.room.me;
  await ann.grab('cup');
  await eventually(() => expect(bob.room.objects.get('cup').heldBy).toBe(id));

  expect((await admin('/kicks/kick', { player: id, message: 'Be kind.' })).body).toEqual({ kicked: [id] });
  await eventually(() => expect(ann.closed).toMatchObject({ reason: 'Kicked', message: 'Be kind.' }));
  await eventually(() => expect(bob.room.objects.get('cup').heldBy).toBe(null));
  await expect(server.join('kicks', { resumeToken: ann.room.resumeToken })).rejects.toThrow('revoked');

  expect((await admin('/kicks/kick', { player: 'u7' })).body).toEqual({ kicked: [bob.room.me.id] });
  expect((await admin('/kicks/kick', { player: 'u7' })).status).toBe(404);
  expect((await admin('/kicks/kick', {})).status).toBe(400);
});

test('a reset sends everyone out and starts the room afresh', async () => {
  const ann = await scored('resets', 2);
  const listed = async () => (await admin('')).body.rooms.map(({ name }) => name);
  await eventually(async () => expect(await listed()).toContain('resets'));
  expect((await admin('/resets/reset', {})).status).toBe(200);
  await eventually(() => expect(ann.closed?.reason).toBe('Kicked'));
  await eventually(async () => expect(await listed()).not.toContain('resets'));
  expect(await admin('/resets/export')).toMatchObject({ status: 404, body: { error: 'NotFound' } });
  const { room } = await server.join('resets');
  expect([room.data.score, room.objects.size, room.players.size]).toEqual([0, 304, 1]);
});

test('an export holds the room as it is now, and imports over another', async () => {
  const ann = await scored('original', 2);
  await ann.grab('lamp');
  await ann.moveHand([0.3, 1.4, -0.4]);
  await ann.room.hands.right.release();
  const exported = (await admin('/original/export')).body;

  const before = await scored('copy', 5);
  expect((await admin('/copy/import', exported)).status).toBe(200);
  await eventually(() => expect(before.closed?.reason).toBe('Kicked'));
  const bob = await server.join('copy');
  expect([bob.room.data.score, bob.room.objects.size]).toEqual([2, 306]);
  expect(bob.position('lamp')[0]).toBeCloseTo(0.3, 2);
});

test('an import that would not open changes nothing and disturbs nobody', async () => {
  const ann = await scored('careful', 1);
  const good = (await admin('/careful/export')).body;
  const ruined = Object.fromEntries(Object.keys(good.rows).map((key) => [key, 'ruined']));
  for (const [body, status] of [
    ['{"format":', 400],
    [{ rows: good.rows }, 422],
    [{ ...good, rows: {} }, 422],
    [{ ...good, rows: ruined }, 422],
    [{ ...good, rows: { stray: 1 } }, 422],
    [{ ...good, damaged: { a: '{' } }, 422],
  ]) {
    expect((await admin('/careful/import', body)).status).toBe(status);
  }
  ann.room.send('score', {});
  await eventually(() => expect(ann.room.data.score).toBe(2));
  expect(ann.closed).toBe(null);
});

test('an import is held to the limits of a join and of a rule', async () => {
  await scored('strict', 1);
  const good = (await admin('/strict/export')).body;
  const [player, token] = [good.rows['player:1'], 'object:["token","#1"]'];
  const gone = { ...player, number: 2, account: 'u2', seated: false };
  const long = 'x'.repeat(3000);
  for (const [rows, cause] of [
    [{ 'player:1': { ...player, name: long } }, 'InvalidName'],
    [{ 'player:1': { ...player, name: 'A\u0007' } }, 'InvalidName'],
    [{ meta: { ...good.rows.meta, nextPlayer: 3 }, [departedKey(gone)]: { ...gone, name: long } }, 'InvalidName'],
    [{ 'player:1': { ...player, account: long } }, 'account'],
    [{ 'player:1': { ...player, token: long } }, 'token'],
    [{ 'player:1': { ...player, eyes: [1e9, 0, 0] } }, 'position'],
    [{ checkpoint: { revision: 99, objects: [], players: [[1, { eyes: [1e9, 0, 0] }]] } }, 'position'],
    [{ [token]: { ...good.rows[token], pose: [0, 0, 0, 0, 0, 0, 1, 1e-60, 0] } }, 'scale'],
    [{ [`secret:${long}`]: 1 }, '256'],
    [{ [`timer:${long}`]: { dueMs: 0, data: null } }, '256'],
  ]) {
    const { status, body } = await admin('/strict/import', { ...good, rows: { ...good.rows, ...rows } });
    expect([status, body.message]).toEqual([422, expect.stringContaining(cause)]);
  }
  expect((await admin('/strict/import', good)).status).toBe(200);
});

test('a room that nobody was admitted to stores nothing, however it is looked at', async () => {
  await admin('/untouched');
  expect((await admin('/untouched/export')).status).toBe(404);
  const { webSocket } = await server.fetch('/rooms/untouched', { headers: { Upgrade: 'websocket' } });
  webSocket.accept();
  webSocket.send(new Uint8Array([255, 255, 255]));
  await new Promise((resolve) => webSocket.addEventListener('close', resolve));
  const stored = await runInDurableObject(env.ROOMS.getByName('untouched'), async (_room, { storage }) => [
    storage.sql.exec('SELECT name FROM sqlite_master').toArray(),
    await storage.getAlarm(),
  ]);
  expect(stored).toEqual([[], null]);
});
