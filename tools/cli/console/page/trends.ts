import type { Inspection } from '../../../../worker/cloudflare/admin-answers.ts';
import { dollarsPerHour } from '../../../../worker/cloudflare/prices.ts';
import type { PlayerStatus } from '../../../../worker/room/host/status.ts';

/** Polls that a graph covers. */
export const SAMPLES = 30;
/** Polls that the room's rates and a link's verdict are taken over. */
const RECENT = 5;
/** A round trip stands out if it is this much longer than the others' median, and twice as long. */
const WORSE_MS = 200;
/** Two keep-alives are missing. */
const SILENT_MS = 7000;

/** What one poll showed of a player. Null where there was nothing to measure. */
export interface Sample {
  readonly roundTripMs: number | null;
  readonly upPerSecond: number | null;
  readonly downPerSecond: number | null;
  readonly newRefusals: number;
  readonly nearness: number;
}

export interface Trend {
  readonly player: PlayerStatus;
  readonly samples: readonly Sample[];
  /** What is wrong with their link, if anything. */
  readonly trouble: Trouble | null;
}

export interface Trouble {
  readonly reason: string;
  /** The figure that shows it. */
  readonly figure: keyof Sample;
}

/** Turns a room's running totals into rates, from one poll to the next. */
export class Trends {
  players: Trend[] = [];
  #recent: Inspection[] = [];

  add(now: Inspection): void {
    const last = this.#recent.at(-1);
    const seconds = last ? (now.atMs - last.atMs) / 1000 : 0;
    const loadedAgain = last && now.usage.messages < last.usage.messages;
    this.#recent = loadedAgain ? [now] : [...this.#recent, now].slice(-RECENT);
    const before = new Map(this.players.map((trend) => [trend.player.id, trend]));
    const sampled = now.players.map((player) => {
      const old = before.get(player.id);
      return { player, samples: [...(old?.samples ?? []), sampleOf(player, old?.player, seconds)].slice(-SAMPLES) };
    });
    const trips = sampled.map(({ samples }) => median(samples.slice(-RECENT).map(({ roundTripMs }) => roundTripMs)));
    this.players = sampled.map((each, i) => {
      const trouble = troubleOf(each.player, trips[i] ?? 0, median(trips.toSpliced(i, 1)) ?? 0);
      return { ...each, trouble };
    });
  }

  /** Null until there have been two polls. */
  get rates(): { dollarsPerHour: number; perSecond(counter: string): number } | null {
    const [from, to] = [this.#recent[0], this.#recent.at(-1)];
    if (!from || !to || to.atMs <= from.atMs) return null;
    const gained = (counter: string): number =>
      Math.max(0, (to.counters[counter] ?? 0) - (from.counters[counter] ?? 0));
    return {
      dollarsPerHour: dollarsPerHour(from, to),
      perSecond: (counter) => (1000 * gained(counter)) / (to.atMs - from.atMs),
    };
  }
}

export function totalRefusals({ refusals }: PlayerStatus): number {
  return Object.values(refusals).reduce((sum, times) => sum + times, 0);
}

function sampleOf(player: PlayerStatus, before: PlayerStatus | undefined, seconds: number): Sample {
  const rate = (total: 'bytesUp' | 'bytesDown'): number | null => {
    const gained = player.link && before?.link ? player.link[total] - before.link[total] : -1;
    // A new connection counts from zero.
    return gained >= 0 && seconds > 0 ? gained / seconds : null;
  };
  return {
    roundTripMs: player.link?.roundTripMs ?? null,
    upPerSecond: rate('bytesUp'),
    downPerSecond: rate('bytesDown'),
    newRefusals: before ? Math.max(0, totalRefusals(player) - totalRefusals(before)) : 0,
    nearness: Math.max(...Object.values(player.limits)),
  };
}

function troubleOf({ link }: PlayerStatus, tripMs: number, othersMs: number): Trouble | null {
  if (!link) return null;
  if (link.silentMs >= SILENT_MS)
    return { reason: `silent for ${Math.round(link.silentMs / 1000)} s`, figure: 'upPerSecond' };
  if (tripMs >= Math.max(othersMs + WORSE_MS, 2 * othersMs))
    return { reason: 'slow round trip', figure: 'roundTripMs' };
  return link.thinned ? { reason: 'sent fewer poses', figure: 'downPerSecond' } : null;
}

function median(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null).sort((a, b) => a - b);
  return known[(known.length - 1) >> 1] ?? null;
}
