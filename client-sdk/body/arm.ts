import * as vec3 from 'gl-matrix/esm/vec3.js';
import { blendPoses, type MutablePose, newPose, type Pose, pointToRoom, poseToLocal } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import {
  clamp,
  newQuat,
  newVec3,
  type ReadonlyQuat,
  type ReadonlyVec3,
  smoothstep,
  type Vec3,
} from '../../shared/math/vectors.ts';
import { flatten, Limb, type LimbBuild, type Side } from './limb.ts';

// A wrist's pose is that of a handshake: the fingers point along -Z, and the thumb's side is +Y.

/** Its points are in the chest's frame. */
export interface ArmBuild extends LimbBuild {
  /** The inner end of the collar bone. */
  readonly collar: ReadonlyVec3;
  readonly shoulder: ReadonlyVec3;
}

/** A grip is pitched 45 degrees above the hand. */
const GRIP_TO_WRIST: ReadonlyQuat = [-0.38268343, 0, 0, 0.92387953];
/** How far a relaxed elbow is swung out from under an arm that reaches ahead, in radians. */
const FLARE = 0.65;
/** The tangents of how far a collar bone swings up, forwards and back. */
const SHRUG = 0.55;
const PROTRACTION = 0.45;
const RETRACTION = 0.25;
const LOSS_SECONDS = 0.4;
const RETURN_SECONDS = 0.1;

const goal = newPose();
const inverse = newQuat();
const along = newVec3();
const ahead = newVec3();
const pull = newVec3();
const point = newVec3();

/** The wrist of a hand that holds a controller. */
export function wristOfGrip(out: MutablePose, grip: Pose, side: Side): MutablePose {
  quat.multiply(out.rotation, grip.rotation, GRIP_TO_WRIST);
  vec3.transformQuat(point, vec3.set(point, side * 0.02, 0, 0.06), out.rotation);
  vec3.add(out.position, grip.position, point);
  return out;
}

/** An arm and its half of the shoulder girdle. What it gives is in the space that the chest's pose is in. */
export class Arm extends Limb {
  readonly side: Side;
  readonly collar = newVec3();
  readonly hand = newQuat();
  /** How many times its length it may be drawn out to, so that the hand gets to the player's. */
  stretch = 1;
  /** Where an untracked hand rests: 0 by the side, and 1 in the lap. */
  lap = 0;
  /** How far from the middle the hip joints are, which such a hand must clear. */
  hips = 0;
  /** The last tracked wrist, in the chest's frame. */
  readonly #wrist = newPose();
  #tracked = 0;

  constructor(side: Side) {
    super();
    this.side = side;
  }

  /** With `seconds` of Infinity, nothing is eased. */
  solve(chest: Pose, wrist: Pose | null, build: ArmBuild, scale: number, seconds: number): void {
    const length = build.upper + build.lower;
    if (wrist) poseToLocal(this.#wrist, chest, wrist, scale);
    this.#tracked = clamp(this.#tracked + (wrist ? seconds / RETURN_SECONDS : -seconds / LOSS_SECONDS), 0, 1);
    if (this.#tracked < 1) this.#rest(chest, build);
    const target = this.#tracked < 1 ? goal : this.#wrist;
    this.#moveShoulder(target.position, build);
    this.#swingElbow(target);
    this.reach(target.position, build, clamp(vec3.distance(target.position, this.root) / length, 1, this.stretch));
    pointToRoom(this.collar, chest, build.collar, scale);
    pointToRoom(this.root, chest, this.root, scale);
    pointToRoom(this.middle, chest, this.middle, scale);
    pointToRoom(this.end, chest, this.end, scale);
    vec3.transformQuat(this.bend, this.bend, chest.rotation);
    quat.multiply(this.hand, chest.rotation, target.rotation);
  }

  #rest(chest: Pose, build: ArmBuild): void {
    const { lap, side } = this;
    vec3.transformQuat(point, vec3.set(point, 0, 0.3 * lap - 0.95, 0), quat.conjugate(inverse, chest.rotation));
    point[0] += side * (0.16 - 0.22 * lap);
    point[2] -= 0.1 + 0.45 * lap;
    vec3.scaleAndAdd(goal.position, build.shoulder, point, build.upper + build.lower);
    goal.position[0] = side * Math.max(side * goal.position[0], (2 - lap) * this.hips);
    const pitch = 0.5 * lap - 0.65;
    quat.set(goal.rotation, Math.sin(pitch), 0, 0, Math.cos(pitch));
    blendPoses(goal, goal, this.#wrist, smoothstep(0, 1, this.#tracked));
  }

  /** The girdle rises once the arm nears the level, and slides round the ribs at the end of a reach. */
  #moveShoulder(wrist: ReadonlyVec3, { collar, shoulder, upper, lower }: ArmBuild): void {
    vec3.scale(along, vec3.subtract(along, wrist, shoulder), 1 / (upper + lower));
    const bone = vec3.length(vec3.subtract(point, shoulder, collar));
    const across = Math.max(0, -this.side * along[0]);
    point[1] += bone * SHRUG * smoothstep(-0.2, 1.1, along[1]);
    point[2] -= bone * PROTRACTION * smoothstep(0.3, 1.2, across - along[2]);
    point[2] += bone * RETRACTION * smoothstep(0, 0.8, along[2]);
    vec3.scaleAndAdd(this.root, collar, vec3.normalize(point, point), bone);
  }

  #swingElbow(wrist: Pose): void {
    const { side, bend } = this;
    vec3.normalize(along, vec3.subtract(along, wrist.position, this.root));
    // A shoulder swings without twisting, so the elbow goes from the middle of its range by the shortest arc. That
    // fails only behind the back, where no hand gets to.
    vec3.set(ahead, side * 0.3, 0, -0.954);
    vec3.set(bend, side * 0.954 * Math.sin(FLARE), -Math.cos(FLARE), 0.3 * Math.sin(FLARE));
    const share = vec3.dot(bend, along) / Math.max(1e-3, 1 + vec3.dot(ahead, along));
    vec3.scaleAndAdd(bend, bend, vec3.add(point, ahead, along), -share);
    // A wrist likes to be straight, and a forearm half turned, with the little finger on the side of the elbow.
    flatten(vec3.transformQuat(pull, vec3.set(pull, 0, -0.3, 1), wrist.rotation) as Vec3, along);
    vec3.scaleAndAdd(bend, bend, pull, 0.85);
  }
}
