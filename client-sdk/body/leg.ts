import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf, headingToRotation, wrapAngle } from '../../shared/math/heading.ts';
import { blendPoses, carryPose, copyPose, newPose, type Pose, pointToRoom } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import { clamp, newQuat, newVec3, type ReadonlyVec3, smoothstep, type Vec3 } from '../../shared/math/vectors.ts';
import type { LegBuild } from './build.ts';
import { ease, Limb, type Side } from './limb.ts';

/** The distance to the first solid on a ray, whose normal it writes. 0 from inside one, and Infinity for none. */
export type Cast = (origin: ReadonlyVec3, direction: ReadonlyVec3, max: number, normal: Vec3) => number;

/** What the body asks of both legs on this frame. */
export interface Stance {
  on: 'ground' | 'wall' | 'nothing';
  scale: number;
  /** Infinity puts the feet in their places at once. */
  seconds: number;
  /** The height of the ground under the body. */
  floor: number;
  /** The way that the hips face. */
  heading: number;
  /** How fast the body is going along the ground, or zero if it only sways. */
  readonly velocity: Vec3;
  /** From one foot's landing to the other's. */
  stepSeconds: number;
  /** How far ahead of its place a foot lands, as a time at that velocity. */
  leadSeconds: number;
  /** Multiplies the speed of a step, to keep it in time with the arms. */
  tempo: number;
}

export const DOWN: ReadonlyVec3 = [0, -1, 0];
/** In radians. */
const MAX_HEEL = 0.95;
const MAX_TWIST = 0.75;
/** A foot that is this far from its place takes a step, as a share of the leg's length. */
const STRAY = 0.2;
const PROBE_SECONDS = 0.08;
/** From this far through a step, its end is settled. */
const COMMITTED = 0.8;
/** Ground whose normal is less upright than this is stood on as if it were level. */
const MIN_UPRIGHT = 0.7;

const point = newVec3();
const ankle = newVec3();
const normal = newVec3();
const unused = newVec3();
const turn = newQuat();
const lifted = newPose();

/** A leg whose foot stays where it was put, until it is lifted and put somewhere else. */
export class Leg extends Limb {
  readonly side: Side;
  /** Where the ball of the foot belongs. The body sets it, and `root`, before each `solve`. */
  readonly place = newPose();
  /** The ground under the ball of the foot. Its rotation is that of the toes. */
  readonly sole = newPose();
  /** The rotation of the rest of the foot, which rolls over the ball as the heel rises. */
  readonly foot = newQuat();
  planted = false;
  readonly #cast: Cast;
  readonly #landing = newPose();
  /** Where a foot that hangs is, from the hip. */
  readonly #hanging = newVec3();
  /** From 0 to 1. */
  #progress = 1;
  #stepSeconds = 1;
  #sinceProbe = 0;
  #lift = 0;
  #heel = 0;

  constructor(side: Side, cast: Cast) {
    super();
    this.side = side;
    this.#cast = cast;
  }

  /** The height that the foot is at or is going to. */
  get level(): number {
    return this.#landing.position[1];
  }

  /** How far through a step it is, or 1. */
  get progress(): number {
    return this.#progress;
  }

  /** How much it wants a step: over 1, it takes one when it can. */
  urge({ velocity, leadSeconds, scale, on }: Stance, build: LegBuild): number {
    const { sole, place } = this;
    vec3.scaleAndAdd(point, place.position, velocity, leadSeconds);
    if (on === 'ground') point[1] = sole.position[1];
    const stray = vec3.distance(point, sole.position) / (STRAY * (build.upper + build.lower) * scale);
    const twist = Math.abs(wrapAngle(headingOf(place.rotation) - headingOf(sole.rotation))) / MAX_TWIST;
    return Math.max(on === 'wall' ? stray / 1.5 : stray, twist);
  }

