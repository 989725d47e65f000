import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf, headingToRotation, wrapAngle } from '../../shared/math/heading.ts';
import { carryPose, copyPose, type MutablePose, newPose, type Pose, pointToRoom } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import {
  clamp,
  FORWARD,
  newQuat,
  newVec3,
  type Quat,
  type ReadonlyVec3,
  rotationFromTurn,
  smoothstep,
  UP,
  type Vec3,
} from '../../shared/math/vectors.ts';
import { Arm } from './arm.ts';
import type { Build, Pair } from './build.ts';
import { Ground } from './ground.ts';
import { type Cast, Leg, type Stance } from './leg.ts';
import { ease } from './limb.ts';
import { ArmSwing } from './swing.ts';

/** What is known of a player on one frame, in room space. */
export interface Tracking {
  readonly eyes: Pose;
  /** The player's own guess at the way that their body faces. */
  readonly heading: number;
  readonly left: Pose | null;
  readonly right: Pose | null;
  /** The deck, seat or hold that the player moves with. It must be the same object from frame to frame. */
  readonly carrier: Pose | null;
  /** Where the hips rest. */
  readonly seat: Pose | null;
  readonly climbing: boolean;
}

/** A head that goes farther than this in a frame, and faster, has been teleported. */
const JUMP_METRES = 0.25;
const JUMP_SPEED = 12;
/** After a longer gap between frames, the body starts afresh. */
const MAX_SECONDS = 0.5;
/** How far the neck and the waist turn, in radians. */
const NECK_TWIST = 1.3;
const WAIST_TWIST = 0.6;
const MAX_LEAN = 1.5;
/** Soft knees and a stride lower the neck by this share of the leg's length, with no lean. */
const SLOUCH = 0.04;
/** Seen from above, the centre of mass is this far along the way from the hips to the neck. */
const MASS_SHARE = 0.4;
/** The hip joints are this far above a seat, and the head may be this far from the player's to keep them there. */
const SEAT_HEIGHT = 0.09;
const SEAT_SLACK = 0.2;

const point = newVec3();
const offset = newVec3();
const forward = newVec3();
const crown = newVec3();
const lean = newVec3();
const normal = newVec3();
const turn = newQuat();
const yaw = newQuat();

function limitTurn(angle: number, from: number, most: number): number {
  return from + clamp(wrapAngle(angle - from), -most, most);
}

function facing(out: Vec3, heading: number): Vec3 {
  return vec3.set(out, -Math.sin(heading), 0, -Math.cos(heading)) as Vec3;
}

/** `by` is level. It points the way to lean, and its length is the angle. */
function leaning(out: Quat, heading: number, by: ReadonlyVec3, share: number): void {
  rotationFromTurn(turn, vec3.set(offset, by[2], 0, -by[0]) as Vec3, share);
  quat.multiply(out, turn, headingToRotation(yaw, heading));
}

/** Places a joint under the one above it. */
function hang(joint: MutablePose, above: Pose, bone: ReadonlyVec3, scale: number): void {
  vec3.scaleAndAdd(joint.position, above.position, vec3.transformQuat(offset, bone, joint.rotation), -scale);
}

