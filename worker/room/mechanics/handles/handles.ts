import type { Handle } from '../../../../shared/mechanics/handles/definition.ts';
import { dragHandle, moveTowards, restingTravel, settleSpeed } from '../../../../shared/mechanics/handles/travel.ts';
import { limitTravel } from '../../../../shared/scene/guides.ts';
import { type Claim, isHeld } from '../../../../shared/scene/state.ts';
import * as field from '../../../../shared/world/fields.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Parts } from '../../core.ts';
import { modeBetween } from '../../motion/move.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic, Step } from '../../state/mechanic.ts';
import { UndoMap, UndoSet } from '../../state/undo.ts';
import { settingsOf } from '../../views/object-view.ts';
import { type ButtonParts, Buttons } from './buttons.ts';

type HandleParts = ButtonParts & Parts<'ledger' | 'motion' | 'simulation' | 'saver'>;

/** Moves handles: with a hand, to where they rest, or where the rules send them. */
export class Handles implements ServerMechanic {
  readonly objectApi: ServerMechanic['objectApi'] = {
    setTravel: (object, travel, durationMs = 0) => {
      if (settingsOf(object, 'handle', 'setTravel').motor)
        throw new TypeError(`setTravel: ${object.id} has a motor, so only the room's clock moves it`);
      const distance = Math.abs(field.finite(travel, 'travel') - object.travel);
      const speed = field.nonNegative(durationMs, 'durationMs') > 0 ? distance / durationMs : Infinity;
      if (!object.destroyed) this.#setTravel(object, travel, speed);
    },
  };
  readonly buttons: Buttons;
  readonly #room: HandleParts;
  /** Those that are on their way to their goals, each with whether its arrival is stored at once. */
  readonly #travelling: Map<LiveObject, boolean>;
  readonly #travelled: Set<LiveObject>;
  readonly #streaming: Set<LiveObject>;

