import { byShape, type Measure, type Scene } from '../../scene/scene.ts';
import { isHeld, type SceneObject } from '../../scene/state.ts';

export const byBlocking: Measure = (kind) => (kind.blocks ? byShape(kind) : null);

/** The number of the player whom an object blocks for: whoever holds it, or what it is part of. */
export function defenderOf(scene: Scene, object: SceneObject): number | null {
  const root = scene.rootOf(object);
  return object.kind.blocks && isHeld(root) ? (root.claim?.player ?? null) : null;
}
