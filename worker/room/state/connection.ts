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
  /** The same for an administrator's probe, which is never sent while one of those is unanswered. */
  timedMs = -Infinity;
  timing = false;
  /** By the last probe of either sort. */
  roundTripMs: number | null = null;
  bytesIn = 0;
  /** Set when it is to be closed, and given to the host on the next drain. */
  closing: Omit<Close, 'socket'> | null = null;

  constructor(socket: SocketId, admission: Admission | null, nowMs: number) {
    super(socket, nowMs);
    this.admission = admission;
  }

  /** Returns whether it answers an administrator's probe. Echoes keep their order, so that one's comes first. */
  takeEcho(nowMs: number): boolean {
    const { timing } = this;
    if (timing || this.probing) this.roundTripMs = nowMs - (timing ? this.timedMs : this.probedMs);
    this.timing = false;
    return timing;
  }
}
