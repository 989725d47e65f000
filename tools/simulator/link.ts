import type { Socket, SocketEvents } from '../../client-sdk/transport.ts';
import type { Host } from '../../worker/local/host.ts';
import type { Admission } from '../../worker/room/host/contract.ts';
import type { Link, LinkOptions } from './api.ts';
import type { VirtualClock } from './clock.ts';

/** Longer than a grip outlasts silence, so that by default a cut is felt. */
const DEFAULT_OUTAGE_MS = 1000;

/** What a link dials: the room, or its relays. */
export type Endpoint = Pick<Host, 'connect' | 'receive' | 'disconnect'>;

/** One direction of a socket. As over TCP, what is late holds up everything behind it. */
class Pipe {
  readonly #queue: { readonly dueMs: number; readonly bytes: number; readonly deliver: () => void }[] = [];
  readonly #clock: VirtualClock;
  readonly #stalledUntilMs: () => number;
  readonly #bytesPerSecond: () => number;
  #broken = false;

  constructor(clock: VirtualClock, stalledUntilMs: () => number, bytesPerSecond: () => number = () => Infinity) {
    this.#clock = clock;
    this.#stalledUntilMs = stalledUntilMs;
    this.#bytesPerSecond = bytesPerSecond;
  }

  push(delayMs: number, deliver: () => void, bytes = 0): void {
    if (!this.#broken && this.#queue.push({ dueMs: this.#clock.nowMs + delayMs, bytes, deliver }) === 1) this.#wait();
  }

  /** Loses what is on its way, and all that follows. */
  break(): void {
    this.#broken = true;
    this.#queue.length = 0;
  }

  #wait(): void {
    const next = this.#queue[0];
    if (!next) return;
    const startMs = Math.max(next.dueMs, this.#stalledUntilMs(), this.#clock.nowMs);
    this.#clock.at(startMs + (1000 * next.bytes) / this.#bytesPerSecond(), () => {
      if (this.#queue[0] !== next) return;
      if (this.#clock.nowMs < this.#stalledUntilMs()) return this.#wait();
      this.#queue.shift();
      this.#wait();
      next.deliver();
    });
  }
}

interface LinkSocket extends Socket {
  /** Carries nothing more. */
  silence(): void;
  /** The same, and both ends are told. */
  sever(): void;
}

/** One client's network. It outlives the sockets that go over it. */
export class SimulatedLink implements Link {
  latencyMs: number;
  jitterMs: number;
  bytesUp = 0;
  bytesDown = 0;
  messagesUp = 0;
  messagesDown = 0;
  tap: Link['tap'];
  readonly #clock: VirtualClock;
  readonly #host: Endpoint;
  readonly #random: () => number;
  readonly #stalledUntilMs = { up: 0, down: 0 };
  #downUntilMs = 0;
  #downBytesPerSecond = Infinity;
  /** Those that may still carry something. A client that doubts its socket dials a second. */
  readonly #sockets = new Set<LinkSocket>();
  /** The one that the client last sent on. */
  #current: LinkSocket | null = null;

  constructor(
    clock: VirtualClock,
    host: Endpoint,
    random: () => number,
    options: LinkOptions & Partial<Pick<Link, 'tap'>>,
  ) {
    this.tap = options.tap ?? null;
    this.#clock = clock;
    this.#host = host;
    this.#random = random;
    this.latencyMs = options.latencyMs ?? 0;
    this.jitterMs = options.jitterMs ?? 0;
    this.downBytesPerSecond = options.downBytesPerSecond ?? Infinity;
  }

  get downBytesPerSecond(): number {
    return this.#downBytesPerSecond;
  }

  set downBytesPerSecond(rate: number) {
    if (!(rate > 0))
      throw new RangeError(`downBytesPerSecond: expected a number above 0, got ${rate}; stall() stops a link`);
    this.#downBytesPerSecond = rate;
  }

  /** The same network, in the state that it is in, to another room. */
  towards(host: Endpoint): SimulatedLink {
    const link = new SimulatedLink(this.#clock, host, this.#random, this);
    link.#downUntilMs = this.#downUntilMs;
    Object.assign(link.#stalledUntilMs, this.#stalledUntilMs);
    return link;
  }

  stall(durationMs: number, direction?: 'up' | 'down'): void {
    for (const way of direction ? [direction] : (['up', 'down'] as const)) {
      this.#stalledUntilMs[way] = Math.max(this.#stalledUntilMs[way], this.#clock.nowMs + durationMs);
    }
  }

  cut(durationMs: number = DEFAULT_OUTAGE_MS): void {
    this.#downUntilMs = this.#clock.nowMs + durationMs;
    for (const socket of this.#sockets) socket.sever();
  }

  changeNetwork(): void {
    for (const socket of this.#sockets) socket.silence();
  }

  inject(data: Uint8Array | string): void {
    this.#current?.send(data as Uint8Array<ArrayBuffer> | string);
  }

  dial(admission: Admission, events: SocketEvents): Socket {
    const up = new Pipe(this.#clock, () => this.#stalledUntilMs.up);
    const down = new Pipe(
      this.#clock,
      () => this.#stalledUntilMs.down,
      () => this.#downBytesPerSecond,
    );
    const delay = (): number => this.latencyMs + this.jitterMs * this.#random();
    let socket: string | null = null;
    let open = true;

    const hangUp = (): void => {
      this.#sockets.delete(current);
      if (socket !== null) this.#host.disconnect(socket);
    };
    const current: LinkSocket = {
      send: (data: Uint8Array | string): void => {
        if (open) this.#current = current;
        const passed = open ? this.#pass('up', data) : null;
        if (passed !== null) up.push(delay(), () => socket !== null && this.#host.receive(socket, passed));
      },
      close: (): void => {
        if (open) up.push(delay(), hangUp);
        open = false;
      },
      silence: (): void => {
        open = false;
        up.break();
        down.break();
        this.#sockets.delete(current);
      },
      sever: (): void => {
        current.silence();
        this.#clock.at(this.#clock.nowMs, () => {
          hangUp();
          events.close(1006, '');
        });
      },
    };
    this.#sockets.add(current);
    if (this.#clock.nowMs < this.#downUntilMs) {
      current.sever();
      return current;
    }
    up.push(delay(), () => {
      down.push(delay(), () => events.open());
      socket = this.#host.connect(
        {
          message: (data) => {
            const passed = open ? this.#pass('down', data) : null;
            if (passed !== null) down.push(delay(), () => events.message(passed), passed.length);
          },
          close: (code, reason) => down.push(delay(), () => events.close(code, reason)),
        },
        admission,
      );
    });
    return current;
  }

  /** Keep-alives are text, and are left out of the counts because the platform answers them for nothing. */
  #pass(direction: 'up' | 'down', data: Uint8Array | string): Uint8Array | string | null {
    if (typeof data === 'string') return data;
    if (direction === 'up') {
      this.bytesUp += data.length;
      this.messagesUp++;
    } else {
      this.bytesDown += data.length;
      this.messagesDown++;
    }
    return this.tap?.(direction, data) ?? data;
  }
}
