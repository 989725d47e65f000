import type { Digests } from '../../../shared/wire/digests.ts';
import { Backlog } from './backlog.ts';
import type { ThinStream } from './thin-stream.ts';

/** What of a viewer outlasts an eviction. */
export interface SavedViewer {
  readonly wantsSnapshot: boolean;
  readonly backlog: Pick<Backlog, 'unread' | 'excused' | 'overflow'>;
}

/** The state of one socket's stream of frames. */
export class Viewer {
  readonly backlog = new Backlog();
  wantsSnapshot = true;
  /** From the hello: the data that the first snapshot may leave out. */
  known: Digests = [];
  /** Set while its link is too slow for the ticks that everyone else shares. */
  thin: ThinStream | null = null;

  /** Whether a snapshot is to be sent now. */
  get isSnapshotDue(): boolean {
    return this.wantsSnapshot && !this.backlog.isBlocked;
  }

  /** Coders start afresh after an eviction, so only poses that were never sent need making up for. */
  save(): SavedViewer {
    const { unread, excused, overflow } = this.backlog;
    return { wantsSnapshot: this.wantsSnapshot || !!this.thin?.isBehind, backlog: { unread, excused, overflow } };
  }

  restore({ wantsSnapshot, backlog }: SavedViewer): void {
    this.wantsSnapshot = wantsSnapshot;
    Object.assign(this.backlog, backlog);
  }
}
