/** Touches that follow each other within this time are one contact. */
export const CONTACT_MS = 250;

/** When things last touched, so that a contact counts once, however long it lasts. */
export class RecentTouches {
  readonly #timesMs = new WeakMap<object, WeakMap<object, number>>();

  /** Whether a touch at this time would be part of an earlier contact. */
  has(one: object, other: object, timeMs: number, lateMs = 0): boolean {
    return timeMs - (this.#timesMs.get(one)?.get(other) ?? -Infinity) <= CONTACT_MS + lateMs;
  }

  /** Notes a touch, and returns whether it begins a contact. */
  add(one: object, other: object, timeMs: number, lateMs = 0): boolean {
    const isNew = !this.has(one, other, timeMs, lateMs);
    const timesMs = this.#timesMs.get(one) ?? new WeakMap<object, number>();
    this.#timesMs.set(one, timesMs.set(other, Math.max(timeMs, timesMs.get(other) ?? timeMs)));
    return isNew;
  }
}
