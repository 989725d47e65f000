import { type Numbers, newQuat, newVec3, type Quat, type ReadonlyVec3, type Vec3, yawOf } from '../math/vectors.ts';
import { EYE_HEIGHT } from './limits.ts';

/** Where to put a player: a point on the floor, or that and a way to face. Only the turn about +Y counts. */
export type Place = Numbers | { readonly position: Numbers; readonly rotation?: Numbers };

export interface Spot {
  readonly position: ReadonlyVec3;
  /** Level. Null leaves the player facing as they were. */
  readonly rotation: Quat | null;
}

export function spotOf(place: Place): Spot {
  const { position, rotation } = 'position' in place ? place : { position: place, rotation: undefined };
  return { position: newVec3(position), rotation: rotation ? yawOf(newQuat(), newQuat(rotation)) : null };
}

export function eyesAbove([x, y, z]: ReadonlyVec3): Vec3 {
  return [x, y + EYE_HEIGHT, z];
}
