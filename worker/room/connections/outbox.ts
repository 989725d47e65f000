import type { Room } from '../core.ts';
import type { RoomOutput, SocketId } from '../host/contract.ts';
import { type Send, sendFrames } from '../replication/frames.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { Viewer } from '../state/viewer.ts';
import { OUT_OF_DATE, writeAttachment } from './attachments.ts';

/** Gathers what the host has to do with the sockets. */
export class Outbox {
  readonly #room: Room;
  readonly #sends: Send[] = [];
  /** Sockets whose attachments are behind. */
  readonly #touched = new Set<SocketId>();
  #ticking = false;
  /** The player whose message the next frames answer, and its size. */
  #cause: { readonly player: LivePlayer; readonly bytes: number } | null = null;

  constructor(room: Room) {
    this.#room = room;
  }

  get hasFrames(): boolean {
    return this.#sends.length > 0;
  }

  /** Call when a socket's state has changed. */
  touch(socket: SocketId): void {
    // While ticks go on, every attachment already says that it is out of date.
    if (!this.#ticking) this.#touched.add(socket);
  }

  /** Has the next frames count against a player. */
  blame(player: LivePlayer, bytes: number): void {
    this.#cause = { player, bytes };
  }

  writeFrames(isTick: boolean): void {
    const { journal, allowances, viewers } = this.#room;
    const cause = this.#cause;
    this.#cause = null;
    const others =
      cause && [...viewers].filter(({ player, wantsSnapshot }) => player !== cause.player && !wantsSnapshot);
    const sends = sendFrames(this.#room, isTick);
    let total = 0;
    for (const send of sends) {
      this.#sends.push(send);
      total += send.bytes.length;
    }
    if (sends.length > 0) {
      journal.count('messagesOut', sends.length);
      journal.count('bytesOut', total);
    }
    if (others) allowances.chargeBytes(cause.player, Math.max(cause.bytes, mostSentTo(others, sends)));
  }

  /** Also forgets the connections that are closing. */
  take(ticking: boolean): Pick<RoomOutput, 'attachments' | 'sends' | 'closes'> {
    const room = this.#room;
    const touched = this.#touched;
    const wasTicking = this.#ticking;
    this.#ticking = ticking;
    if (wasTicking !== ticking) for (const socket of room.connections.keys()) touched.add(socket);
    else if (!ticking) for (const { socket } of this.#sends) touched.add(socket);

    const closes: RoomOutput['closes'][number][] = [];
    for (const { socket, closing } of room.connections.values()) if (closing) closes.push({ socket, ...closing });
    for (const { socket } of closes) {
      room.connections.delete(socket);
      touched.add(socket);
    }
    const attachments = new Map<SocketId, string>();
    for (const socket of touched) attachments.set(socket, ticking ? OUT_OF_DATE : writeAttachment(room, socket));
    touched.clear();
    return { attachments, sends: this.#sends.splice(0), closes };
  }
}

/** The most bytes that any one of these viewers is sent. */
function mostSentTo(viewers: readonly Viewer[], sends: readonly Send[]): number {
  const totals = new Map<SocketId, number>();
  for (const { socket, bytes } of sends) totals.set(socket, (totals.get(socket) ?? 0) + bytes.length);
  return Math.max(0, ...viewers.map(({ socket }) => totals.get(socket) ?? 0));
}
