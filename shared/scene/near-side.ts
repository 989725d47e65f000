import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Placement } from '../math/pose.ts';
import { pointToRoom } from '../math/pose.ts';
import type { ReadonlyVec3 } from '../math/vectors.ts';
import { newVec3 } from '../math/vectors.ts';
import type { Scene } from './scene.ts';
import { isWalledOff, newBlock } from './sight.ts';
import type { SceneObject } from './state.ts';

const core = newVec3();
const kept = newVec3();
const stop = newBlock();

/** Keeps the object's core on the hand's side of every wall, so that it cannot be carried or let go beyond one. */
export function keepOnNearSide(out: Placement, scene: Scene, object: SceneObject, hand: ReadonlyVec3): void {
  pointToRoom(core, out, object.collider.core, out.scale);
  if (!isWalledOff(scene, hand, core, object, null, stop)) return;
  // Back along the line, which is kkeptn to be clear; the surface's normal might lead into another wall.
  const back = Math.min(stop.distance, 0.01);
  vec3.lerp(kept, hand, stop.point, stop.distance > 0 ? 1 - back / stop.distance : 0);
  vec3.add(out.position, out.position, vec3.subtract(kept, kept, core));
}
