import { closeText } from '../../../shared/wire/close-text.ts';
import { FINAL_CLOSE_CODE, RETRY_CLOSE_CODE } from '../../../shared/wire/closing.ts';
import type { LogEntry, RoomOptions, RoomOutput, SocketId } from './contract.ts';
import { StorageError } from './storage-format.ts';
import { type HandlerClock, TickTimer } from './tick-timer.ts';

export type Outcome<Value> = { readonly value: Value } | { readonly problem: string };

/** A host's open sockets, which outlast a core. One that has closed is ignored. */
export interface SocketTable {
  states(): [SocketId, string | null][];
  lastKeepAliveMs(id: SocketId): number | null;
  attach(id: SocketId, state: string): void;
  send(id: SocketId, message: Uint8Array | string): void;
  close(id: SocketId, code: number, reason: string): void;
  closeAll(code: number, reason: string): void;
}

/** What any host supplies, whether to a room or to a relay. */
export interface HostIo {
  readonly clock: HandlerClock;
  readonly sockets: SocketTable;
  log(entry: LogEntry): void;
  /** Told of each handler that runs. */
  called?(): void;
  /** Told of a failure once it has been dealt with. It may throw. */
  failed?(error: unknown): void;
}

/** What any core is rebuilt from. */
export type Waking = Pick<RoomOptions, 'sockets' | 'lastKeepAliveMs' | 'nowMs'>;

/** Builds a core on demand, makes each call into it, carries out what it then asks for, and drops it if it fails. */
export abstract class Driver<Core, Io extends HostIo> {
  readonly timer: TickTimer;
  readonly io: Io;
  readonly #noun: 'room' | 'relay';
  #core: Core | null = null;

  constructor(noun: 'room' | 'relay', io: Io, onTimer: (core: Core, nowMs: number) => void) {
    this.#noun = noun;
    this.io = io;
    this.timer = new TickTimer(io.clock, () => this.run(onTimer));
  }

  /** Null while it is not in memory. */
  get core(): Core | null {
    return this.#core;
  }

  wake(): Core {
    const { sockets, clock } = this.io;
    this.#core ??= this.build({
      sockets: sockets.states(),
      lastKeepAliveMs: (id) => sockets.lastKeepAliveMs(id),
      nowMs: clock.now(),
    });
    return this.#core;
  }

  /** Every handler goes through here. */
  run<Value>(step: (core: Core, nowMs: number) => Value): Outcome<Value> {
    this.timer.releaseClock();
    this.io.called?.();
    return this.#attempt(step);
  }

  /** Carries out what was done to the core outside any handler. */
  flush(): void {
    if (this.#core) this.#attempt(() => null);
  }

  /** Forgets the core, but not its sockets. */
  evict(): void {
    this.#core = null;
    this.timer.set(null);
  }

  drop(code: number, reason: string): void {
    this.io.sockets.closeAll(code, reason);
    this.evict();
  }

  protected abstract build(waking: Waking): Core;

  protected abstract carryOut(core: Core): void;

  protected deliver({ attachments, sends, closes }: Pick<RoomOutput, 'attachments' | 'sends' | 'closes'>): void {
    const { sockets } = this.io;
    for (const [id, state] of attachments) sockets.attach(id, state);
    for (const { socket, bytes } of sends) sockets.send(socket, bytes);
    for (const { socket, code, reason, farewell } of closes) {
      if (farewell) sockets.send(socket, farewell);
      sockets.close(socket, code, reason);
    }
  }

  #attempt<Value>(step: (core: Core, nowMs: number) => Value): Outcome<Value> {
    try {
      const core = this.wake();
      const value = step(core, this.io.clock.now());
      this.carryOut(core);
      return { value };
    } catch (error) {
      const problem = this.#fail(error);
      this.io.failed?.(error);
      return { problem };
    }
  }

  /** Memory may now be ahead of storage, so treat it as a crash: clients come back to what was stored. */
  #fail(error: unknown): string {
    if (error instanceof StorageError) {
      this.io.log({ level: 'error', event: 'storageUnreadable', error: error.message });
      this.drop(FINAL_CLOSE_CODE, closeText('StorageUnreadable', error.message));
      return error.message;
    }
    this.io.log({ level: 'error', event: `${this.#noun}Failed`, error: errorText(error) });
    this.drop(RETRY_CLOSE_CODE, closeText('Unavailable', `The ${this.#noun} failed and is restarting.`));
    return `The ${this.#noun} failed. The cause is in the Worker's log.`;
  }
}

export function errorText(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}
