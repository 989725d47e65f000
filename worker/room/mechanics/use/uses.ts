import type { RuleEvents } from '../../../../shared/api/rules.ts';
import type { ServerRoom } from '../../../../shared/api/server.ts';
import { holdMsOf, isInRange } from '../../../../shared/mechanics/use/check.ts';
import { type AnyStep, claimAfterUse, Run, type RunHost } from '../../../../shared/mechanics/use/run.ts';
import type { Use } from '../../../../shared/mechanics/use/schema.ts';
import type { Claim } from '../../../../shared/scene/state.ts';
import { reservation } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Parts } from '../../core.ts';
import { jumpTo, type TeleportParts } from '../../poses/teleport.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { UndoMap } from '../../state/undo.ts';
import { useApi } from './api.ts';
import { useRequests } from './requests.ts';

export type UseParts = TeleportParts &
  Parts<
    | 'world'
    | 'players'
    | 'ledger'
    | 'lifetime'
    | 'rules'
    | 'journal'
    | 'views'
    | 'data'
    | 'nowMs'
    | 'stayAwake'
    | 'setObjectField'
    | 'setPlayerField'
  >;

const SILENCE_MS = 10_000;
/** How late the request that follows a hold may be, and still find the room awake. */
const HOLD_SLACK_MS = 2000;
/** More than a client has on its way. A use that the rules start must not share an id with one of those. */
const KEYS_IN_FLIGHT = 256;

export interface Underway {
  readonly run: Run;
  readonly object: LiveObject;
  /** The player may not end it. */
  readonly binding: boolean;
  readonly deadlineMs: number;
  /** When the step that moves it on began. */
  stepStartedMs: number;
  heardMs: number;
  /** Counted in ticks, so that a stall of the room is not held against the player. */
  silentMs: number;
}

/** The uses that are under way, one for each player at most, and the holds that lead to them. */
export class Uses implements ServerMechanic {
  readonly requests: ServerMechanic['requests'];
  readonly objectApi: ServerMechanic['objectApi'];
  readonly playerApi: ServerMechanic['playerApi'];
  readonly underway: Map<LivePlayer, Underway>;
  readonly #room: UseParts;
  /** `sinceMs` is null while the player is out of range. */
  readonly #holds = new WeakMap<LivePlayer, { readonly object: LiveObject; sinceMs: number | null }>();

  constructor(room: UseParts) {
    this.#room = room;
    this.underway = new UndoMap(room.undo);
    if (!room.world.limits.serverValidation) {
      room.journal.log('warn', 'validationOff', {
        message: 'limits.serverValidation is false, so uses are hardly checked',
      });
    }
    this.requests = useRequests(room, this);
    ({ objectApi: this.objectApi, playerApi: this.playerApi } = useApi(room, this));
  }

  onClaimChange(object: LiveObject, before: Claim | null): void {
    const player = before && before.player !== object.claim?.player ? this.#room.ledger.owner(before) : null;
    if (player && this.underway.get(player)?.object === object) this.interrupt(player);
  }

  /** The client ended its own copy when the old connection went. */
  onConnect(player: LivePlayer): void {
    this.interrupt(player);
  }

