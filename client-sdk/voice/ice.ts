import type { VoiceOptions } from './api.ts';

const PUBLIC_STUN: RTCIceServer = { urls: 'stun:stun.cloudflare.com:3478' };
/** Credentials last two hours. A new connection is given ones that have most of that left. */
const FRESH_MS = 600_000;
const LOCAL_HOST = /^(|localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;
const PRIVATE_HOST = /^(.*\.local|(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+)$/;

export function defaultIceServers(hostname: string): RTCIceServer[] {
  return LOCAL_HOST.test(hostname) ? [] : [PUBLIC_STUN];
}

/** Whether strangers can reach a room. They cannot reach a dev server on this computer or its own network. */
export function isDeployed(url: string | URL | undefined): boolean {
  const hostname = url ? new URL(url, globalThis.location?.href).hostname : '';
  return !LOCAL_HOST.test(hostname) && !PRIVATE_HOST.test(hostname);
}

const hasTurn = (servers: readonly RTCIceServer[]): boolean =>
  servers.some(({ urls }) => /(^|,)turns?:/.test(String(urls)));

/** What a room can carry voices with. */
export interface Routes {
  readonly sfu: boolean;
  readonly turn: boolean;
}

/** How new connections are routed. Only a page can give its own address away, so the page decides. */
export class Ice {
  routes: Routes | null = null;
  readonly #options: VoiceOptions;
  readonly #place: { readonly direct: boolean; readonly deployed: boolean };
  readonly #ask: () => void;
  #given: { servers: Promise<RTCIceServer[]>; resolve(servers: RTCIceServer[]): void; askedMs: number } | null = null;
  #hasCredentials = false;
  #failed = false;

  constructor(options: VoiceOptions, place: { direct: boolean; deployed: boolean }, ask: () => void) {
    this.#options = options;
    this.#place = place;
    this.#ask = ask;
  }

  /** Voice must be relayed, and nothing is set up to relay it. */
  get lacksRelay(): boolean {
    return this.routes?.turn === false && this.#needsRoomRelay;
  }

  /** Voice must be relayed, and the room could not give credentials when it was last asked. */
  get relayFailed(): boolean {
    return this.#failed && this.#needsRoomRelay;
  }

  async config(): Promise<RTCConfiguration> {
    const { iceServers: own = defaultIceServers(location.hostname) } = this.#options;
    const iceTransportPolicy = this.#relays ? 'relay' : 'all';
    return { iceServers: [...own, ...(await this.#fromRoom())], iceTransportPolicy };
  }

  receive(servers: RTCIceServer[], failed: boolean): void {
    this.#given?.resolve(servers);
    this.#hasCredentials = servers.length > 0;
    this.#failed = failed;
    if (failed) this.#given = null;
  }

  /** The room may come back with other routes. Credentials are kept, because it gives out only so many. */
  onDisconnect(): void {
    this.routes = null;
    if (!this.#hasCredentials) this.#given = null;
  }

  /** The SFU shows nobody's address to anybody, and so needs no relay. */
  get #relays(): boolean {
    const { relayOnly, iceServers = [] } = this.#options;
    const { direct, deployed } = this.#place;
    if (this.routes?.sfu) return false;
    return !!relayOnly || (!direct && (deployed || !!this.routes?.turn || hasTurn(iceServers)));
  }

  get #needsRoomRelay(): boolean {
    return this.#relays && !hasTurn(this.#options.iceServers ?? []);
  }

  #fromRoom(): Promise<RTCIceServer[]> {
    if (this.#given && Date.now() - this.#given.askedMs < FRESH_MS) return this.#given.servers;
    let resolve: (servers: RTCIceServer[]) => void = () => {};
    const servers = new Promise<RTCIceServer[]>((settle) => {
      resolve = settle;
    });
    this.#given = { servers, resolve, askedMs: Date.now() };
    this.#hasCredentials = false;
    this.#ask();
    return servers;
  }
}
