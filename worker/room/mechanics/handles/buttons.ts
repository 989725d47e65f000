import type { Handle } from '../../../../shared/mechanics/handles/definition.ts';
import { Finger, PRESS_REACH } from '../../../../shared/mechanics/handles/finger.ts';
import { byButton, freeSpeed, settleSpeed } from '../../../../shared/mechanics/handles/travel.ts';
import { limitTravel } from '../../../../shared/scene/guides.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import { UndoSet } from '../../state/undo.ts';

export type ButtonParts = Parts<'scene' | 'players' | 'rules' | 'changes' | 'undo'>;
/** Sends a handle to a travel, at a speed in travel per millisecond. */
type Send = (object: LiveObject, travel: number, speed: number) => void;

// A button counts as down past the first share of its travel, and as up again only before the second.
const DOWN = 0.7;
const UP = 0.3;

/** Pushes buttons in under hands, and says when one is pressed. */
export class Buttons {
  /** Those that are not all the way out. */
  readonly sunk: Set<LiveObject>;
  /** Those that are on their way in after a tap, and come back once they have arrived. */
  readonly tapped: Set<LiveObject>;
  /** Those that a hand is holding down. */
  readonly #down: Set<LiveObject>;
  readonly #fingers = new WeakMap<LiveSource, Finger>();
  readonly #room: ButtonParts;
  readonly #send: Send;

  constructor(room: ButtonParts, send: Send) {
    this.#room = room;
    this.#send = send;
    this.sunk = new UndoSet(room.undo);
    this.tapped = new UndoSet(room.undo);
    this.#down = new UndoSet(room.undo);
  }

  forget(button: LiveObject): void {
    for (const set of [this.sunk, this.tapped, this.#down]) set.delete(button);
  }

  /** A resting hand keeps a button in through a sleep. No hand outlasts a restart. */
  restore(button: LiveObject): void {
    if (![...this.#room.players.values()].some(({ connection }) => connection)) return this.#send(button, 0, Infinity);
    this.sunk.add(button);
    if (button.travel > UP * fullTravel(button)) this.#down.add(button);
  }

  /** Pushes a button all the way and lets it come back. */
  tap(button: LiveObject, player: LivePlayer): void {
    const handle = button.kind.handle as Handle;
    const isIn = button.travel === fullTravel(button);
    this.#send(button, isIn ? 0 : fullTravel(button), 2 * (isIn ? settleSpeed : freeSpeed)(handle));
    if (!isIn) this.tapped.add(button);
    this.#pressed(button, player);
  }

  /** After a player's hands have moved, or gone. */
  feel(player: LivePlayer, jumped: boolean): void {
    const { scene, players } = this.#room;
    const index = scene.indexOf(byButton);
    if (index.size === 0) return;
    const buttons = new Set(this.sunk);
    for (const source of player.sources) {
      this.#fingerOf(source).move(source.present ? source.position : null, jumped);
      if (source.present) for (const button of index.near(source.position, PRESS_REACH)) buttons.add(button);
    }
    for (const button of buttons) {
      const own = this.#depth(button, player);
      if (own === 0 && (button.travel === 0 || this.tapped.has(button))) continue;
      const deepest = Math.max(own, ...[...players.values()].map((other) => this.#depth(button, other)));
      const share = deepest / fullTravel(button);
      if (share >= DOWN && !this.#down.has(button)) this.#pressed(button, player);
      if (share >= DOWN) this.#down.add(button);
      else if (share <= UP) this.#down.delete(button);
      this.#send(button, deepest, deepest > button.travel ? Infinity : settleSpeed(button.kind.handle as Handle));
    }
  }

  #depth(button: LiveObject, player: LivePlayer): number {
    if (player.gone || player.awayUntilMs !== null || (button.claim?.player ?? player.number) !== player.number)
      return 0;
    const isDown = this.#down.has(button);
    const depthOf = (source: LiveSource): number =>
      source.present ? this.#fingerOf(source).depth(this.#room.scene, button, player.head.position, source, isDown) : 0;
    return Math.max(...player.sources.map(depthOf));
  }

  #fingerOf(source: LiveSource): Finger {
    const finger = this.#fingers.get(source) ?? new Finger();
    this.#fingers.set(source, finger);
    return finger;
  }

  #pressed(button: LiveObject, player: LivePlayer): void {
    this.#room.rules.notify('onPress', { object: button.view, player: player.view });
    this.#room.changes.event({ type: 'pressed', object: button.index, player: player.number });
  }
}

function fullTravel({ kind }: LiveObject): number {
  return limitTravel(kind.handle as Handle, Infinity);
}
