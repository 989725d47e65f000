import type { LiveObject } from '../../state/live-object.ts';

/** How far a pulled object has been from its hand: at the least, and on the last tick. */
export interface Strain {
  closest: number;
  last: number;
}

/** In metres a tick. */
const GAINING = 0.02;
/** A stick starts a walk at once, and something heavy takes most of a metre to follow. */
const BREAK_DISTANCE = { alone: 0.5, shared: 1 };

/** Notes this tick's gap, and says whether the grip has had too much. */
export function breaks(strain: Strain, gap: number, { kind }: LiveObject): boolean {
  const { last } = strain;
  const most = kind.grab?.breakDistance ?? (kind.maxHolders > 1 ? BREAK_DISTANCE.shared : BREAK_DISTANCE.alone);
  Object.assign(strain, { closest: Math.min(strain.closest, gap), last: gap });
  // A late burst of samples leaves the body far behind at once. That is no break if it then gains on the hand.
  return gap >= last - GAINING && Math.min(gap, last) > strain.closest + most;
}
