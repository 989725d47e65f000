import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, pause, stand, worldOf } from '../game/player.ts';
import { startGame } from './server.ts';

/** Each further round kills the process again, while the rooms are recovering. */
const ROUNDS = Number(process.env.KILL_ROUNDS ?? 1);

test('with kill -9 at each step of a transfer, the coin ends in exactly one room, and so does its player', {
  timeout: 60_000 + ROUNDS * 10_000,
}, async () => {
  const game = await startGame({ TRACE: '1' });
  onTestFinished(game.stop);
  const call = async (room: string, type: string, payload = {}) =>
    (await fetch(`${game.url}/call/${room}/${type}`, { method: 'POST', body: JSON.stringify(payload) })).json();

  /** A player with a cup in their hand, who follows wherever they are sent. */
  async function prepare(label: string | number) {
    const trip = {
      from: `tee-${label}`,
      to: `hole-${label}`,
      at: `tee-${label}`,
      player: await game.join(`tee-${label}`),
    };
    expect(await trip.player.grab('cup')).toMatchObject({ ok: true });
    trip.player.room.on('transferred', async ({ name, join }) => {
      trip.player = stand(await join(worldOf(name)));
      trip.at = name;
    });
    onTestFinished(() => trip.player.leave());
    return trip;
  }

  // A transfer that nothing disturbs shows how many steps there are.
  const calm = await prepare('calm');
  await call(calm.from, 'send', { to: calm.to, coin: true });
  await eventually(() => expect(calm.player.room.objects.get(calm.player.room.hands.right.held)?.kind).toBe('cup'));
  await eventually(() => expect(calm.at).toBe(calm.to));
  await pause(500);
  const moments = game.events(calm.to).filter((event) => event === 'moment').length;
  expect(moments).toBeGreaterThanOrEqual(4);

  // Each pair of rooms is held at its own step, so one kill falls on them all.
  const trips = await Promise.all(Array.from({ length: moments }, (_, moment) => prepare(moment)));
  await Promise.all(trips.map(({ from, to }, stallAt) => call(from, 'send', { to, coin: true, stallAt })));
  await eventually(() => expect(trips.filter(({ to }) => !game.events(to).includes('stalled'))).toEqual([]));
  for (let round = 0; round < ROUNDS; round++) {
    if (round > 0) await pause((round * 370) % 1500);
    await game.crash();
  }

  for (const trip of [calm, ...trips]) {
    await eventually(async () => expect((await call(trip.from, 'contents')).ended).toHaveLength(1), 30_000);
    const [near, far] = [await call(trip.from, 'contents'), await call(trip.to, 'contents')];
    const went = near.ended[0] === trip.to;
    const [full, empty] = went ? [far, near] : [near, far];
    expect(new Set(full.things).size, `the coin and the cup, after ${near.ended}`).toBe(2);
    expect(full.things).toHaveLength(2);
    expect([empty.things, empty.players]).toEqual([[], []]);
    await eventually(() =>
      expect([trip.at, trip.player.room.status]).toEqual([went ? trip.to : trip.from, 'connected']),
    );
    expect((await call(trip.at, 'contents')).players).toHaveLength(1);
  }
  expect(trips.at(-1).at, 'a kill after the last write cannot undo it').toBe(trips.at(-1).to);
  expect(game.logs.join()).not.toContain(calm.player.room.resumeToken.split('.').at(-1));
});

test('bots find a room’s world among several, and follow a transfer', async () => {
  const game = await startGame();
  onTestFinished(game.stop);
  const args = [
    'bots',
    `${game.url}/rooms/hole-bots`,
    '--world',
    'test/workerd/game/world.ts',
    '--count',
    '2',
    '--spectators',
    '1',
  ];
  const running = promisify(execFile)(process.execPath, ['tools/cli/main.ts', ...args, '--seconds', '3', '--json']);
  await eventually(async () => expect((await game.inspect('hole-bots')).spectators).toBe(1));
  await fetch(`${game.url}/call/hole-bots/send`, { method: 'POST', body: JSON.stringify({ to: 'bar' }) });
  expect(JSON.parse((await running).stdout)).toMatchObject({ bots: 2, transfers: 2, closed: [] });
  expect(game.events('bar').filter((event) => event === 'left')).toHaveLength(2);
});
