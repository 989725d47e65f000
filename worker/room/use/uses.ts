import type { ServerRoom } from '../../../shared/api/server.ts';
import { isHeld, reservation, type Use } from '../../../shared/scene/state.ts';
import { isInRange } from '../../../shared/use/check.ts';
import { type AnyStep, Run, type RunHost } from '../../../shared/use/run.ts';
import { EYE_HEIGHT } from '../../../shared/world/limits.ts';
import { jumpTo } from '../poses/teleport.ts';
import type { LiveObject, LivePlayer, Room } from '../state.ts';
import { setState } from './states.ts';

const SILENCE_MS = 10_000;

export interface Underway {
  readonly run: Run;
  readonly object: LiveObject;
  readonly forced: boolean;
  readonly deadlineMs: number;
  /** When the step that moves it on began. */
  stepStartedMs: number;
  heardMs: number;
}

/** The uses that are under way, one for each player at most, and the holds that lead to them. */
export class Uses {
  readonly underway = new Map<LivePlayer, Underway>();
  readonly #room: Room;
  /** `sinceMs` is null while the player is out of range. */
  readonly #holds = new WeakMap<LivePlayer, { readonly object: LiveObject; sinceMs: number | null }>();

  constructor(room: Room) {
    this.#room = room;
    if (!room.world.limits.serverValidation) {
      room.journal.log('warn', 'validationOff', {
        message: 'limits.serverValidation is false, so uses are hardly checked',
      });
    }
    room.ledger.listen((object, before) => {
      const player = before && !object.claim ? room.ledger.owner(before) : null;
      const lost = player && this.underway.get(player);
      if (!player || lost?.object !== object) return;
      // The claim went in the middle of some other change, which game code must not see half made.
      this.#free(player, lost, true);
      room.rules.later(() => lost.run.end(true, true));
    });
  }

  announceHold(player: LivePlayer, object: LiveObject): void {
    this.#holds.set(player, { object, sinceMs: null });
    this.watchHold(player);
  }

  /** After the player has moved. */
  watchHold(player: LivePlayer): void {
    const hold = this.#holds.get(player);
    const use = hold?.object.kind.use;
    if (!hold || !use) return;
    const inRange = isInRange(player, hold.object, use, this.#room.world.limits);
    hold.sinceMs = inRange ? (hold.sinceMs ?? this.#room.nowMs) : null;
  }

  heldMs(player: LivePlayer, object: LiveObject | null): number | null {
    const hold = this.#holds.get(player);
    return hold && hold.object === object && hold.sinceMs !== null ? this.#room.nowMs - hold.sinceMs : null;
  }

  /** Whether the player is in a use that they cannot end themselves. */
  isBound(player: LivePlayer): boolean {
    const current = this.underway.get(player);
    return !!current && (current.forced || !current.object.kind.use?.interruptible);
  }

  /** The object is free for this player, and any use that they had is ended here. */
  start(player: LivePlayer, object: LiveObject, choice: Pick<Use, 'id' | 'side' | 'action' | 'forced'>): Run {
    const room = this.#room;
    const { maxDurationMs = 0, owned = true } = object.kind.use ?? {};
    this.interrupt(player);
    this.#holds.delete(player);
    player.lastUseKey = choice.id;
    player.lastNumber = Math.max(player.lastNumber, choice.id);
    player.activeMs = room.nowMs;
    const use: Use = { ...choice, player: player.number, acting: false, owns: owned };
    const underway: Underway = {
      run: new Run(
        this.#host(player, object, () => underway),
        use,
      ),
      object,
      forced: choice.forced,
      deadlineMs: maxDurationMs > 0 ? room.nowMs + maxDurationMs : Infinity,
      stepStartedMs: room.nowMs,
      heardMs: room.nowMs,
    };
    this.underway.set(player, underway);
    room.ledger.setUse(object, use, object.claim ?? reservation(object, player.number));
    room.changes.event({ type: 'useStarted', object: object.index, use });
    room.rules.later(() => underway.run.start());
    return underway.run;
  }

  /** Frees the object now. Step code and the rules hear of it when the room is whole again. */
  interrupt(player: LivePlayer): void {
    const current = this.underway.get(player);
    if (!current) return;
    this.#free(player, current, true);
    this.#room.rules.later(() => current.run.end(true, true));
  }

  tick(): void {
    const { nowMs, world, rules } = this.#room;
    for (const [player, current] of [...this.underway]) {
      current.heardMs = Math.max(current.heardMs, player.connection?.heardMs ?? 0);
      const silent = !player.local && nowMs - current.heardMs > SILENCE_MS;
      if (silent || nowMs >= current.deadlineMs || nowMs - player.activeMs > world.limits.idleTimeoutMs)
        this.interrupt(player);
      else rules.later(() => this.underway.get(player) === current && current.run.update());
    }
  }

  #free(player: LivePlayer, current: Underway, interrupted: boolean): void {
    const room = this.#room;
    const { object, run } = current;
    if (this.underway.get(player) !== current) return;
    this.underway.delete(player);
    const { claim } = object;
    const stands = claim && (isHeld(object) || claim.parent !== null || object.mount?.player === player.number);
    room.ledger.setUse(object, null, stands ? claim : null);
    room.changes.event({ type: 'useFinished', object: object.index, interrupted });
    if (!interrupted && run.action.next !== null) setState(room, object, run.action.next);
  }

  #host(player: LivePlayer, object: LiveObject, underway: () => Underway): RunHost {
    const room = this.#room;
    const isCurrent = (): boolean => this.underway.get(player) === underway();
    const event = (): {
      object: LiveObject['view'];
      player: LivePlayer['view'];
      id: number;
      side: number;
      action: string;
    } => {
      const { use, action } = underway().run;
      return { object: object.view, player: player.view, id: use.id, side: use.side, action: action.name };
    };
    let cutShort = false;
    return {
      role: 'server',
      serverLeadsAll: player.key !== null,
      object,
      playerView: player.view,
      now: () => room.nowMs,
      create: (code) => (room.rules.step(code) as ((room: ServerRoom) => AnyStep) | undefined)?.(room.rules.views.room),
      guard: (name, code) => room.rules.attempt(name, code),
      emit(name): boolean {
        if (name === 'useStarted') return room.rules.tellNow('onUseStarted', event()) && isCurrent();
        if (name === 'actionStarted') return room.rules.tellNow('onActionStarted', event()) && isCurrent();
        const { place } = underway().run;
        // A server player has no rig for an approach to move.
        if (name === 'approachEnded' && place && player.key !== null && isCurrent() && !cutShort) {
          jumpTo(room, player, place, [place[0], place[1] + EYE_HEIGHT, place[2]]);
        }
        return true;
      },
      acting(led): void {
        const { approach } = underway().run;
        underway().stepStartedMs = room.nowMs;
        if (!isCurrent() || !object.use || !object.claim) return;
        room.ledger.setUse(object, { ...object.use, acting: true }, object.claim);
        if (led || (approach && !approach.parallel))
          room.changes.event({ type: 'actionStarted', object: object.index });
      },
      ending(interrupted): void {
        cutShort = interrupted;
      },
      ended: (interrupted) => {
        // Step code may have destroyed the object or ended the use, and then nothing is committed.
        const completed = !interrupted && isCurrent();
        this.#free(player, underway(), interrupted);
        room.rules.tellNow('onUseFinished', { ...event(), interrupted: !completed });
      },
    };
  }
}
