import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../../../shared/math/collider.ts';
import { timeOfImpact } from '../../../../shared/math/time-of-impact.ts';
import { angleBetween, newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { canHit } from '../../../../shared/mechanics/strikes/definition.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { passes } from '../../../../shared/world/filters.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import { isDynamic } from '../../motion/carriers.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { StrikeParts } from './parts.ts';

/** In m/s. It is the most that the engine promises to sweep. */
const FASTEST = 25;
/** For the curve of a flight, which is taken as straight here. */
const MARGIN = 0.01;

const start = newVec3();
const way = newVec3();
const point = newVec3();
const unused = newVec3();

/**
 * Whether something that moves could meet the ball within this time. A path sees other things only where they stand,
 * so the engine must have both of them for that. The bats that strike the ball do not count.
 */
export function isInTraffic({ scene, awake, moves }: StrikeParts, ball: LiveObject, withinMs: number): boolean {
  const seconds = withinMs / 1000;
  const radius = ball.collider.radius * ball.scale;
  for (const other of scene.shapes.near(
    ball.position,
    radius + vec3.length(ball.linear) * seconds + FASTEST * TICK_S,
  )) {
    const from = moves.sweptFrom(other);
    const root = scene.rootOf(other);
    if (root === ball || root.mount?.player || (isHeld(root) && canHit(root.kind, ball.kind))) continue;
    if (passes(other.kind, ball.kind)) continue;
    // A physics grip has yet to make this tick's move, and may make it at any speed.
    if (isHeld(other) && isDynamic(other)) return true;
    if (!from && !awake.has(other)) continue;
    if (from) vec3.scale(way, vec3.subtract(way, other.position, from.position), 1 / TICK_S);
    else vec3.copy(way, other.linear);
    vec3.scale(way, vec3.subtract(way, ball.linear, way), seconds);
    const turning = from ? angleBetween(from.rotation, other.rotation) / TICK_S : vec3.length(other.angular);
    const size = other.collider.shape.type === 'sphere' ? 0 : other.collider.radius * other.scale;
    const reach = radius + MARGIN + size * Math.min(2, turning * seconds);
    // What the room moves is already where this tick ends, and what the engine moves is where it begins.
    vec3.copy(start, ball.position);
    if (from) vec3.subtract(start, vec3.add(start, start, other.position), from.position);
    const length = vec3.length(way);
    const gapAt = (share: number): number =>
      nearestOnCollider(
        other.collider,
        other,
        vec3.scaleAndAdd(point, start, way, share) as Vec3,
        reach + length,
        unused,
      ) - reach;
    if (timeOfImpact(gapAt, length) !== null) return true;
  }
  return false;
}
