import { setTimeout as sleep } from 'node:timers/promises';
import { JoinError } from '../../../client-sdk/transport.ts';
import type { Vec3 } from '../../../shared/math/vectors.ts';
import { signTicket } from '../../../worker/cloudflare/tickets.ts';
import { counted, InputError, numberOption, parseCommand } from '../arguments.ts';
import { type Bot, joinBot } from './bot.ts';
import { startFrames } from './frames.ts';
import type { OnPose } from './inside.ts';
import { motionsFor } from './motion.ts';
import { readRecordings } from './recording.ts';
import { percentile, Sightings } from './trail.ts';
import { loadWorld } from './world-file.ts';

export const help = `Usage: handhold bots URL [options]

Fills a room with moving players, then prints latency and bandwidth. URL is the room's, such as
http://localhost:8787/rooms/lobby. Ctrl-C stops early.

  --count N       How many bots (default 8)
  --seconds N     How long they stay (default 30)
  --world FILE    The module that exports the game's world (default world.ts or src/world.ts)
  --motion PATH   Replay a CSV file, or all those under a folder. Can be repeated (default: synthetic motion)
  --seed N        The same seed gives the same motion (default 1)
  --tickets       Sign a ticket for each bot with the environment's TICKET_SECRET
  --json          Print the figures as JSON`;

const OTHER_WORLD = 'Name the world that the server runs with --world.';
const HINTS: Record<string, string> = {
  ClientOutOfDate: OTHER_WORLD,
  WorldMismatch: OTHER_WORLD,
  RoomFull: 'Lower --count, or raise limits.maxPlayers.',
  Unauthorized: 'If the room needs tickets, set TICKET_SECRET and pass --tickets.',
  Unreachable: 'Is the server running?',
};
const GOLDEN_ANGLE = 2.39996;

export async function run(args: string[]): Promise<void> {
  const { operand, values } = parseCommand('bots URL', args, {
    count: { type: 'string', default: '8' },
    seconds: { type: 'string', default: '30' },
    world: { type: 'string' },
    motion: { type: 'string', multiple: true, default: [] },
    seed: { type: 'string', default: '1' },
    tickets: { type: 'boolean' },
    json: { type: 'boolean' },
  });
  const url = roomUrl(operand);
  const count = numberOption('count', values.count, 1, 1000, true);
  const seconds = numberOption('seconds', values.seconds, 1, 3600);
  const recordings = values.motion.flatMap((path) => readRecordings(path, console.error));
  const motions = motionsFor(count, recordings, numberOption('seed', values.seed, 0, 2 ** 31, true));
  const secret = values.tickets ? process.env.TICKET_SECRET : undefined;
  if (values.tickets && !secret) throw new InputError('--tickets needs TICKET_SECRET in the environment.');
  const world = await loadWorld(values.world);
  if (typeof WebSocket === 'undefined') throw new InputError(`bots need Node 22 or later. This is ${process.version}.`);

  const bots = new Map<string, Bot>();
  const sightings = new Sightings();
  const onPose: OnPose = (id, body, decodedMs) => {
    const bot = bots.get(id);
    if (bot) sightings.add(bot.trail, body, decodedMs);
  };
  const room = decodeURIComponent(url.pathname.split('/').at(-1) as string);
  try {
    for (const [i, motion] of motions.entries()) {
      const name = `Bot ${i + 1}`;
      const ticket = secret && ((): Promise<string> => signTicket({ room, account: `bot-${i + 1}`, name }, secret));
      const options = { name, ticket, motion, stroll: placeInCrowd(i), onPose: i === count >> 1 ? onPose : undefined };
      const bot = await joinBot(world, url, options).catch((error: Error) => {
        const hint = error instanceof JoinError ? (HINTS[error.reason] ?? '') : '';
        throw new InputError(`bot ${i + 1} of ${count} could not join. ${error.message.replace(/\.?$/, '.')} ${hint}`);
      });
      bots.set(bot.room.me.id, bot);
    }
    const figures = await play([...bots.values()], sightings, seconds);
    console.log(values.json ? JSON.stringify(figures, null, 2) : summary(figures));
    const lost = [...bots.values()].filter((bot) => bot.room.status !== 'connected').length;
    if (lost > 0)
      throw new InputError(`${counted(lost, 'bot')} had no connection at the end. ${figures.closed.join(' ')}`);
  } finally {
    for (const bot of bots.values()) bot.room.leave();
  }
}

