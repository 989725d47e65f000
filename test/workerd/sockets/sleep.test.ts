import { afterAll, expect, test } from 'vitest';
import { eventually, pause } from '../game/player.ts';
import { startGame } from './server.ts';

const game = await startGame({ TRACE: 'on' });
afterAll(game.stop);

const count = (room: string, event: string) => game.events(room).filter((each) => each === event).length;

test.concurrent('a room is evicted with its clients connected, and the next grab works with nothing lost', async () => {
  const [ann, bob] = [await game.join('evicted'), await game.join('evicted')];
  await ann.grab('cup');
  await ann.moveHand([0.3, 1.2, -0.5]);
  await ann.room.hands.right.cancel();
  ann.room.send('score', {});
  await game.asleep('evicted');
  await eventually(() => expect(bob.position('cup')[1]).toBeCloseTo(1.05, 2));
  const rested = bob.position('cup');
  expect(rested[0]).toBeCloseTo(0.3, 1);

  await game.evict('evicted');
  expect(await bob.grab('cup')).toEqual({ ok: true, target: 'cup' });
  expect(count('evicted', 'built')).toBe(2);
  await eventually(() => expect(ann.room.objects.get('cup').heldBy).toBe(bob.room.me.id));
  await eventually(() =>
    expect([...ann.room.players.get(bob.room.me.id).right.position]).toEqual(
      bob.hand.map((value) => expect.closeTo(value, 2)),
    ),
  );
  expect(await ann.grab('cup')).toEqual({ ok: false, reason: 'Claimed' });

  const cat = await game.join('evicted');
  expect(cat.position('cup')).toEqual(rested.map((value) => expect.closeTo(value, 2)));
  expect(cat.room.data).toMatchObject({ score: 1, drops: 0, leaves: 0 });
  expect([cat.room.objects.size, cat.room.players.size]).toEqual([305, 3]);
});

test.concurrent('idle clients among 300 resting objects cost no bytes, run no handler and let the room hibernate', async () => {
  const line = await game.line();
  const players = [await game.join('idle', line), await game.join('idle')];
  await game.asleep('idle');
  await pause(1000);
  const events = game.events('idle');
  const chunks: string[] = [];
  line.first().far.on('data', (bytes) => chunks.push(bytes.toString('hex')));

  // Longer than both the runtime's ten seconds to hibernation and the time in which a dead line is noticed.
  await pause(16_000);
  expect(game.events('idle')).toEqual(events);
  // All that came down the wire is the runtime's own answer to keep-alives: a text frame that holds "P", which
  // Miniflare's own front end deflates.
  expect(chunks.join('')).toMatch(/^(810150)+$/);

  expect(await players[0].grab('cup')).toMatchObject({ ok: true });
  expect(count('idle', 'built')).toBe(2);
  expect(players[0].room.data.drops).toBe(0);
});

test.concurrent('a client that goes silent while the room hibernates is dropped when it wakes', async () => {
  const line = await game.line();
  const [ann, bob] = [await game.join('quiet', line), await game.join('quiet')];
  await game.asleep('quiet');
  await game.evict('quiet');
  line.accept(false);
  line.silence();
  await pause(15_000);

  expect(await bob.grab('cup')).toMatchObject({ ok: true });
  await eventually(() => expect(bob.room.data.drops).toBe(1), 3000);
  await eventually(() => expect([...bob.room.players.keys()]).toEqual([bob.room.me.id]));
  expect(ann.room.status).toBe('reconnecting');
});

test.concurrent('a holder that goes silent loses its grip, and then its seat', async () => {
  const line = await game.line();
  const [ann, bob] = [await game.join('silent', line), await game.join('silent')];
  await ann.grab('cup');
  await bob.grab('lamp');
  line.accept(false);
  line.silence();
  await eventually(() => expect(bob.room.objects.get('cup').heldBy).toBe(null), 5000);
  await eventually(() => expect(bob.room.data).toMatchObject({ drops: 1, leaves: 1 }), 25_000);
  expect([...bob.room.players.keys()]).toEqual([bob.room.me.id]);
});

test.concurrent("an alarm wakes an evicted room for a game's timer, once", async () => {
  const ann = await game.join('bell');
  await game.asleep('bell');
  ann.room.send('ring', { delayMs: 8000 });
  await eventually(() => expect(ann.room.data.armed).toBe(true));
  await game.asleep('bell');
  await game.evict('bell');
  await eventually(() => expect(ann.room.data.rang).toBe(1));
  await pause(2000);
  expect([ann.room.data.rang, count('bell', 'alarm'), count('bell', 'built')]).toEqual([1, 1, 2]);
});
