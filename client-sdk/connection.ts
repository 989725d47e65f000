import type { World } from '../shared/api/definition.ts';
import type { CloseReason } from '../shared/api/reasons.ts';
import { MalformedError } from '../shared/wire/bits.ts';
import { FINAL_CLOSE_CODE, PING, PONG, parseCloseText } from '../shared/wire/closing.ts';
import { type Forwarding, readForwarding } from '../shared/wire/passes.ts';
import { type CompiledWorld, declared } from '../shared/world/compiled.ts';
import { DEAD_CONNECTION_MS, KEEP_ALIVE_MS, MAX_NAME_LENGTH } from '../shared/world/limits.ts';
import type { JoinOptions, Room, RoomStats } from './core/api.ts';
import { disconnect, receive, sayHello } from './core/client.ts';
import { Client } from './core/core.ts';
import { addMechanics, loadMechanics } from './core/mechanics/index.ts';
import { addObject } from './core/replica/objects.ts';
import { addPlayer } from './core/replica/players.ts';
import { createRoomView, type Shell } from './core/room-view.ts';
import { DeployWait } from './deploy-wait.ts';
import { type Conditions, keepInternals, underConditions } from './internals.ts';
import { Spare } from './spare.ts';
import { JoinError, type Socket, type SocketEvents, type Transport } from './transport.ts';

const FIRST_RETRY_MS = 200;
const MAX_RETRY_MS = 8000;
/** Before the first welcome. After it, the client never gives up. */
const MAX_JOIN_ATTEMPTS = 4;
const WATCH_MS = 500;
/** A keep-alive this much later than a round trip puts the socket in doubt. */
const DOUBT_MS = 1000;
/** A longer round trip was measured across a stall. */
const MAX_ROUND_TRIP_MS = 2000;

/** Joins a room over any transport, and keeps the connection up. It dials while the world's mechanics load. */
export function connect<W extends World>(
  world: W,
  transport: Transport,
  options: JoinOptions,
  { checks = true, watching = false } = {},
): Promise<Room<W>> {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    const name = String(options.name ?? '')
      .normalize('NFC')
      .trim();
    if ([...name].length > MAX_NAME_LENGTH)
      throw new JoinError('InvalidName', `a name has at most ${MAX_NAME_LENGTH} characters`);
    // Until its mechanics are added, the client reads only what a declared world has.
    const client = new Client(declared(world) as CompiledWorld, checks, options.resumeToken ?? null, transport.now());
    client.watching = watching;
    new Connection(client, transport, { ...options, name }, { resolve: resolve as Joining['resolve'], reject }).start();
  });
}

interface Joining {
  resolve(room: unknown): void;
  reject(error: unknown): void;
}

class Connection implements Shell {
  status: Room['status'] = 'reconnecting';
  readonly stats: { -readonly [Name in keyof RoomStats]: number } = {
    roundTripMs: 0,
    interpolationDelayMs: 0,
    bytesUp: 0,
    bytesDown: 0,
  };
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #conditions: Conditions = { delay: null };
  readonly #options: JoinOptions;
  readonly #deployWait = new DeployWait();
  #joining: Joining | null;
  /** A hello waits for both the socket and the code. */
  #isOpen = false;
  #isLoaded = false;
  #socket: Socket | null = null;
  #spare: Spare | null = null;
  #cancelTimer: (() => void) | null = null;
  /** Rises with every dial, so that an old socket's late events are ignored. */
  #attempt = 0;
  #failures = 0;
  #heardMs = 0;
  /** When the socket last carried more than a keep-alive, either way. */
  #usedMs = 0;
  #pingedMs = 0;
  /** When each unanswered keep-alive was sent. */
  #pings: number[] = [];

  constructor(client: Client, transport: Transport, options: JoinOptions, joining: Joining) {
    this.#client = client;
    this.#transport = underConditions(transport, this.#conditions);
    this.#options = options;
    this.#joining = joining;
  }

