import type { LockReason } from '../../../../shared/api/reasons.ts';
import type { RuleEvents } from '../../../../shared/api/rules.ts';
import type { ServerObject, ServerPlayer } from '../../../../shared/api/server.ts';
import { type Candidate, faultOf, poolOf, type Seeker } from '../../../../shared/mechanics/lock/candidates.ts';
import { describeChange } from '../../../../shared/mechanics/lock/changes.ts';
import { allTargets, findTarget } from '../../../../shared/mechanics/lock/targets.ts';
import { refOf } from '../../../../shared/scene/refs.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { settingsOf } from '../../views/object-view.ts';
import { lockRequests } from './requests.ts';

const CHECK_MS = 200;
/** The pool is sent whole whenever it changes, and nobody cycles through more than this. */
const MAX_POOL = 32;
const RULES = { locked: 'onLock', targetSwitched: 'onTargetSwitch', unlocked: 'onUnlock' } as const;

export type LockParts = Parts<
  | 'world'
  | 'scene'
  | 'players'
  | 'data'
  | 'nowMs'
  | 'rules'
  | 'lag'
  | 'journal'
  | 'changes'
  | 'setObjectField'
  | 'setPlayerField'
  | 'undo'
>;

interface Watch {
  /** False after a wake, when it is not known what clients were last told. */
  told: boolean;
  /** When the target went out of sight or range. */
  lostMs: number | null;
}

/** Keeps every player's pool and soft lock current, and checks held locks. */
export class Locks implements ServerMechanic {
  readonly requests: ServerMechanic['requests'];
  readonly objectApi: ServerMechanic['objectApi'] = {
    setTargetable: (object, targetable) => {
      settingsOf(object, 'target', 'setTargetable');
      this.#room.setObjectField(object, 'targetable', field.flag(targetable, 'targetable'));
    },
  };
  readonly playerApi: ServerMechanic['playerApi'] = {
    setTargetable: (player, targetable) =>
      this.#room.setPlayerField(player, 'targetable', field.flag(targetable, 'targetable')),
    setLock: (player, id) => this.#setLock(player, id),
  };
  /** A player has moved or arrived, which a resting room would otherwise never look at. */
  #stale = false;
  readonly #room: LockParts;
  readonly #watches = new WeakMap<LivePlayer, Watch>();
  #checkedMs = -Infinity;
  #sweepQueued = false;

  constructor(room: LockParts) {
    this.#room = room;
    this.requests = lockRequests(room, this);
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
    room.setPlayerField(player, 'lockTarget', target);
    room.undo.keep(this.#watch(player));
    this.#watch(player).lostMs = null;
    room.changes.event({ type: 'lockChanged', player: player.number, target, previous, reason });
    const { name, ids } = describeChange(room.scene, target, previous);
    room.rules.notify(RULES[name], { player: player.view, ...ids, reason } as RuleEvents['onTargetSwitch']);
  }

  onConnect(): void {
    this.#stale = true;
  }

  onPoses(): void {
    this.#stale = true;
  }

  onLeave(player: LivePlayer): void {
    this.set(player, null, 'Cancelled');
    this.#targetRemoved();
  }

  onDestroy({ kind }: LiveObject): void {
    if (kind.target) this.#targetRemoved();
  }

  needsTicks(): boolean {
    for (const { lockTarget } of this.#room.players.values()) if (lockTarget !== null) return true;
    return false;
  }

  beforeSleep(changed: boolean): void {
    if (changed || this.#stale) this.update(true);
  }

  #setLock(player: LivePlayer, id: string | null): void {
    const { scene, players, world, nowMs } = this.#room;
    const target = id === null || !world.lock ? null : findTarget(scene, players.values(), refOf(scene, id));
    if (id !== null && !target) field.expected('setLock', 'a target in this room, or null', id);
    if (player.gone) return;
    this.#room.undo.keep(player);
    player.activeMs = nowMs;
    this.set(player, target?.ref ?? null, target ? 'Chosen' : 'Cancelled');
  }

  /** Has locks and pools let go of what was removed in the frame that tells of it, so no client is left naming it. */
  #targetRemoved(): void {
    if (!this.#room.world.lock || this.#sweepQueued) return;
    this.#sweepQueued = true;
    this.#room.undo.onFailure(() => {
      this.#sweepQueued = false;
    });
    this.#room.rules.later(() => this.update(true));
  }

  /** Call on every tick, and with `now` before resting. A target that is gone is let go at once, whatever the time. */
  update(now: boolean): void {
    const room = this.#room;
    if (!room.world.lock) return;
    const due = now || room.nowMs - this.#checkedMs >= CHECK_MS - 1;
    if (due) {
      this.#checkedMs = room.nowMs;
      this.#stale = false;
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
    const room = this.#room;
    const watch = this.#watch(player);
    const best = player.awayUntilMs === null ? this.pool(player).slice(0, MAX_POOL) : [];
    const refs = best.map(({ ref }) => ref).sort((a, b) => a - b);
    room.setPlayerField(player, 'softTarget', best[0]?.ref ?? null);
    if (refs.join() !== player.lockPool.join()) room.setPlayerField(player, 'lockPool', refs);
    if (!watch.told) room.changes.player(player, 'softTarget');
    watch.told = true;
  }

  #watch(player: LivePlayer): Watch {
    const watch = this.#watches.get(player) ?? { told: false, lostMs: null };
    this.#watches.set(player, watch);
    return watch;
  }
}
