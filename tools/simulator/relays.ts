import type { World } from '../../shared/api/definition.ts';
import { LocalSockets, type SocketEnd } from '../../worker/local/sockets.ts';
import { RelayDriver } from '../../worker/relay/relay-driver.ts';
import type { Admission, LogEntry } from '../../worker/room/host/contract.ts';
import type { RelayId } from '../../worker/room/host/relay-protocol.ts';
import type { SimulatedRelay } from './api.ts';
import type { VirtualClock } from './clock.ts';
import { type Endpoint, SimulatedLink } from './link.ts';
import { Runtime } from './runtime.ts';

/** One way, between a relay and its room. */
const LATENCY_MS = 10;

/** What relays need of the simulation. */
interface Surroundings {
  readonly clock: VirtualClock;
  readonly room: Endpoint;
  readonly totals: { calls: number };
  readonly random: () => number;
  world(): World;
  log(entry: LogEntry): void;
}

/** Does for a relay what a Durable Object does. */
class Relay implements SimulatedRelay {
  readonly link: SimulatedLink;
  readonly driver: RelayDriver;
  readonly #sockets = new LocalSockets();
  readonly #runtime: Runtime;

  constructor({ clock, room, random, totals, world, log }: Surroundings, id: RelayId) {
    this.link = new SimulatedLink(clock, room, random, { latencyMs: LATENCY_MS });
    this.#runtime = new Runtime(clock);
    this.driver = new RelayDriver({
      id,
      world,
      log,
      clock: this.#runtime,
      sockets: this.#sockets,
      called: () => totals.calls++,
      failed(error): never {
        throw error;
      },
      dial: (relay, { message, close }) =>
        this.link.dial(
          { account: null, name: null, data: {}, relay },
          { open: () => {}, message: (data) => message(data as Uint8Array), close },
        ),
    });
  }

  get spectators(): number {
    return this.#sockets.open.size;
  }

  get asleep(): boolean {
    return this.driver.timer.asleep;
  }

  evict(): void {
    this.driver.evict();
  }

  crash(): void {
    this.driver.evict();
    this.#sockets.closeAll(1006, '');
  }

  jumpClock(byMs: number): void {
    this.#runtime.epochMs += byMs;
  }

  /** Returns the number of the relay to try next, if this one is full. */
  accept(socket: string, end: SocketEnd): number | null {
    const next = this.driver.redirect();
    if (next !== null) return next;
    this.#sockets.accept(socket, end);
    this.driver.run((core, nowMs) => core.connect(socket, nowMs));
    return null;
  }

  receive(socket: string, data: Uint8Array | string): void {
    if (this.#sockets.open.has(socket) && !this.#sockets.answerKeepAlive(socket, data, this.#runtime.timeOfDay()))
      this.driver.run((core, nowMs) => core.receive(socket, data, nowMs));
  }

  disconnect(socket: string): void {
    if (this.#sockets.open.has(socket)) this.driver.run((core) => core.disconnect(socket));
    this.#sockets.open.delete(socket);
  }
}

/** A room's relays, all in one region, and the Worker that chooses among them. */
export class Relays implements Endpoint {
  readonly all: Relay[] = [];
  readonly #around: Surroundings;
  readonly #bySocket = new Map<string, Relay>();
  #nextSocket = 0;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  connect(end: SocketEnd, _admission: Admission): string {
    const socket = String(this.#nextSocket++);
    for (let number: number | null = 1; number !== null; ) {
      const relay = this.#numbered(number);
      this.#bySocket.set(socket, relay);
      number = relay.accept(socket, end);
    }
    return socket;
  }

  receive(socket: string, data: Uint8Array | string): void {
    this.#bySocket.get(socket)?.receive(socket, data);
  }

  disconnect(socket: string): void {
    this.#bySocket.get(socket)?.disconnect(socket);
    this.#bySocket.delete(socket);
  }

  wake({ number }: RelayId): void {
    const { clock } = this.#around;
    const relay = this.#numbered(number);
    clock.at(clock.nowMs + relay.link.latencyMs, () => relay.driver.run((core) => core.wake()));
  }

  #numbered(number: number): Relay {
    const { all } = this;
    while (all.length < number) all.push(new Relay(this.#around, { region: 'any', number: all.length + 1 }));
    return all[number - 1] as Relay;
  }
}
