import { afterAll, describe, expect, test, vi } from 'vitest';
import { eventually, pause } from '../game/player.ts';
import { startGame } from './server.ts';

const game = await startGame();
afterAll(game.stop);

const endings = {
  'a close with no code': (socket) => socket.write(Buffer.from('888000000000', 'hex')),
  'an abrupt close': (socket) => socket.resetAndDestroy(),
  'a frame that breaks the protocol': (socket) => socket.write(Buffer.from('8f8000000000', 'hex')),
};

describe.concurrent.each(['awake', 'evicted'])('in a room that is %s', (state) => {
  test.each(Object.keys(endings))('%s drops its player once, and later frees the seat', async (ending) => {
    const room = `${state}${Object.keys(endings).indexOf(ending)}`;
    const line = await game.line();
    const [ann, bob] = [await game.join(room, line), await game.join(room)];
    if (state === 'awake') expect(await ann.grab('cup')).toMatchObject({ ok: true });
    else await game.asleep(room).then(() => game.evict(room));

    line.accept(false);
    line.silence();
    endings[ending](line.first().far);
    // Well short of the time in which silence alone would be noticed.
    await eventually(() => expect(bob.room.data.drops).toBe(1), 6000);
    await eventually(() => expect([...bob.room.players.keys()]).toEqual([bob.room.me.id]));
    expect(bob.room.data).toMatchObject({ drops: 1, leaves: 1 });
    expect(bob.room.objects.get('cup').heldBy).toBe(null);
  });
});

test.concurrent("a redial into a full room gets its own seat, and the old socket's late close changes nothing", async () => {
  const line = await game.line();
  const [ann, bob] = [await game.join('full', line), await game.join('full'), await game.join('full')];
  await expect(game.join('full')).rejects.toMatchObject({ reason: 'RoomFull' });
  const { id } = ann.room.me;

  line.silence();
  line.first().near.destroy();
  await eventually(() => expect(ann.room.status).toBe('reconnecting'));
  await eventually(() => expect(ann.room.status).toBe('connected'));
  expect(await ann.grab('cup')).toMatchObject({ ok: true });
  const { drops } = ann.room.data;

  line.first().far.destroy();
  await pause(500);
  expect([ann.room.me.id, ann.room.status, bob.room.players.size]).toEqual([id, 'connected', 3]);
  expect([bob.room.objects.get('cup').heldBy, bob.room.data.drops]).toEqual([id, drops]);
});

test.concurrent('a player who was offline for longer than the seat is kept returns as the same player, replaying nothing', async () => {
  const line = await game.line();
  const [ann, bob] = [await game.join('offline', line), await game.join('offline')];
  const { id } = ann.room.me;
  line.accept(false);
  line.first().far.destroy();
  await eventually(() => expect(ann.room.status).toBe('reconnecting'));
  expect(await ann.grab('cup')).toEqual({ ok: false, reason: 'Disconnected' });
  expect(ann.room.send('score', {})).toBe(false);
  await eventually(() => expect(bob.room.players.size).toBe(1));

  line.accept(true);
  await eventually(() => expect([...bob.room.players.keys()].sort()).toEqual([id, bob.room.me.id]));
  await eventually(() => expect([ann.room.status, ann.room.me.id]).toEqual(['connected', id]));
  expect([bob.room.objects.get('cup').heldBy, bob.room.data.score]).toEqual([null, 0]);
});

test.concurrent('leaving frees the seat at once, and is not a drop', async () => {
  const [ann, bob] = [await game.join('leaving'), await game.join('leaving')];
  await game.asleep('leaving');
  await game.evict('leaving');
  ann.leave();
  await eventually(() => expect(bob.room.data).toMatchObject({ drops: 0, leaves: 1 }));
  expect(bob.room.players.size).toBe(1);
});

test.concurrent.each([
  ['text', 'hello', 'Malformed'],
  ['a message over the limit', new Uint8Array(16_385), 'MessageTooLarge'],
])('%s closes that socket alone, by name', async (_name, message, reason) => {
  const bob = await game.join(reason);
  const socket = new WebSocket(game.roomUrl(reason));
  socket.onopen = () => socket.send(message);
  const closed = await new Promise((resolve) => socket.addEventListener('close', resolve));
  expect([closed.code, closed.reason.split(':')[0]]).toEqual([4400, reason]);
  expect(await bob.grab('cup')).toMatchObject({ ok: true });
});

test.concurrent('a client hears why the Worker turned it away', async () => {
  await expect(game.join('vault', game, { ticket: 'forged' })).rejects.toMatchObject({ reason: 'Unauthorized' });
});

test.concurrent('a player whose socket stops carrying anything resumes on a spare, long before it is given up', async () => {
  const line = await game.line();
  const ann = await game.join('moved', line);
  const { id } = ann.room.me;
  expect(await ann.grab('cup')).toMatchObject({ ok: true });
  const resumed = vi.fn();
  ann.room.on('resumed', resumed);
  line.silence();
  await eventually(() => expect(resumed).toHaveBeenCalledOnce(), 10_000);
  expect([ann.room.me.id, ann.room.players.size, ann.room.hands.right.held]).toEqual([id, 1, null]);
  expect(await ann.grab('cup')).toMatchObject({ ok: true });
});
