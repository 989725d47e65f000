import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { PoseInput, Poses } from '../../shared/api/views.ts';
import { aimToOffset } from '../../shared/math/aim.ts';
import {
  carryPoint,
  copyPose,
  inFrame,
  type MutablePose,
  newPose,
  pointToLocal,
  turnToFace,
} from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import {
  angleBetween,
  FORWARD,
  isFiniteVector,
  newQuat,
  newVec3,
  RADIANS_PER_DEGREE,
  type ReadonlyQuat,
  type ReadonlyVec3,
  type Vec3,
} from '../../shared/math/vectors.ts';
import type { Velocity } from '../../shared/math/velocity.ts';
import { noVelocity } from '../../shared/math/velocity.ts';
import { judgeSample } from '../../shared/scene/samples.ts';
import { EYE_HEIGHT } from '../../shared/world/limits.ts';
import type { FrameOptions } from './api.ts';
import { type ClientState, type Frame, findPlayer, type LocalFingers, type LocalSource } from './state.ts';
import { Torso } from './torso.ts';

// No neck does either in one frame, so the rig has jumped even if the game did not say so.
const JUMP_ANGLE = 15 * RADIANS_PER_DEGREE;
const JUMP_TURN_RATE = 900 * RADIANS_PER_DEGREE;
const JUMP_DISTANCE = 0.3;
const JUMP_SPEED = 20;
/** Poses that have stood this long are not moving any more. */
const STALE_MS = 250;
/** A longer gap between frames says nothing of how long the head has been turned. */
const MAX_FRAME_MS = 100;
/** In metres and radians. Rounding errors must not make a controller's aim seem to move in its hand. */
const AIM_NOISE = 0.0005;

const next = newPose();

/** The local player's poses, as the game gives them and as the room should take them. */
export class Input {
  headTracked = false;
  /** Since the last packet. */
  jumped = false;
  /** The moment that the poses belong to. */
  timeMs = 0;
  /** By source. Empty in a world without `fingers`. */
  fingers: readonly LocalFingers[] = [];
  readonly #client: ClientState;
  readonly #torso = new Torso();
  /** Until then, the head and the floor are where the room put them. */
  everTracked = false;
  #turnedMs = Number.NaN;
  #setMs = -Infinity;
  #updatesSinceSet = 0;

  constructor(client: ClientState) {
    this.#client = client;
  }

