import { LEVEL_GROUND } from '../../controls/teleport.ts';
import { SLOP } from './fingers.ts';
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
  /** The press becomes a look if the mouse moves. */
  #mayLook = false;

  constructor(parts: Parts, place: Readonly<Place>) {
    this.#parts = parts;
    this.#place = place;
  }

  press(): void {
    const { room, cursor, hands, pointing, actions } = this.#parts;
    this.update();
    pointing.update();
    this.#pressed = true;
    this.#isDouble = this.#mayLook = false;
    if (!this.#hear('grab', true)) return;
    const { click, focus } = pointing;
    const before = this.#lastPress;
    const isSecond = this.#maySecond();
    const isPlain = (each: Click): boolean => !each || (each === 'swing' && !hands.isBatting);
    this.#lastPress = { ...this.#place, click };
    this.#isDouble = isSecond && (hands.isLobbing || (isPlain(before.click) && isPlain(click)));
    hands.endLob(false);
    // The second half of a double click must not undo the first.
    if (isSecond && ['take', 'put', 'seat', 'toss'].includes(before.click as string)) {
      this.#lastPress.click = before.click;
      this.looking = true;
      return;
    }
    // With a ball in play, the cursor aims the stroke.
    this.#mayLook = isPlain(click) || ['put', 'seat', 'tooFarToSeat', 'toss', 'fire'].includes(click as string);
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

  /** Call when the mouse has moved. A drag looks round, as a finger's does, and puts or throws nothing. */
  move(x: number, y: number): void {
    if (!this.#pressed || !this.#mayLook || Math.hypot(x - this.#lastPress.x, y - this.#lastPress.y) < SLOP) return;
    this.abandon();
    this.looking = true;
  }

  /** Lets a toss at the floor go, once its click cannot be the first of two. */
  update(): void {
    if (!this.#maySecond()) this.#parts.hands.endLob(true);
  }

  release(): void {
    const { room, cursor, hands, pointing } = this.#parts;
    this.looking = false;
    if (!this.#pressed) return;
    this.#pressed = false;
    this.#hear('grab', false);
    pointing.update();
    this.#parts.sketcher?.release();
    hands.finishPress(() => this.#canTeleport());
    if (this.#isDouble && this.#isNearLastPress() && this.#canTeleport()) void room.teleport(cursor.point.toArray());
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

  #maySecond(): boolean {
    return this.#place.timeMs - this.#lastPress.timeMs < DOUBLE.ms && this.#isNearLastPress();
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

  #canTeleport(): boolean {
    const { room, options, cursor, pointing } = this.#parts;
    const { target, normal } = cursor;
    if (!target || pointing.focus || options.teleport === false) return false;
    return !kindOf(room, target).body && normal.y > LEVEL_GROUND;
  }
}
