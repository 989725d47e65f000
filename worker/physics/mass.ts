import * as vec3 from 'gl-matrix/esm/vec3.js';
import { pointToLocal } from '../../shared/math/pose.ts';
import { AXES } from '../../shared/math/primitives.ts';
import * as quat from '../../shared/math/quat.ts';
import { newQuat, newVec3, type Vec3 } from '../../shared/math/vectors.ts';
import type { Body } from './bodies.ts';
import { convexPiecesOf } from './colliders.ts';
import { readRotation, readVector, toRotation, toVector } from './rapier.ts';

/** What stands for an infinite moment. Beside finite ones it is a multiple, which 32-bit floats can still tell apart. */
const LOCKED = { moment: 1e9, ratio: 1e5 };

/** Spreads a kind's mass evenly through a body's new pieces, unless the kind says how it is spread. */
export function weigh({ item: { kind, collider, scale }, rigid, pieces }: Body): void {
  if (!kind.body) return;
  const { mass, centerOfMass, inertia } = kind.body;
  const volume = pieces.reduce((sum, piece) => sum + piece.volume(), 0);
  for (const piece of pieces) piece.setDensity(mass / volume);
  rigid.recomputeMassPropertiesFromColliders();
  const [first] = centerOfMass || inertia ? convexPiecesOf(collider, scale) : [];
  if (!first) return;

  const centre = centerOfMass ? scaled(centerOfMass, scale) : readVector(newVec3(), rigid.localCom());
  const moments = inertia ? scaled(inertia, scale * scale) : readVector(newVec3(), rigid.principalInertia());
  // Rapier takes 0 for an infinite moment, but only until a joint's padding is added to it.
  // With two free axes, a huge finite moment feeds its gyroscopic term and flings the body, so a lone 0 stays.
  const locked = Math.max(...moments) * LOCKED.ratio || LOCKED.moment;
  if (AXES.filter((axis) => moments[axis] === 0).length > 1) for (const axis of AXES) moments[axis] ||= locked;
  const axes = inertia ? newQuat() : readRotation(newQuat(), rigid.principalInertiaLocalFrame());
  // One piece bears it all, and takes it in its own frame.
  quat.multiply(axes, quat.conjugate(newQuat(), first.rotation), axes);
  for (const piece of pieces) piece.setDensity(0);
  pieces[0]?.setMassProperties(
    mass,
    toVector(pointToLocal(centre, first, centre)),
    toVector(moments),
    toRotation(axes),
  );
  rigid.recomputeMassPropertiesFromColliders();
}

function scaled(values: ArrayLike<number>, by: number): Vec3 {
  return vec3.scale(newVec3(), newVec3(values), by) as Vec3;
}
