import type { Handle } from '../../../../shared/mechanics/handles/definition.ts';
import { Finger, PRESS_REACH } from '../../../../shared/mechanics/handles/finger.ts';
import {
  byButton,
  dragHandle,
  moveTowards,
  restingTravel,
  settleSpeed,
} from '../../../../shared/mechanics/handles/travel.ts';
import { limitTravel } from '../../../../shared/scene/mounts.ts';
import { type Claim, isHeld } from '../../../../shared/scene/state.ts';
import * as field from '../../../../shared/world/fields.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Room } from '../../core.ts';
import { announcePose, followParent, markDisplaced } from '../../motion/move.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import type { ServerMechanic, Transient } from '../../state/mechanic.ts';
import { settingsOf } from '../../views/object-view.ts';

// A button counts as down past the first share of its travel, and as up again only before the second.
const DOWN = 0.7;
const UP = 0.3;

interface Goal {
  readonly travel: number;
  /** In travel per millisecond. */
  readonly speed: number;
  /** A tapped button comes back once it has arrived. */
  readonly returns?: boolean;
}

/** Moves handles: with a hand, to where they rest, or where the rules send them. */
export class Handles implements ServerMechanic {
  readonly objectApi: ServerMechanic['objectApi'] = {
    setTravel: (object, travel, durationMs = 0) => {
      settingsOf(object, 'handle', 'setTravel');
      const distance = Math.abs(field.finite(travel, 'travel') - object.travel);
      const speed = field.nonNegative(durationMs, 'durationMs') > 0 ? distance / durationMs : Infinity;
      if (object.destroyed) return;
      this.#room.ledger.release(object, 'Cancelled');
      this.#setTravel(object, travel, speed);
      object.displaced = true;
      this.#room.saver.object(object);
    },
  };
  readonly transients: { buttons: Transient<[id: string, travel: number]> } = {
    buttons: {
      check: field.pair(field.text, field.finite),
      save: () => [...this.#sunk].sort((a, b) => a.index - b.index).map(({ id, travel }) => [id, travel]),
      restore: (entries, slept) => {
        if (slept) for (const [id, travel] of entries) this.#keepPressed(this.#room.scene.byId.get(id), travel);
      },
    },
  };
  /** Buttons that a hand is holding down. */
  readonly #down = new Set<LiveObject>();
  /** Buttons that are not all the way out. */
  readonly #sunk = new Set<LiveObject>();
  readonly #fingers = new WeakMap<LiveSource, Finger>();
  readonly #room: Room;
  readonly #goals = new Map<LiveObject, Goal>();
  readonly #travelled = new Set<LiveObject>();
  readonly #streaming = new Set<LiveObject>();
  /** What last moved each driven handle. */
  readonly #drivers = new Map<LiveObject, LiveObject>();

  constructor(room: Room) {
    this.#room = room;
  }

  needsTicks(): boolean {
    return this.#goals.size + this.#travelled.size + this.#streaming.size > 0;
  }

  /** Where it will be once it has stopped, which is what a restart should find. */
  finalTravel(object: LiveObject): number {
    const { handle } = object.kind;
    if (!handle || handle.type === 'button') return 0;
    const driver = this.#drivers.get(object);
    if (driver && !driver.destroyed && this.finalTravel(driver) !== driver.travel)
      return driven(driver, this.finalTravel(driver), object);
    return this.#goals.get(object)?.travel ?? (isHeld(object) ? restingTravel(handle, object.travel) : object.travel);
  }

  seize(object: LiveObject): void {
    this.#goals.delete(object);
    object.pull = object.travel;
  }

  drag(object: LiveObject, player: LivePlayer): void {
    const before = object.travel;
    dragHandle(this.#room.scene, object, object.claim as Claim, player.sources);
    if (object.travel !== before) this.#moved(object);
  }

  settle(object: LiveObject): void {
    const handle = object.kind.handle as Handle;
    this.#send(object, restingTravel(handle, object.travel), settleSpeed(handle));
  }

  /** It is stored at once, together with all that it will move. */
  #setTravel(object: LiveObject, travel: number, speed: number): void {
    const room = this.#room;
    if (travel !== this.finalTravel(object)) {
      for (let next: LiveObject | null = object; next; next = this.#drivenBy(next)) {
        room.simulation.disturbAround(next, true);
        next.displaced = true;
        room.saver.object(next);
      }
    }
    this.#send(object, travel, speed);
    if (speed < Infinity) return;
    // It has jumped, so it may now be on top of something.
    for (let next: LiveObject | null = object; next; next = this.#drivenBy(next)) room.simulation.disturbAround(next);
  }

  /** Pushes a button all the way and lets it come back. Returns a function that takes the push back. */
  tap(button: LiveObject, player: LivePlayer): () => void {
    const handle = button.kind.handle as Handle;
    this.#goals.set(button, { travel: limitTravel(handle, Infinity), speed: 2 * settleSpeed(handle), returns: true });
    const withdraw = this.#pressed(button, player);
    return () => {
      withdraw();
      if (!button.destroyed) this.settle(button);
    };
  }

  onPoses(player: LivePlayer, jumped: boolean): void {
    this.#feelButtons(player, jumped);
  }

  onDrop(player: LivePlayer): void {
    this.#feelButtons(player);
  }

  onLeave(player: LivePlayer): void {
    this.#feelButtons(player);
  }

  /** For a button that a resting hand was in when the room fell asleep. */
  #keepPressed(button: LiveObject | undefined, travel: number): void {
    if (!button?.kind.handle) return;
    button.travel = travel;
    this.#sunk.add(button);
    if (travel > UP * limitTravel(button.kind.handle, Infinity)) this.#down.add(button);
  }

  /** After a player's hands have moved, or gone. */
  #feelButtons(player: LivePlayer, jumped = true): void {
    const { scene, players } = this.#room;
    const index = scene.indexOf(byButton);
    if (index.size === 0) return;
    const buttons = new Set(this.#sunk);
    for (const source of player.sources) {
      this.#fingerOf(source).move(source.present ? source.position : null, jumped);
      if (source.present) for (const button of index.near(source.position, PRESS_REACH)) buttons.add(button);
    }
    for (const button of buttons) {
      const own = this.#depth(button, player);
      if (own === 0 && (button.travel === 0 || this.#goals.get(button)?.returns)) continue;
      const handle = button.kind.handle as Handle;
      const deepest = Math.max(own, ...[...players.values()].map((other) => this.#depth(button, other)));
      const share = deepest / limitTravel(handle, Infinity);
      if (share >= DOWN && !this.#down.has(button)) this.#pressed(button, player);
      if (share >= DOWN) this.#down.add(button);
      else if (share <= UP) this.#down.delete(button);
      this.#send(button, deepest, deepest > button.travel ? Infinity : settleSpeed(handle));
    }
  }

  onDestroy(object: LiveObject): void {
    for (const set of [this.#goals, this.#travelled, this.#streaming, this.#down, this.#sunk, this.#drivers])
      set.delete(object);
  }

  tick(): void {
    const room = this.#room;
    for (const [object, goal] of [...this.#goals]) {
      object.travel = moveTowards(object.travel, goal.travel, goal.speed * TICK_MS);
      this.#moved(object);
      if (object.travel !== goal.travel) continue;
      this.#goals.delete(object);
      if (goal.returns) this.settle(object);
    }
    for (const object of this.#streaming) {
      if (this.#travelled.has(object) || isHeld(object)) continue;
      this.#streaming.delete(object);
      announcePose(room, object);
    }
    for (const object of this.#travelled) {
      this.#streaming.add(object);
      room.changes.motion(object);
      room.rules.notify('onTravel', { object: object.view, travel: object.travel });
    }
    this.#travelled.clear();
  }

  #send(object: LiveObject, travel: number, speed: number): void {
    const goal = limitTravel(object.kind.handle as Handle, travel);
    this.#goals.delete(object);
    if (goal === object.travel) return;
    if (speed < Infinity) {
      this.#goals.set(object, { travel: goal, speed });
    } else {
      object.travel = goal;
      this.#moved(object);
    }
  }

  #drivenBy(driver: LiveObject): LiveObject | null {
    const object = this.#room.scene.get(driver.start.drives);
    if (object) this.#drivers.set(object, driver);
    return object;
  }

  #depth(button: LiveObject, player: LivePlayer): number {
    if (player.gone || player.awayUntilMs !== null || (button.claim?.player ?? player.number) !== player.number)
      return 0;
    let depth = 0;
    for (const source of player.sources) {
      if (!source.present) continue;
      const finger = this.#fingerOf(source);
      depth = Math.max(
        depth,
        finger.depth(this.#room.scene, button, player.head.position, source, this.#down.has(button)),
      );
    }
    return depth;
  }

  #fingerOf(source: LiveSource): Finger {
    const finger = this.#fingers.get(source) ?? new Finger();
    this.#fingers.set(source, finger);
    return finger;
  }

  #pressed(button: LiveObject, player: LivePlayer): () => void {
    this.#room.rules.notify('onPress', { object: button.view, player: player.view });
    return this.#room.changes.event({ type: 'pressed', object: button.index, player: player.number });
  }

  #moved(object: LiveObject): void {
    const room = this.#room;
    if (!this.#streaming.has(object) && !this.#travelled.has(object)) room.simulation.disturbAround(object);
    this.#travelled.add(object);
    if (object.travel === 0) this.#sunk.delete(object);
    else if (object.kind.handle?.type === 'button') this.#sunk.add(object);
    followParent(room, object);
    markDisplaced(room, object);
    const next = this.#drivenBy(object);
    if (next) this.#send(next, driven(object, object.travel, next), Infinity);
  }
}

function driven(driver: LiveObject, travel: number, object: LiveObject): number {
  return limitTravel(object.kind.handle as Handle, (travel / farEnd(driver)) * farEnd(object));
}

function farEnd({ kind }: LiveObject): number {
  const [low, high] = kind.handle?.range ?? [0, 1];
  return -low > high ? low : high;
}
