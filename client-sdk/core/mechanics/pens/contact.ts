import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider, rayToCollider } from '../../../../shared/math/collider.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { tipOf } from '../../../../shared/mechanics/pens/stroke.ts';
import { byShape, type Measure, type Scene } from '../../../../shared/scene/scene.ts';
import type { ShownObject } from '../../state.ts';

/** A tip touches a canvas from this near. It leaves from twice as far, so that a shaking hand draws one line. */
const TOUCH = 0.01;
/** Nothing stops a real hand, so a tip this far into a canvas, or through it, is still on it. */
const MAX_DEPTH = 0.2;
/** A stroke lies this far above its canvas, which also shows which side it is on. */
const LIFT = 0.001;

const byCanvas: Measure = (kind) => (kind.canvas ? byShape(kind) : null);

export interface Contact {
  readonly canvas: ShownObject;
  /** In the room. */
  readonly point: Vec3;
}

/** The canvas that a tool's tip is on. The `current` one comes first. */
export function findContact(
  scene: Scene<ShownObject>,
  tool: ShownObject,
  eyes: ReadonlyVec3,
  current: ShownObject | null,
): Contact | null {
  const tip = tipOf(tool);
  for (const canvas of [...(current ? [current] : []), ...scene.indexOf(byCanvas).near(tip, MAX_DEPTH)]) {
    if (scene.isWithin(canvas, tool) || !scene.objects.has(canvas.index)) continue;
    const point = pointOn(canvas, tool, eyes, canvas === current);
    if (point) return { canvas, point };
  }
  return null;
}

/** Where on a canvas a tool's tip is, if it is. */
export function pointOn(canvas: ShownObject, tool: ShownObject, eyes: ReadonlyVec3, wasOn: boolean): Vec3 | null {
  const tip = tipOf(tool);
  return (
    pierce(canvas, tool.position, tip) ?? hover(canvas, tip, wasOn ? 2 * TOUCH : TOUCH) ?? pierce(canvas, eyes, tip)
  );
}

function hover(canvas: ShownObject, tip: ReadonlyVec3, reach: number): Vec3 | null {
  const point = newVec3();
  const distance = nearestOnCollider(canvas.collider, canvas, tip, reach, point);
  return distance > 1e-6 && distance < reach ? (vec3.lerp(point, point, tip, LIFT / distance) as Vec3) : null;
}

/** For a tip that has gone in from this side: the point straight above it, so that pressing harder does not move the line. */
function pierce(canvas: ShownObject, from: ReadonlyVec3, tip: ReadonlyVec3): Vec3 | null {
  const [way, normal, point] = [newVec3(), newVec3(), newVec3()];
  const length = vec3.distance(from, tip);
  if (length < 1e-6) return null;
  const back = Math.min(MAX_DEPTH, length + 0.05);
  vec3.scale(way, vec3.subtract(way, tip, from), 1 / length);
  vec3.scaleAndAdd(point, tip, way, -back);
  const entry = rayToCollider(canvas.collider, canvas, point, way, back + 1e-5, normal);
  if (entry === 0 || entry === Infinity) return null;
  const height = TOUCH - (back - entry) * vec3.dot(way, normal);
  vec3.scaleAndAdd(point, tip, normal, height);
  vec3.negate(way, normal);
  const drop = rayToCollider(canvas.collider, canvas, point, way, height + TOUCH, normal);
  if (drop === 0 || drop === Infinity) return null;
  return vec3.scaleAndAdd(point, vec3.scaleAndAdd(point, point, way, drop), normal, LIFT) as Vec3;
}