  carry(from: Pose, to: Pose): void {
    carryPose(this.sole, from, to);
    carryPose(this.#landing, from, to);
  }

  /** Lifts the foot. It lands one step after the other does, which at a run leaves both in the air. */
  step(stance: Stance, other: Leg, seconds = stance.stepSeconds): void {
    this.#stepSeconds = seconds + Math.min(seconds, (1 - other.#progress) * other.#stepSeconds);
    this.#progress = 0;
    this.#sinceProbe = Infinity;
    this.#lift = stance.scale * Math.min(0.2, 0.04 + 0.04 * vec3.length(stance.velocity));
    this.planted = false;
  }

  solve(stance: Stance, build: LegBuild, other: Leg): void {
    const { sole, root, bend } = this;
    const { scale, seconds } = stance;
    const wasPlanted = this.planted;
    if (stance.on === 'nothing') this.#hang(seconds);
    else if (seconds === Infinity) this.#plant(stance, build);
    else if (this.#progress < 1) this.#swing(stance, build);
    else if (!this.planted) this.#land(stance, other);

    copyPose(lifted, sole);
    lifted.position[1] += this.#lift * Math.sin(Math.PI * this.#progress ** 0.75);
    // A foot that the leg cannot keep down is lifted, and never dragged.
    if (!this.#raiseHeel(build, scale) && this.planted) this.step(stance, other, wasPlanted ? undefined : 0.15);
    vec3.subtract(this.#hanging, sole.position, root);

    // The knee's hinge lies across the foot, as far as the hip lets it.
    const heading = stance.heading + 0.7 * clamp(wrapAngle(headingOf(sole.rotation) - stance.heading), -1, 1);
    vec3.cross(bend, vec3.set(point, Math.cos(heading), 0, -Math.sin(heading)), vec3.subtract(bend, ankle, root));
    this.reach(ankle, build, scale);
  }

  #hang(seconds: number): void {
    const { sole, place, root } = this;
    const share = ease(seconds, 0.1);
    vec3.lerp(point, this.#hanging, vec3.subtract(point, place.position, root), share);
    vec3.add(sole.position, root, point);
    quat.normalize(sole.rotation, quat.slerp(sole.rotation, sole.rotation, place.rotation, share));
    copyPose(this.#landing, sole);
    this.planted = false;
    this.#progress = 1;
  }

  #plant(stance: Stance, build: LegBuild): void {
    this.#aim(stance, build, 0);
    copyPose(this.sole, this.#landing);
    this.planted = true;
    this.#progress = 1;
  }

  #land(stance: Stance, other: Leg): void {
    this.step(stance, other, 0.1);
    this.#lift = 0;
  }

  #swing(stance: Stance, build: LegBuild): void {
    const before = this.#progress;
    const progress = Math.min(1, before + (stance.tempo * stance.seconds) / this.#stepSeconds);
    const isDue = this.#sinceProbe >= PROBE_SECONDS || progress >= COMMITTED;
    this.#sinceProbe += stance.seconds;
    if (before < COMMITTED && isDue) this.#aim(stance, build, (1 - progress) * this.#stepSeconds + stance.leadSeconds);
    // It covers its share of what is left, so a change of aim makes no jump.
    const left = 1 - smoothstep(0, 1, before);
    blendPoses(this.sole, this.sole, this.#landing, left > 1e-9 ? 1 - (1 - smoothstep(0, 1, progress)) / left : 1);
    this.#progress = progress;
    this.planted = progress === 1;
  }

  /** Chooses where to land: the foot's place as it will be, on whatever ground is there. */
  #aim({ on, velocity, floor, scale }: Stance, build: LegBuild, aheadSeconds: number): void {
    const { position, rotation } = this.#landing;
    this.#sinceProbe = 0;
    copyPose(this.#landing, this.place);
    if (on !== 'ground') return;
    vec3.scaleAndAdd(position, position, velocity, aheadSeconds);
    // Stairs rise by less than their run. Anything steeper is furniture or a drop.
    const range = 0.25 + 0.8 * Math.min(1.5, aheadSeconds * vec3.length(velocity));
    const ball = this.#heightAt(position, floor, range, normal);
    position[1] = Number.isNaN(ball) ? floor : ball;
    if (!Number.isNaN(ball) && normal[1] > MIN_UPRIGHT) {
      quat.normalize(turn, quat.set(turn, normal[2], 0, -normal[0], 1 + normal[1]));
      quat.multiply(rotation, turn, rotation);
    }
    // On the way down, the heel may still be over the stair above.
    pointToRoom(ankle, this.#landing, vec3.set(ankle, 0, 0, build.ankle[2]) as Vec3, scale);
    const rise = this.#heightAt(ankle, floor, range, unused) - ankle[1];
    if (rise > 0) position[1] += rise;
  }

  /** NaN if there is no ground within `range` of the floor's height. */
  #heightAt(at: ReadonlyVec3, floor: number, range: number, facing: Vec3): number {
    const distance = this.#cast(vec3.set(point, at[0], floor + range, at[2]) as Vec3, DOWN, 2 * range, facing);
    return distance > 0 && distance < Infinity ? floor + range - distance : Number.NaN;
  }

  /** Rolls the foot as little as lets the leg reach the ankle. False if no roll does. */
  #raiseHeel(build: LegBuild, scale: number): boolean {
    if (this.#reaches(0, build, scale)) return true;
    if (!this.#reaches(MAX_HEEL, build, scale)) {
      // A foot on its way forward keeps its toes up.
      if (this.#progress < 1) this.#reaches(MAX_HEEL * (1 - smoothstep(0.2, 0.6, this.#progress)), build, scale);
      return false;
    }
    let enough = MAX_HEEL;
    for (let by = MAX_HEEL / 2; by > 0.005; by /= 2) if (this.#reaches(enough - by, build, scale)) enough -= by;
    return this.#heel === enough || this.#reaches(enough, build, scale);
  }

  #reaches(heel: number, build: LegBuild, scale: number): boolean {
    this.#heel = heel;
    quat.multiply(this.foot, lifted.rotation, quat.set(turn, -Math.sin(heel / 2), 0, 0, Math.cos(heel / 2)));
    vec3.scaleAndAdd(ankle, lifted.position, vec3.transformQuat(ankle, build.ankle, this.foot), scale);
    return vec3.distance(ankle, this.root) <= (build.upper + build.lower) * scale;
  }

  /** Sets `place`, from a point on the middle line: `aside` of it, and `ahead`. */
  setPlace(middle: ReadonlyVec3, heading: number, aside: number, ahead: number, toeOut: number): void {
    const { position, rotation } = this.place;
    vec3.transformQuat(point, vec3.set(point, this.side * aside, 0, -ahead), headingToRotation(rotation, heading));
    vec3.add(position, middle, point);
    headingToRotation(rotation, heading - this.side * toeOut);
  }
}
