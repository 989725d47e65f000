import { setTimeout as sleep } from 'node:timers/promises';
import { JoinError } from '../../../client-sdk/transport.ts';
import type { Vec3 } from '../../../shared/math/vectors.ts';
import { signTicket } from '../../../worker/cloudflare/tickets.ts';
import { counted, InputError, numberOption, parseCommand } from '../arguments.ts';
import { loadWorlds } from '../world-file.ts';
import { startFrames } from './frames.ts';
import type { OnPose } from './inside.ts';
import { motionsFor } from './motion.ts';
import { readRecordings } from './recording.ts';
import { watchBot } from './spectator.ts';
import { percentile, Sightings } from './trail.ts';
import { inSomeWorld, type Link, linkOf, Traveller } from './traveller.ts';

export const help = `Usage: handhold bots URL [options]

Fills a room with moving players, then prints latency and bandwidth. URL is the room's, such as
http://localhost:8787/rooms/lobby. Ctrl-C stops early.

  --count N       How many bots (default 8)
  --spectators N  How many more who only watch (default 0). With some, --count can be 0
  --seconds N     How long they stay (default 30)
  --world FILE    A module that exports the game's worlds. Can be repeated (default world.ts or src/world.ts)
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
const WATCH_HINTS = { ...HINTS, RoomFull: 'Lower --spectators, or bind RELAYS.' };
const GOLDEN_ANGLE = 2.39996;

interface Audience {
  readonly rooms: Link[];
  readonly sightings: Sightings;
}

export async function run(args: string[]): Promise<void> {
  const { operand, values } = parseCommand('bots URL', args, {
    count: { type: 'string', default: '8' },
    spectators: { type: 'string', default: '0' },
    seconds: { type: 'string', default: '30' },
    world: { type: 'string', multiple: true },
    motion: { type: 'string', multiple: true, default: [] },
    seed: { type: 'string', default: '1' },
    tickets: { type: 'boolean' },
    json: { type: 'boolean' },
  });
  const url = roomUrl(operand);
  const spectators = numberOption('spectators', values.spectators, 0, 10_000, true);
  const count = numberOption('count', values.count, spectators > 0 ? 0 : 1, 1000, true);
  const seconds = numberOption('seconds', values.seconds, 1, 3600);
  const recordings = values.motion.flatMap((path) => readRecordings(path, console.error));
  const motions = motionsFor(count, recordings, numberOption('seed', values.seed, 0, 2 ** 31, true));
  const secret = values.tickets ? process.env.TICKET_SECRET : undefined;
  if (values.tickets && !secret) throw new InputError('--tickets needs TICKET_SECRET in the environment.');
  const worlds = [...new Set((await Promise.all((values.world ?? [undefined]).map(loadWorlds))).flat())];
  if (typeof WebSocket === 'undefined') throw new InputError(`bots need Node 22 or later. This is ${process.version}.`);

  const bots: Traveller[] = [];
  const sightings = new Sightings();
  const audience: Audience = { rooms: [], sightings: new Sightings() };
  const notingIn =
    (seen: Sightings, where: () => URL | undefined): OnPose =>
    (id, body, decodedMs) => {
      const href = where()?.href;
      const mover = bots.find((each) => each.bot.room.me.id === id && each.url.href === href);
      if (mover) seen.add(mover.bot.trail, body, decodedMs);
    };
  const onPose = notingIn(sightings, () => bots[count >> 1]?.url);
  const room = decodeURIComponent(url.pathname.split('/').at(-1) as string);
  try {
    for (const [i, motion] of motions.entries()) {
      const name = `Bot ${i + 1}`;
      const ticket = secret && ((): Promise<string> => signTicket({ room, account: `bot-${i + 1}`, name }, secret));
      const options = { name, ticket, motion, stroll: placeInCrowd(i), onPose: i === count >> 1 ? onPose : undefined };
      const bot = new Traveller(worlds, options);
      await bot.join(url).catch(failure(`bot ${i + 1} of ${count} could not join`, HINTS));
      bots.push(bot);
    }
    for (let i = 0; i < spectators; i++) {
      const account = `spectator-${i + 1}`;
      const ticket = secret && ((): Promise<string> => signTicket({ room, account, spectator: true }, secret));
      const onSeen = i === spectators >> 1 ? notingIn(audience.sightings, () => url) : undefined;
      const watching = inSomeWorld(worlds, (world) => watchBot(world, url, { ticket }, onSeen)).then(linkOf);
      audience.rooms.push(
        await watching.catch(failure(`spectator ${i + 1} of ${spectators} could not watch`, WATCH_HINTS)),
      );
    }
    const figures = await play(bots, sightings, audience, seconds);
    console.log(values.json ? JSON.stringify(figures, null, 2) : summary(figures));
    const lost = [...bots, ...audience.rooms].filter((link) => !isWell(link)).length;
    if (lost > 0)
      throw new InputError(`${counted(lost, 'bot')} had no connection at the end. ${figures.closed.join(' ')}`);
  } finally {
    for (const each of [...bots, ...audience.rooms]) each.leave();
  }
}

function failure(what: string, hints: Record<string, string>): (error: Error) => never {
  return (error) => {
    const hint = error instanceof JoinError ? (hints[error.reason] ?? '') : '';
    throw new InputError(`${what}. ${error.message.replace(/\.?$/, '.')} ${hint}`);
  };
}

function isWell(link: Link): boolean {
  return link.status === 'connected' || (link instanceof Traveller && link.isMoving);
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
  /** Left out if there are none. */
  readonly spectators?: {
    readonly count: number;
    readonly latencyMs: Figures['latencyMs'];
    readonly bytesDownPerSecond: number;
  };
  readonly drops: number;
  readonly transfers: number;
  readonly closed: readonly string[];
}

async function play(
  bots: readonly Traveller[],
  sightings: Sightings,
  audience: Audience,
  seconds: number,
): Promise<Figures> {
  const rooms = [...bots, ...audience.rooms];
  const watched = (): number => audience.rooms.reduce((sum, { stats }) => sum + stats.bytesDown, 0);
  const watchedBefore = watched();
  const total = (name: 'bytesUp' | 'bytesDown'): number => bots.reduce((sum, { stats }) => sum + stats[name], 0);
  const [startMs, upBefore, downBefore] = [performance.now(), total('bytesUp'), total('bytesDown')];
  const elapsed = (): number => (performance.now() - startMs) / 1000;

  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  const frames = startFrames(bots.map((each) => (at: number) => each.bot.frame(at)));
  const { isTTY } = process.stderr;
  while (elapsed() < seconds && !stop.signal.aborted && rooms.some(({ status }) => status !== 'closed')) {
    const connected = rooms.filter(({ status }) => status === 'connected').length;
    const line = `${elapsed().toFixed(0)} of ${seconds} s, ${connected} of ${counted(rooms.length, 'bot')} connected`;
    process.stderr.write(isTTY ? `\r\x1b[K${line}` : `${line}\n`);
    const waitMs = 1000 * Math.min(isTTY ? 1 : 5, seconds - elapsed());
    await sleep(Math.max(0, waitMs) + 2, null, { signal: stop.signal }).catch(() => null);
  }
  frames.stop();
  if (isTTY) process.stderr.write('\r\x1b[K');

  const count = audience.rooms.length;
  const bytesDownPerSecond = (watched() - watchedBefore) / count / elapsed();
  const roundTrips = rooms.map(({ stats }) => stats.roundTripMs);
  return {
    bots: bots.length,
    seconds: elapsed(),
    latencyMs: latencyOf(sightings),
    roundTripMs: percentile(roundTrips, 0.5),
    bytesDownPerSecond: (total('bytesDown') - downBefore) / (bots.length || 1) / elapsed(),
    bytesUpPerSecond: (total('bytesUp') - upBefore) / (bots.length || 1) / elapsed(),
    droppedFrameShare: frames.droppedShare,
    spectators: count > 0 ? { count, latencyMs: latencyOf(audience.sightings), bytesDownPerSecond } : undefined,
    drops: rooms.reduce((sum, { drops }) => sum + drops, 0),
    transfers: bots.reduce((sum, { transfers }) => sum + transfers, 0),
    closed: [...new Set(rooms.flatMap(({ ending }) => ending ?? []))],
  };
}

function latencyOf({ latenciesMs }: Sightings): Figures['latencyMs'] {
  return { median: percentile(latenciesMs, 0.5), p99: percentile(latenciesMs, 0.99), samples: latenciesMs.length };
}

function latencyText({ median, p99, samples }: Figures['latencyMs'], needed: string): string {
  if (samples === 0) return `not measured: it takes ${needed}`;
  return `median ${median.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms, of ${counted(samples, 'pose')}`;
}

function summary(figures: Figures): string {
  const { spectators } = figures;
  const lines = [
    `${counted(figures.bots, 'bot')} for ${figures.seconds.toFixed(1)} s`,
    `Pose to observer  ${latencyText(figures.latencyMs, 'two bots that move')}`,
    `Round trip        median ${figures.roundTripMs.toFixed(1)} ms`,
    `Down, each        ${figures.bytesDownPerSecond.toFixed(0)} B/s`,
    `Up, each          ${figures.bytesUpPerSecond.toFixed(0)} B/s`,
    `Connections lost  ${figures.drops}`,
  ];
  if (figures.transfers > 0) lines.push(`Transfers         ${figures.transfers}`);
  if (spectators) {
    lines.push(
      `Spectators        ${spectators.count}, each sent ${spectators.bytesDownPerSecond.toFixed(0)} B/s`,
      `Pose to spectator ${latencyText(spectators.latencyMs, 'a bot that moves')}`,
    );
  }
  if (figures.droppedFrameShare > 0.05) {
    const percent = (100 * figures.droppedFrameShare).toFixed(0);
    lines.push(`This machine dropped ${percent}% of the bots' frames, so part of the latency is its own.`);
  }
  return lines.join('\n');
}
