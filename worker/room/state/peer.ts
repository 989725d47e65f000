import type { CloseReason } from '../../../shared/api/reasons.ts';
import { BitReader, MalformedError } from '../../../shared/wire/bits.ts';
import { BURST_SECONDS, DEAD_CONNECTION_MS, KEEP_ALIVE_MS, MAX_MESSAGE_BYTES } from '../../../shared/world/limits.ts';
import type { SocketId } from '../host/contract.ts';

/** A longer gap in the server's own time is a jump of its clock, and nothing has been held back for that long. */
const MAX_STALL_SECONDS = 60;

/** If a full collection finds no reader alive, V8 forgets their shape, and throws away all the compiled code that reads. */
let lastReader: BitReader;

/** Why a socket is to be closed for good. */
export interface Ending {
  readonly reason: CloseReason;
  readonly message: string;
}

/** The client at the other end of a room's or a relay's socket: how much it may send, and whether it is still there. */
export class Peer {
  readonly socket: SocketId;
  heardMs: number;
  /** Messages that count against its rate, as of `heardMs`. Below zero after the server has stalled. */
  recentMessages = 0;
  #keptAliveMs = -Infinity;

  constructor(socket: SocketId, nowMs: number) {
    this.socket = socket;
    this.heardMs = nowMs;
  }

  /** Counts a message and has it read. Whatever is wrong with it harms only this peer, and is returned. */
  receive(
    message: Uint8Array | string,
    nowMs: number,
    perSecond: number,
    read: (reader: BitReader) => void,
  ): Ending | null {
    const drained = (Math.max(0, nowMs - this.heardMs) / 1000) * perSecond;
    this.recentMessages = Math.max(Math.min(0, this.recentMessages), this.recentMessages - drained) + 1;
    this.heardMs = nowMs;
    if (this.recentMessages > perSecond * BURST_SECONDS)
      return { reason: 'TooManyMessages', message: `the limit is ${perSecond} a second` };
    if (message.length > MAX_MESSAGE_BYTES)
      return { reason: 'MessageTooLarge', message: `${message.length} bytes, and the limit is ${MAX_MESSAGE_BYTES}` };
    if (typeof message === 'string') return { reason: 'Malformed', message: 'messages are binary' };
    try {
      lastReader = new BitReader(message);
      read(lastReader);
      return null;
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
      return { reason: 'Malformed', message: error.message };
    }
  }

  /** How near it is to being closed for its messages, which it is at 1. */
  fullness(nowMs: number, perSecond: number): number {
    return (this.recentMessages / perSecond - (nowMs - this.heardMs) / 1000) / BURST_SECONDS;
  }

  /** What piles up while the server itself stands still is not the client's flood. */
  allowForStall(stallMs: number, perSecond: number): void {
    this.recentMessages = Math.max(this.recentMessages - (stallMs / 1000) * perSecond, -MAX_STALL_SECONDS * perSecond);
  }

  /**
   * When its silence became too long, or null if it has not. Keep-alives never reach the server, so `keptAliveMs` asks
   * the host. They count only once the client has been greeted.
   */
  lostMs(nowMs: number, greeted: boolean, keptAliveMs: (socket: SocketId) => number): number | null {
    const lostMs = (): number => Math.max(this.heardMs, this.#keptAliveMs) + DEAD_CONNECTION_MS;
    if (greeted && lostMs() <= nowMs) {
      const pingedMs = keptAliveMs(this.socket);
      // One from the future was answered before the host's clock was set back, and says nothing about now.
      if (pingedMs <= nowMs + KEEP_ALIVE_MS) this.#keptAliveMs = pingedMs;
    }
    return lostMs() <= nowMs ? lostMs() : null;
  }
}

/** What a peer is told when it is closed for its silence, or for its backlog. It dials again. */
export const SILENT = ['Silent', 'nothing has been heard from the client'] as const;
export const TOO_SLOW = ['TooSlow', 'the client is too far behind in its reading'] as const;
