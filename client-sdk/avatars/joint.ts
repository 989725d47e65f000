import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Object3D, Quaternion, Vector3 } from 'three';
import * as quat from '../../shared/math/quat.ts';
import { newQuat, newVec3, type Quat, type ReadonlyQuat, type ReadonlyVec3 } from '../../shared/math/vectors.ts';

const inverse = newQuat();
const local = newQuat();
const offset = newVec3();

/**
 * A node of one player's copy of a model. It is posed in room space, by how it has turned from the rest pose, so it does
 * not matter which way a file's bones point or how they are scaled.
 */
export class Joint {
  readonly position = newVec3();
  readonly rotation = newQuat();
  /** If set, the rotation that the joint follows, and the place that it is pinned to. */
  turn: ReadonlyQuat | null = null;
  pin: ReadonlyVec3 | null = null;
  readonly #node: Object3D;
  readonly #parent: Joint | null;
  /** From `turn` to the node's own rotation. */
  readonly #offset: Quat;
  readonly #restPosition: ReadonlyVec3;
  readonly #restRotation: ReadonlyQuat;
  readonly #scale: number;

  /** `node` must be in the rest pose, with its world matrix up to date. */
  constructor(node: Object3D, parent: Joint | null) {
    const [rotation, scale] = [new Quaternion(), new Vector3()];
    node.matrixWorld.decompose(new Vector3(), rotation, scale);
    this.#node = node;
    this.#parent = parent;
    this.#offset = newQuat(rotation.normalize().toArray());
    this.#restPosition = node.position.toArray();
    this.#restRotation = newQuat(node.quaternion.toArray());
    this.#scale = scale.y;
  }

  /** Has it follow a rotation, which in the rest pose is `rest`. */
  follow(turn: ReadonlyQuat, pin: ReadonlyVec3 | null = null, rest?: ReadonlyQuat): void {
    this.turn = turn;
    this.pin = pin;
    if (rest) quat.multiply(this.#offset, quat.conjugate(inverse, rest), this.#offset);
  }

  /** Call after its parent's. */
  pose(scale: number): void {
    const parent = this.#parent as Joint;
    const node = this.#node;
    quat.conjugate(inverse, parent.rotation);
    if (this.turn) {
      quat.multiply(local, inverse, quat.multiply(this.rotation, this.turn, this.#offset));
      node.quaternion.fromArray(local);
    } else quat.multiply(this.rotation, parent.rotation, this.#restRotation);
    if (this.pin) {
      vec3.transformQuat(offset, vec3.subtract(offset, vec3.copy(this.position, this.pin), parent.position), inverse);
      node.position.fromArray(vec3.scale(offset, offset, 1 / (parent.#scale * scale)));
    } else {
      vec3.transformQuat(offset, this.#restPosition, parent.rotation);
      vec3.scaleAndAdd(this.position, parent.position, offset, parent.#scale * scale);
    }
  }
}
