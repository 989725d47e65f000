import { env } from 'cloudflare:workers';
import { callRoom } from 'handhold/worker';
import { expect, test } from 'vitest';
import { eventually } from './game/player.ts';
import { serve } from './inside.ts';

const { admin } = serve();
const start = (room, task, input = null) => callRoom(env, room, 'start', { task, input }, {});
const done = (room) => callRoom(env, room, 'done', null, {});

test('two rooms call each other back and forth, far past the depth of one chain of requests', async () => {
  await start('ping', 'pass', { from: 'ping', to: 'pong', left: 30 });
  await eventually(async () => expect(await done('ping')).toMatchObject({ result: 'arrived' }));
});

test('calls that arrive while a task runs do not deepen its own', async () => {
  await start('cave', 'echo', { from: 'cave' });
  await eventually(async () => expect(await done('cave')).toMatchObject({ result: 'echoed' }));
});

test('a copy of a room runs its unfinished task under another id, and a restored room under the same', async () => {
  const id = await start('source', 'secondTime');
  const file = (await admin('/source/export')).body;
  expect(Object.keys(file.rows)).toContain(`task:${id}`);
  const rooms = ['source', 'copy', 'second copy'];
  for (const room of rooms) expect((await admin(`/${room}/import`, file)).status).toBe(200);
  const all = () => Promise.all(rooms.map(done));
  await eventually(async () => expect(await all()).toMatchObject([{ id, result: id }, { id }, { id }]));
  expect(new Set((await all()).map(({ result }) => result)).size).toBe(3);
});
