import { setTimeout as sleep } from 'node:timers/promises';
import { startFrames } from '../../../tools/cli/bots/frames.ts';
import { percentile, Sightings, type Trail } from '../../../tools/cli/bots/trail.ts';
import { cpuSeconds } from './cpu.ts';
import { traffic } from './meter.ts';
import { warmUp } from './warm-up.ts';

/** Bots that drop more of their frames than this are not putting the stated load on the room. */
const MAX_DROPPED_PERCENT = 10;

/** What the observers in one room decode. A server sends in a fixed order, so they are spread through it. */
export class Audience {
  readonly trails = new Map<string, Trail>();
  readonly #sightings = new Sightings();
  readonly #players: number;
  readonly #observers: number;
  #ticks = 0;

  constructor(players: number, observers: number) {
    this.#players = players;
    this.#observers = observers;
  }

  /** Undefined for a bot that is not an observer. */
  listenerFor(index: number) {
    const every = this.#players / this.#observers;
    if (index % every !== Math.floor(every / 2)) return undefined;
    let lastMs = 0;
    return (id: string, body, decodedMs: number) => {
      // All the poses of one message share its time.
      if (decodedMs !== lastMs) this.#ticks++;
      lastMs = decodedMs;
      if (this.trails.has(id)) this.#sightings.add(this.trails.get(id), body, decodedMs);
    };
  }

  reset() {
    this.#sightings.reset();
    this.#ticks = 0;
  }

  figures(seconds: number) {
    const { latenciesMs, count, worstMm, worstDeg, mismatched } = this.#sightings;
    return {
      tickHz: this.#ticks / this.#observers / seconds,
      poseHz: count / this.#observers / (this.#players - 1) / seconds,
      medianMs: percentile(latenciesMs, 0.5),
      p99Ms: percentile(latenciesMs, 0.99),
      timedShare: latenciesMs.length / count,
      worstMm,
      worstDeg,
      mismatched,
    };
  }
}

/**
 * Runs the bots' frames, and measures once the server's CPU is steady, or after `warmUpSeconds` at most.
 * `during` runs alongside the measurement.
 */
export async function play(
  bots,
  audiences: Audience[],
  pid: number,
  seconds: number,
  { during = async () => {}, warmUpSeconds = undefined } = {},
) {
  const frames = startFrames(bots.map((bot) => bot.frame));
  try {
    const warmedSeconds = await warmUp(() => cpuSeconds(pid), warmUpSeconds);
    frames.recount();
    for (const audience of audiences) audience.reset();
    const before = { ...traffic, cpu: cpuSeconds(pid), botsCpu: cpuSeconds(process.pid), ms: performance.now() };
    await Promise.all([sleep(1000 * seconds), during()]);
    const elapsed = (performance.now() - before.ms) / 1000;
    if (traffic.compressed) throw new Error('a socket negotiated compression, so its payload is not what travels');
    return {
      rooms: audiences.map((audience) => audience.figures(elapsed)),
      bytesDown: (traffic.bytesDown - before.bytesDown) / bots.length / elapsed,
      bytesUp: (traffic.bytesUp - before.bytesUp) / bots.length / elapsed,
      messagesIn: (traffic.messagesUp - before.messagesUp) / elapsed,
      cpuPercent: (100 * (cpuSeconds(pid) - before.cpu)) / elapsed,
      botsCpuPercent: (100 * (cpuSeconds(process.pid) - before.botsCpu)) / elapsed,
      droppedFramePercent: 100 * frames.droppedShare,
      warmedSeconds,
    };
  } finally {
    frames.stop();
  }
}

export function overloadOf({ droppedFramePercent }): string[] {
  if (droppedFramePercent <= MAX_DROPPED_PERCENT) return [];
  return [`the machine was too busy for the bots, which dropped ${droppedFramePercent.toFixed(0)}% of their frames`];
}