  start(): void {
    const ready = (): void => {
      addMechanics(this.#client);
      this.#isLoaded = true;
      this.enter();
      if (this.#isOpen) this.#greet();
      this.exit();
    };
    const loading = loadMechanics(this.#client.world.mechanics);
    if (!loading) ready();
    const lost = (error: unknown): void =>
      this.#end('Unreachable', `part of the page's code could not be loaded, so reload the page: ${error}`);
    loading?.then(ready, lost).catch((mistake) => this.#giveUp(mistake));
    this.#options.signal?.addEventListener('abort', this.#abort);
    this.dial();
  }

  readonly #abort = (): void => this.#giveUp(this.#options.signal?.reason);

  #giveUp(error: unknown): void {
    this.#joining?.reject(error);
    // The hello may have taken a seat. A player who was coming back keeps theirs.
    if (this.#isOpen && this.#isLoaded && !this.#options.resumeToken) this.#client.sender.send({ type: 'leave' });
    this.leave();
  }

  #stopJoining(): void {
    this.#joining = null;
    this.#options.signal?.removeEventListener('abort', this.#abort);
  }

  enter(): void {
    this.#client.nowMs = this.#transport.now();
  }

  exit(): void {
    const { sender, events, playout } = this.#client;
    for (const bytes of sender.outgoing) {
      this.stats.bytesUp += bytes.length;
      this.#usedMs = this.#client.nowMs;
      this.#socket?.send(bytes);
    }
    sender.outgoing.length = 0;
    this.stats.interpolationDelayMs = playout.delayMs;
    events.flush();
    this.#client.onSettled?.();
  }

  leave(): void {
    if (this.status === 'closed') return;
    this.enter();
    if (this.#client.online) this.#client.sender.send({ type: 'leave' });
    this.exit();
    this.#end('Left', 'this client left the room');
  }

  dial(): void {
    const attempt = this.#begin();
    this.#withTicket(
      (ticket) => {
        if (attempt !== this.#attempt) return;
        try {
          this.#socket = this.#transport.dial(ticket, this.#eventsOf(attempt));
        } catch (error) {
          this.#end('Unreachable', (error as Error).message);
        }
      },
      (error) => attempt === this.#attempt && this.#lost(`the ticket could not be fetched: ${error}`),
    );
  }

  #begin(): number {
    this.enter();
    this.#heardMs = this.#client.nowMs;
    this.#pings = [];
    this.#watch();
    return ++this.#attempt;
  }

  #withTicket(use: (ticket: string | undefined) => void, failed: (error: unknown) => void): void {
    const { ticket } = this.#options;
    if (typeof ticket === 'function') Promise.resolve().then(ticket).then(use, failed);
    else use(ticket);
  }

  #eventsOf(attempt: number): SocketEvents {
    const current =
      <Args extends unknown[]>(handle: (...args: Args) => void): ((...args: Args) => void) =>
      (...args) => {
        if (attempt !== this.#attempt) return;
        this.enter();
        handle(...args);
        this.exit();
      };
    return {
      open: current(() => this.#greet()),
      message: current((data) => this.#message(data)),
      close: current((code, text) => {
        if (code !== FINAL_CLOSE_CODE) return this.#lost(text || `the socket closed with code ${code}`);
        const { reason, message } = parseCloseText(text);
        this.#refused(reason, message);
      }),
    };
  }

  #greet(): void {
    this.#isOpen = true;
    if (!this.#isLoaded) return;
    this.#pingedMs = this.#client.nowMs;
    sayHello(this.#client, this.#options.name ?? '');
  }

  #message(data: Uint8Array | string): void {
    const client = this.#client;
    this.#heardMs = client.nowMs;
    this.#closeSpare();
    if (data === PONG) this.stats.roundTripMs = client.nowMs - (this.#pings.shift() ?? client.nowMs);
    else if (data[0] === '[') this.#transferred(readForwarding(data as string));
    if (typeof data === 'string') return;
    this.#usedMs = client.nowMs;
    this.stats.bytesDown += data.length;
    // A hidden tab may run its timers only once a minute, but it still gets its messages.
    this.#keepAlive(2 * KEEP_ALIVE_MS);
    const before = client.pieces;
    try {
      receive(client, data);
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
      return this.#end('Malformed', `the room sent something that is not a frame: ${error.message}`);
    }
    if (this.status === 'connected') return;
    if (!before) this.stats.roundTripMs = client.nowMs - this.#pingedMs;
    if (client.online) this.#welcomed();
    const pieces = before ?? client.pieces;
    if (pieces) this.#options.onProgress?.({ loadedBytes: pieces.loadedBytes, totalBytes: pieces.totalBytes });
  }

  #welcomed(): void {
    const client = this.#client;
    this.status = 'connected';
    this.#failures = 0;
    if (!this.#joining) return client.events.emit('resumed', {});
    client.events.keepEarly();
    this.#joining.resolve(keepInternals(createRoomView(client, this), { client, conditions: this.#conditions }));
    this.#stopJoining();
  }

  /** A player who dials the room that they have left gets it closed and empty, so that a game has one event to handle. */
  #transferred(to: Forwarding | null): void {
    const client = this.#client;
    if (!to) return this.#end('Malformed', 'the room sent text that names no room');
    if (this.#joining) {
      for (const start of client.world.starts) addObject(client, start);
      addPlayer(client, client.me.number);
      this.#welcomed();
    }
    client.events.emit('transferred', {
      name: to[0],
      join: (...given): never => {
        client.onward = this.#transport.follow?.(to, ...given);
        return client.onward as never;
      },
    });
    this.#end('Transferred', to[0]);
  }

  #watch(): void {
    this.#after(WATCH_MS, () => {
      const { nowMs, online } = this.#client;
      // A throttled tab may not have asked for a long time, so silence counts only once it has.
      const unanswered = !online || nowMs - (this.#pings[0] ?? nowMs) >= KEEP_ALIVE_MS;
      if (unanswered && nowMs - this.#heardMs >= DEAD_CONNECTION_MS) return this.#lost('the room has gone silent');
      if (this.#spare?.isReady) return this.#moveTo(this.#spare);
      // A dial wakes the room, so a socket that was idle is never doubted.
      if (online && this.#transport.manySockets && this.#usedMs >= this.#heardMs) this.#doubt();
      this.#keepAlive(KEEP_ALIVE_MS - WATCH_MS / 2);
      this.#watch();
    });
  }

  /** Asks a socket that has gone quiet in use for a sign of life, and dials a spare if none comes. */
  #doubt(): void {
    const { nowMs } = this.#client;
    const [askedMs] = this.#pings;
    if (nowMs - this.#heardMs < WATCH_MS) return;
    if (askedMs === undefined) return this.#keepAlive(0);
    const dueMs = Math.max(askedMs, this.#heardMs) + Math.min(this.stats.roundTripMs, MAX_ROUND_TRIP_MS) + DOUBT_MS;
    if (nowMs < dueMs || (this.#spare && !this.#spare.isSpent)) return;
    this.#closeSpare();
    const spare = new Spare(this.#transport);
    this.#spare = spare;
    this.#withTicket(
      (ticket) => spare.dial(ticket),
      () => spare.fail(),
    );
  }

  #moveTo(spare: Spare): void {
    this.#spare = null;
    this.#client.events.emit('dropped', {});
    this.#hangUp('reconnecting');
    this.#socket = spare.adopt(this.#eventsOf(this.#begin()));
    this.#greet();
  }

  #closeSpare(): void {
    this.#spare?.close();
    this.#spare = null;
  }

  #keepAlive(afterMs: number): void {
    const { nowMs, online } = this.#client;
    if (!online || nowMs - this.#pingedMs < afterMs) return;
    this.#pingedMs = nowMs;
    this.#pings.push(nowMs);
    this.#socket?.send(PING);
  }

  #lost(cause: string): void {
    if (this.#joining && this.#failures + 1 >= MAX_JOIN_ATTEMPTS) return this.#end('Unreachable', cause);
    if (this.status === 'connected') this.#client.events.emit('dropped', {});
    this.#hangUp('reconnecting');
    // Spread out, because a deploy drops every client of every room at once.
    const delayMs =
      Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++) * (0.5 + this.#transport.random() / 2);
    this.#after(delayMs, () => this.dial());
  }

  #refused(reason: CloseReason, message: string): void {
    const { onWaiting } = this.#options;
    // A client that has been in the room is not ahead of it: the room was rolled back, and the page must reload.
    const delayMs = this.#joining && onWaiting ? this.#deployWait.nextDelayMs(reason, this.#client.nowMs) : null;
    if (delayMs === null) return this.#end(reason, message);
    this.#hangUp('reconnecting');
    this.#failures = 0;
    this.#after(delayMs * (0.5 + this.#transport.random() / 2), () => this.dial());
    onWaiting?.({ reason, message });
  }

  #end(reason: CloseReason, message: string): void {
    if (this.status === 'closed') return;
    this.#hangUp('closed');
    this.#joining?.reject(new JoinError(reason, message));
    this.#stopJoining();
    this.#client.events.emit('closed', { reason, message });
    this.exit();
  }

  #hangUp(status: Room['status']): void {
    this.status = status;
    this.#isOpen = false;
    this.#attempt++;
    this.#cancelTimer?.();
    this.#closeSpare();
    this.#socket?.close();
    this.#socket = null;
    disconnect(this.#client);
  }

  #after(delayMs: number, run: () => void): void {
    this.#cancelTimer?.();
    this.#cancelTimer = this.#transport.setTimer(delayMs, () => {
      this.enter();
      run();
      this.exit();
    });
  }
}
