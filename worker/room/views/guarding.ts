import type { RoomState } from '../state/room-state.ts';

/** These change nothing, so they work even on a view that has outlived its room. */
const READERS = new Set(['constructor', 'toJSON', 'castRay', 'findPath', 'inside', 'random', 'pose', 'held', 'limits']);

/**
 * Has every method of a view, inherited or its own, tell the room before it runs. Game code may keep a view and use it
 * from a promise or a timer, when no host is waiting to store and send what it does.
 */
export function guardMethods<View extends object>(room: RoomState, view: View): View {
  const seen = new Set(READERS);
  for (let level: object = view; level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    for (const name of Object.getOwnPropertyNames(level)) {
      const { value: method, enumerable } = Object.getOwnPropertyDescriptor(level, name) as PropertyDescriptor;
      if (seen.has(name) || typeof method !== 'function') continue;
      seen.add(name);
      function value(this: View, ...args: unknown[]): unknown {
        room.beforeChange();
        return method.apply(this, args);
      }
      Object.defineProperty(view, name, { value, enumerable, writable: true, configurable: true });
    }
  }
  return view;
}
