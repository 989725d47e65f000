import { Matrix4, Quaternion, Vector3 } from 'three';
import { newPose } from '../../../shared/math/pose.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import type { Hand, Room } from '../../core/api.ts';
import type { Body } from './body.ts';

/** A controller's grip is pitched about this far above its ray, so one grip point suits a headset and a mouse. */
const GRIP_TILT = new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), Math.PI / 4);
const UP = new Vector3(0, 1, 0);
const matrix = new Matrix4();
const toHead = new Quaternion();
const turn = new Quaternion();
const offset = new Vector3();
const direction = newVec3();

/** One simulated hand. It is kept relative to the head, so that easing never makes it trail a walk or a turn. */
export class Arm {
  readonly hand: Hand;
  /** -1 for the left hand and 1 for the right. */
  readonly side: number;
  /** In room space. */
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  readonly pose = { ...newPose(), aim: { origin: newVec3(), direction: newVec3() } };
  readonly #room: Room;
  readonly #body: Body;
  readonly #local: Vector3;
  readonly #localRotation = GRIP_TILT.clone();

  constructor(room: Room, body: Body, name: 'left' | 'right') {
    this.#room = room;
    this.#body = body;
    this.hand = room.hands[name] as Hand;
    this.side = name === 'left' ? -1 : 1;
    this.#local = new Vector3(this.side * 0.25, -0.5, -0.3);
  }

  /** A little short of the limit, since the server's eyes trail a walking head. */
  get length(): number {
    return this.hand.limits.maxOriginDistance - 0.1;
  }

  /** Takes the place that another arm has, relative to its own head. */
  copy(other: Arm): void {
    this.#local.copy(other.#local);
    this.#localRotation.copy(other.#localRotation);
    this.#locate();
  }

  /** Goes `share` of the way to a point in the room. */
  moveTo(point: Vector3, share = 1): void {
    toHead.copy(this.#body.facing).invert();
    this.#local.lerp(offset.subVectors(point, this.#body.eyes).applyQuaternion(toHead), share);
    this.#locate();
  }

  turnTo(rotation: Quaternion, share = 1): void {
    this.#localRotation.slerp(toHead.copy(this.#body.facing).invert().multiply(rotation), share);
    this.#locate();
  }

  pointAt(point: Vector3, share = 1): void {
    this.turnTo(turn.setFromRotationMatrix(matrix.lookAt(this.position, point, UP)).multiply(GRIP_TILT), share);
  }

  /** Writes `pose`, kept within reach and on this side of any wall. */
  finish(aim: Vector3, ignore: readonly string[]): void {
    const { eyes, head } = this.#body;
    this.#locate();
    let distance = Math.min(offset.subVectors(this.position, eyes).length(), this.length);
    offset.normalize().toArray(direction);
    const wall = this.#room.castRay(head.position, direction, { solid: true, maxDistance: distance, ignore });
    // A hand on a hold pushes the body away from the wall, and so never goes into it.
    if (wall && !(this.hand.held && this.hand.held === this.#room.me.climbing))
      distance = Math.max(0, wall.distance - 0.02);
    this.position.copy(eyes).addScaledVector(offset, distance).toArray(this.pose.position);
    this.rotation.toArray(this.pose.rotation);
    eyes.toArray(this.pose.aim.origin);
    aim.toArray(this.pose.aim.direction);
  }

  #locate(): void {
    const { eyes, facing } = this.#body;
    this.position.copy(this.#local).applyQuaternion(facing).add(eyes);
    this.rotation.multiplyQuaternions(facing, this.#localRotation);
  }
}
