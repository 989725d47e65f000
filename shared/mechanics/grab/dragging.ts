import type { Pose } from '../../math/pose.ts';
import type { Vec3 } from '../../math/vectors.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Claim, Grip, SceneObject } from '../../scene/state.ts';

/** How a grip moves a kind that has a guide. The kind brings it along, so that a page with no such kind does not load it. */
export interface Dragging {
  /** Moves a dragged point, in the hand's frame, off the axis of a turning handle, so that the wrist can turn a knob. */
  addLever(scene: Scene, object: SceneObject, hand: Pose, dragged: Vec3): void;
  /** The hand's place along the way, in the units of travel. Null on the axis of a turning handle. */
  coordinate(scene: Scene, object: SceneObject, hand: Pose, grip: Grip): number | null;
  /** Moves a held object's travel with the hands on it. */
  drag(scene: Scene, object: SceneObject, claim: Claim, hands: readonly Pose[]): void;
  /** How far past its release the room's picture must be to take over from a forecast that has run for `elapsedMs`. */
  leadMs(object: SceneObject, elapsedMs: number): number;
  /** Its travel after one step of that forecast. */
  settle(object: SceneObject, travel: number, stepMs: number): number;
}

declare module '../../world/compiled.ts' {
  interface Traits {
    readonly dragging?: Dragging;
  }
}
