import type { Room } from '../core.ts';
import type { RoomOutput, SocketId } from '../host/contract.ts';
import { sendFrames } from '../replication/frames.ts';
import { OUT_OF_DATE, writeAttachment } from './attachments.ts';

/** Gathers what the host has to do with the sockets. */
export class Outbox {
  readonly #room: Room;
  readonly #sends: RoomOutput['sends'][number][] = [];
  /** Sockets whose attachments are behind. */
  readonly #touched = new Set<SocketId>();
  #ticking = false;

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

  writeFrames(isTick: boolean): void {
    const { journal } = this.#room;
    sendFrames(this.#room, isTick, (socket, bytes) => {
      this.#sends.push({ socket, bytes });
      this.#touched.add(socket);
      journal.count('messagesOut');
      journal.count('bytesOut', bytes.length);
    });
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