  set(poses: Poses, frame: FrameOptions | undefined): void {
    const { me, world, nowMs } = this.#client;
    const wasTracked = this.headTracked;
    this.headTracked = readPose(next, poses.head);
    const jumped = frame?.jumped || (this.headTracked && wasTracked && this.#headJumped());
    if (jumped) this.#jump();
    if (this.headTracked) {
      if (!this.everTracked) this.#torso.face(next.rotation);
      else if (jumped) this.#torso.turnWith(me.head.rotation, next.rotation);
      this.everTracked = true;
      copyPose(me.head, next);
      this.turnBody();
    }
    const timeMs = Number.isFinite(frame?.timeMs) ? (frame?.timeMs as number) : nowMs;
    for (const source of me.sources) {
      const pose = (poses as Record<string, PoseInput | null | undefined>)[world.sources[source.index] as string];
      source.tracked = readPose(source.raw, pose);
      this.fingers[source.index]?.set(source.raw, pose?.joints);
      if (source.tracked) {
        readAim(source, pose?.aim);
        source.meter.add(timeMs, inFrame(next, me.frame, source.raw));
      } else {
        source.meter.reset();
      }
    }
    this.timeMs = timeMs;
    this.#setMs = nowMs;
    this.#updatesSinceSet = 0;
  }

  /** The body goes on turning while the poses stand, so every frame calls this too. */
  turnBody(): void {
    const { me, nowMs } = this.#client;
    this.#torso.follow(me.head.rotation, Math.min(nowMs - this.#turnedMs || 0, MAX_FRAME_MS));
    this.#turnedMs = nowMs;
    me.heading = this.#torso.headingOn(me.frame);
  }

  /** Works out what the room will make of each source, taking the head for the eyes. */
  judge(): void {
    const { me, scene } = this.#client;
    for (const source of me.sources) {
      source.valid =
        source.tracked &&
        source.enabled &&
        source.allowed &&
        judgeSample(scene, source.held, me.head.position, source.raw, source.limits.maxOriginDistance, source) ===
          'accepted';
    }
  }

  updated(): void {
    this.#updatesSinceSet++;
  }

  measureThrow(source: LocalSource, point: ReadonlyVec3): Velocity {
    const stale = this.#updatesSinceSet > 2 || this.#client.nowMs - this.#setMs > STALE_MS;
    const { frame } = this.#client.me;
    if (stale || !frame) return stale ? noVelocity() : source.meter.measure(point);
    const velocity = source.meter.measure(pointToLocal(newVec3(), frame, point));
    for (const part of [velocity.linear, velocity.angular]) vec3.transformQuat(part, part, frame.rotation);
    return velocity;
  }

  /** From now on, poses are sent and throws are measured against this object, or with null against the room. */
  setFrame(frame: Frame | null): void {
    const { me } = this.#client;
    me.frame = frame;
    for (const source of me.sources) source.meter.reset();
  }

  /** Carries the standing poses to where the room has put the player, until the game gives new ones. */
  relocate(eyes: ReadonlyVec3, floor: ReadonlyVec3, facing: ReadonlyQuat | null, keepsHeight: boolean): void {
    const { head, floor: ground } = this.#client.me;
    const to = newVec3(eyes);
    const height = head.position[1] - ground[1];
    // The player may have walked up or down since they were last put on a floor.
    if (keepsHeight && this.headTracked && height > 0 && height < 2 * EYE_HEIGHT) to[1] = floor[1] + height;
    vec3.copy(ground, floor);
    this.carry(to, facing ? turnToFace(head.rotation, facing) : newQuat());
    if (facing) this.#torso.face(facing);
    this.turnBody();
    this.#jump();
  }

  /** Moves the standing poses as one, and turns them about the head. */
  carry(eyes: ReadonlyVec3, turn: ReadonlyQuat): void {
    const { head, sources } = this.#client.me;
    const from = newPose(head);
    vec3.copy(head.position, eyes);
    quat.multiply(head.rotation, turn, head.rotation);
    this.#torso.turnWith(from.rotation, head.rotation);
    this.turnBody();
    for (const { position, rotation, raw, aim } of sources) {
      for (const point of [position, raw.position, aim.origin]) carryPoint(point, from.position, head.position, turn);
      for (const each of [rotation, raw.rotation]) quat.multiply(each, turn, each);
      vec3.transformQuat(aim.direction, aim.direction, turn);
    }
  }

  #headJumped(): boolean {
    const { me, nowMs } = this.#client;
    const seconds = (nowMs - this.#setMs) / 1000;
    return (
      angleBetween(me.head.rotation, next.rotation) > Math.max(JUMP_ANGLE, JUMP_TURN_RATE * seconds) ||
      vec3.distance(me.head.position, next.position) > Math.max(JUMP_DISTANCE, JUMP_SPEED * seconds)
    );
  }

  #jump(): void {
    const { me } = this.#client;
    this.jumped = true;
    findPlayer(this.#client, me.number)?.jumps.add();
    for (const source of me.sources) source.meter.reset();
  }
}

/** False, with `out` untouched, for what devices report when they have lost track. */
function readPose(out: MutablePose, pose: PoseInput | null | undefined): boolean {
  if (!pose || !isFiniteVector(pose.position, 3) || !isFiniteVector(pose.rotation, 4)) return false;
  const lengthSquared = quat.squaredLength(pose.rotation as MutablePose['rotation']);
  if (!(lengthSquared > 1e-6 && lengthSquared < Infinity)) return false;
  copyPose(out, pose as MutablePose);
  quat.normalize(out.rotation, out.rotation);
  return true;
}

function readAim(source: LocalSource, given: PoseInput['aim']): void {
  const { aim, raw, aimOffset } = source;
  if (
    given &&
    isFiniteVector(given.origin, 3) &&
    isFiniteVector(given.direction, 3) &&
    vec3.length(given.direction as Vec3) > 0
  ) {
    vec3.copy(aim.origin, given.origin as Vec3);
    vec3.normalize(aim.direction, given.direction as Vec3);
    const { position, rotation } = aimToOffset(next, raw, aim);
    if (
      !aimOffset ||
      vec3.distance(position, aimOffset.position) > AIM_NOISE ||
      angleBetween(rotation, aimOffset.rotation) > AIM_NOISE
    )
      source.aimOffset = newPose(next);
  } else {
    source.aimOffset = null;
    vec3.copy(aim.origin, raw.position);
    vec3.transformQuat(aim.direction, FORWARD, raw.rotation);
  }
}