  constructor(room: HandleParts) {
    this.#room = room;
    this.#travelling = new UndoMap(room.undo);
    this.#travelled = new UndoSet(room.undo);
    this.#streaming = new UndoSet(room.undo);
    this.buttons = new Buttons(room, (button, travel, speed) => this.#send(button, travel, speed));
  }

  needsTicks(): boolean {
    return this.#travelling.size + this.#travelled.size + this.#streaming.size > 0;
  }

  onLoad(): void {
    for (const object of this.#room.scene.objects.values()) {
      const { goal, kind, travel } = object;
      if (kind.handle?.motor) object.goal = null;
      else if (kind.handle?.type === 'button' && travel !== 0) this.buttons.restore(object);
      else if (goal && !isHeld(object)) this.#send(object, goal.travel, goal.speed, true);
    }
  }

  seize(object: LiveObject): void {
    this.#travelling.delete(object);
    object.pull = object.travel;
    object.goal = restingGoal(object);
  }

  drag(object: LiveObject, player: LivePlayer): void {
    const before = object.travel;
    this.#room.undo.keep(object);
    dragHandle(this.#room.scene, object, object.claim as Claim, player.sources);
    if (object.travel === before) return;
    // A restart ends the grip.
    object.goal = restingGoal(object);
    this.#moved(object, false);
  }

  settle(object: LiveObject): void {
    const { travel, speed } = restingGoal(object);
    this.#send(object, travel, speed);
  }

  onPoses(player: LivePlayer, { jumped }: Step): void {
    this.buttons.feel(player, jumped);
  }

  onDrop(player: LivePlayer): void {
    this.buttons.feel(player, true);
  }

  onLeave(player: LivePlayer): void {
    this.buttons.feel(player, true);
  }

  onReset(object: LiveObject): void {
    if (object.kind.handle?.motor || (!object.goal && object.travel === 0)) return;
    this.#send(object, 0, Infinity, true);
    this.#store(object);
  }

  onDestroy(object: LiveObject): void {
    for (const set of [this.#travelling, this.#travelled, this.#streaming]) set.delete(object);
    this.buttons.forget(object);
  }

  tick(): void {
    const { motion, changes, rules } = this.#room;
    for (const [object, isStored] of [...this.#travelling]) {
      const { goal } = object;
      if (!goal) continue;
      object.travel = moveTowards(object.travel, goal.travel, goal.speed * TICK_MS);
      this.#moved(object, false);
      if (object.travel !== goal.travel) continue;
      this.#travelling.delete(object);
      object.goal = null;
      // Or a restart would have the rules hear of the arrival again.
      if (isStored) this.#store(object);
      if (this.buttons.tapped.has(object)) this.settle(object);
    }
    for (const object of this.#streaming) {
      if (this.#travelled.has(object) || (isHeld(object) && !object.claim?.idle)) continue;
      this.#streaming.delete(object);
      motion.announce(object);
    }
    for (const object of this.#travelled) {
      this.#streaming.add(object);
      changes.motion(object);
      rules.notify('onTravel', { object: object.view, travel: object.travel });
    }
    this.#travelled.clear();
  }

  #setTravel(object: LiveObject, travel: number, speed: number): void {
    const { ledger, simulation } = this.#room;
    if (travel === object.travel && !object.goal && !isHeld(object)) return;
    ledger.release(object, 'Cancelled');
    const chain = this.#chainFrom(object);
    if (travel !== (object.goal ?? object).travel) for (const each of chain) simulation.disturbAround(each, true);
    this.#send(object, travel, speed, true);
    this.#store(object);
    // It has jumped, so it may now be on top of something.
    if (speed === Infinity) for (const each of chain) simulation.disturbAround(each);
  }

  #store(object: LiveObject): void {
    for (const each of this.#chainFrom(object)) {
      this.#room.undo.keep(each);
      each.displaced = true;
      this.#room.saver.object(each);
    }
  }

  /** A handle, and all that it drives. */
  #chainFrom(object: LiveObject | null): LiveObject[] {
    return object ? [object, ...this.#chainFrom(this.#room.scene.get(object.start.drives))] : [];
  }

  #send(object: LiveObject, to: number, speed: number, byRules = false): void {
    const travel = limitTravel(object.kind.handle as Handle, to);
    this.#room.undo.keep(object);
    this.#travelling.delete(object);
    this.buttons.tapped.delete(object);
    object.goal = null;
    if (travel === object.travel) return;
    if (speed < Infinity) {
      object.goal = { travel, speed };
      this.#travelling.set(object, byRules);
    } else {
      object.travel = travel;
      this.#moved(object, byRules);
    }
  }

  /** A hand never makes a handle teleport, or it could pull a door through someone's eyes. */
  #moved(object: LiveObject, mayTeleport: boolean): void {
    const { scene, motion, simulation } = this.#room;
    if (!this.#streaming.has(object) && !this.#travelled.has(object)) simulation.disturbAround(object);
    this.#travelled.add(object);
    if (object.travel === 0) this.buttons.sunk.delete(object);
    else if (object.kind.handle?.type === 'button') this.buttons.sunk.add(object);
    const to = motion.mountedPose(object);
    const mode = mayTeleport ? modeBetween(object, to) : 'sweep';
    motion.move(object, to, mode);
    if (mode === 'teleport') motion.announce(object, true);
    const next = scene.get(object.start.drives);
    if (next) this.#send(next, (object.travel / farEnd(object)) * farEnd(next), Infinity, mayTeleport);
  }
}

function restingGoal({ kind, travel }: LiveObject): NonNullable<LiveObject['goal']> {
  const handle = kind.handle as Handle;
  return { travel: restingTravel(handle, travel), speed: settleSpeed(handle) };
}

function farEnd({ kind }: LiveObject): number {
  const [low, high] = kind.handle?.range ?? [0, 1];
  return -low > high ? low : high;
}
