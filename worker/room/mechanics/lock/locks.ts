import type { LockReason } from '../../../../shared/api/reasons.ts';
import type { RuleEvents } from '../../../../shared/api/rules.ts';
import type { ServerObject, ServerPlayer } from '../../../../shared/api/server.ts';
import { type Candidate, faultOf, poolOf, type Seeker } from '../../../../shared/mechanics/lock/candidates.ts';
import { describeChange } from '../../../../shared/mechanics/lock/changes.ts';
import { allTargets, findTarget } from '../../../../shared/mechanics/lock/targets.ts';
import type { LivePlayer, Room } from '../../state.ts';

const CHECK_MS = 200;
/** The pool is sent whole whenever it changes, and nobody cycles through more than this. */
const MAX_POOL = 32;
const RULES = { locked: 'onLock', targetSwitched: 'onTargetSwitch', unlocked: 'onUnlock' } as const;

interface Watch {
  /** What the player was last told, joined. Null after a wake, when that is not known. */
  pool: string | null;
  /** When the target went out of sight or range. */
  lostMs: number | null;
}

/** Keeps every player's pool and soft lock current, and checks held locks. */
export class Locks {
  /** Something has changed that a resting room would otherwise never look at. */
  stale = false;
  readonly #room: Room;
  readonly #watches = new WeakMap<LivePlayer, Watch>();
  #checkedMs = -Infinity;
  #sweepQueued = false;

  constructor(room: Room) {
    this.#room = room;
  }

  seeker(player: LivePlayer, tolerance = 0): Seeker {
    const { rules, journal, data } = this.#room;
    return {
      number: player.number,
      head: player.head,
      view: player.view,
      data,
      tolerance,
      allows: ({ view }) => rules.ask('canLock', { player: player.view, target: view as ServerObject | ServerPlayer }),
      conditionThrew: (error) => journal.failure('ruleFailed', error, { rule: 'lock.targetableIf' }),
    };
  }

  pool(player: LivePlayer): Candidate[] {
    const { scene, players, world } = this.#room;
    return world.lock ? poolOf(scene, this.seeker(player), allTargets(scene, players.values()), player.softTarget) : [];
  }

  /** Every lock starts, changes and ends here. */
  set(player: LivePlayer, target: number | null, reason: LockReason): void {
    const room = this.#room;
    const previous = player.lockTarget;
    if (target === previous) return;
    player.lockTarget = target;
    this.#watch(player).lostMs = null;
    room.changes.player(player, 'lock');
    room.changes.event({ type: 'lockChanged', player: player.number, target, previous, reason });
    const { name, ids } = describeChange(room.scene, target, previous);
    room.rules.notify(RULES[name], { player: player.view, ...ids, reason } as RuleEvents['onTargetSwitch']);
  }

  /** A client that has just arrived knows no pool. */
  resend(player: LivePlayer): void {
    this.#watch(player).pool = null;
    this.stale = true;
  }

  /** Has locks and pools let go of what was removed in the frame that tells of it, so no client is left naming it. */
  targetRemoved(): void {
    if (!this.#room.world.lock || this.#sweepQueued) return;
    this.#sweepQueued = true;
    this.#room.rules.later(() => this.update(true));
  }

  /** Call on every tick, and with `now` before resting. A target that is gone is let go at once, whatever the time. */
  update(now: boolean): void {
    const room = this.#room;
    if (!room.world.lock) return;
    const due = now || room.nowMs - this.#checkedMs >= CHECK_MS - 1;
    if (due) {
      this.#checkedMs = room.nowMs;
      this.stale = false;
      this.#sweepQueued = false;
    }
    for (const player of [...room.players.values()]) {
      if (player.lockTarget !== null) this.#checkHeld(player, due);
      if (due && !player.gone) this.#refreshPool(player);
    }
  }

  #checkHeld(player: LivePlayer, due: boolean): void {
    const { scene, players, world, nowMs } = this.#room;
    const watch = this.#watch(player);
    if (player.awayUntilMs !== null || nowMs - player.activeMs > world.limits.idleTimeoutMs)
      return this.set(player, null, 'Cancelled');
    const target = findTarget(scene, players.values(), player.lockTarget);
    if (target?.targetable && !due) return;
    const fault = target ? faultOf(scene, this.seeker(player), target) : 'Destroyed';
    watch.lostMs = fault ? (watch.lostMs ?? nowMs) : null;
    const forgiven =
      (fault === 'OutOfSight' || fault === 'OutOfRange') &&
      nowMs - (watch.lostMs ?? 0) < (world.lock?.graceMs ?? 0) - 1;
    if (!fault || forgiven) return;
    this.set(player, world.lock?.whenLost === 'switch' ? (this.pool(player)[0]?.ref ?? null) : null, fault);
  }

  #refreshPool(player: LivePlayer): void {
    const { changes } = this.#room;
    const watch = this.#watch(player);
    const best = player.awayUntilMs === null ? this.pool(player).slice(0, MAX_POOL) : [];
    const soft = best[0]?.ref ?? null;
    if (soft !== player.softTarget || watch.pool === null) changes.player(player, 'lock');
    player.softTarget = soft;
    // In a fixed order, so that a change of rank alone costs no bytes.
    const refs = best.map(({ ref }) => ref).sort((a, b) => a - b);
    if (refs.join() !== watch.pool) changes.sendTo(player, { type: 'pool', refs });
    watch.pool = refs.join();
  }

  #watch(player: LivePlayer): Watch {
    const watch = this.#watches.get(player) ?? { pool: null, lostMs: null };
    this.#watches.set(player, watch);
    return watch;
  }
}
