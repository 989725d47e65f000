import type { Node } from '@gltf-transform/core';
import { type mat4, vec3 } from 'gl-matrix';
import type { KindDefinition } from '../../../shared/api/definition.ts';
import { headingToRotation } from '../../../shared/math/heading.ts';
import { newQuat, newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { box, compound } from '../../../shared/world/shapes.ts';
import { InputError } from '../arguments.ts';
import type { Extensions } from './extensions.ts';
import { offsetOf, rounded } from './geometry.ts';

/** The cushion that players point at. The hips are at its middle. */
const CUSHION = { width: 0.4, height: 0.06 };

/** In the node's frame: where the back meets the seat, and the seat's front edge. */
export interface Seat {
  readonly back: number[];
  readonly knee: number[];
}

export function seatOf(file: Extensions, node: Node): Seat | null {
  const seat = file.of(node).child('OMI_seat');
  if (!seat) return null;
  // These only pose the legs and the back.
  seat.skip('foot', 'angle');
  const [back, knee] = [seat.numbers('back', 3), seat.numbers('knee', 3)];
  if (back && knee) return { back, knee };
  throw new InputError(`the OMI_seat of "${file.nameOf(node)}" needs both "back" and "knee".`);
}

/** `toOwn` takes the node's frame to the object's, in metres. */
export function cushionOf(seat: Seat, toOwn: mat4): KindDefinition {
  const [back, knee] = [seat.back, seat.knee].map((point) => vec3.transformMat4(newVec3(), newVec3(point), toOwn)) as [
    Vec3,
    Vec3,
  ];
  const way = vec3.subtract(newVec3(), knee, back);
  const depth = Math.max(CUSHION.height, vec3.length(way));
  const hips = vec3.scaleAndAdd(newVec3(), back, way, Math.min(0.5, CUSHION.width / 2 / depth));
  const rotation = headingToRotation(newQuat(), Math.atan2(-way[0], -way[2]));
  const middle = offsetOf(vec3.lerp(newVec3(), back, knee, 0.5) as Vec3, rotation);
  return {
    shape: compound([{ shape: box(CUSHION.width, CUSHION.height, rounded(depth)), ...middle }]),
    solid: false,
    sit: offsetOf(hips as Vec3, rotation),
  };
}
