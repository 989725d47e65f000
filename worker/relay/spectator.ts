import { Backlog } from '../room/state/backlog.ts';
import { Peer } from '../room/state/peer.ts';
import type { Thinner } from '../room/state/thinner.ts';

/** What a spectator's socket keeps through the relay's eviction. */
export interface SavedSpectator {
  readonly build: string;
  readonly greeted: boolean;
  readonly inStep: boolean;
  readonly heardMs: number;
  readonly unread: number;
  /** How many spectators the room was last told of. A relay stores nothing, so each socket has a copy. */
  readonly reported: number;
}

/** One socket of a relay. */
export class Spectator extends Peer {
  readonly backlog = new Backlog();
  greeted = false;
  /** It has had a snapshot, and every frame since. */
  inStep = false;
  /** Set while its link is too slow for the room's own ticks. */
  thin: Thinner<number> | null = null;
  /** The room's time in the snapshot that the relay wrote for it, until the next frame. */
  snapshotMs = 0;

  get isSnapshotDue(): boolean {
    return this.greeted && !this.inStep && !this.backlog.isBlocked;
  }

  /** While frames come, no copy could be current, so it says that a snapshot is needed. */
  save(build: string, reported: number, asleep: boolean): string {
    const { greeted, heardMs, backlog } = this;
    const inStep = asleep && this.inStep && !this.thin;
    return JSON.stringify({
      build,
      greeted,
      inStep,
      heardMs,
      unread: asleep ? backlog.unread : 0,
      reported,
    } satisfies SavedSpectator);
  }

  restore({ greeted, inStep, heardMs, unread }: SavedSpectator): void {
    Object.assign(this, { greeted, inStep, heardMs });
    Object.assign(this.backlog, { unread, excused: unread });
  }
}
