import type { World } from '../../shared/api/definition.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { Tasks } from '../../shared/api/tasks.ts';
import { closeText, FINAL_CLOSE_CODE, RETRY_CLOSE_CODE } from '../../shared/wire/closing.ts';
import type { RoomCore, RoomOptions } from '../room/host/contract.ts';
import type { Services } from '../room/host/services.ts';
import { DEPARTED, META, type MetaRow, parseRow, StorageError } from '../room/host/storage-format.ts';
import { TaskRunner } from '../room/host/task-runner.ts';
import { createRoom } from '../room/room.ts';
import { checkDeparted } from '../room/saving/row-schema.ts';
import { EVICTED } from '../room/state/room-state.ts';
import type { Outcome, RoomBindings, Row } from './bindings.ts';
import { errorText, log } from './log.ts';
import { loadRapier } from './rapier.ts';
import { realtimeServices } from './realtime.ts';
import { RelayRoster } from './relay-roster.ts';
import { Reporter } from './reporter.ts';
import { Rows } from './rows.ts';
import { Sockets } from './sockets.ts';
import { Wakers } from './wakers.ts';

/** Builds the core on demand, and carries out what it asks for. */
export class Host {
  readonly sockets: Sockets;
  readonly rows: Rows;
  readonly wakers: Wakers;
  readonly #name: string | null;
  readonly #world: World;
  readonly #rules: Rules | undefined;
  readonly #reporter: Reporter;
  readonly #roster: RelayRoster;
  readonly #services: Services;
  readonly #tasks: TaskRunner;
  #core: RoomCore | null = null;

  constructor(ctx: DurableObjectState, env: RoomBindings, world: World, rules: Rules | undefined, tasks?: Tasks) {
    this.#tasks = new TaskRunner(tasks, env);
    this.sockets = new Sockets(ctx);
    this.rows = new Rows(ctx.storage);
    this.wakers = new Wakers(ctx, () => this.run((core, nowMs) => core.advance(nowMs)));
    this.#name = ctx.id.name ?? null;
    this.#world = world;
    this.#rules = rules;
    this.#services = realtimeServices(env, this.#name ?? '');
    this.#roster = new RelayRoster(ctx, env);
    this.#reporter = new Reporter(ctx, env, world.limits.maxPlayers);
  }

  /** Every call into the core goes through here. */
  run<Value>(step: (core: RoomCore, nowMs: number) => Value): Outcome<Value> {
    this.wakers.tick.releaseClock();
    try {
      if (!this.#core) {
        // A room that does not open keeps its rows as they were, even if reading them began a migration.
        this.#core = this.rows.transaction(() => this.#build(this.rows.readForWaking(), this.sockets.states()));
        this.#reporter.assume(this.#core);
      }
      const value = step(this.#core, Date.now());
      this.#flush(this.#core);
      return { value };
    } catch (error) {
      return { problem: this.#fail(error) };
    }
  }

  /** Swaps the stored room for another, but only one that has been seen to open. Gives its number of rows. */
  replace(pages: AsyncIterable<Row[]> | Iterable<Row[]>): Promise<number> {
    const check = (): void => {
      this.#build(this.rows.readForWaking(), []).dispose();
      let meta: MetaRow | undefined;
      for (const [key, text] of this.rows.withPrefix(DEPARTED)) {
        meta ??= parseRow(META, this.rows.get(META)) as MetaRow;
        checkDeparted(key, text, meta.nextPlayer);
      }
    };
    return this.rows.replace(pages, check, (count) => {
      log(this.#name, { level: 'warn', event: count > 0 ? 'imported' : 'reset' });
      this.#drop(FINAL_CLOSE_CODE, closeText('Kicked', 'An administrator reset the room.'));
      this.#reporter.forget();
      this.#roster.outdate();
      this.run(() => null);
    });
  }

  #build(rows: RoomOptions['rows'], sockets: RoomOptions['sockets']): RoomCore {
    return createRoom({
      world: this.#world,
      rules: this.#rules,
      name: this.#name ?? '',
      taskNames: this.#tasks.names,
      onLateChange: () => this.#lateChange(),
      rapier: loadRapier(),
      rows,
      readRow: (key) => this.rows.get(key),
      sockets,
      roster: this.#roster.read(),
      lastKeepAliveMs: (id) => this.sockets.lastKeepAliveMs(id),
      random: secureRandom,
      services: this.#services,
      nowMs: Date.now(),
    });
  }

  #lateChange(): void {
    // An object is not told of its eviction, but its storage refuses it from then on.
    if (!this.rows.isReachable()) throw new Error(EVICTED);
    queueMicrotask(() => this.run(() => null));
    this.#core?.open(Date.now());
  }

  #flush(core: RoomCore): void {
    core.settle();
    const output = core.drain();
    // The runtime holds back everything sent after a write until that write is safe.
    this.rows.write(output.saves);
    this.#roster.carryOut(output);
    for (const [id, state] of output.attachments) this.sockets.attach(id, state);
    for (const { socket, bytes } of output.sends) this.sockets.send(socket, bytes);
    for (const { socket, code, reason } of output.closes) this.sockets.close(socket, code, reason);
    for (const entry of output.logs) log(this.#name, entry);
    this.wakers.tick.set(output.nextTickMs);
    this.wakers.wakeAt(output.nextWakeMs);
    this.#tasks.carryOut(output, (run, outcome) => this.run((room, nowMs) => room.finishTask(run, outcome, nowMs)));
    this.#reporter.report(core);
  }

  /** Memory may now be ahead of storage, so treat it as a crash: clients come back to what was stored. */
  #fail(error: unknown): string {
    if (error instanceof StorageError) {
      log(this.#name, { level: 'error', event: 'storageUnreadable', error: error.message });
      this.#drop(FINAL_CLOSE_CODE, closeText('StorageUnreadable', error.message));
      return error.message;
    }
    log(this.#name, { level: 'error', event: 'roomFailed', error: errorText(error) });
    this.#drop(RETRY_CLOSE_CODE, closeText('Unavailable', 'The room failed and is restarting.'));
    return "The room failed. The cause is in the Worker's log.";
  }

  #drop(code: number, reason: string): void {
    const core = this.#core;
    this.#core = null;
    this.wakers.tick.set(null);
    this.sockets.closeAll(code, reason);
    core?.dispose();
    this.#tasks.abortAll();
  }
}

function secureRandom(): number {
  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  return (high! * 2 ** 21 + (low! >>> 11)) / 2 ** 53;
}
