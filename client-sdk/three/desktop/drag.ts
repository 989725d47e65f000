import { type Camera, MathUtils, Matrix4, Quaternion, Vector2, Vector3 } from 'three';
import type { HandleDefinition } from '../../../shared/api/definition.ts';
import type { RoomObject } from '../../../shared/api/views.ts';
import type { Arm } from './arm.ts';

const PROBE = 0.002;
const ONE = new Vector3(1, 1, 1);
const matrix = new Matrix4();
const point = new Vector3();
const turn = new Quaternion();
const frameTurn = new Quaternion();
const here = new Vector2();
const slope = new Vector2();

/** Moves a hand along a handle's own line or circle, to wherever is nearest the cursor on the screen. */
export class HandleDrag {
  readonly arm: Arm;
  readonly #handle: HandleDefinition;
  readonly #parent: RoomObject | undefined;
  // All in the parent's frame, so that a bow can be turned while its string is drawn.
  readonly #axis: Vector3;
  readonly #pivot: Vector3;
  readonly #spot: Vector3;
  readonly #gap: Vector3;
  readonly #rotation: Quaternion;
  readonly #range: readonly [number, number];
  #moved = 0;

  constructor(arm: Arm, object: RoomObject, handle: HandleDefinition, parent: RoomObject | undefined, spot: Vector3) {
    this.arm = arm;
    this.#handle = handle;
    this.#parent = parent;
    const toParent = this.#frame().clone().invert();
    const rotation = new Quaternion().fromArray(object.rotation);
    this.#axis = new Vector3().fromArray(handle.axis).applyQuaternion(rotation).transformDirection(toParent);
    this.#pivot = new Vector3().fromArray(handle.pivot ?? [0, 0, 0]).multiplyScalar(object.scale);
    this.#pivot.applyQuaternion(rotation).add(point.fromArray(object.position)).applyMatrix4(toParent);
    this.#spot = spot.clone().applyMatrix4(toParent);
    this.#gap = arm.position.clone().applyMatrix4(toParent).sub(this.#spot);
    this.#rotation = frameTurn.clone().invert().multiply(arm.rotation);
    const [least, most] = handle.range ?? [-Infinity, Infinity];
    this.#range = [least - object.travel, most - object.travel];
  }

  update(camera: Camera, cursor: Vector2): void {
    const frame = this.#frame();
    const stride = this.#handle.type === 'slider' ? 0.05 : 0.2;
    // Damped steps, so that an axis seen end on moves gently and a wheel never skips a half turn.
    for (let i = 0; i < 6; i++) {
      here.copy(this.#carry(this.#spot, this.#moved).applyMatrix4(frame).project(camera));
      slope.copy(
        this.#carry(this.#spot, this.#moved + PROBE)
          .applyMatrix4(frame)
          .project(camera),
      );
      slope.sub(here).divideScalar(PROBE);
      const change = (0.5 * slope.dot(here.subVectors(cursor, here))) / (slope.lengthSq() + 1e-3);
      if (!Number.isFinite(change)) break;
      this.#moved = MathUtils.clamp(this.#moved + MathUtils.clamp(change, -stride, stride), ...this.#range);
    }
    this.arm.moveTo(this.#carry(this.#spot, this.#moved).add(this.#gap).applyMatrix4(frame));
    // From afar the hand only shifts, since swinging it round the pivot could take it out of reach.
    const turns = this.#handle.type !== 'slider' && this.#gap.lengthSq() < 1e-6;
    turn.setFromAxisAngle(this.#axis, turns ? this.#moved : 0);
    this.arm.turnTo(turn.premultiply(frameTurn).multiply(this.#rotation));
  }

  #frame(): Matrix4 {
    const parent = this.#parent;
    frameTurn.identity();
    if (!parent) return matrix.identity();
    return matrix.compose(point.fromArray(parent.position), frameTurn.fromArray(parent.rotation), ONE);
  }

  #carry(from: Vector3, travel: number): Vector3 {
    if (this.#handle.type === 'slider') return point.copy(from).addScaledVector(this.#axis, travel);
    return point.subVectors(from, this.#pivot).applyAxisAngle(this.#axis, travel).add(this.#pivot);
  }
}
