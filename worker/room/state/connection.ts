import { PacketCoder } from '../../../shared/wire/packets.ts';
import type { Admission, SocketId } from '../host/contract.ts';
import type { LivePlayer } from './live-player.ts';
import { Viewer } from './viewer.ts';

/** One socket. It has a player, or is a spectator's, from its hello until it is closed or replaced. */
export interface Connection {
  readonly socket: SocketId;
  /** After the hello, only its address is kept. */
  admission: Admission | null;
  player: LivePlayer | null;
  readonly decoder: PacketCoder;
  readonly viewer: Viewer;
  heardMs: number;
  /** Messages that count against its rate, as of `heardMs`. Below zero after the room has stalled. */
  recentMessages: number;
  /** When the last probe of its round trip was sent, and whether that is still unanswered. */
  probedMs: number;
  probing: boolean;
  /** Set when it is to be closed, and given to the host on the next drain. */
  closing: { readonly code: number; readonly reason: string } | null;
}

export function newConnection(socket: SocketId, admission: Admission | null, nowMs: number): Connection {
  return {
    socket,
    admission,
    player: null,
    decoder: new PacketCoder(),
    viewer: new Viewer(socket),
    heardMs: nowMs,
    recentMessages: 0,
    probedMs: -Infinity,
    probing: false,
    closing: null,
  };
}
