import type { ReadonlyVec3 } from '../../math/vectors.ts';
import type { Scene } from '../../scene/scene.ts';

/** The sources that have a body, in the order of their indexes. */
export const HANDS = ['left', 'right'] as const;

/** The room must see a hand coming to know which way it pushes. */
const APPROACH = 0.5;

export function isNearLoose(scene: Scene, hand: ReadonlyVec3): boolean {
  return scene.shapes.near(hand, APPROACH).some(({ kind, claim, mount }) => kind.falls && !claim && !mount);
}
