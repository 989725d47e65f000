/** A finger or a pressed mouse that moves this far, in pixels, is looking round. */
export const SLOP = 12;
/** A finger that rests this long has pressed. */
const REST_MS = 250;

/** The mouse that fingers stand in for. */
export interface Mouse {
  /** Returns whether a press there must begin at once, as the drag of a handle does. */
  pointAt(event: PointerEvent): boolean;
  press(): void;
  release(): void;
  /** Ends a press without doing what its release would. */
  abandon(): void;
  look(right: number, down: number): void;
}

interface Finger {
  readonly from: PointerEvent;
  readonly sinceMs: number;
  last: PointerEvent;
  role: 'undecided' | 'resting' | 'dragging' | 'looking';
}

/** Tells a tap, a hold, the drag of a handle and looking round apart. A finger that moves never clicks. */
export class Fingers {
  readonly #mouse: Mouse;
  readonly #fingers = new Map<number, Finger>();
  #timeMs = 0;

  constructor(mouse: Mouse) {
    this.#mouse = mouse;
  }

  /** Whether a finger has the cursor. Any other then only looks round. */
  get isPointing(): boolean {
    return [...this.#fingers.values()].some(({ role }) => role !== 'looking');
  }

  down(event: PointerEvent): void {
    const role = this.isPointing ? 'looking' : this.#mouse.pointAt(event) ? 'dragging' : 'undecided';
    this.#fingers.set(event.pointerId, { from: event, last: event, sinceMs: this.#timeMs, role });
    if (role === 'dragging') this.#mouse.press();
  }

  move(event: PointerEvent): void {
    const finger = this.#fingers.get(event.pointerId);
    if (!finger) return;
    const { from, last, role } = finger;
    if (role === 'dragging') return void this.#mouse.pointAt(event);
    if (role !== 'looking' && Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) < SLOP) return;
    if (role === 'resting') this.#mouse.abandon();
    finger.role = 'looking';
    finger.last = event;
    this.#mouse.look(event.clientX - last.clientX, event.clientY - last.clientY);
  }

  up(event: PointerEvent): void {
    const role = this.#fingers.get(event.pointerId)?.role ?? 'looking';
    this.#fingers.delete(event.pointerId);
    if (role === 'undecided') this.#mouse.press();
    if (role !== 'looking') this.#mouse.release();
  }

  update(timeMs: number): void {
    this.#timeMs = timeMs;
    for (const finger of this.#fingers.values()) {
      if (finger.role !== 'undecided' || timeMs - finger.sinceMs < REST_MS) continue;
      finger.role = 'resting';
      this.#mouse.press();
    }
  }

  clear(): void {
    this.#fingers.clear();
  }
}
