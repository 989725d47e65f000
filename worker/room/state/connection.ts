import { RoomPacketCoder } from '../../../shared/wire/room-packets.ts';
import type { Admission, Close, SocketId } from '../host/contract.ts';
import type { LivePlayer } from './live-player.ts';
import { Peer } from './peer.ts';
import { Viewer } from './viewer.ts';

/** One socket. It has a player, or is a spectator's, from its hello until it is closed or replaced. */
export class Connection extends Peer {
  /** After the hello, only its address is kept. */
  admission: Admission | null;
  player: LivePlayer | null = null;
  /** From the hello, for the log of a client who is turned away. */
  askedName: string | null = null;
  readonly decoder = new RoomPacketCoder();
  readonly viewer = new Viewer(this.socket);
  /** When the last probe of its round trip was sent, and whether that is still unanswered. */
  probedMs = -Infinity;
  probing = false;
  /** Set when it is to be closed, and given to the host on the next drain. */
  closing: Omit<Close, 'socket'> | null = null;

  constructor(socket: SocketId, admission: Admission | null, nowMs: number) {
    super(socket, nowMs);
    this.admission = admission;
  }
}
