import type { Handle } from './definition.ts';

const TURN = 2 * Math.PI;

/** Where a motor has its handle at a room time. Without a range it goes round, and with one there and back. */
export function motorTravel(handle: Handle, timeMs: number): number {
  const { motor, range } = handle;
  const cycles = (Math.sign(motor?.speed ?? 0) * timeMs) / cycleMsOf(handle);
  const share = cycles - Math.floor(cycles);
  if (!range) return share * TURN;
  // Two that differ only in the sign of their speeds are at opposite ends, like a pair of lifts.
  const out = 1 - Math.abs(2 * share - 1);
  return range[0] + (range[1] - range[0]) * ((motor?.speed ?? 0) > 0 ? out : 1 - out);
}

/** How long a motor takes to come back to the same place, going the same way. */
export function cycleMsOf({ motor, range }: Handle): number {
  return (1000 * (range ? 2 * (range[1] - range[0]) : TURN)) / Math.abs(motor?.speed ?? 0);
}
