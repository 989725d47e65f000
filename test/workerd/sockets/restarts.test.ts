import { expect, onTestFinished, test } from 'vitest';
import { eventually, pause } from '../game/player.ts';
import { startGame } from './server.ts';

/** `KILL_ROUNDS=20 npm test -- restarts` is the full run. */
const ROUNDS = Number(process.env.KILL_ROUNDS ?? 3);
const CHECKPOINT_MS = 5000;
/** A pose's way to the room, the wait for a tick, and a busy machine. */
const SLACK_MS = 400;

async function start() {
  const game = await startGame();
  onTestFinished(game.stop);
  return game;
}

/** Resolves once every player has lost the connection and got it back. */
async function crash(game, players, downMs = 0) {
  const lost = players.map(({ room }) => eventually(() => expect(room.status).toBe('reconnecting')));
  await Promise.all([game.crash(downMs), ...lost]);
  await eventually(() => expect(players.map(({ room }) => room.status)).toEqual(players.map(() => 'connected')));
}

test(`${ROUNDS} rounds of kill -9 during play lose nothing confirmed, and everyone resumes`, {
  timeout: ROUNDS * 30_000,
}, async ({ annotate }) => {
  const game = await start();
  const players = [await game.join('doomed'), await game.join('doomed'), await game.join('doomed')];
  const [ann, bob, cat] = players;
  const ids = players.map(({ room }) => room.me.id);
  const agesMs: number[] = [];

  for (let round = 0; round < ROUNDS; round++) {
    // The lamp moves one way at a steady speed, so where it is found tells how old its stored pose was.
    expect(await ann.grab('lamp')).toMatchObject({ ok: true });
    const [startMs, startX, speed] = [Date.now(), ann.hand[0], (ann.hand[0] > 0 ? -1 : 1) * 0.00005];
    ann.onFrame = () => {
      ann.hand = [startX + speed * (Date.now() - startMs), ann.hand[1], ann.hand[2]];
    };
    const scoring = setInterval(() => bob.room.send('score', {}), 40);
    let confirmed = 0;
    const stopWatching = players.map(({ room }) =>
      room.on('dataChanged', () => {
        confirmed = Math.max(confirmed, room.data.score);
      }),
    );
    const scoreBefore = cat.room.data.score;

    // From one to nine seconds, so that kills fall all over the time between checkpoints. The first is past one.
    await pause(1000 + ((5500 + round * 3137) % 8000));
    const restarted = crash(game, players);
    const playedMs = Date.now() - startMs;
    clearInterval(scoring);
    ann.onFrame = () => {};
    await restarted;
    for (const stop of stopWatching) stop();

    const stored = await game.inspect('doomed');
    expect(confirmed).toBeGreaterThan(scoreBefore);
    expect(stored.data.score).toBe(confirmed);
    expect(stored.objects).toBe(304 + confirmed);
    expect(stored.claimed).toEqual([]);
    expect(stored.players.map(({ id }) => id).sort()).toEqual(ids);
    expect(players.map(({ room }) => room.me.id)).toEqual(ids);
    expect(ann.room.hands.right.held).toBe(null);

    await pause(400);
    agesMs.push(Math.round(playedMs - (cat.position('lamp')[0] - startX) / speed));
    expect(agesMs.at(-1)).toBeLessThan(CHECKPOINT_MS + SLACK_MS);
    expect(agesMs.at(-1)).toBeGreaterThan(-SLACK_MS);
  }
  await annotate(`Ages of the restored poses, in ms: ${agesMs.join(', ')}`);
});

test('a restart keeps resting places, and fires an overdue timer exactly once', async () => {
  const game = await start();
  const ann = await game.join('rested');
  await ann.grab('cup');
  await ann.moveHand([-0.4, 1.2, -0.5]);
  await ann.room.hands.right.cancel();
  await game.asleep('rested');
  await pause(500);
  const rested = ann.position('cup');
  expect(rested[0]).toBeCloseTo(-0.4, 1);
  ann.room.send('ring', { delayMs: 1500 });
  await eventually(() => expect(ann.room.data.armed).toBe(true));

  await crash(game, [ann], 1500);
  await eventually(() => expect(ann.room.data.rang).toBe(1));
  await crash(game, [ann]);
  await game.asleep('rested');
  const bob = await game.join('rested');
  expect(bob.room.data.rang).toBe(1);
  expect(bob.position('cup')).toEqual(rested.map((value) => expect.closeTo(value, 3)));
});

test('a restart in mid-throw leaves the object free, and it comes to rest', async () => {
  const game = await start();
  const ann = await game.join('thrown');
  await ann.grab('cup');
  await ann.moveHand([0, 1.3, -0.5]);
  expect(await ann.room.hands.right.release({ linear: [0, 6, 0], angular: [0, 0, 0] })).toMatchObject({ ok: true });
  await crash(game, [ann]);
  await game.asleep('thrown');
  await eventually(() => expect(ann.position('cup')[1]).toBeCloseTo(1.05, 2));
  expect(await ann.grab('cup')).toMatchObject({ ok: true });
});
