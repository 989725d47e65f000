import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { joinRoom } from 'handhold/client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { blocksOf } from '../../package/doc-blocks.ts';
import { read, root } from '../../package/project.ts';
import { expectErrors } from '../../support/room-errors.ts';
import { startWorkerd, type Workerd } from '../../support/workerd.ts';
import { eventually } from '../game/player.ts';

const page = read('docs/tasks.md');
const fenced = (language: string) => page.split(`\`\`\`${language}\n`)[1].split('```')[0];
const folder = mkdtempSync(join(tmpdir(), 'handhold-leaderboard-'));
let server: Workerd;

const post = async (path: string, body: unknown) =>
  (await fetch(server.url + path, { method: 'POST', body: JSON.stringify(body) })).json();
const get = async (path: string) => (await fetch(server.url + path)).json();
const inserts = () => server.logs.filter((line) => line.startsWith('inserted'));

// The manual's own files, with a Worker round them that lets a test stop a task halfway.
beforeAll(async () => {
  for (const { name, code } of blocksOf('', page)) writeFileSync(join(folder, name!), code);
  writeFileSync(join(folder, 'main.ts'), readFileSync(join(import.meta.dirname, 'leaderboard-worker.txt')));
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ extends: join(root, 'tsconfig.json') }));
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const config = read('test/workerd/game/wrangler.toml').split('[vars]')[0].replace('worker.ts', 'main.ts');
  const rooms = '[[durable_objects.bindings]]\nname = "ROOMS"\nclass_name = "Room"\n';
  const migration = '[[migrations]]\ntag = "v1"\nnew_sqlite_classes = ["Room"]\n';
  const database = fenced('toml').replace(/"the id .*"/, '"scores"');
  writeFileSync(join(folder, 'wrangler.toml'), config + rooms + migration + database);
  server = await startWorkerd({ config: join(folder, 'wrangler.toml') });
  await post('/sql', `${fenced('sql')}CREATE TABLE hang (hang INTEGER);`);
});

afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true });
});

async function enter(name: string) {
  const { world } = await import(join(folder, 'world.ts'));
  const room = await joinRoom(world, server.roomUrl(name), { name: 'Ann' });
  onTestFinished(() => room.leave());
  const rotation = [0, 0, 0, 1];
  room.setPose({ head: { position: [0, 1.6, 0], rotation }, right: { position: [0, 1.2, -0.38], rotation } });
  room.update();
  return room;
}

test('a score is counted once, though the process is killed between the insert and the end of its task', async () => {
  await post('/sql', 'INSERT INTO hang VALUES (1)');
  const room = await enter('lobby');
  expect(await room.hands.right.interact('bell')).toMatchObject({ ok: true });
  await eventually(() => expect(inserts()).toHaveLength(1));
  room.leave();
  await post('/sql', 'DELETE FROM hang');
  expect([await get('/leaderboard'), await get('/status')]).toMatchObject([[{ total: 1 }], { saved: 0 }]);

  // Nobody dials and nothing calls, so only the room's alarm can start the task again.
  await server.crash();
  await eventually(() => expect(inserts()).toEqual([inserts()[0], inserts()[0]]));
  await eventually(async () => expect(await get('/status')).toEqual({ saved: 1, news: 'Ann has 1.' }));
  expect(await get('/leaderboard')).toEqual([{ player: 'Ann', total: 1 }]);
  expect(await post('/call', ['lobby', 'announce', { news: '' }])).toMatchObject({ room: 'lobby' });
});

test("a call's change has been stored when it returns, and a failure says why", async () => {
  expectErrors('ruleFailed');
  expect(await post('/call', ['café', 'announce', { news: 'Open' }])).toEqual({ room: 'café', heardBy: 0 });
  await server.crash();
  expect(await post('/call', ['cafe\u0301', 'status'])).toMatchObject({ news: 'Open' });
  expect(await post('/call', ['café', 'nothing'])).toBe('callRoom: rules.calls has no handler called "nothing"');
  expect(await post('/call', ['café', 'announce'])).toMatch(/^callRoom: rules.calls.announce failed/);
  expect(await post('/call', ['', 'status'])).toMatch(/^callRoom: InvalidName/);
});

test('a question is validated and answered', async () => {
  const room = await enter('shop');
  expect(await room.ask('buy', { hats: -1 })).toEqual({ ok: false, reason: 'ConditionFailed' });
  expect([await room.ask('buy', { hats: 2 }), room.me.data.coins]).toEqual([{ ok: true, reply: { bought: true } }, 4]);
});

test('a change from a timer is stored and sent, and one to an evicted room throws', async () => {
  expectErrors('ruleFailed');
  const room = await enter('late');
  await post('/call', ['late', 'later']);
  await eventually(() => expect(room.data.news).toBe('late'));
  await server.evict('late');
  expect(await post('/call', ['late', 'status'])).toMatchObject({ news: 'late' });
  expect(await post('/call', ['late', 'useKept'])).toMatch(/RoomEvicted/);
});
