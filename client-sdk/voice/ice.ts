import type { VoiceOptions } from './api.ts';

const PUBLIC_STUN: RTCIceServer = { urls: 'stun:stun.cloudflare.com:3478' };
/** Credentials last two hours. A new connection is given ones that have most of that left. */
const FRESH_MS = 600_000;
const LOCAL_HOST = /^(|localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;

export function defaultIceServers(hostname: string): RTCIceServer[] {
  return LOCAL_HOST.test(hostname) ? [] : [PUBLIC_STUN];
}

/** The ICE servers for new connections: the game's own, and those that the room gives when asked. */
export class Ice {
  /** The player asked for relay-only, and the last direct connection had no TURN server. */
  lacksRelay = false;
  readonly #options: VoiceOptions;
  readonly #ask: () => void;
  #given: { servers: Promise<RTCIceServer[]>; resolve(servers: RTCIceServer[]): void; askedMs: number } | null = null;

  constructor(options: VoiceOptions, ask: () => void) {
    this.#options = options;
    this.#ask = ask;
  }

  async config(direct: boolean): Promise<RTCConfiguration> {
    const { iceServers: own = defaultIceServers(location.hostname), relayOnly = false } = this.#options;
    const iceServers = [...own, ...(await this.#fromRoom())];
    // The SFU shows nobody's address to anybody.
    const relays = relayOnly && direct;
    this.lacksRelay = relays && !iceServers.some(({ urls }) => /(^|,)turns?:/.test(String(urls)));
    return { iceServers, iceTransportPolicy: relays ? 'relay' : 'all' };
  }

  receive(servers: RTCIceServer[], failed: boolean): void {
    this.#given?.resolve(servers);
    if (failed) this.forget();
  }

  /** The next connection asks again. */
  forget(): void {
    this.#given = null;
  }

  #fromRoom(): Promise<RTCIceServer[]> {
    if (this.#given && Date.now() - this.#given.askedMs < FRESH_MS) return this.#given.servers;
    let resolve: (servers: RTCIceServer[]) => void = () => {};
    const servers = new Promise<RTCIceServer[]>((settle) => {
      resolve = settle;
    });
    this.#given = { servers, resolve, askedMs: Date.now() };
    this.#ask();
    return servers;
  }
}
