import type { Placement } from '../../shared/math/pose.ts';
import { OBJECT_FIELDS, PLAYER_FIELDS } from '../../shared/scene/field-table.ts';
import type { ObjectState, PlayerState } from '../../shared/scene/state.ts';
import { TICK_MS } from '../../shared/world/limits.ts';
import type { RoomOptions } from './host/contract.ts';
import type { Services } from './host/services.ts';
import { hasJoints } from './motion/assemblies.ts';
import { frameOf } from './motion/carriers.ts';
import { PoseHistory } from './motion/history.ts';
import { Lag } from './motion/lag.ts';
import { Motion } from './motion/move.ts';
import { Moves } from './motion/moves.ts';
import { Provisional } from './motion/provisional.ts';
import { Riding } from './motion/riding.ts';
import { Support } from './motion/support.ts';
import { Lifetime } from './objects/lifetime.ts';
import { Mounts } from './objects/mounting.ts';
import { DataTotals } from './rules/data-totals.ts';
import { RuleRunner } from './rules/runner.ts';
import { TaskQueue } from './rules/tasks.ts';
import { Timers } from './rules/timers.ts';
import { Allowances } from './saving/allowances.ts';
import { Departed } from './saving/departed.ts';
import { Saver } from './saving/saver.ts';
import { Traces } from './saving/traces.ts';
import { Simulation } from './simulation/simulation.ts';
import { Ledger } from './state/ledger.ts';
import type { LiveObject } from './state/live-object.ts';
import type { LivePlayer } from './state/live-player.ts';
import { RoomState } from './state/room-state.ts';

/** The parts of a room that something is made from, and so all that it can affect. */
export type Parts<Name extends keyof Room> = Pick<Room, Name>;

/** The core: a room's state, and the services that every mechanic builds on. It names no mechanic. */
export abstract class Room extends RoomState {
  readonly allowances: Allowances = new Allowances(this);
  readonly saver: Saver = new Saver(this, this.allowances, (object) => this.#firmPose(object));
  readonly dataTotals = new DataTotals(this);
  readonly ledger = new Ledger(this);
  readonly moves = new Moves(this.undo);
  readonly history: PoseHistory = new PoseHistory(this);
  readonly lag: Lag = new Lag(this);
  readonly provisional: Provisional = new Provisional(this);
  readonly motion: Motion = new Motion(this);
  readonly support: Support = new Support(this);
  readonly riding: Riding = new Riding(this);
  readonly mounts: Mounts = new Mounts(this);
  readonly lifetime: Lifetime = new Lifetime(this);
  readonly departed: Departed;
  readonly traces: Traces;
  /** Whether the host can reach other rooms. */
  readonly hasPost: boolean;
  readonly rules: RuleRunner;
  readonly timers: Timers;
  readonly tasks: TaskQueue;
  readonly simulation: Simulation;
  readonly services: Services;

  constructor(options: RoomOptions) {
    super(options);
    this.services = options.services ?? {};
    this.departed = new Departed(this, this.saver, options.readRow);
    this.traces = new Traces(this.saver, options.readRow);
    this.hasPost = !!options.hasPost;
    this.rules = new RuleRunner(this, this.allowances, options.rules);
    this.timers = new Timers(this, this.saver, this.rules);
    this.tasks = new TaskQueue(this, this.saver, this.rules, options.taskNames ?? []);
    this.simulation = new Simulation(this, options.rapier);
  }

  /** Sets one of an object's fields, and marks it to be sent and, if it is a stored one, saved. */
  setObjectField<Key extends keyof ObjectState>(object: LiveObject, key: Key, value: LiveObject[Key]): void {
    if (object.destroyed || object[key] === value) return;
    const { codec, lifetime } = OBJECT_FIELDS.byKey[key];
    this.undo.keep(object);
    object[key] = value;
    if (codec) this.changes.object(object, key);
    if (lifetime === 'stored') this.saver.object(object);
  }

  /** The same for a player's field. */
  setPlayerField<Key extends keyof PlayerState>(player: LivePlayer, key: Key, value: LivePlayer[Key]): void {
    if (player[key] === value) return;
    const { codec, lifetime } = PLAYER_FIELDS.byKey[key];
    this.undo.keep(player);
    player[key] = value;
    if (codec && !player.gone) this.changes.player(player, key);
    if (lifetime === 'stored') this.savePlayer(player);
  }

  /** A restart forgets what is provisional, so a body is stored where it was before that. */
  #firmPose(object: LiveObject): Readonly<Placement> {
    const sinceMs = this.provisional.waitingSince(object);
    const isPast =
      sinceMs !== undefined && !hasJoints(object) && !this.history.teleportedSince(object, sinceMs - TICK_MS);
    return isPast
      ? this.history.carry(this.history.poseAt(object, sinceMs - TICK_MS), frameOf(this, object), sinceMs - TICK_MS)
      : object;
  }

  /** Takes the outcome of a call to one of the host's services, unless this instance has been dropped by then. */
  whenSettled<Value>(call: Promise<Value>, done: (value: Value) => void, failed: (error: unknown) => void): void {
    const take = (step: () => void): void => {
      if (this.phase === 'disposed') return;
      this.beforeChange();
      step();
    };
    call.then(
      (value) => take(() => done(value)),
      (error) => take(() => failed(error)),
    );
  }

  /** Also saves a player who has left, since `onLeave` may change them for their return. */
  savePlayer(player: LivePlayer): void {
    if (player.gone) this.departed.keep(player);
    else this.saver.player(player);
  }
}
