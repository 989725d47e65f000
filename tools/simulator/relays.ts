import type { World } from '../../shared/api/definition.ts';
import { PING, PONG } from '../../shared/wire/closing.ts';
import type { Peer } from '../../worker/local/host.ts';
import { RelayCore } from '../../worker/relay/relay.ts';
import type { Admission } from '../../worker/room/host/contract.ts';
import type { RelayHello, RelayId } from '../../worker/room/host/relay-protocol.ts';
import type { SimulatedRelay } from './api.ts';
import type { VirtualClock } from './clock.ts';
import { type Endpoint, SimulatedLink } from './link.ts';

/** One way, between a relay and its room. */
const LATENCY_MS = 10;

/** What relays need of the simulation. */
interface Surroundings {
  readonly clock: VirtualClock;
  readonly room: Endpoint;
  readonly totals: { calls: number };
  readonly random: () => number;
  world(): World;
}

/** Does for a relay what a Durable Object does. */
class Relay implements SimulatedRelay {
  readonly link: SimulatedLink;
  readonly #around: Surroundings;
  readonly #id: RelayId;
  readonly #sockets = new Map<string, { peer: Peer; attachment: string | null; keptAliveMs: number | null }>();
  #core: RelayCore | null = null;
  #uplink: ReturnType<SimulatedLink['dial']> | null = null;
  #timer: { readonly atMs: number; readonly cancel: () => void } | null = null;

  constructor(around: Surroundings, id: RelayId) {
    this.#around = around;
    this.#id = id;
    this.link = new SimulatedLink(around.clock, around.room, around.random, { latencyMs: LATENCY_MS });
  }

  get spectators(): number {
    return this.#sockets.size;
  }

  get asleep(): boolean {
    return this.#timer === null;
  }

  evict(): void {
    this.#core = null;
    this.#hangUp();
    this.#setTimer(null);
  }

  crash(): void {
    this.evict();
    for (const { peer } of this.#sockets.values()) peer.close(1006, '');
    this.#sockets.clear();
  }

  /** Returns the number of the relay to try next, if this one is full. */
  accept(socket: string, peer: Peer): number | null {
    return this.run((core, nowMs) => {
      const next = core.redirect(nowMs);
      if (next !== null) return next;
      this.#sockets.set(socket, { peer, attachment: null, keptAliveMs: null });
      core.connect(socket, nowMs);
      return null;
    });
  }

  receive(socket: string, data: Uint8Array | string): void {
    const entry = this.#sockets.get(socket);
    if (!entry) return;
    if (data !== PING) return this.run((core, nowMs) => core.receive(socket, data, nowMs));
    entry.keptAliveMs = this.#around.clock.nowMs;
    entry.peer.message(PONG);
  }

  disconnect(socket: string): void {
    if (this.#sockets.has(socket)) this.run((core) => core.disconnect(socket));
    this.#sockets.delete(socket);
  }

  run<Value>(step: (core: RelayCore, nowMs: number) => Value): Value {
    const { clock, totals, world } = this.#around;
    const sockets = this.#sockets;
    totals.calls++;
    this.#core ??= new RelayCore({
      world: world(),
      id: this.#id,
      sockets: [...sockets].map(([socket, { attachment }]) => [socket, attachment] as const),
      lastKeepAliveMs: (socket) => sockets.get(socket)?.keptAliveMs ?? null,
      nowMs: clock.nowMs,
    });
    const value = step(this.#core, clock.nowMs);
    const output = this.#core.drain(clock.nowMs);
    for (const [socket, attachment] of output.attachments) Object.assign(sockets.get(socket) ?? {}, { attachment });
    for (const { socket, bytes } of output.sends) sockets.get(socket)?.peer.message(bytes);
    for (const { socket, code, reason } of output.closes) {
      sockets.get(socket)?.peer.close(code, reason);
      sockets.delete(socket);
    }
    for (const action of output.link) {
      if (action.type === 'dial') this.#dial(action.hello);
      else if (action.type === 'send') this.#uplink?.send(action.text);
      else this.#hangUp();
    }
    this.#setTimer(output.nextTimerMs);
    return value;
  }

  #dial(relay: RelayHello): void {
    const whileLinked = (step: (core: RelayCore, nowMs: number) => void): void => {
      if (this.#uplink === uplink) this.run(step);
    };
    const uplink = this.link.dial(
      { account: null, name: null, data: {}, relay },
      {
        open: () => {},
        message: (data) => whileLinked((core, nowMs) => core.receiveFromRoom(data as Uint8Array, nowMs)),
        close: (code, reason) => whileLinked((core, nowMs) => core.roomClosed(code, reason, nowMs)),
      },
    );
    this.#uplink = uplink;
  }

  #hangUp(): void {
    this.#uplink?.close();
    this.#uplink = null;
  }

  #setTimer(atMs: number | null): void {
    if (this.#timer?.atMs === atMs) return;
    this.#timer?.cancel();
    this.#timer = null;
    if (atMs === null) return;
    const cancel = this.#around.clock.at(atMs, () => {
      this.#timer = null;
      this.run(() => null);
    });
    this.#timer = { atMs, cancel };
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

  connect(peer: Peer, _admission: Admission): string {
    const socket = String(this.#nextSocket++);
    for (let number: number | null = 1; number !== null; ) {
      const relay = this.#numbered(number);
      this.#bySocket.set(socket, relay);
      number = relay.accept(socket, peer);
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
