import type { World } from '../../shared/api/definition.ts';
import { LocalSockets, type SocketEnd } from '../../worker/local/sockets.ts';
import { RelayDriver, type RelayIo } from '../../worker/relay/relay-driver.ts';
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
class Relay extends RelayDriver<RelayIo & { clock: Runtime; sockets: LocalSockets }> implements SimulatedRelay {
  readonly link: SimulatedLink;

  constructor({ clock, room, random, totals, world, log }: Surroundings, id: RelayId) {
    super({
      id,
      world,
      log,
      clock: new Runtime(clock),
      sockets: new LocalSockets(),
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
    this.link = new SimulatedLink(clock, room, random, { latencyMs: LATENCY_MS });
  }

  get spectators(): number {
    return this.io.sockets.open.size;
  }

  get asleep(): boolean {
    return this.timer.asleep;
  }

  crash(): void {
    this.evict();
    this.io.sockets.closeAll(1006, '');
  }

  jumpClock(byMs: number): void {
    this.io.clock.epochMs += byMs;
  }

  /** Returns the number of the relay to try next, if this one is full. */
  accept(socket: string, end: SocketEnd): number | null {
    const next = this.redirect();
    if (next !== null) return next;
    this.io.sockets.accept(socket, end);
    this.run((core, nowMs) => core.connect(socket, nowMs));
    return null;
  }

  receive(socket: string, data: Uint8Array | string): void {
    if (this.io.sockets.open.has(socket) && !this.io.sockets.answerKeepAlive(socket, data, this.io.clock.timeOfDay()))
      this.run((core, nowMs) => core.receive(socket, data, nowMs));
  }

  disconnect(socket: string): void {
    if (this.io.sockets.open.has(socket)) this.run((core) => core.disconnect(socket));
    this.io.sockets.open.delete(socket);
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
    clock.at(clock.nowMs + relay.link.latencyMs, () => relay.run((core) => core.wake()));
  }

  #numbered(number: number): Relay {
    const { all } = this;
    while (all.length < number) all.push(new Relay(this.#around, { region: 'any', number: all.length + 1 }));
    return all[number - 1] as Relay;
  }
}
