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

/** The media of the links that share a peer connection: their places in the mix, and their retries. */
export class Call {
  /** The voices that the room lets this page hear, by their players' numbers. */
  readonly sources = new Map<number, Source>();
  readonly #line: Line;
  readonly #peer: Peer;
  #heard: readonly LinkState[] = [];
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
      onTrack: () => this.#play(),
      onHealthy: () => line.failures.delete(peer),
      onFailed: retry,
    });
  }

  get state(): VoiceConnection['state'] {
    return this.#peer.state;
  }

  /** Sends and plays only what the room allows, whatever the other end does. */
  follow(links: readonly LinkState[], microphone: MediaStreamTrack | null): void {
    this.#heard = links.filter(({ receive }) => receive);
    this.#peer.send(links.some(({ send }) => send) ? microphone : null);
    this.#peer.expected = this.#heard.map(({ mid }) => mid);
    for (const [number, source] of this.sources) {
      if (this.#heard.some(({ peer }) => peer === number)) continue;
      this.sources.delete(number);
      source.setGain(0);
      setTimeout(() => source.dispose(), FADE_MS);
    }
    this.#play();
  }

  receive(signal: Signal): void {
    this.#peer.receive(signal);
  }

  close(): void {
    clearTimeout(this.#retryTimer);
    this.follow([], null);
    this.#peer.close(FADE_MS);
  }

  #play(): void {
    for (const { peer, mid } of this.#heard) {
      const track = this.sources.has(peer) ? null : this.#peer.receiver(mid)?.track;
      if (!track) continue;
      this.sources.set(peer, this.#line.mixer().add(track));
      this.#line.onSource();
    }
  }
}
