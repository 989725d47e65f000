import type { Numbers } from '../../shared/math/vectors.ts';
import type { Place } from '../../shared/world/places.ts';

/** A place, or two points. Those stand for the place midway between them that has the first on its left. */
export type Landmark = Place | readonly [Numbers, Numbers];

/** How an alignment is shared and kept. */
export interface AlignOptions {
  /** Players who align with the same code count as being in one physical room. At most 64 bytes. */
  readonly code?: string;
  /** Whether the next visit to this room is aligned in the same way, where anchors persist. Default true. */
  readonly remember?: boolean;
}
