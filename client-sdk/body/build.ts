import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import type { ArmBuild } from './arm.ts';
import type { LimbBuild, Side } from './limb.ts';

export type Pair<Item> = readonly [left: Item, right: Item];

/** One side's joints. The limbs may point any way. */
export type SideJoints = Readonly<
  Record<'collar' | 'shoulder' | 'elbow' | 'wrist' | 'hip' | 'knee' | 'ankle' | 'toes', ReadonlyVec3>
>;

/** A body that stands upright on y = 0 and faces -Z. */
export interface Joints extends Readonly<Record<'eyes' | 'head' | 'neck' | 'chest', ReadonlyVec3>> {
  readonly sides: Pair<SideJoints>;
}

export interface LegBuild extends LimbBuild {
  /** From the middle of the hips. */
  readonly hip: ReadonlyVec3;
  /** From the ground under the ball of the foot. */
  readonly ankle: ReadonlyVec3;
}

/** A body's proportions. Each vector goes to a joint from the one below it. */
export interface Build extends Readonly<Record<'eyes' | 'head' | 'neck' | 'chest', ReadonlyVec3>> {
  /** Between the hip joints, from the origin. */
  readonly hips: ReadonlyVec3;
  readonly eyeHeight: number;
  readonly arms: Pair<ArmBuild>;
  readonly legs: Pair<LegBuild>;
}

const between = (from: ReadonlyVec3, to: ReadonlyVec3): Vec3 => vec3.subtract(newVec3(), to, from) as Vec3;

export function buildOf({ eyes, head, neck, chest, sides: [left, right] }: Joints): Build {
  const hips = vec3.lerp(newVec3(), left.hip, right.hip, 0.5) as Vec3;
  const arm = ({ collar, shoulder, elbow, wrist }: SideJoints): ArmBuild => ({
    collar: between(chest, collar),
    shoulder: between(chest, shoulder),
    upper: vec3.distance(shoulder, elbow),
    lower: vec3.distance(elbow, wrist),
  });
  const leg = ({ hip, knee, ankle, toes }: SideJoints): LegBuild => ({
    hip: between(hips, hip),
    ankle: [0, ankle[1], Math.hypot(toes[0] - ankle[0], toes[2] - ankle[2])],
    upper: vec3.distance(hip, knee),
    lower: vec3.distance(knee, ankle),
  });
  return {
    hips,
    chest: between(hips, chest),
    neck: between(chest, neck),
    head: between(neck, head),
    eyes: between(head, eyes),
    eyeHeight: eyes[1],
    arms: [arm(left), arm(right)],
    legs: [leg(left), leg(right)],
  };
}

const adultSide = (side: Side): SideJoints => ({
  collar: [side * 0.03, 1.4, 0],
  shoulder: [side * 0.18, 1.39, 0],
  elbow: [side * 0.47, 1.39, 0],
  wrist: [side * 0.72, 1.39, 0],
  hip: [side * 0.09, 0.9, 0],
  knee: [side * 0.09, 0.49, 0],
  ankle: [side * 0.09, 0.08, 0],
  toes: [side * 0.09, 0.02, -0.13],
});

/** An adult of 1.72 m. */
export const ADULT: Joints = {
  eyes: [0, 1.6, -0.09],
  head: [0, 1.53, 0],
  neck: [0, 1.44, 0],
  chest: [0, 1.16, 0],
  sides: [adultSide(-1), adultSide(1)],
};
