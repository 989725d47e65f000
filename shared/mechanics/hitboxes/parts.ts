import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyPart } from '../../api/shots.ts';
import { capsuleGeometry, type Geometry } from '../../math/primitives.ts';
import { clamp, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import type { PlayerBody } from './definition.ts';

/** An upright capsule that hangs from the eyes. Its axis runs `halfLength` each way from `drop` below them. */
export interface Part {
  readonly name: BodyPart;
  readonly radius: number;
  readonly drop: number;
  readonly halfLength: number;
  readonly geometry: Geometry;
}

export function partsOf(body: PlayerBody | null): Part[] {
  if (!body) return [];
  const { head, torso } = body;
  return [
    part('head', head.radius, 0, 0),
    part('torso', torso.radius, head.radius + torso.height / 2, torso.height / 2 - torso.radius),
  ];
}

function part(name: BodyPart, radius: number, drop: number, halfLength: number): Part {
  return { name, radius, drop, halfLength, geometry: capsuleGeometry(radius, halfLength) };
}

/** The point of a part's axis that is nearest to `point`. */
export function onAxis(out: Vec3, { drop, halfLength }: Part, eyes: ReadonlyVec3, point: ReadonlyVec3): Vec3 {
  const middle = eyes[1] - drop;
  return vec3.set(out, eyes[0], clamp(point[1], middle - halfLength, middle + halfLength), eyes[2]) as Vec3;
}