  onLeave({ number }: LivePlayer): void {
    for (const object of this.#room.scene.objects.values()) if (object.owner === number) object.view.setOwner(null);
  }

  needsTicks(): boolean {
    return this.underway.size > 0;
  }

  announceHold(player: LivePlayer, object: LiveObject): void {
    this.#holds.set(player, { object, sinceMs: null });
    this.onPoses(player);
    // Hibernation would forget it.
    this.#room.stayAwake(holdMsOf(object, player.useDefaults) + HOLD_SLACK_MS);
  }

  /** A hold counts only while its player is in range. */
  onPoses(player: LivePlayer): void {
    const hold = this.#holds.get(player);
    const use = hold?.object.kind.use;
    if (!hold || !use) return;
    const inRange = isInRange(player, hold.object, use, this.#room.world.limits);
    this.#room.undo.keep(hold);
    hold.sinceMs = inRange ? (hold.sinceMs ?? this.#room.nowMs) : null;
  }

  heldMs(player: LivePlayer, object: LiveObject | null): number | null {
    const hold = this.#holds.get(player);
    return hold && hold.object === object && hold.sinceMs !== null ? this.#room.nowMs - hold.sinceMs : null;
  }

  /** The object is free for this player, and any use that they had is ended here. */
  start(player: LivePlayer, object: LiveObject, choice: Pick<Use, 'id' | 'side' | 'action' | 'forced'>): void {
    const room = this.#room;
    const { maxDurationMs = 0, owned = true, interruptible = true } = object.kind.use ?? {};
    this.interrupt(player);
    room.undo.keep(player);
    room.undo.keepEntry(this.#holds, player);
    this.#holds.delete(player);
    const id = choice.id + (choice.forced && player.npcKey === null ? KEYS_IN_FLIGHT : 0);
    player.lastUseKey = id;
    player.lastNumber = Math.max(player.lastNumber, id);
    player.activeMs = room.nowMs;
    const use: Use = { ...choice, id, player: player.number, acting: false, owns: owned };
    const run = this.#createRun(player, object, use);
    this.underway.set(player, {
      run,
      object,
      binding: use.forced || !interruptible,
      deadlineMs: maxDurationMs > 0 ? room.nowMs + maxDurationMs : Infinity,
      stepStartedMs: room.nowMs,
      heardMs: room.nowMs,
      silentMs: 0,
    });
    player.inUse = [object.index];
    this.#setUse(object, use, object.claim ?? reservation(object, player.number));
    room.changes.event({ type: 'useStarted', object: object.index, use });
    room.rules.later(() => run.start());
  }

  /** Frees the object now. Step code and the rules hear of it when the room is whole again. */
  interrupt(player: LivePlayer): void {
    const run = this.underway.get(player)?.run;
    this.#room.undo.keep(run);
    run?.end(true, true, (task) => this.#room.rules.later(task));
  }

  tick(): void {
    const { nowMs, world, rules } = this.#room;
    for (const [player, current] of this.underway) {
      const heardMs = player.connection?.heardMs ?? 0;
      current.silentMs = player.local || heardMs > current.heardMs ? 0 : current.silentMs + TICK_MS;
      current.heardMs = Math.max(current.heardMs, heardMs);
      // A use that the rules began goes on without its player. Idleness is the only bound on a step with no duration.
      const { run } = current;
      const timed = run.use.forced && run.current.durationMs !== null;
      const idle = !timed && nowMs - player.activeMs > world.limits.idleTimeoutMs;
      const silent = current.silentMs >= SILENCE_MS && !timed && !(run.use.forced && run.hasCode);
      if (idle || silent || nowMs >= current.deadlineMs) this.interrupt(player);
      else rules.later(() => run.update());
    }
  }

  /** Starts, changes or ends a use, together with the claim that it stands on or leaves behind. */
  #setUse(object: LiveObject, use: Use | null, claim: Claim | null): void {
    // Not `setObjectField`, because a use also ends while its object is being destroyed.
    this.#room.undo.keep(object);
    object.use = use;
    this.#room.changes.object(object, 'use');
    if (claim !== object.claim) this.#room.ledger.set(object, claim);
  }

  #createRun(player: LivePlayer, object: LiveObject, use: Use): Run {
    const room = this.#room;
    const { rules, changes } = room;
    const npc = player.npcKey !== null;
    const event = (): RuleEvents['onUseStart'] => {
      return { object: object.view, player: player.view, id: use.id, side: use.side, action: run.action.name };
    };
    const host: RunHost = {
      role: 'server',
      serverLeadsAll: npc,
      object,
      playerView: player.view,
      now: () => room.nowMs,
      create: (code) => (rules.step(code) as ((room: ServerRoom) => AnyStep) | undefined)?.(room.views.room),
      guard: (name, code) =>
        rules.attempt(name, () => {
          for (const part of [run, run.running, this.underway.get(player)]) room.undo.keep(part);
          code();
        }),
      emit(name): boolean {
        if (name === 'useStarted') return rules.notifyNow('onUseStart', event());
        if (name === 'actionStarted') return rules.notifyNow('onActionStart', event());
        const { place, outcome } = run;
        // An NPC has no rig for an approach to move.
        if (name === 'approachEnded' && place && npc && !player.gone && outcome !== 'interrupted') {
          jumpTo(room, player, { position: place, rotation: null });
        }
        return true;
      },
      acting: () => {
        (this.underway.get(player) as Underway).stepStartedMs = room.nowMs;
        this.#setUse(object, { ...(object.use as Use), acting: true }, object.claim);
        if (run.approach && !run.approach.parallel) changes.event({ type: 'actionStarted', object: object.index });
      },
      ending: (interrupted) => {
        this.underway.delete(player);
        room.undo.keep(player);
        player.inUse = [];
        this.#setUse(object, null, claimAfterUse(object));
        changes.event({ type: 'useFinished', object: object.index, interrupted });
        if (!interrupted && run.action.next !== null) room.lifetime.setState(object, run.action.next);
      },
      ended: (interrupted) => void rules.notifyNow('onUseFinish', { ...event(), interrupted }),
    };
    const run: Run = new Run(host, use);
    return run;
  }
}
