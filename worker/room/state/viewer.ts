import type { Digests } from '../../../shared/wire/digests.ts';
import type { DownRecord } from '../../../shared/wire/downstream.ts';
import type { SocketId } from '../host/contract.ts';
import { Backlog } from './backlog.ts';
import type { LiveObject } from './live-object.ts';
import type { LivePlayer } from './live-player.ts';
import type { Thinner } from './thinner.ts';

/** What of a viewer outlasts an eviction. */
export interface SavedViewer {
  readonly wantsSnapshot: boolean;
  readonly backlog: Pick<Backlog, 'unread' | 'excused' | 'overflow'>;
}

/** Whoever is sent frames: a socket, an audience and a budget of bytes. */
export class Viewer {
  readonly socket: SocketId;
  /** The player whose own poses it is spared, and whose restricted fields it may see. */
  player: LivePlayer | null = null;
  /** Records for this viewer alone, waiting for the next frame. */
  readonly own: DownRecord[] = [];
  readonly backlog = new Backlog();
  wantsSnapshot = true;
  /** From the hello: the data that the first snapshot may leave out. */
  known: Digests = [];
  /** Set while its link is too slow for the ticks that everyone else shares. */
  thin: Thinner<LiveObject> | null = null;
  /** If set, it takes each frame whole, in place of the socket, and no budget applies. */
  sink: ((frame: Uint8Array) => void) | null = null;

  constructor(socket: SocketId) {
    this.socket = socket;
  }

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
