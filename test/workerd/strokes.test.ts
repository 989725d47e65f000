import { expect, test } from 'vitest';
import { eventually, pause } from './game/player.ts';
import app from './game/worker.ts';
import { serve } from './inside.ts';

/** A guest at an address takes a new pen and draws a dot. Gives the refusals. */
async function dot(name: string, address: string): Promise<string[]> {
  const fetch = (request, env) => {
    const headers = new Headers(request.headers);
    headers.set('CF-Connecting-IP', address);
    return app.fetch(new Request(request, { headers }), env);
  };
  const server = serve({ fetch } as never);
  const guest = await server.join(name);
  const { room } = guest;
  const pen = await (await server.fetch(`/call/${name}/pen`, { method: 'POST', body: '{}' })).json<string>();
  await eventually(() => expect(room.objects.has(pen)).toBe(true));
  expect((await guest.grab(pen)).ok).toBe(true);
  const refusals = [];
  room.on('rejected', ({ reason }) => refusals.push(reason));
  room.draw('right', true);
  room.draw('right', false);
  await eventually(() => expect(room.liveStrokes).toEqual([]));
  guest.leave();
  await pause(20);
  return refusals;
}

test('strokes are exported and imported, and guests at one address have half of the room', async () => {
  const { admin } = serve();
  expect(await dot('hole-drawn', '192.0.2.1')).toEqual([]);
  const { body: file } = await admin('/hole-drawn/export');
  const [[, ...stroke]] = file.rows['strokes:0'].strokes;
  const page = { next: 10_001, strokes: Array.from({ length: 10_000 }, (_, i) => [i + 1, ...stroke]) };
  const rows = { ...file.rows, 'strokes:0': page, erasedStrokes: [[1, 1, 7]] };
  expect((await admin('/hole-copy/import', { ...file, rows })).status).toBe(200);
  expect((await admin('/hole-copy/export')).body.rows).toMatchObject({ 'strokes:0': page, erasedStrokes: [[1, 1, 7]] });
  expect([await dot('hole-copy', '192.0.2.1'), await dot('hole-copy', '192.0.2.2')]).toEqual([['TooManyStrokes'], []]);
});
