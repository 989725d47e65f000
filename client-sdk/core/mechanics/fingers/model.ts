import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clamp, type Numbers, newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { BEND_BITS, FINGERS, PALM_BITS, TIP_BITS } from '../../../../shared/wire/fingers.ts';

/** In WebXR's order: the wrist, four for the thumb, and five for each finger. */
export const JOINTS = 25;
/** The joints that keep their place in the hand, whatever the fingers do. */
const PALM = [0, 1, 5, 6, 10, 11, 15, 16, 20, 21];
const TIP_STEP = 0.0035;
const PALM_STEP = 0.004;
const BONE_STEP = 0.0015;
const BEND_STEP = (2 * Math.PI) / 2 ** BEND_BITS;
/** A finger's last joint bends with the one before it, by about this share. */
const LAST_BEND = 0.7;
const MAX_BEND = 2.2;

const base = newVec3();
const tip = newVec3();
const joint = newVec3();
const along = newVec3();
const across = newVec3();
const out = newVec3();
const bones = newVec3();

/**
 * Describes a hand by its palm, its fingertips and the way that each finger arches. The two joints in
 * between follow from those. `joints` is in the hand's own frame.
 */
export function packHand(words: Int32Array, joints: Numbers): void {
  for (let i = 0; i < PALM.length; i++)
    words[FINGERS + i] = pack(load(joint, joints, PALM[i] as number), PALM_STEP, PALM_BITS);
  for (let finger = 0; finger < FINGERS; finger++) {
    const last = 4 + 5 * finger;
    for (let bone = 0; bone < 3; bone++) {
      bones[bone] =
        vec3.distance(load(base, joints, last - 3 + bone), load(tip, joints, last - 2 + bone)) -
        BONE_STEP * 2 ** (PALM_BITS - 1);
    }
    words[FINGERS + PALM.length + finger] = pack(bones, BONE_STEP, PALM_BITS);
    const word = pack(tip, TIP_STEP, TIP_BITS);
    // From the rounded ends, which are what the other side will measure from.
    unpack(tip, word, TIP_STEP, TIP_BITS);
    unpack(base, words[FINGERS + 1 + 2 * finger] as number, PALM_STEP, PALM_BITS);
    findAxes();
    vec3.subtract(joint, load(joint, joints, last - 2), base);
    const arch =
      Math.round(Math.atan2(vec3.dot(joint, out), vec3.dot(joint, across)) / BEND_STEP) & (2 ** BEND_BITS - 1);
    words[finger] = word | (arch << (3 * TIP_BITS));
  }
}

export function unpackHand(joints: Float32Array, words: Int32Array): void {
  for (let i = 0; i < PALM.length; i++)
    joints.set(unpack(joint, words[FINGERS + i] as number, PALM_STEP, PALM_BITS), 3 * (PALM[i] as number));
  for (let finger = 0; finger < FINGERS; finger++) {
    const last = 4 + 5 * finger;
    const word = words[finger] as number;
    load(base, joints, last - 3);
    joints.set(unpack(tip, word, TIP_STEP, TIP_BITS), 3 * last);
    unpack(bones, words[FINGERS + PALM.length + finger] as number, BONE_STEP, PALM_BITS);
    for (let bone = 0; bone < 3; bone++) bones[bone] = (bones[bone] as number) + BONE_STEP * 2 ** (PALM_BITS - 1);
    // A little rounding would bow a straight finger a lot, so the doubt goes to its being straight.
    const reach = findAxes() + TIP_STEP / 2;
    const arch = (word >> (3 * TIP_BITS)) * BEND_STEP;
    vec3.scaleAndAdd(out, vec3.scale(out, out, Math.sin(arch)), across, Math.cos(arch));

    let bend = MAX_BEND / 2;
    for (let step = MAX_BEND / 4; step > 0.005; step /= 2)
      bend += Math.hypot(chain(Math.cos, bend), chain(Math.sin, bend)) > reach ? step : -step;
    const rise = Math.atan2(chain(Math.sin, bend), chain(Math.cos, bend));
    for (let bone = 0; bone < 2; bone++) {
      vec3.scaleAndAdd(base, base, along, (bones[bone] as number) * Math.cos(rise - bone * bend));
      vec3.scaleAndAdd(base, base, out, (bones[bone] as number) * Math.sin(rise - bone * bend));
      joints.set(base, 3 * (last - 2 + bone));
    }
  }
}

/** How far a finger with this bend reaches along its first bone, or across it. */
function chain(part: (angle: number) => number, bend: number): number {
  return bones[0] * part(0) + bones[1] * part(bend) + bones[2] * part(bend * (1 + LAST_BEND));
}

/** Sets three axes round the line from `base` to `tip`, and returns its length. */
function findAxes(): number {
  vec3.normalize(along, vec3.subtract(along, tip, base));
  vec3.normalize(
    across,
    vec3.cross(across, along, Math.abs(along[0]) < 0.7 ? vec3.set(out, 1, 0, 0) : vec3.set(out, 0, 1, 0)),
  );
  vec3.cross(out, along, across);
  return vec3.distance(tip, base);
}

export function load(point: Vec3, joints: Numbers, index: number): Vec3 {
  for (let axis = 0; axis < 3; axis++) point[axis] = joints[3 * index + axis] as number;
  return point;
}

function pack(point: ReadonlyVec3, step: number, bits: number): number {
  let word = 0;
  for (let axis = 0; axis < 3; axis++)
    word |= clamp(Math.round((point[axis] as number) / step) + 2 ** (bits - 1), 0, 2 ** bits - 1) << (axis * bits);
  return word;
}

function unpack(point: Vec3, word: number, step: number, bits: number): Vec3 {
  for (let axis = 0; axis < 3; axis++)
    point[axis] = (((word >> (axis * bits)) & (2 ** bits - 1)) - 2 ** (bits - 1)) * step;
  return point;
}
