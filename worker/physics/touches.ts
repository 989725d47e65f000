import type { Collider, World } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, pointToRoom } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { type Body, bodyOf, isDynamic, readPose, type Subject } from './bodies.ts';
import { readRotation, readVector } from './rapier.ts';

/** Two things began to touch. `item` is the faster. */
export interface Touch<Item> {
  readonly item: Item;
  readonly other: Item;
  readonly position: Vec3;
  /** How fast they closed. */
  readonly speed: number;
  /** The room's time, if it is known more closely than by its tick. */
  readonly timeMs?: number;
}

const between = newPose();
const arm = newVec3();

/** Where and how fast two colliders met. Null if neither was moving. */
export function measureTouch<Item extends Subject>(
  world: World,
  first: Collider,
  second: Collider,
): Touch<Item> | null {
  const a = bodyOf<Item>(first.parent());
  const b = bodyOf<Item>(second.parent());
  if (!a || !b || (isStill(a) && isStill(b))) return null;
  const position = readPose(between, isDynamic(a) ? a : b).position.slice() as Vec3;
  const normal = newVec3();
  world.contactPair(first, second, (manifold, flipped) => {
    const local = manifold.numContacts() > 0 ? manifold.localContactPoint1(0) : null;
    if (!local) return;
    const owner = flipped ? second : first;
    readVector(between.position, owner.translation());
    readRotation(between.rotation, owner.rotation());
    pointToRoom(position, between, readVector(arm, local));
    vec3.scale(normal, readVector(normal, manifold.normal()), flipped ? -1 : 1);
  });
  let speed = 0;
  let firstIsFaster = isDynamic(a);
  for (const step of [0, 1] as const) {
    const towards = vec3.dot(velocityAt(a, step, position), normal);
    const against = -vec3.dot(velocityAt(b, step, position), normal);
    if (towards + against <= speed) continue;
    speed = towards + against;
    firstIsFaster = towards >= against;
  }
  return { item: (firstIsFaster ? a : b).item, other: (firstIsFaster ? b : a).item, position, speed };
}

function isStill({ recent }: Body): boolean {
  return recent.every(({ linear, angular }) => vec3.squaredLength(linear) + vec3.squaredLength(angular) === 0);
}

function velocityAt(body: Body, step: 0 | 1, point: ReadonlyVec3): Vec3 {
  const { linear, angular } = body.recent[step];
  vec3.subtract(arm, point, readPose(between, body).position);
  vec3.add(arm, linear, vec3.cross(arm, angular, arm));
  return arm;
}
