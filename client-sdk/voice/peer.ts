import { MAX_SIGNAL_BYTES, type Signal } from '../../shared/mechanics/voice/schema.ts';
import type { VoiceConnection } from './api.ts';

const CHECK_MS = 1000;
/** Checks after which a connection that has not come up, or has gone quiet, has failed. */
const MAX_CONNECTING_CHECKS = 12;
/** A busy room takes a while to ask the SFU, and says if that fails. Giving up would lose the place in its queue. */
const MAX_QUEUED_CHECKS = 60;
const MAX_QUIET_CHECKS = 4;

export interface PeerOptions {
  readonly config: Promise<RTCConfiguration>;
  /** Whether this end makes the offer. */
  readonly offers: boolean;
  readonly direction: RTCRtpTransceiverDirection;
  /** The SFU has a public address, and needs none of the page's candidates. */
  readonly trickles: boolean;
  signal(kind: Signal['kind'], text?: string): void;
  onTrack(): void;
  /** Sound is flowing as it should. */
  onHealthy(): void;
  onFailed(): void;
}

/** One peer connection with one audio track, or several from the SFU. It negotiates once, and is replaced if it fails. */
export class Peer {
  state: VoiceConnection['state'] = 'connecting';
  /** The mids of the tracks on which packets should be arriving. A muted microphone still sends them. */
  expected: readonly string[] = [];
  readonly #options: PeerOptions;
  readonly #timer = setInterval(() => this.#check().catch(() => {}), CHECK_MS);
  #connection: RTCPeerConnection | null = null;
  #track: MediaStreamTrack | null = null;
  /** The steps of the negotiation, which must not overlap. */
  #queue: Promise<unknown>;
  #badChecks = 0;
  /** By mid. */
  readonly #arrivals = new Map<string, { packets: number; quietChecks: number }>();
  #ended = false;

  constructor(options: PeerOptions) {
    this.#options = options;
    this.#queue = options.config
      .then((config) => (this.#ended ? undefined : this.#open(config)))
      .catch(() => this.#fail());
  }

  /** Null sends nothing at all. */
  send(track: MediaStreamTrack | null): void {
    if (track === this.#track) return;
    this.#track = track;
    this.#connection
      ?.getSenders()[0]
      ?.replaceTrack(track)
      .catch(() => this.#fail());
  }

  /** An empty mid means the only track. */
  receiver(mid: string): RTCRtpReceiver | undefined {
    if (this.#ended || !this.#connection?.remoteDescription) return undefined;
    return this.#connection.getTransceivers().find((each) => !mid || each.mid === mid)?.receiver;
  }

  receive({ kind, text }: Signal): void {
    if (kind === 'failed') this.#fail();
    else if (kind === 'description') this.#then((connection) => this.#takeDescription(connection, text));
    // One candidate that this browser cannot use does not spoil the rest.
    else this.#then((connection) => connection.addIceCandidate({ candidate: text, sdpMLineIndex: 0 }).catch(() => {}));
  }

  /** Stops sending at once, and closes after the voice has had time to fade. */
  close(afterMs: number): void {
    this.#ended = true;
    this.send(null);
    clearInterval(this.#timer);
    setTimeout(() => this.#connection?.close(), afterMs);
  }

  async #open(config: RTCConfiguration): Promise<void> {
    const { offers, direction, trickles, signal } = this.#options;
    const connection = new RTCPeerConnection({ ...config, bundlePolicy: 'max-bundle' });
    this.#connection = connection;
    connection.onicecandidate = ({ candidate }) => {
      // Through the queue, so that no candidate overtakes its description.
      if (trickles && candidate?.candidate) this.#then(async () => signal('candidate', candidate.candidate));
    };
    connection.onconnectionstatechange = () => {
      if (connection.connectionState === 'failed') this.#fail();
      if (connection.connectionState !== 'connected' || this.state !== 'connecting' || this.#ended) return;
      this.state = 'connected';
      this.#badChecks = 0;
      if (direction === 'sendonly') signal('connected');
    };
    if (!offers) return;
    connection.addTransceiver('audio');
    await this.#describe(connection);
  }

  async #takeDescription(connection: RTCPeerConnection, sdp: string): Promise<void> {
    const { offers, onTrack } = this.#options;
    this.#badChecks = 0;
    await connection.setRemoteDescription({ type: offers ? 'answer' : 'offer', sdp });
    onTrack();
    if (!offers) await this.#describe(connection);
  }

  async #describe(connection: RTCPeerConnection): Promise<void> {
    const transceiver = connection.getTransceivers()[0] as RTCRtpTransceiver;
    transceiver.direction = this.#options.direction;
    await transceiver.sender.replaceTrack(this.#track);
    await connection.setLocalDescription();
    const { sdp } = connection.localDescription as RTCSessionDescription;
    // The room would close the socket over it, and an answer's size is partly the other player's doing.
    if (new Blob([sdp]).size > MAX_SIGNAL_BYTES) throw new RangeError('the description is too large');
    this.#options.signal('description', sdp);
  }

  #then(step: (connection: RTCPeerConnection) => Promise<unknown>): void {
    this.#queue = this.#queue
      .then(() => (this.#ended || !this.#connection ? null : step(this.#connection)))
      .catch(() => this.#fail());
  }

  /** A track that the SFU has dropped leaves its connection up, so packets are counted too. */
  async #check(): Promise<void> {
    const { trickles, signal, onHealthy } = this.#options;
    const connection = this.#connection;
    const { expected } = this;
    const isUp = connection?.connectionState === 'connected';
    const quiet = isUp ? await Promise.all(expected.map((mid) => this.#quietChecks(mid))) : [];
    if (isUp && (expected.length === 0 || quiet.includes(0))) {
      this.#badChecks = 0;
      onHealthy();
      // One speaker's trouble must not interrupt the others on this connection.
      for (const [i, checks] of quiet.entries())
        if (checks > 0 && checks % MAX_QUIET_CHECKS === 0) signal('failed', expected[i]);
      return;
    }
    const connecting = trickles || connection?.remoteDescription ? MAX_CONNECTING_CHECKS : MAX_QUEUED_CHECKS;
    if (++this.#badChecks >= (this.state === 'connecting' ? connecting : MAX_QUIET_CHECKS)) this.#fail();
  }

  /** For how many checks in a row no packet has come. */
  async #quietChecks(mid: string): Promise<number> {
    const before = this.#arrivals.get(mid) ?? { packets: 0, quietChecks: 0 };
    let { packets } = before;
    (await this.receiver(mid)?.getStats())?.forEach((report) => {
      if (report.type === 'inbound-rtp') packets = report.packetsReceived;
    });
    const quietChecks = packets === before.packets ? before.quietChecks + 1 : 0;
    this.#arrivals.set(mid, { packets, quietChecks });
    return quietChecks;
  }

  #fail(): void {
    if (this.#ended) return;
    this.state = 'failed';
    this.close(0);
    this.#options.onFailed();
  }
}
