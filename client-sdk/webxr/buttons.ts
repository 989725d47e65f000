import { Actions, type Button, type ButtonListener, interacts } from '../controls/actions.ts';
import type { Hand, Room } from '../core/api.ts';

/** A press waits this long for something to come into focus: a pointer has only just appeared, or a catch is early. */
const PATIENCE_MS = 200;
/** A pinch has no trigger, so one shorter than this also interacts. */
const TAP_MS = 300;

/** Turns one hand's buttons into requests. */
export class HandButtons {
  readonly hand: Hand;
  readonly #room: Room;
  readonly #actions: Actions;
  readonly #down = new Set<Button>();
  #waiting: Button | null = null;
  #pressedMs = 0;
  #nowMs = 0;
  /** For a pinch that was cut short: when, and when the hand was last without a pose. */
  #gap: { readonly fromMs: number; untrackedMs: number } | null = null;

  constructor(room: Room, hand: Hand, listener: ButtonListener | undefined) {
    this.#room = room;
    this.hand = hand;
    this.#actions = new Actions(room, listener);
  }

  get gripping(): boolean {
    return this.#down.has('grab');
  }

  get interrupted(): boolean {
    return this.#gap !== null;
  }

  /** Returns true for a new press that neither the game nor a lock has taken. */
  set(button: Button, down: boolean): boolean {
    if (button === 'grab') this.#gap = null;
    if (down === this.#down.has(button)) return false;
    if (down) this.#down.add(button);
    else this.#down.delete(button);
    if (!this.#actions.hear(button, down, this.hand)) return false;
    if (button === 'grab' || button === 'interact') {
      this.#waiting = button;
      this.#pressedMs = this.#nowMs;
    }
    return true;
  }

  /** Takes over a grip that began in another room, so that its end lets go. */
  keep(): void {
    this.#down.add('grab');
  }

  /** The player meant to let go. */
  letGo(pinched: boolean): void {
    const { hand } = this;
    const tapped = pinched && this.#nowMs - this.#pressedMs < TAP_MS;
    if (this.#waiting === 'grab') this.#waiting = tapped ? 'interact' : null;
    this.set('grab', false);
    // Even an empty hand lets go, since what it held may be in a transfer.
    if (tapped && interacts(this.#room, hand.held)) void hand.interact();
    void hand.release();
  }

  /** The input went away, so nothing is thrown. */
  abandon(): void {
    this.#lift();
    if (this.hand.held) void this.hand.cancel('Cancelled');
  }

  /** A tracked hand has gone out of view. Its pinch counts as down until the hand has had its chance to come back. */
  interrupt(): void {
    if (!this.gripping) return this.abandon();
    this.#waiting = null;
    this.#gap ??= { fromMs: this.#nowMs, untrackedMs: this.#nowMs };
  }

  #lift(): void {
    this.#waiting = null;
    for (const button of this.#down) this.set(button, false);
  }

  #awaitReturn(gap: { readonly fromMs: number; untrackedMs: number }, tracked: boolean): void {
    if (tracked) {
      // It has come back open.
      if (this.#nowMs - gap.untrackedMs > PATIENCE_MS) this.abandon();
      return;
    }
    gap.untrackedMs = this.#nowMs;
    // The room ends a grip itself, as it does for any untracked hand.
    if (!this.hand.held && this.#nowMs - gap.fromMs > this.#room.world.limits.trackingLossGraceMs) this.#lift();
  }

  update(nowMs: number, pinches: boolean, tracked: boolean): void {
    this.#nowMs = nowMs;
    if (this.#gap) this.#awaitReturn(this.#gap, tracked);
    const { hand } = this;
    const button = this.#waiting;
    if (!button) return;
    const room = this.#room;
    const waitedMs = nowMs - this.#pressedMs;
    const target = hand.held ?? hand.focus;
    const works = interacts(room, target);
    this.#waiting = null;
    if (button === 'grab' && target && (!works || room.objects.get(target)?.grabbable)) {
      if (!hand.held) void hand.grab();
    } else if (works) void hand.interact();
    // A pinch also grabs, so the focus gets one turn to find something first.
    else if (room.prompt && (button === 'interact' || (pinches && waitedMs > 1000 / room.world.limits.focusHz))) {
      this.#actions.startUse(button);
      if (!this.#down.has(button)) this.#actions.endUse(button);
    } else if (waitedMs <= PATIENCE_MS) this.#waiting = button;
  }
}
