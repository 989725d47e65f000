import type { LinkState, Signal } from '../../shared/mechanics/voice/schema.ts';
import type { VoiceConnection } from './api.ts';
import { FADE_MS, type Mixer, type Source } from './mixer.ts';
import { Peer } from './peer.ts';

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 60_000;

/** What the calls of one page share. */
export interface Line {
  /** Failures in a row, by the other player's number. */
  readonly failures: Map<number, number>;
  mixer(): Mixer;
  config(): Promise<RTCConfiguration>;
  signal(signal: Signal): void;
  /** A new voice is ready to be placed. */
  onSource(): void;
}

/** The media of one of the room's links: its peer connection, its place in the mix, and its retries. */
export class Call {
  /** Null unless the room lets this page hear the other end. */
  source: Source | null = null;
  readonly #line: Line;
  readonly #peer: Peer;
  #incoming: MediaStreamTrack | null = null;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(line: Line, { id, peer, send }: LinkState, sfu: boolean, me: number) {
    const signal = (kind: Signal['kind'], text = ''): void => line.signal({ link: id, kind, text });
    // It goes on asking, because the room drops a request that is over its limit.
    const retry = (): void => {
      const failures = line.failures.get(peer) ?? 0;
      line.failures.set(peer, failures + 1);
      const delayMs = Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + Math.random() / 2);
      this.#retryTimer = setTimeout(() => {
        retry();
        signal('failed');
      }, delayMs);
    };
    this.#line = line;
    this.#peer = new Peer({
      config: line.config(),
      offers: sfu ? send : me < peer,
      direction: sfu ? (send ? 'sendonly' : 'recvonly') : 'sendrecv',
      trickles: !sfu,
      signal,
      onTrack: (track) => {
        this.#incoming = track;
        this.#play();
      },
      onHealthy: () => line.failures.delete(peer),
      onFailed: retry,
    });
  }

  get state(): VoiceConnection['state'] {
    return this.#peer.state;
  }

  /** Sends and plays only what the room allows, whatever the other end does. */
  follow({ send, receive }: LinkState, microphone: MediaStreamTrack | null): void {
    this.#peer.send(send ? microphone : null);
    this.#peer.expectsSound = receive;
    if (receive) this.#play();
    else this.#fadeOut();
  }

  receive(signal: Signal): void {
    this.#peer.receive(signal);
  }

  close(): void {
    clearTimeout(this.#retryTimer);
    this.#fadeOut();
    this.#peer.close(FADE_MS);
  }

  #play(): void {
    if (this.source || !this.#incoming || !this.#peer.expectsSound) return;
    this.source = this.#line.mixer().add(this.#incoming);
    this.#line.onSource();
  }

  #fadeOut(): void {
    const { source } = this;
    if (!source) return;
    this.source = null;
    source.setGain(0);
    setTimeout(() => source.dispose(), FADE_MS);
  }
}
