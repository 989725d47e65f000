import { watchRoom } from 'handhold/client';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { eventually, pause } from '../game/player.ts';
import { world } from '../game/world.ts';
import { startGame } from './server.ts';

const game = await startGame({ TRACE: 'on' });
afterAll(game.stop);

test('a relay hibernates with its room, is woken by it, and outlasts a crash of the server', async () => {
  const ann = await game.join('match');
  const watcher = await watchRoom(world, game.roomUrl('match'));
  onTestFinished(watcher.leave);
  const events: string[] = [];
  for (const name of ['grabbed', 'dropped'] as const) watcher.on(name, () => events.push(name));
  const built = (name: string) => game.events(name).filter((event) => event === 'built').length;
  await game.asleep('match');

  // Five seconds until the relay hangs up, and ten more until the runtime drops both objects of its own accord.
  await pause(18_000);
  expect(await ann.grab('cup')).toMatchObject({ ok: true });
  await eventually(() => expect(events).toEqual(['grabbed']));
  expect([built('match'), built('any/1/match')]).toEqual([2, 2]);

  await game.crash();
  await eventually(() => expect([events.length, ann.room.status]).toEqual([2, 'connected']));
  ann.room.send('score', {});
  await eventually(() => expect(watcher.data.score).toBe(1));
  expect(events).toEqual(['grabbed', 'dropped']);
});
