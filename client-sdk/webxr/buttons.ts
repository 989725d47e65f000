import type { World } from '../../shared/world/definition.ts';
import type { Hand, Room } from '../core/api.ts';

/** An input by its meaning. `left` and `right` are sideways flicks of the right stick. */
export type Button = 'grab' | 'interact' | 'primary' | 'secondary' | 'stick' | 'left' | 'right';

/** Hears each press and release. Returning true from a press takes it, so that its usual action does not run. */
export type ButtonListener<W extends World = World> = (button: Button, down: boolean, hand: Hand<W>) => unknown;

/** A press waits this long for something to come into focus: a pointer has only just appeared, or a catch is early. */
const PATIENCE_MS = 200;
/** A pinch has no trigger, so one shorter than this also interacts. */
const TAP_MS = 300;

/** Turns one hand's buttons into requests. */
export class HandButtons {
  readonly hand: Hand;
  readonly #room: Room;
  readonly #listener: ButtonListener | undefined;
  readonly #down = new Set<Button>();
  #waiting: Button | null = null;
  #pressedMs = 0;
  #nowMs = 0;

  constructor(room: Room, hand: Hand, listener: ButtonListener | undefined) {
    this.#room = room;
    this.hand = hand;
    this.#listener = listener;
  }

  get gripping(): boolean {
    return this.#down.has('grab');
  }

  /** Returns true for a new press that the game has left alone. */
  set(button: Button, down: boolean): boolean {
    if (down === this.#down.has(button)) return false;
    if (down) this.#down.add(button);
    else this.#down.delete(button);
    if (this.#listener?.(button, down, this.hand) === true || !down) return false;
    if (button === 'grab' || button === 'interact') {
      this.#waiting = button;
      this.#pressedMs = this.#nowMs;
    } else if (button === 'primary' && this.hand.held) void this.hand.offer();
    return true;
  }

  /** The player meant to let go. */
  letGo(pinched: boolean): void {
    const { hand } = this;
    const tapped = pinched && this.#nowMs - this.#pressedMs < TAP_MS;
    if (this.#waiting === 'grab') this.#waiting = tapped ? 'interact' : null;
    this.set('grab', false);
    if (!hand.held) return;
    if (tapped && this.#interacts(hand.held)) void hand.interact();
    void hand.release();
  }

  /** The input went away, so nothing is thrown. */
  abandon(): void {
    this.#waiting = null;
    for (const button of this.#down) this.set(button, false);
    if (this.hand.held) void this.hand.cancel('Cancelled');
  }

  update(nowMs: number): void {
    this.#nowMs = nowMs;
    const { hand } = this;
    const button = this.#waiting;
    if (!button) return;
    const target = hand.held ?? hand.focus;
    if (target || nowMs - this.#pressedMs > PATIENCE_MS) this.#waiting = null;
    if (!target) return;
    const interacts = this.#interacts(target);
    if (button === 'grab' && (!interacts || this.#room.objects.get(target)?.grabbable)) {
      if (!hand.held) void hand.grab();
    } else if (interacts) void hand.interact();
  }

  #interacts(id: string): boolean {
    const kind = this.#room.world.definition.kinds[this.#room.objects.get(id)?.kind ?? ''];
    return kind?.interact === true || kind?.handle?.type === 'button';
  }
}
