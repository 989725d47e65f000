import type { Room } from '../core.ts';
import type { RoomOutput, SocketId } from '../host/contract.ts';
import { sendFrames } from '../replication/frames.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { OUT_OF_DATE, writeAttachment } from './attachments.ts';

/** Gathers what the host has to do with the sockets. */
export class Outbox {
  readonly #room: Room;
  readonly #sends: RoomOutput['sends'][number][] = [];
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
    this.#touched.add(socket);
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
    const caused = new Map(others?.map(({ socket }) => [socket, 0]));
    sendFrames(this.#room, isTick, (socket, bytes) => {
      this.#sends.push({ socket, bytes });
      this.#touched.add(socket);
      journal.count('messagesOut');
      journal.count('bytesOut', bytes.length);
      if (caused.has(socket)) caused.set(socket, (caused.get(socket) as number) + bytes.length);
    });
    if (cause) allowances.chargeBytes(cause.player, Math.max(cause.bytes, ...caused.values()));
  }

  /** Also forgets the connections that are closing. */
  take(ticking: boolean): Pick<RoomOutput, 'attachments' | 'sends' | 'closes'> {
    const room = this.#room;
    const touched = this.#touched;
    const wasTicking = this.#ticking;
    this.#ticking = ticking;
    // While ticks go on, every attachment already says that it is out of date.
    if (wasTicking && ticking) touched.clear();
    else if (wasTicking !== ticking) for (const socket of room.connections.keys()) touched.add(socket);

    const closes = [...room.connections.values()].flatMap(({ socket, closing }) =>
      closing ? [{ socket, ...closing }] : [],
    );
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
