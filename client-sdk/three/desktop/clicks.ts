import { LEVEL_GROUND } from '../../controls/teleport.ts';
import { kindOf } from './landing.ts';
import type { Parts } from './parts.ts';
import type { Click } from './pointing.ts';

/** A second press this soon and this near, in pixels, makes a double click. */
const DOUBLE = { ms: 500, mouse: 6, touch: 30 };

/** Where the pointer is on the page, and the time of the last frame. */
export interface Place {
  x: number;
  y: number;
  timeMs: number;
  /** Whether the last pointer was a finger. */
  isTouched: boolean;
}

/** What the mouse's main button does, or a finger that stands in for it. */
export class Clicks {
  /** Whether moving the mouse turns the view. */
  looking = false;
  readonly #parts: Parts;
  readonly #place: Readonly<Place>;
  #pressed = false;
  #lastPress = { x: 0, y: 0, timeMs: -Infinity, click: null as Click };
  #isDouble = false;

  constructor(parts: Parts, place: Readonly<Place>) {
    this.#parts = parts;
    this.#place = place;
  }

  press(): void {
    const { room, cursor, hands, pointing, actions } = this.#parts;
    pointing.update();
    this.#pressed = true;
    this.#isDouble = false;
    if (!this.#hear('grab', true)) return;
    const { click, focus } = pointing;
    const before = this.#lastPress;
    const isSecond = this.#place.timeMs - before.timeMs < DOUBLE.ms && this.#isNearLastPress();
    this.#lastPress = { ...this.#place, click };
    // The second half of a double click must not undo the first.
    if (isSecond && ['take', 'put', 'seat', 'toss'].includes(before.click as string)) {
      this.#lastPress.click = before.click;
      return;
    }
    this.#isDouble = isSecond && !before.click && !click;
    const object = room.objects.get(focus);
    if (!click || click === 'handsFull' || click === 'tooFarToDraw') this.looking = true;
    else if (click === 'fire') this.#fire();
    else if (click === 'draw' || click === 'erase') this.#parts.sketcher?.press();
    else if (!object) hands.windUp();
    else if (click === 'use') actions.startUse('grab', object.id);
    else if (click === 'climb') this.#parts.climber?.take(object);
    else if (click === 'press' || click === 'sit') void hands.active.hand.interact(object.id);
    else hands.take(hands.active, object, cursor.point);
  }

  release(): void {
    const { hands, pointing } = this.#parts;
    this.looking = false;
    if (!this.#pressed) return;
    this.#pressed = false;
    this.#hear('grab', false);
    pointing.update();
    this.#parts.sketcher?.release();
    hands.finishPress();
    if (this.#isDouble && this.#isNearLastPress()) this.#teleport();
  }

  /** Ends a press without doing what its release would. */
  abandon(): void {
    if (this.#pressed) this.#hear('grab', false);
    this.#pressed = this.looking = false;
    this.#parts.sketcher?.release();
    this.#parts.hands.interrupt();
  }

  #hear(button: 'grab' | 'interact', down: boolean): boolean {
    const { actions, hands } = this.#parts;
    return actions.hear(button, down, hands.active.hand);
  }

  #isNearLastPress(): boolean {
    const { x, y, isTouched } = this.#place;
    return Math.hypot(x - this.#lastPress.x, y - this.#lastPress.y) <= (isTouched ? DOUBLE.touch : DOUBLE.mouse);
  }

  /** The game hears it as the button that a trigger is. */
  #fire(): void {
    const { hands } = this.#parts;
    hands.aimNow();
    if (this.#hear('interact', true)) void hands.active.hand.interact();
    this.#hear('interact', false);
  }

  #teleport(): void {
    const { room, options, cursor, hands, pointing } = this.#parts;
    const { target, normal, point } = cursor;
    if (!target || pointing.focus || hands.active.hand.held || options.teleport === false) return;
    if (!kindOf(room, target).body && normal.y > LEVEL_GROUND) void room.teleport(point.toArray());
  }
}
