import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { type Body, radiusOf } from './bodies.ts';
import { readVector } from './rapier.ts';
import { CONTACT_MARGIN } from './tolerances.ts';

interface Course {
  readonly body: Body;
  readonly from: Vec3;
  readonly travel: Vec3;
  readonly radius: number;
  /** What it sweeps along X. */
  readonly low: number;
  readonly high: number;
}

const gap = newVec3();
const closing = newVec3();
const least = newVec3();
const most = newVec3();

/**
 * Says how finely to cut a step so that no two bullets can cross in it.
 * Rapier does not sweep one against another, and its soft CCD does not bounce thin ones.
 */
export function slicesNeeded(bodies: Iterable<Body>, stepS: number): number {
  const bullets = [...bodies].filter(({ bullet }) => bullet);
  if (!couldAnyCross(bullets, stepS)) return 1;
  const courses = bullets.map((body) => courseOf(body, stepS)).sort((a, b) => a.low - b.low);
  let slices = 1;
  for (const [index, course] of courses.entries()) {
    for (let next = index + 1; next < courses.length && (courses[next] as Course).low <= course.high; next++) {
      slices = Math.max(slices, slicesFor(course, courses[next] as Course));
    }
  }
  return slices;
}

/** False if even the most unlike of their velocities could not take the thinnest two through each other. */
function couldAnyCross(bullets: readonly Body[], stepS: number): boolean {
  if (bullets.length < 2) return false;
  let depth = Infinity;
  least.fill(Infinity);
  most.fill(-Infinity);
  for (const body of bullets) {
    depth = Math.min(depth, body.depth);
    vec3.min(least, least, body.recent[0].linear);
    vec3.max(most, most, body.recent[0].linear);
  }
  return vec3.distance(least, most) * stepS > 2 * depth + CONTACT_MARGIN;
}

function courseOf(body: Body, stepS: number): Course {
  const from = readVector(newVec3(), body.rigid.translation());
  const travel = vec3.scale(newVec3(), body.recent[0].linear, stepS) as Vec3;
  const radius = radiusOf(body);
  const low = from[0] + Math.min(0, travel[0]) - radius;
  return { body, from, travel, radius, low, high: low + Math.abs(travel[0]) + 2 * radius };
}

function slicesFor(a: Course, b: Course): number {
  const length = vec3.length(vec3.subtract(closing, a.travel, b.travel));
  const allowed = a.body.depth + b.body.depth + CONTACT_MARGIN;
  if (length <= allowed) return 1;
  const nearestAt = vec3.dot(vec3.subtract(gap, b.from, a.from), closing) / (length * length);
  if (nearestAt <= 0) return 1;
  const nearest = vec3.length(vec3.scaleAndAdd(gap, gap, closing, -Math.min(1, nearestAt)));
  return nearest > a.radius + b.radius ? 1 : Math.ceil(length / allowed);
}