/** Works out a whole body from a head and two wrists. Rotations are from standing upright and facing -Z. */
export class Body {
  readonly build: Build;
  readonly head = newPose();
  readonly neck = newPose();
  readonly chest = newPose();
  readonly hips = newPose();
  readonly arms: Pair<Arm> = [new Arm(-1), new Arm(1)];
  readonly legs: Pair<Leg>;
  readonly ground: Ground;
  readonly #cast: Cast;
  readonly #stance: Stance = {
    on: 'nothing',
    scale: 1,
    seconds: 0,
    floor: 0,
    heading: 0,
    velocity: newVec3(),
    stepSeconds: 1,
    leadSeconds: 0,
    tempo: 1,
  };
  readonly #swing = new ArmSwing();
  readonly #legLength: number;
  readonly #trunkLength: number;
  #carrier: Pose | null = null;
  readonly #carrierWas = newPose();
  readonly #eyesWere = newPose();
  /** Over the middle of the feet, if they were where they belong, and as high as the eyes. */
  readonly #balance = newPose();
  readonly #velocity = newVec3();
  readonly #lean = newVec3();
  #isNew = true;
  #chestHeading = 0;
  /** From 0 when standing to 1 when walking. */
  #walking = 0;
  /** How far the neck is below its standing height. */
  #drop = 0;
  /** How far the body is drawn below the player's head, so that the feet reach the ground. */
  #sink = 0;
  #uneven = 0;

  constructor(build: Build, cast: Cast) {
    this.build = build;
    this.#cast = cast;
    this.legs = [new Leg(-1, cast), new Leg(1, cast)];
    this.ground = new Ground(cast);
    this.#legLength = build.legs[0].upper + build.legs[0].lower;
    this.#trunkLength = vec3.length(vec3.add(point, build.chest, build.neck));
  }

  /** `scale` multiplies the build. */
  solve(tracking: Tracking, scale: number, passedSeconds: number): void {
    const { build, head, chest, hips, arms, legs } = this;
    const stance = this.#stance;
    this.#carry(tracking.carrier);
    const moved = vec3.distance(tracking.eyes.position, this.#eyesWere.position);
    const jumped = this.#isNew || passedSeconds > MAX_SECONDS || moved > JUMP_METRES + JUMP_SPEED * passedSeconds;
    this.#isNew = false;
    copyPose(this.#eyesWere, tracking.eyes);
    stance.scale = scale;
    stance.seconds = jumped ? Infinity : passedSeconds;
    if (jumped) vec3.zero(this.#velocity);

    quat.copy(head.rotation, tracking.eyes.rotation);
    hang(head, tracking.eyes, build.eyes, scale);
    this.#turn(tracking);
    if (tracking.seat) this.#sit(tracking, tracking.seat);
    else this.#stand(tracking);

    arms[0].lap = arms[1].lap = tracking.seat ? 1 : smoothstep(0.2, 0.7, this.#drop / (this.#legLength * scale));
    arms[0].hips = arms[1].hips = Math.abs(build.legs[0].hip[0]);
    arms[0].solve(chest, tracking.left, build.arms[0], scale, stance.seconds);
    arms[1].solve(chest, tracking.right, build.arms[1], scale, stance.seconds);
    pointToRoom(legs[0].root, hips, build.legs[0].hip, scale);
    pointToRoom(legs[1].root, hips, build.legs[1].hip, scale);
    if (stance.on !== 'nothing') this.#timeSteps(tracking);
    legs[0].solve(stance, build.legs[0], legs[1]);
    legs[1].solve(stance, build.legs[1], legs[0]);
  }

  /** Whatever is remembered moves with the carrier, so a rider who stands still is still. */
  #carry(to: Pose | null): void {
    const from = this.#carrierWas;
    if (to && to === this.#carrier) {
      const by = wrapAngle(headingOf(to.rotation) - headingOf(from.rotation));
      this.#chestHeading += by;
      this.#stance.heading += by;
      vec3.transformQuat(this.#velocity, this.#velocity, headingToRotation(yaw, by));
      carryPose(this.#eyesWere, from, to);
      carryPose(this.#balance, from, to);
      this.ground.carry(from, to);
      this.legs[0].carry(from, to);
      this.legs[1].carry(from, to);
    }
    this.#carrier = to;
    if (to) copyPose(from, to);
  }

  /** People face what they look at and what their hands are doing, and their hips lag or follow their way. */
  #turn({ eyes, heading, left, right, seat }: Tracking): void {
    const stance = this.#stance;
    const { seconds, scale } = stance;
    const look = headingOf(eyes.rotation);
    facing(forward, look + wrapAngle(heading - look) / 2);
    if (left && right) {
      const arm = (this.build.arms[0].upper + this.build.arms[0].lower) * scale;
      vec3.subtract(point, vec3.lerp(point, left.position, right.position, 0.5), this.head.position);
      // Arms that hang and swing say less about the chest than arms that are held up.
      const raised = 0.25 + 0.35 * smoothstep(-1.3, -0.6, point[1] / arm);
      point[1] = 0;
      const inFront = smoothstep(0, 0.3, vec3.dot(point, forward) / arm);
      vec3.subtract(offset, right.position, left.position);
      vec3.set(offset, offset[2], 0, -offset[0]);
      const uncrossed = smoothstep(-0.3, 0.2, vec3.dot(offset, forward) / arm);
      vec3.scaleAndAdd(forward, forward, point, (0.8 * inFront) / arm);
      vec3.scaleAndAdd(forward, forward, offset, (raised * uncrossed) / arm);
    }
    // They face the way that they walk, too, unless that is sideways or back.
    vec3.normalize(point, stance.velocity);
    vec3.scaleAndAdd(forward, forward, point, this.#walking * Math.max(0, vec3.dot(point, facing(offset, look))));
    const wanted = Math.atan2(-forward[0], -forward[2]);
    const chest = this.#chestHeading + wrapAngle(wanted - this.#chestHeading) * ease(seconds, 0.06);
    this.#chestHeading = limitTurn(chest, look, NECK_TWIST);
    if (seat) {
      stance.heading = limitTurn(headingOf(seat.rotation), look, NECK_TWIST + WAIST_TWIST);
      this.#chestHeading = limitTurn(this.#chestHeading, stance.heading, WAIST_TWIST);
      return;
    }
    // The double angle lines the hips up with a way that leads backwards too, and leaves them be in a side step.
    const way = Math.atan2(-this.#velocity[0], -this.#velocity[2]) - this.#chestHeading;
    const hips = this.#chestHeading + 0.4 * this.#walking * Math.sin(2 * way);
    // Only standing feet hold the hips back.
    const eased = stance.heading + wrapAngle(hips - stance.heading) * ease(seconds, 0.2 - 0.15 * this.#walking);
    stance.heading = limitTurn(eased, this.#chestHeading, WAIST_TWIST);
  }

  /** Hangs the spine from the head. The lower back takes less of a lean than the chest, which also follows the head. */
  #hangSpine(by: ReadonlyVec3): void {
    const { build, head, neck, chest, hips } = this;
    const { scale, heading } = this.#stance;
    leaning(hips.rotation, heading, by, 0.85);
    vec3.transformQuat(crown, UP, head.rotation);
    vec3.scaleAndAdd(point, by, vec3.subtract(point, crown, by), 0.15);
    leaning(chest.rotation, this.#chestHeading, point, 1.15);
    quat.slerp(neck.rotation, chest.rotation, head.rotation, 0.5);
    hang(neck, head, build.head, scale);
    hang(chest, neck, build.neck, scale);
    hang(hips, chest, build.chest, scale);
  }

  #shift(by: ReadonlyVec3): void {
    vec3.add(this.head.position, this.head.position, by);
    vec3.add(this.neck.position, this.neck.position, by);
    vec3.add(this.chest.position, this.chest.position, by);
    vec3.add(this.hips.position, this.hips.position, by);
  }

  #stand(tracking: Tracking): void {
    const { build, head, neck, hips, legs, ground } = this;
    const stance = this.#stance;
    const { scale, seconds } = stance;
    const balance = this.#balance.position;
    const trunk = this.#trunkLength * scale;
    const leg = this.#legLength * scale;
    quat.slerp(neck.rotation, headingToRotation(yaw, this.#chestHeading), head.rotation, 0.6);
    hang(neck, head, build.head, scale);
    if (seconds === Infinity) vec3.set(balance, neck.position[0], tracking.eyes.position[1], neck.position[2]);
    ground.update(balance, build.eyeHeight * scale, -this.#velocity[1], seconds);
    const floor = ground.height;
    stance.floor = floor;
    const neckHeight = neck.position[1] - floor;
    const drop = Math.max(0, (build.hips[1] + build.chest[1] + build.neck[1]) * scale - neckHeight);
    this.#drop += (drop - this.#drop) * ease(seconds, 0.05);

    // The hips must stay off the ground, however low the head is.
    const angle = Math.max(this.#stoop(leg, trunk), Math.acos(clamp((neckHeight - 0.25 * leg) / trunk, 0.07, 1)));
    vec3.scale(
      lean,
      facing(forward, (this.#chestHeading + limitTurn(stance.heading, this.#chestHeading, 1)) / 2),
      angle,
    );
    vec3.add(point, build.chest, build.neck);
    vec3.scaleAndAdd(point, neck.position, forward, point[2] * scale - (1 - MASS_SHARE) * trunk * Math.sin(angle));
    point[1] = tracking.eyes.position[1];
    this.#pace(point, leg);
    vec3.copy(balance, point);

    vec3.scaleAndAdd(lean, lean, stance.velocity, 0.1 / Math.max(3, vec3.length(stance.velocity)));
    if (stance.on === 'ground' && seconds < Infinity) {
      // A head that moves while the feet stay takes the trunk with it, and leaves the hips over the feet.
      vec3.lerp(point, legs[0].place.position, legs[1].place.position, 0.5);
      vec3.subtract(point, point, vec3.lerp(offset, legs[0].sole.position, legs[1].sole.position, 0.5));
      point[1] = 0;
      vec3.scaleAndAdd(lean, lean, point, (0.5 * (1 - this.#walking)) / trunk / Math.max(1, vec3.length(point) / 0.2));
    }
    vec3.lerp(this.#lean, this.#lean, lean, ease(seconds, 0.05));
    this.#hangSpine(this.#lean);

    // With the legs straight, the ankles would be this far above their height.
    const spare = hips.position[1] - floor - leg - build.legs[0].ankle[1] * scale;
    const lowest = stance.on === 'ground' && seconds < Infinity ? Math.min(legs[0].level, legs[1].level) : floor;
    const uneven = floor - lowest > 0 ? Math.min(0.2, floor - lowest) : 0;
    const rising = Math.min(0.2, 0.25 * this.#walking * Math.abs(this.#velocity[1]));
    this.#uneven = Math.max(uneven, rising, this.#uneven * (1 - ease(seconds, 0.5)));
    // A real head dips with each stride, but one that a stick or a key moves does not.
    const stride = this.#walking * Math.max(this.#dipFor(0, leg), this.#dipFor(1, leg));
    const most = leg * (0.025 + 0.06 * this.#walking) + this.#uneven;
    const stands = spare < most + (stance.on === 'ground' ? 0.05 : 0.03) * leg;
    const sink = stands ? clamp(spare + uneven + stride + 0.01 * leg, 0, most) : 0;
    this.#sink += (sink - this.#sink) * ease(seconds, 0.05);
    this.#shift(vec3.set(point, 0, -this.#sink, 0) as Vec3);

    if (!stands) return this.#leaveGround(tracking.climbing, leg);
    this.#setOn('ground');
    const crouch = smoothstep(0.05, 0.6, this.#drop / leg);
    const aside = Math.abs(build.legs[0].hip[0]) * scale * (1 - 0.2 * this.#walking) + leg * (0.02 + 0.08 * crouch);
    // The centre of mass is over the arch of the foot.
    this.#placeFeet(vec3.set(point, balance[0], floor, balance[2]) as Vec3, aside, 0.7, 0.12 + 0.25 * crouch);
  }

  /** How far the hips must dip for a foot that is ahead of them. One that is behind raises its heel instead. */
  #dipFor(i: 0 | 1, leg: number): number {
    const { velocity, scale } = this.#stance;
    vec3.subtract(point, this.legs[i].sole.position, this.hips.position);
    const ahead = vec3.dot(point, vec3.normalize(offset, velocity)) - this.build.legs[i].ankle[2] * scale;
    return leg - Math.sqrt(leg * leg - clamp(ahead, 0, 0.35 * leg) ** 2);
  }

  /** The lean that goes with the drop. The knees and the back share it, and someone who looks down uses more back. */
  #stoop(leg: number, trunk: number): number {
    const down = -vec3.transformQuat(point, FORWARD, this.head.rotation)[1];
    const ratio = 0.6 + 1.2 * smoothstep(0.25, 0.95, down);
    const slouch = SLOUCH * leg;
    const drop = (this.#drop * this.#drop * this.#drop) / (this.#drop * this.#drop + 4 * slouch * slouch);
    let angle = 0;
    for (let by = MAX_LEAN / 2; by > 0.001; by /= 2) {
      const knees = Math.min((angle + by) / ratio, Math.PI / 2);
      if (leg * (1 - Math.cos(knees)) + trunk * (1 - Math.cos(angle + by)) < drop) angle += by;
    }
    return angle;
  }

  /** Faster walkers take both longer and quicker steps. */
  #pace(balance: ReadonlyVec3, leg: number): void {
    const stance = this.#stance;
    const { seconds, velocity } = stance;
    if (seconds > 0 && seconds < Infinity) {
      vec3.scale(offset, vec3.subtract(offset, balance, this.#balance.position), 1 / seconds);
      vec3.lerp(this.#velocity, this.#velocity, offset, ease(seconds, 0.1));
    }
    const speed = vec3.length(vec3.set(velocity, this.#velocity[0], 0, this.#velocity[2]));
    this.#walking = smoothstep(0.2, 0.8, speed);
    vec3.scale(velocity, velocity, this.#walking);
    // A leg swings as a pendulum does, so its time goes with the root of its length.
    stance.stepSeconds = Math.sqrt(leg) * clamp(0.66 - 0.11 * speed, 0.3, 0.4 + 0.14 * this.#walking);
    stance.leadSeconds = Math.min(0.45 * stance.stepSeconds, (0.3 * leg) / Math.max(speed, 0.1));
  }

  /** A climber's feet go to the wall, if there is one. Otherwise they hang. */
  #leaveGround(climbing: boolean, leg: number): void {
    const { hips, build } = this;
    const stance = this.#stance;
    const aside = Math.abs(build.legs[0].hip[0]) * stance.scale;
    vec3.scaleAndAdd(point, hips.position, UP, -0.75 * leg);
    const wall = climbing ? this.#cast(point, facing(forward, stance.heading), 0.7 * leg, normal) : Infinity;
    this.#setOn(wall < Infinity ? 'wall' : 'nothing');
    vec3.zero(stance.velocity);
    stance.stepSeconds = 0.25;
    if (wall < Infinity) vec3.scaleAndAdd(point, point, forward, wall - 0.05);
    else point[1] -= 0.21 * leg + build.legs[0].ankle[1] * stance.scale;
    this.#placeFeet(point, aside + (wall < Infinity ? 0.1 * leg : 0), wall < Infinity ? 0 : 0.5, 0.3);
  }

  #sit({ eyes }: Tracking, seat: Pose): void {
    const { build, hips, neck, ground } = this;
    const stance = this.#stance;
    const { scale, seconds } = stance;
    const { upper, lower, ankle, hip } = build.legs[0];
    const rest = vec3.scaleAndAdd(this.#balance.position, seat.position, UP, SEAT_HEIGHT * scale) as Vec3;
    // The trunk leans from the seat towards the head. Each pass takes out most of what the last one missed by.
    for (let passes = seconds === Infinity ? 6 : 1; passes > 0; passes--) {
      this.#hangSpine(this.#lean);
      vec3.subtract(point, hips.position, rest)[1] = 0;
      vec3.scaleAndAdd(this.#lean, this.#lean, point, 0.7 / (this.#trunkLength * scale));
      vec3.scale(this.#lean, this.#lean, 1 / Math.max(1, vec3.length(this.#lean)));
    }
    this.#hangSpine(this.#lean);
    vec3.subtract(point, rest, hips.position);
    this.#shift(vec3.scale(point, point, 1 / Math.max(1, vec3.length(point) / SEAT_SLACK)) as Vec3);

    vec3.scaleAndAdd(point, hips.position, facing(forward, stance.heading), upper * scale);
    ground.update(point, lower * scale, 0, seconds);
    stance.floor = ground.height;
    const depth = (hips.position[1] - stance.floor) / scale - ankle[1];
    const reaches = depth < 1.3 * lower;
    this.#setOn(reaches ? 'ground' : 'nothing');
    // From a low seat the shins slope forwards.
    if (reaches) vec3.scaleAndAdd(point, point, forward, 0.7 * scale * Math.sqrt(Math.max(0, lower ** 2 - depth ** 2)));
    point[1] = reaches ? stance.floor : point[1] - (lower + ankle[1]) * scale;
    vec3.zero(stance.velocity);
    vec3.zero(this.#velocity);
    stance.stepSeconds = 0.3;
    this.#walking = this.#drop = this.#sink = 0;
    this.#placeFeet(point, (Math.abs(hip[0]) + 0.08 * upper) * scale, 0.8, 0.12);
    vec3.set(this.#balance.position, neck.position[0], eyes.position[1], neck.position[2]);
  }

  #setOn(on: Stance['on']): void {
    if (on !== this.#stance.on) this.legs[0].planted = this.legs[1].planted = false;
    this.#stance.on = on;
  }

  /** `ahead` is in lengths from the ankle to the ball of the foot. */
  #placeFeet(middle: ReadonlyVec3, aside: number, ahead: number, toeOut: number): void {
    const { heading, scale } = this.#stance;
    const ball = ahead * this.build.legs[0].ankle[2] * scale;
    this.legs[0].setPlace(middle, heading, aside, ball, toeOut);
    this.legs[1].setPlace(middle, heading, aside, ball, toeOut);
  }

  #timeSteps(tracking: Tracking): void {
    const { legs, build } = this;
    const stance = this.#stance;
    const swing = this.#swing;
    swing.update(tracking.left, tracking.right, facing(forward, stance.heading), stance.stepSeconds, stance.seconds);
    const ahead = vec3.dot(forward, vec3.normalize(point, stance.velocity));
    const trust = swing.strength * Math.max(0, ahead);
    const next = legs[0].planted || (!legs[1].planted && legs[1].progress > legs[0].progress) ? legs[1] : legs[0];
    const phase = Math.PI * (next.progress + next.side / 2);
    stance.tempo = 1 + 0.5 * trust * this.#walking * clamp(wrapAngle(swing.phase - phase), -1, 1);
    if (!legs[0].planted || !legs[1].planted) return;
    const left = legs[0].urge(stance, build.legs[0]);
    const right = legs[1].urge(stance, build.legs[1]);
    if (Math.max(left, right) <= 1) return;
    // With little to choose between the feet, the one goes first whose opposite hand is swinging forward.
    if (left + 0.5 * trust * Math.cos(swing.phase) > right) legs[0].step(stance, legs[1]);
    else legs[1].step(stance, legs[0]);
  }
}
