import type { World } from '../../shared/api/definition.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { Tasks } from '../../shared/api/tasks.ts';
import { closeText } from '../../shared/wire/close-text.ts';
import { FINAL_CLOSE_CODE } from '../../shared/wire/closing.ts';
import { TICK_MS } from '../../shared/world/limits.ts';
import type { RoomCore } from '../room/host/contract.ts';
import type { Waking } from '../room/host/driver.ts';
import { TaskRunner } from '../room/host/task-runner.ts';
import { RoomDriver, type RoomIo } from '../room/room-driver.ts';
import { EVICTED } from '../room/state/room-state.ts';
import { type Activity, ActivityMeter } from './activity.ts';
import type { RoomBindings, Row } from './bindings.ts';
import { recordingsIo } from './bucket.ts';
import { envForTasks } from './call-room.ts';
import { log } from './log.ts';
import { RoomPost } from './post.ts';
import type { Usage } from './prices.ts';
import { Problems } from './problems.ts';
import { loadRapier } from './rapier.ts';
import { realtimeServices } from './realtime.ts';
import { RelayRoster } from './relay-roster.ts';
import { Reporter } from './reporter.ts';
import { Rows } from './rows.ts';
import { Sockets } from './sockets.ts';
import { Alarm, RUNTIME_CLOCK } from './wakers.ts';

/** Gives a room a Durable Object's sockets, storage, clock and alarm. */
export class Host extends RoomDriver<RoomIo & { sockets: Sockets; rows: Rows; alarm: Alarm; roster: RelayRoster }> {
  readonly problems: Problems;
  readonly #meter = new ActivityMeter(() => this.usage());
  readonly #reporter: Reporter;

  constructor(ctx: DurableObjectState, env: RoomBindings, world: World, rules: Rules | undefined, tasks?: Tasks) {
    const name = ctx.id.name ?? null;
    const services = realtimeServices(env, name ?? '');
    const rows = new Rows(ctx.storage);
    const alarm = new Alarm(ctx);
    const problems = new Problems(ctx.storage, rows);
    const newChain = (): Promise<void> => alarm.newChain();
    super({
      options: () => ({ world, rules, name: name ?? '', rapier: loadRapier(), random: secureRandom, services }),
      tasks: new TaskRunner(tasks, envForTasks(env, newChain), newChain),
      post: new RoomPost(ctx.id, env, newChain),
      clock: RUNTIME_CLOCK,
      sockets: new Sockets(ctx),
      rows,
      roster: new RelayRoster(ctx, env),
      recordings: recordingsIo(ctx, env),
      alarm,
      log(entry): void {
        log(name, entry);
        problems.note(entry);
      },
      failed: () => problems.save(),
      dispatch: (handler) => handler(),
      beforeLateChange(): void {
        // An object is not told of its eviction, but its storage refuses it from then on.
        if (!rows.isReachable()) throw new Error(EVICTED);
      },
    });
    this.problems = problems;
    this.#reporter = new Reporter(ctx, env, world.limits.maxPlayers, this.#meter);
  }

  get activity(): Activity {
    return this.#meter.activity;
  }

  /** What is billed, since the room was last loaded. */
  usage(): Usage {
    const { messagesIn = 0, relayMessagesIn = 0, rowsWritten = 0, ticks = 0 } = this.core?.counters ?? {};
    const { rings, writes } = this.io.alarm.totals;
    const messages = messagesIn + relayMessagesIn;
    return { messages, requests: rings, rows: rowsWritten + writes, awakeMs: Math.round(ticks * TICK_MS) };
  }

  /** Swaps the stored room for another, if that opens and `vet` does not throw. Gives its number of rows. */
  replace(pages: AsyncIterable<Row[]> | Iterable<Row[]>, vet?: (rows: Rows) => void): Promise<number> {
    const check = (): void => {
      super.build({ sockets: [], lastKeepAliveMs: () => null, nowMs: Date.now() }).dispose();
      vet?.(this.io.rows);
    };
    return this.io.rows.replace(pages, check, (count) => {
      if (count === 0) this.problems.erase();
      this.io.log({ level: 'warn', event: count > 0 ? 'imported' : 'reset' });
      void this.closeRecordings();
      this.drop(FINAL_CLOSE_CODE, closeText('Kicked', 'An administrator reset the room.'));
      this.#reporter.forget();
      this.io.roster.outdate();
      this.run(() => null);
    });
  }

  protected override build(waking: Waking): RoomCore {
    // A room that does not open keeps its rows as they were, even if reading them began a migration.
    const core = this.io.rows.transaction(() => super.build(waking));
    this.#reporter.assume(core);
    return core;
  }

  protected override carryOut(core: RoomCore): void {
    super.carryOut(core);
    this.problems.save();
    this.#meter.update(!this.timer.asleep, Date.now());
    this.#reporter.report(core);
  }
}

function secureRandom(): number {
  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  return (high! * 2 ** 21 + (low! >>> 11)) / 2 ** 53;
}
