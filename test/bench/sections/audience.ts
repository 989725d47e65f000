// Sixteen players and an audience on relays, in real workerd, beside the same players alone.
import { setTimeout as sleep } from 'node:timers/promises';
import { watchBot } from '../../../tools/cli/bots/spectator.ts';
import { MAX_ERROR_DEG, MAX_ERROR_MM } from '../../../tools/cli/bots/trail.ts';
import { benchGame } from '../rooms/game.ts';
import { joinPlayer } from '../rooms/player.ts';
import { fillStands } from '../rooms/stands.ts';
import { Audience, overloadOf, play } from '../rooms/watch.ts';
import { startHandhold } from '../rooms/workerd.ts';

const PLAYERS = 16;
/** Real clients that decode poses: among the players, and again among the spectators. */
const OBSERVERS = 2;
const ROOM = 'final';
/** The shares of the audience that are tried, until the machine carries one. */
const SHARES = [1, 0.75, 0.5, 0.25];
const LEAST_HZ = 15;
/** Messages can keep their rate while a queue grows, so the delay is judged too. */
const MAX_DELAY_MS = 250;

async function run(size: number, { seconds, motions }) {
  const { world } = benchGame({ players: PLAYERS });
  const server = await startHandhold(PLAYERS, { relays: true });
  const url = server.roomUrl(ROOM);
  const [onStage, inStands] = [new Audience(PLAYERS, OBSERVERS), new Audience(PLAYERS, OBSERVERS)];
  const [bots, watchers] = [[], []];
  let stands = null;
  let drops = 0;
  try {
    for (const [i, motion] of motions(PLAYERS).entries()) {
      bots.push(await joinPlayer(world, url, `player ${i}`, motion, onStage.listenerFor(i)));
      for (const { trails } of [onStage, inStands]) trails.set(bots[i].id, bots[i].trail);
    }
    // One observer comes first and one last, so that they are at both ends of the order of sending.
    const listeners = bots.map((_, i) => inStands.listenerFor(i)).filter(Boolean);
    for (const listener of size > 0 ? listeners : []) {
      watchers.push(await watchBot(world, url, {}, listener));
      stands ??= await fillStands(url, world.hash, size - OBSERVERS);
    }
    for (const room of [...watchers, ...bots.map((bot) => bot.room)]) room.on('dropped', () => drops++);

    const readings = [];
    async function read() {
      const [{ counters }, seats] = await Promise.all([server.inspect(ROOM), stands?.count() ?? []]);
      readings.push({ counters, seats, ms: performance.now() });
    }
    const { rooms, cpuPercent, botsCpuPercent, droppedFramePercent } = await play(
      bots,
      [onStage, inStands],
      server.pid,
      seconds,
      { during: () => Promise.all([read(), sleep(1000 * seconds)]).then(read) },
    );
    const [before, after] = readings;
    const rate = (gained: number) => (1000 * gained) / (after.ms - before.ms);
    const counted = (name: string) => rate((after.counters[name] ?? 0) - (before.counters[name] ?? 0));
    const each = (name: string) => after.seats.map((seat, i) => rate(seat[name] - before.seats[i][name]));
    const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
    const relays = after.counters.relayLinks ?? 0;
    return {
      size,
      relays,
      players: rooms[0],
      spectators: rooms[1],
      // Only the observers decode ticks. The rest are sent the same stream, so their bytes show their share of it.
      slowestHz: (rooms[1].tickHz * Math.min(...each('bytes'))) / Math.max(...each('bytes')),
      messagesDown: mean(each('messages')),
      bytesDown: mean(each('bytes')),
      perRelayAndTick: counted('relayMessagesOut') / counted('ticks') / relays,
      // Keep-alives never reach the room's code, so the players' are worked out.
      roomMessagesIn: counted('messagesIn') + counted('relayMessagesIn') + PLAYERS / 3,
      relayMessagesIn: size > 0 ? counted('relayMessagesOut') + size * mean(each('sent')) : 0,
      rowsPerSecond: counted('rowsWritten'),
      lost: drops + after.seats.filter(({ lost }) => lost).length,
      cpuPercent,
      botsCpuPercent,
      droppedFramePercent,
    };
  } finally {
    for (const room of [...watchers, ...bots.map((bot) => bot.room)]) room.leave();
    await stands?.stop();
    await server.stop();
  }
}

/** Why the machine did not carry an audience. Each test is written so that NaN fails it. */
export function shortfallsOf({ slowestHz, spectators, lost, droppedFramePercent }): string[] {
  return [
    !(slowestHz >= LEAST_HZ) && `the slowest spectator got ${slowestHz.toFixed(1)} ticks a second`,
    !(spectators.p99Ms <= MAX_DELAY_MS) && `spectators were ${spectators.p99Ms.toFixed(0)} ms behind at p99`,
    !(spectators.worstMm <= MAX_ERROR_MM && spectators.worstDeg <= MAX_ERROR_DEG) &&
      'a spectator decoded a pose that was not sent lately',
    lost > 0 && `${lost} connections were lost`,
    ...overloadOf({ droppedFramePercent }),
  ].filter(Boolean);
}

export async function audience(settings) {
  const alone = await run(0, settings);
  const tooMany = [];
  for (const share of SHARES) {
    const watched = await run(Math.max(OBSERVERS + 1, Math.round(share * settings.spectators)), settings);
    const shortfalls = shortfallsOf(watched);
    if (shortfalls.length === 0) return { alone, watched, tooMany };
    console.error(`${watched.size} spectators were too many: ${shortfalls.join('; ')}`);
    tooMany.push({ ...watched, shortfalls });
  }
  throw new Error(`the machine did not carry even ${tooMany.at(-1).size} spectators`);
}
