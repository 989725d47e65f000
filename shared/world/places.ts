import { type Numbers, newQuat, type Quat, type ReadonlyVec3, type Vec3, yawOf } from '../math/vectors.ts';
import { type Field, optional, record, rotation, vector } from './fields.ts';
import { isPlainObject } from './json.ts';
import { EYE_HEIGHT } from './limits.ts';

/** Where to put a player: a point on the floor, or that and a way to face. Only the turn about +Y counts. */
export type Place = Numbers | { readonly position: Numbers; readonly rotation?: Numbers };

export interface Spot {
  readonly position: ReadonlyVec3;
  /** Level. Null leaves the player facing as they were. */
  readonly rotation: Quat | null;
}

const facingSpot = record({ position: vector, rotation: optional(rotation) });

export const placeField: Field<Spot> = (value, path) => {
  if (!isPlainObject(value)) return { position: vector(value, path), rotation: null };
  const spot = facingSpot(value, path);
  return { ...spot, rotation: spot.rotation && yawOf(newQuat(), spot.rotation) };
};

export function eyesAbove([x, y, z]: ReadonlyVec3): Vec3 {
  return [x, y + EYE_HEIGHT, z];
}