function roomUrl(text: string): URL {
  const whole = text.includes('://') ? text : `ws://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : null;
  if (!url || !/^(ws|http)s?:$/.test(url.protocol)) {
    throw new InputError(`expected a URL such as http://localhost:8787/rooms/lobby, got "${text}".`);
  }
  url.protocol = url.protocol.replace('http', 'ws');
  url.hash = '';
  if (url.pathname === '/') url.pathname = '/rooms/lobby';
  return url;
}

/** A sunflower's pattern, which is evenly filled for any number. */
function placeInCrowd(i: number): Vec3 {
  const radius = 0.8 * Math.sqrt(i + 1);
  return [radius * Math.sin(i * GOLDEN_ANGLE), 0, radius * Math.cos(i * GOLDEN_ANGLE)];
}

interface Figures {
  readonly bots: number;
  readonly seconds: number;
  readonly latencyMs: { readonly median: number; readonly p99: number; readonly samples: number };
  readonly roundTripMs: number;
  readonly bytesDownPerSecond: number;
  readonly bytesUpPerSecond: number;
  readonly droppedFrameShare: number;
  readonly drops: number;
  readonly closed: readonly string[];
}

async function play(bots: readonly Bot[], sightings: Sightings, seconds: number): Promise<Figures> {
  const total = (name: 'bytesUp' | 'bytesDown'): number => bots.reduce((sum, { room }) => sum + room.stats[name], 0);
  const [startMs, upBefore, downBefore] = [performance.now(), total('bytesUp'), total('bytesDown')];
  const elapsed = (): number => (performance.now() - startMs) / 1000;
  const closed = new Set<string>();
  let drops = 0;
  for (const { room } of bots) {
    room.on('dropped', () => drops++);
    room.on('closed', ({ reason, message }) => closed.add(`${reason}: ${message}`));
  }

  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  const frames = startFrames(bots.map((bot) => bot.frame));
  const { isTTY } = process.stderr;
  while (elapsed() < seconds && !stop.signal.aborted && bots.some(({ room }) => room.status !== 'closed')) {
    const connected = bots.filter(({ room }) => room.status === 'connected').length;
    const line = `${elapsed().toFixed(0)} of ${seconds} s, ${connected} of ${counted(bots.length, 'bot')} connected`;
    process.stderr.write(isTTY ? `\r\x1b[K${line}` : `${line}\n`);
    const waitMs = 1000 * Math.min(isTTY ? 1 : 5, seconds - elapsed());
    await sleep(Math.max(0, waitMs) + 2, null, { signal: stop.signal }).catch(() => null);
  }
  frames.stop();
  if (isTTY) process.stderr.write('\r\x1b[K');

  const { latenciesMs } = sightings;
  const roundTrips = bots.map(({ room }) => room.stats.roundTripMs);
  return {
    bots: bots.length,
    seconds: elapsed(),
    latencyMs: {
      median: percentile(latenciesMs, 0.5),
      p99: percentile(latenciesMs, 0.99),
      samples: latenciesMs.length,
    },
    roundTripMs: percentile(roundTrips, 0.5),
    bytesDownPerSecond: (total('bytesDown') - downBefore) / bots.length / elapsed(),
    bytesUpPerSecond: (total('bytesUp') - upBefore) / bots.length / elapsed(),
    droppedFrameShare: frames.droppedShare,
    drops,
    closed: [...closed],
  };
}

function summary(figures: Figures): string {
  const { median, p99, samples } = figures.latencyMs;
  const latency = `median ${median.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms, of ${counted(samples, 'pose')}`;
  const lines = [
    `${counted(figures.bots, 'bot')} for ${figures.seconds.toFixed(1)} s`,
    `Pose to observer  ${samples > 0 ? latency : 'not measured: it takes two bots that move'}`,
    `Round trip        median ${figures.roundTripMs.toFixed(1)} ms`,
    `Down, each        ${figures.bytesDownPerSecond.toFixed(0)} B/s`,
    `Up, each          ${figures.bytesUpPerSecond.toFixed(0)} B/s`,
    `Connections lost  ${figures.drops}`,
  ];
  if (figures.droppedFrameShare > 0.05) {
    const percent = (100 * figures.droppedFrameShare).toFixed(0);
    lines.push(`This machine dropped ${percent}% of the bots' frames, so part of the latency is its own.`);
  }
  return lines.join('\n');
}
