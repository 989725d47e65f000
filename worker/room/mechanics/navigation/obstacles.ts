import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Collider } from '../../../../shared/math/collider.ts';
import { inFrame, newPose, type Pose } from '../../../../shared/math/pose.ts';
import { newQuat, newVec3, type Quat, type Vec3, yawOf } from '../../../../shared/math/vectors.ts';
import { byShape, type Measure } from '../../../../shared/scene/scene.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import type { Parts } from '../../core.ts';
import { bearerOf } from '../../motion/carriers.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { Piece } from './heightfield.ts';
import type { Placed } from './surfaces.ts';

export type ObstacleParts = Parts<'scene' | 'players' | 'changes'>;

/** A body with a smaller radius is walked through, as a player walks through any. */
const MIN_RADIUS = 0.15;
/** So is one that is going faster than this, in m/s. */
const MAX_SPEED = 0.5;
/** To how many parts of a unit a pose is rounded. A body that only trembles must not need new tiles. */
const PRECISION = { solid: { metres: 1e4, turn: 1e6 }, loose: { metres: 50, turn: 100 } };

export const byObstacle: Measure = (kind) => (kind.solid || kind.body ? byShape(kind) : null);

/** Whether walkers go round something that `byObstacle` has found, or over it. */
export function isObstacle(room: ObstacleParts, object: LiveObject): boolean {
  const { kind, collider, scale, linear, ride, claim, mount } = object;
  if (!kind.solid && (isHeld(object) || isSmall(collider, scale) || (!ride && vec3.length(linear) > MAX_SPEED)))
    return false;
  return !(claim || mount || ride) || !bearerOf(room, object);
}

export function isSmall({ radius }: Collider, scale: number): boolean {
  return radius * scale < MIN_RADIUS;
}

/** Whether it, or what it is part of, is on its way somewhere. */
export function isMoving(room: ObstacleParts, object: LiveObject | null): boolean {
  if (!object) return false;
  const { goal, kind } = object;
  return (
    !!goal || !!kind.guide?.travelAt || room.changes.isMoving(object) || isMoving(room, room.scene.parentOf(object))
  );
}

/** The level frame in which walks on a moving deck are planned. */
export function frameOn({ position, rotation }: LiveObject): Pose {
  return { position, rotation: yawOf(newQuat(), rotation) };
}

export function pieceOf(object: Placed, isLoose: boolean, frame: Pose | null): Piece {
  const { position, rotation } = inFrame(newPose(), frame, object);
  const { metres, turn } = isLoose ? PRECISION.loose : PRECISION.solid;
  const rounded = (parts: number) => (value: number) => Math.round(value * parts) / parts + 0;
  return {
    position: newVec3(position.map(rounded(metres))) as Vec3,
    rotation: newQuat(rotation.map(rounded(turn))) as Quat,
    scale: object.scale,
    collider: object.collider,
    isLoose,
  };
}

/** Text that differs between any two pieces that could make different tiles, given a number for each shape. */
export function nameOf(
  { collider, position, rotation, scale, isLoose }: Piece,
  idOf: (collider: Collider) => number,
): string {
  return `${idOf(collider)} ${position} ${rotation} ${scale} ${+isLoose}`;
}
