import { CylinderGeometry, Group, InstancedMesh, type Material, Object3D, SphereGeometry, Vector3 } from 'three';

const JOINTS = 25;
/** WebXR lists the wrist, then each digit from its base to its tip. */
const BASES = [1, 5, 10, 15, 20];
/** Bones across the knuckles and to the thumb fill the palm in. */
const WEBS = [
  [2, 6],
  [6, 11],
  [11, 16],
  [16, 21],
] as const;
const BONES = [
  ...Array.from({ length: JOINTS - 1 }, (_, i) => [BASES.includes(i + 1) ? 0 : i, i + 1] as const),
  ...WEBS,
];
const PALM = [0, 1, 2, 5, 6, 10, 11, 15, 16, 20, 21];
const UP = new Vector3(0, 1, 0);
const piece = new Object3D();
const span = new Vector3();

function radiusAt(joint: number): number {
  return joint === 0 ? 0.024 : PALM.includes(joint) ? 0.0135 : 0.009;
}

/** A tracked hand, in two draw calls. */
export class Fingers {
  readonly group = new Group();
  readonly #joints: InstancedMesh;
  readonly #bones: InstancedMesh;

  constructor(material: Material) {
    this.#joints = new InstancedMesh(new SphereGeometry(1, 10, 8), material, JOINTS);
    this.#bones = new InstancedMesh(
      new CylinderGeometry(1, 1, 1, 10, 1, true).translate(0, 0.5, 0),
      material,
      BONES.length,
    );
    for (const mesh of [this.#joints, this.#bones]) {
      mesh.frustumCulled = false;
      mesh.castShadow = true;
    }
    this.group.add(this.#joints, this.#bones).matrixAutoUpdate = false;
  }

  /** `joints` are in room space, so the pose of `hand`, which is the group's parent, is undone. */
  pose(joints: ArrayLike<number>, hand: Object3D): void {
    hand.updateMatrix();
    this.group.matrix.copy(hand.matrix).invert();
    this.group.matrixWorldNeedsUpdate = true;
    for (let i = 0; i < JOINTS; i++) {
      piece.position.fromArray(joints, 3 * i);
      piece.scale.setScalar(radiusAt(i));
      piece.updateMatrix();
      this.#joints.setMatrixAt(i, piece.matrix);
    }
    for (const [i, [from, to]] of BONES.entries()) {
      span.fromArray(joints, 3 * to).sub(piece.position.fromArray(joints, 3 * from));
      piece.scale.set(radiusAt(to), span.length(), radiusAt(to));
      piece.quaternion.setFromUnitVectors(UP, span.normalize());
      piece.updateMatrix();
      this.#bones.setMatrixAt(i, piece.matrix);
    }
    this.#joints.instanceMatrix.needsUpdate = this.#bones.instanceMatrix.needsUpdate = true;
  }

  dispose(): void {
    for (const mesh of [this.#joints, this.#bones]) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
  }
}
