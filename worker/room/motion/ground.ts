import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { isBorneBy } from '../../../shared/scene/decks.ts';
import { firstHit } from '../../../shared/scene/rays.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { firstSolid, NOBODY } from '../../../shared/scene/sight.ts';
import { MAX_DROP } from '../../../shared/world/limits.ts';

/** How high above the ground the eyes may be: those of the tallest player, at the top of a real jump. */
export const MAX_STATURE = 2.7;
/** Ground this near under the eyes is what the player stands on, and there is no need to look round for more. */
const USUAL_STATURE = 2.1;
/** The body is this wide, and a head may lean this far beyond the feet. */
const BODY = 0.3;
const LEAN = 1;
/** A little steeper than a player can walk up. */
const STEEPEST = 0.45;
const DOWN: ReadonlyVec3 = [0, -1, 0];
const AROUND = [BODY, 0.65, LEAN].flatMap((radius) =>
  Array.from(
    { length: 8 },
    (_, i): Vec3 => vec3.rotateY(newVec3(), [radius, 0, 0], newVec3(), (i * Math.PI) / 4) as Vec3,
  ),
);

/** A point that a player could have their feet on. */
export interface Ground {
  readonly position: ReadonlyVec3;
  /** It holds a player up, but gives no way higher. */
  readonly isSteep: boolean;
  /** It is under the body, and not only within a lean. */
  readonly isUnderfoot: boolean;
}

/** The ground that holds these eyes up or, with none, what they would fall on. `last` is tried before looking round. */
export function groundFor(scene: Scene, player: number, eyes: ReadonlyVec3, last: Ground | null): Ground | null {
  const under = groundAt(scene, player, eyes, eyes, MAX_DROP);
  if (under && !under.isSteep && eyes[1] - under.position[1] <= USUAL_STATURE) return under;
  let best = under;
  const isBetter = (ground: Ground): boolean =>
    !best || ground.position[1] > best.position[1] + (ground.isSteep || !best.isSteep ? 0.2 : -0.5);
  const before: Vec3[] = last ? [[last.position[0] - eyes[0], 0, last.position[2] - eyes[2]]] : [];
  for (const offset of [...AROUND.slice(0, 8), ...before, ...AROUND.slice(8)]) {
    if (vec3.length(offset) > LEAN + 1e-6) continue;
    const top = vec3.add(newVec3(), eyes, offset) as Vec3;
    const ground = groundAt(scene, player, eyes, top, MAX_STATURE + 0.01);
    if (!ground || !isBetter(ground) || firstSolid(scene, eyes, top, NOBODY, null)) continue;
    best = ground;
    if (!ground.isSteep && eyes[1] - ground.position[1] <= USUAL_STATURE) break;
  }
  return best;
}

/** Whether there is level ground for both feet just under a point, as there is not on top of a thin wall. */
export function canStandAt(scene: Scene, player: number, point: ReadonlyVec3): boolean {
  const isFirm = ([x, , z]: ReadonlyVec3): boolean => {
    const top: Vec3 = [point[0] + x, point[1] + 0.5, point[2] + z];
    return groundAt(scene, player, top, top, 1)?.isSteep === false;
  };
  // The edge of a platform has three neighbours side by side, and a wall has two that lie opposite.
  const around = AROUND.slice(0, 8).map(isFirm);
  return isFirm([0, 0, 0]) && around.some((firm, i) => firm && around[(i + 1) % 8] && around[(i + 2) % 8]);
}

function groundAt(scene: Scene, player: number, eyes: ReadonlyVec3, top: ReadonlyVec3, depth: number): Ground | null {
  const hit = firstHit(scene.solids, top, DOWN, depth, (solid) => !solid.kind.guide && isBorneBy(scene, solid, player));
  return (
    hit && {
      position: hit.position,
      isSteep: hit.distance === 0 || hit.normal[1] < STEEPEST,
      isUnderfoot: vec3.distance(eyes, top) <= BODY + 1e-6,
    }
  );
}
