import type { World } from '../../shared/api/definition.ts';
import { closeText, RETRY_CLOSE_CODE } from '../../shared/wire/closing.ts';
import { RelayCore } from '../relay/relay.ts';
import { type RelayHello, type RelayId, relayKey } from '../room/host/relay-protocol.ts';
import { TickTimer } from '../room/host/tick-timer.ts';
import { admissionRequest, type Placement, type RoomBindings, roomStub } from './bindings.ts';
import { errorText, log } from './log.ts';
import { parseRelayName } from './relays.ts';
import { Sockets } from './sockets.ts';
import { RUNTIME_CLOCK } from './wakers.ts';

/** Builds a relay's core on demand, and carries out what it asks for. */
export class RelayHost {
  readonly sockets: Sockets;
  roomHint: Placement['locationHint'];
  readonly #ctx: DurableObjectState;
  readonly #env: RoomBindings;
  readonly #world: World;
  readonly #room: string;
  readonly #id: RelayId;
  readonly #timer = new TickTimer(RUNTIME_CLOCK, () => this.run(() => null));
  #core: RelayCore | null = null;
  /** The latest dial, with its socket once it has one. What any earlier one reports is ignored. */
  #link: { socket?: WebSocket } | null = null;

  constructor(ctx: DurableObjectState, env: RoomBindings, world: World) {
    this.sockets = new Sockets(ctx);
    this.#ctx = ctx;
    this.#env = env;
    this.#world = world;
    ({ room: this.#room, id: this.#id } = parseRelayName(ctx.id.name ?? ''));
  }

  /** Every call into the core goes through here. If it throws, the spectators dial again and the relay starts afresh. */
  run<Value>(step: (core: RelayCore, nowMs: number) => Value): Value | undefined {
    try {
      this.#core ??= new RelayCore({
        world: this.#world,
        id: this.#id,
        sockets: this.sockets.states(),
        lastKeepAliveMs: (id) => this.sockets.lastKeepAliveMs(id),
        nowMs: Date.now(),
      });
      const value = step(this.#core, Date.now());
      this.#flush(this.#core);
      return value;
    } catch (error) {
      this.#logFailure('error', 'relayFailed', error);
      this.#core = null;
      this.#timer.set(null);
      this.#hangUp();
      this.sockets.closeAll(RETRY_CLOSE_CODE, closeText('Unavailable', 'The relay failed and is restarting.'));
      return undefined;
    }
  }

  #flush(core: RelayCore): void {
    const output = core.drain(Date.now());
    for (const [id, state] of output.attachments) this.sockets.attach(id, state);
    for (const { socket, bytes } of output.sends) this.sockets.send(socket, bytes);
    for (const { socket, code, reason } of output.closes) this.sockets.close(socket, code, reason);
    for (const action of output.link) {
      if (action.type === 'dial') this.#ctx.waitUntil(this.#dial(action.hello));
      else if (action.type === 'hangUp') this.#hangUp();
      else if (this.#link?.socket?.readyState === WebSocket.OPEN) this.#link.socket.send(action.text);
    }
    this.#timer.set(output.nextTimerMs);
  }

  async #dial(relay: RelayHello): Promise<void> {
    const link: { socket?: WebSocket } = {};
    this.#link = link;
    const closed = (code: number, reason: string): void => {
      if (this.#link === link) this.run((core, nowMs) => core.roomClosed(code, reason, nowMs));
    };
    try {
      const jurisdiction = this.#ctx.id.jurisdiction as Placement['jurisdiction'];
      const room = roomStub(this.#env, this.#room, { jurisdiction, locationHint: this.roomHint });
      const response = await room.fetch(admissionRequest({ account: null, name: null, data: {}, relay }));
      const socket = response.webSocket as WebSocket;
      socket.binaryType = 'arraybuffer';
      socket.accept();
      if (this.#link !== link) return socket.close(1000);
      link.socket = socket;
      socket.addEventListener('message', ({ data }) => {
        if (this.#link === link) this.run((core, nowMs) => core.receiveFromRoom(new Uint8Array(data), nowMs));
      });
      socket.addEventListener('close', ({ code, reason }) => closed(code, reason));
      socket.addEventListener('error', () => closed(1006, ''));
    } catch (error) {
      this.#logFailure('warn', 'roomUnreachable', error);
      // Not from inside the call that asked for the dial.
      queueMicrotask(() => closed(1006, ''));
    }
  }

  #hangUp(): void {
    const socket = this.#link?.socket;
    this.#link = null;
    try {
      socket?.close(1000);
    } catch {
      // The room closed it first.
    }
  }

  #logFailure(level: 'warn' | 'error', event: string, error: unknown): void {
    log(this.#room, { level, event, relay: relayKey(this.#id), error: errorText(error) });
  }
}
