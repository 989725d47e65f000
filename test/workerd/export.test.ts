import { evictDurableObject, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { signTicket } from 'handhold/tickets';
import { expect, test } from 'vitest';
import { readExport } from '../../worker/cloudflare/export-file.ts';
import { Rows } from '../../worker/cloudflare/rows.ts';
import { STORAGE_VERSION } from '../../worker/room/host/storage-format.ts';
import released from '../fixtures/storage-1.json';
import { expectErrors } from '../support/room-errors.ts';
import { eventually } from './game/player.ts';
import { serve } from './inside.ts';

const server = serve();
const headers = { Authorization: `Bearer ${env.ADMIN_SECRET}` };
const upload = (room: string, body) => server.fetch(`/admin/rooms/${room}/import`, { method: 'POST', headers, body });
const joinAs = async (room: string, account: string) =>
  (await server.join(room, { ticket: await signTicket({ room, account }, env.TICKET_SECRET) })).room;
const streamOf = (texts: Iterable<string>) => ReadableStream.from(texts).pipeThrough(new TextEncoderStream());

/** Rows of format 1: a room that this many accounts have left. */
function* visited(accounts: number, padding = ''): Generator<[string, object]> {
  const [meta, bob] = [JSON.parse(released.rows.meta), JSON.parse(released.rows['player:2'])];
  for (let number = 1; number <= accounts; number++) {
    const data = { values: { number, padding }, removed: [] };
    yield [`player:${number}`, { ...bob, number, account: `u${number}`, data }];
  }
  yield ['meta', { ...meta, dataVersion: 0, nextPlayer: accounts + 1 }];
}

function* fileOf(rows: Iterable<[string, object]>) {
  let before = '{"format":"handhold-room","room":"old","rows":{';
  for (const [key, value] of rows) {
    yield `${before}${JSON.stringify(key)}:${JSON.stringify(value)}`;
    before = ',';
  }
  yield '}}';
}

test('a room of over 32 MiB is imported, exported and imported again', async () => {
  const padding = 'x'.repeat(15_000);
  expect(await (await upload('large', streamOf(fileOf(visited(2400, padding))))).json()).toEqual({ rows: 2401 });
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.length;
      controller.enqueue(chunk);
    },
  });
  const { body } = await server.fetch('/admin/rooms/large/export', { headers });
  expect((await upload('larger', body.pipeThrough(counter))).status).toBe(200);
  expect(bytes).toBeGreaterThan(34 * 2 ** 20);
  expect((await joinAs('larger', 'u2400')).me).toMatchObject({ id: '@2400', data: { number: 2400, padding } });
});

test('an import that breaks off or has one bad row changes nothing, and leaves nothing behind', async () => {
  const { room } = await server.join('whole');
  const rows = [...visited(2000)];
  const bad = rows.with(1500, [rows[1500][0], { ...rows[1500][1], data: 5 }]);
  expect((await upload('whole', streamOf([...fileOf(rows)].slice(0, -1)))).status).toBe(400);
  expect(await (await upload('whole', streamOf(fileOf(bad)))).json()).toMatchObject({
    error: 'InvalidImport',
    message: expect.stringContaining('u1501'),
  });
  const endless = await upload('whole', `{"rows":{"a":"${'x'.repeat(9 * 2 ** 20)}`);
  expect([endless.status, (await endless.json()).message]).toEqual([422, expect.stringContaining('8388608')]);
  room.send('score', {});
  await eventually(() => expect(room.data.score).toBe(1));
  const tables = await runInDurableObject(env.ROOMS.getByName('whole'), (_room, { storage }) =>
    storage.sql.exec("SELECT name FROM sqlite_master WHERE name LIKE 'handhold%'").toArray(),
  );
  expect(tables).toEqual([{ name: 'handhold' }]);
});

test('a stored room of format 1 is migrated when it opens, and left as it was if it does not', async () => {
  expectErrors('storageUnreadable');
  const stub = env.ROOMS.getByName('old');
  const store = (rows) =>
    runInDurableObject(stub, (_room, { storage }) =>
      new Rows(storage).write(new Map(Array.from(rows, ([key, value]) => [key, JSON.stringify(value)]))),
    );
  await store([...visited(2000), ['room', 5]]);
  const before = (await server.admin('/old/export')).body;
  await expect(joinAs('old', 'u7')).rejects.toMatchObject({ reason: 'StorageUnreadable' });
  expect(Object.keys(before.rows)).toContain('player:7');
  expect((await server.admin('/old/export')).body).toEqual(before);

  await store([['room', { values: {}, removed: [] }]]);
  expect((await server.admin('/old')).status).toBe(200);
  await eventually(async () => expect((await server.admin('/old')).body.asleep).toBe(true));
  await evictDurableObject(stub);
  const { rows } = (await server.admin('/old/export')).body;
  expect([rows.meta.version, Object.keys(rows).filter((key) => key.startsWith('departed:')).length]).toEqual([
    STORAGE_VERSION,
    2000,
  ]);
  expect((await joinAs('old', 'u7')).me).toMatchObject({ id: '@7', data: { number: 7 } });
});

test('an export is of one moment, whatever is written while it is read', async () => {
  await runInDurableObject(env.ROOMS.getByName('moment'), async (_room, { storage }) => {
    const rows = new Rows(storage);
    const before = new Map([...Array.from({ length: 300 }, (_, i) => `c${100 + i}`), ...'jl'].map((key) => [key, '0']));
    rows.write(before);
    const pages = rows.pages();
    const first = pages.next().value;
    expect(first.length).toBeLessThan(300);
    rows.write(new Map(Object.entries({ a: '1', c100: '1', i: '1', j: null, l: '1' })));
    rows.write(new Map([['l', '2']]));
    expect([first, ...pages].flat().sort()).toEqual([...before]);

    const overtaken = rows.pages();
    overtaken.next();
    await rows.replace([], Boolean, Boolean);
    expect(() => overtaken.next()).toThrow('reset');
  });
});

test('rows are read exactly, wherever the file is cut and however it is laid out', async () => {
  const read = async (texts) => (await Array.fromAsync(readExport(streamOf(texts)))).flat();
  const rows = JSON.parse(String.raw`{"a,\"}":["\ufeff🎈\ud800\\",{"rows":{}}],"__proto__":{"__proto__":1},"b":null}`);
  const expected = Object.entries(rows).map(([key, value]) => [key, JSON.stringify(value)]);
  for (const indent of [0, 2]) {
    const text = JSON.stringify({ room: '"rows":{', rows, format: 'handhold-room' }, null, indent);
    expect([await read([text]), await read([...text])]).toEqual([expected, expected]);
  }
  for (const members of [',', '"a":1,', ',"a":1', '"a":1,,"b":2', '"a"', '"a":[}'])
    await expect(read([`{"format":"handhold-room","rows":{${members}}}`])).rejects.toThrow('JSON object');
});
