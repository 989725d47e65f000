import { evictDurableObject, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { expect, test } from 'vitest';
import { expectErrors } from '../support/room-errors.ts';
import { eventually } from './game/player.ts';
import { captureLogs, serve } from './inside.ts';

const server = serve();
const sql = (name: string, query: string) =>
  runInDurableObject(env.ROOMS.getByName(name), (_room, { storage }) => storage.sql.exec(query).toArray());

test('a room that cannot read its storage says so, leaves the rows alone, and can be exported and restored', async () => {
  expectErrors('storageUnreadable');
  const ann = await server.join('damaged');
  ann.room.send('score', {});
  await eventually(() => expect(ann.room.data.score).toBe(1));
  await eventually(async () => expect((await server.admin('/damaged')).body.asleep).toBe(true));
  const backup = (await server.admin('/damaged/export')).body;
  await sql('damaged', "UPDATE handhold SET value = '{' || value");
  await evictDurableObject(env.ROOMS.getByName('damaged'));
  const rows = await sql('damaged', 'SELECT * FROM handhold');

  ann.room.send('score', {});
  await eventually(() => expect(ann.closed?.reason).toBe('StorageUnreadable'));
  await expect(server.join('damaged')).rejects.toMatchObject({ reason: 'StorageUnreadable' });
  expect((await server.admin('/damaged')).body.error).toBe('StorageUnreadable');
  expect(Object.keys((await server.admin('/damaged/export')).body.damaged)).toHaveLength(rows.length);
  expect(await sql('damaged', 'SELECT * FROM handhold')).toEqual(rows);

  await server.admin('/damaged/import', backup);
  expect((await server.join('damaged')).room.data.score).toBe(1);
});

test('a write that fails is rolled back whole and never confirmed, and its player comes back', async () => {
  expectErrors('roomFailed');
  const logs = captureLogs();
  const ann = await server.join('failing');
  const { id } = ann.room.me;
  const scores = new Set();
  ann.room.on('dataChanged', () => scores.add(ann.room.data.score));
  // A score changes two rows. This lets the first through, whichever it is, and refuses the second.
  const both = `(SELECT count(*) FROM handhold WHERE value LIKE '%"score":1%' OR value LIKE '%"kind":"token"%') = 2`;
  await sql(
    'failing',
    `CREATE TRIGGER full AFTER INSERT ON handhold WHEN ${both} BEGIN SELECT RAISE(ABORT, 'disk full'); END`,
  );

  ann.room.send('score', {});
  await eventually(() => expect(logs.join()).toContain('disk full'));
  await eventually(() => expect([ann.room.status, ann.room.data.drops]).toEqual(['connected', 1]));
  expect([ann.room.me.id, ann.room.data.score, ann.room.objects.size]).toEqual([id, 0, 304]);
  expect(scores).not.toContain(1);
});

test("a game's distant timer is an alarm, set once however often the room wakes", async () => {
  const stub = env.ROOMS.getByName('alarms');
  const ann = await server.join('alarms');
  ann.room.send('ring', { delayMs: 3_600_000 });
  await eventually(() => expect(ann.room.data.armed).toBe(true));
  await eventually(async () => expect((await server.admin('/alarms')).body.asleep).toBe(true));
  await evictDurableObject(stub);

  const writes: number[] = [];
  const alarmMs = await runInDurableObject(stub, (_room, { storage }) => {
    const setAlarm = storage.setAlarm.bind(storage);
    storage.setAlarm = (atMs) => setAlarm(writes[writes.push(atMs) - 1]);
    return storage.getAlarm();
  });
  expect(alarmMs - Date.now()).toBeGreaterThan(3_500_000);
  expect(await ann.grab('lamp')).toMatchObject({ ok: true });
  await ann.room.hands.right.release();
  expect(writes).toEqual([]);

  ann.room.send('ring', { delayMs: 1_800_000 });
  await eventually(() => expect(writes).toHaveLength(1));
});

test('a timer that is due later than any alarm can be leaves the room running', async () => {
  const logs = captureLogs();
  const ann = await server.join('never');
  ann.room.send('ring', { delayMs: Number.MAX_SAFE_INTEGER });
  await eventually(() => expect(ann.room.data.armed).toBe(true));
  const alarm = () => runInDurableObject(env.ROOMS.getByName('never'), (_room, { storage }) => storage.getAlarm());
  await eventually(async () => expect(await alarm()).toBeGreaterThan(Date.now() + 86_400_000));
  expect(logs.join()).not.toContain('roomFailed');
});
