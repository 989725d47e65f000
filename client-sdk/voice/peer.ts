import { MAX_SIGNAL_BYTES, type Signal } from '../../shared/mechanics/voice/schema.ts';
import type { VoiceConnection } from './api.ts';

const CHECK_MS = 1000;
/** Checks after which a connection that has not come up, or has gone quiet, has failed. */
const MAX_CONNECTING_CHECKS = 12;
const MAX_QUIET_CHECKS = 4;

export interface PeerOptions {
  readonly config: Promise<RTCConfiguration>;
  /** Whether this end makes the offer. */
  readonly offers: boolean;
  readonly direction: RTCRtpTransceiverDirection;
  /** The SFU has a public address, and needs none of the page's candidates. */
  readonly trickles: boolean;
  signal(kind: Signal['kind'], text?: string): void;
  onTrack(track: MediaStreamTrack): void;
  /** Sound is flowing as it should. */
  onHealthy(): void;
  onFailed(): void;
}

/** One peer connection with one audio track. It negotiates once, and is replaced if it fails. */
export class Peer {
  state: VoiceConnection['state'] = 'connecting';
  /** Whether packets should be arriving. A muted microphone still sends them. */
  expectsSound = false;
  readonly #options: PeerOptions;
  readonly #timer = setInterval(() => this.#check().catch(() => {}), CHECK_MS);
  #connection: RTCPeerConnection | null = null;
  #track: MediaStreamTrack | null = null;
  /** The steps of the negotiation, which must not overlap. */
  #queue: Promise<unknown>;
  #badChecks = 0;
  #packets = 0;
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
    const { offers, direction, trickles, signal, onTrack } = this.#options;
    const connection = new RTCPeerConnection({ ...config, bundlePolicy: 'max-bundle' });
    this.#connection = connection;
    connection.ontrack = ({ track }) => this.#ended || onTrack(track);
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
    const { offers } = this.#options;
    await connection.setRemoteDescription({ type: offers ? 'answer' : 'offer', sdp });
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
    const connection = this.#connection;
    const before = this.#packets;
    const isUp = connection?.connectionState === 'connected';
    if (isUp && this.expectsSound) {
      (await connection.getStats()).forEach((report) => {
        if (report.type === 'inbound-rtp') this.#packets = report.packetsReceived;
      });
    }
    if (isUp && (!this.expectsSound || this.#packets !== before)) {
      this.#badChecks = 0;
      this.#options.onHealthy();
    } else if (++this.#badChecks >= (this.state === 'connecting' ? MAX_CONNECTING_CHECKS : MAX_QUIET_CHECKS)) {
      this.#fail();
    }
  }

  #fail(): void {
    if (this.#ended) return;
    this.state = 'failed';
    this.close(0);
    this.#options.onFailed();
  }
}
