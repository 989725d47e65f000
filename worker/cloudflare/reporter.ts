import type { RoomCore } from '../room/host/contract.ts';
import { errorText } from '../room/host/driver.ts';
import type { Activity, ActivityMeter } from './activity.ts';
import type { RoomBindings } from './bindings.ts';
import { askDirectory } from './directory.ts';
import { log } from './log.ts';

const RETRY_MS = 10_000;
/** A change in the audience by no more than this share is not worth a report. */
const ROUGHLY = 0.1;

type Counts = Pick<RoomCore, 'headCount' | 'spectatorCount'>;

/** Tells the directory when a room's head count or its activity changes. The room never waits for it. */
export class Reporter {
  readonly #ctx: DurableObjectState;
  readonly #env: RoomBindings;
  readonly #maxPlayers: number;
  readonly #meter: ActivityMeter;
  #toldActivity: Activity;
  /** What the directory is thought to hold. NaN when that is not known. */
  #told: number | undefined;
  #toldSpectators = 0;
  #counts: Counts = { headCount: 0, spectatorCount: 0 };
  #sending = false;
  #failed: { players: number; atMs: number } | null = null;

  constructor(ctx: DurableObjectState, env: RoomBindings, maxPlayers: number, meter: ActivityMeter) {
    this.#meter = meter;
    this.#toldActivity = meter.activity;
    this.#ctx = ctx;
    this.#env = env;
    this.#maxPlayers = maxPlayers;
  }

  /** A room that wakes has already reported the count that it slept with. */
  assume({ headCount, spectatorCount }: Counts): void {
    if (this.#told === undefined) this.#toldSpectators = spectatorCount;
    this.#told ??= headCount;
  }

  forget(): void {
    this.#told = Number.NaN;
  }

  report(counts: Counts): void {
    this.#counts = counts;
    // One at a time, so that reports cannot overtake each other.
    if (this.#sending || !this.#env.DIRECTORY) return;
    const { headCount: players, spectatorCount: spectators } = counts;
    const sameAudience = Math.abs(spectators - this.#toldSpectators) <= ROUGHLY * this.#toldSpectators;
    if (players === this.#told && sameAudience && this.#meter.activity === this.#toldActivity) return;
    const { name } = this.#ctx.id;
    if (!name) return;
    // A retry rides on the room's other work. A timer of its own would keep the room awake.
    if (this.#failed?.players === players && Date.now() < this.#failed.atMs + RETRY_MS) return;
    this.#ctx.waitUntil(this.#send(name, players, spectators));
  }

  async #send(name: string, players: number, spectators: number): Promise<void> {
    this.#sending = true;
    const { activity } = this.#meter;
    try {
      const jurisdiction = this.#ctx.id.jurisdiction as DurableObjectJurisdiction | undefined;
      await askDirectory(this.#env, { jurisdiction }, 'report', {
        name,
        players,
        spectators,
        maxPlayers: this.#maxPlayers,
        ...activity,
      });
      this.#told = players;
      this.#toldSpectators = spectators;
      this.#toldActivity = activity;
      this.#failed = null;
    } catch (error) {
      log(name, { level: 'warn', event: 'directoryUnreachable', error: errorText(error) });
      this.forget();
      this.#failed = { players, atMs: Date.now() };
    }
    this.#sending = false;
    this.report(this.#counts);
  }
}
