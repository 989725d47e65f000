import * as vec3 from 'gl-matrix/esm/vec3.js';
import { InstancedMesh, LatheGeometry, type Material, Object3D, Sphere, Vector2, Vector3 } from 'three';
import { newPose, type Pose, poseToLocal, ROOM_FRAME } from '../../shared/math/pose.ts';
import type { ReadonlyVec3 } from '../../shared/math/vectors.ts';
import { Arm, type ArmBuild, wristOfGrip } from '../body/arm.ts';

/** Radius and distance along a bone of length 1. Its ends are round once it is scaled to an arm's proportions. */
const OUTLINE = [0, -0.17, 0.5, -0.147, 0.87, -0.085, 1, 0, 0.8, 1, 0.6, 1.07, 0, 1.11];
const UP = new Vector3(0, 1, 0);
/** From the eyes, which is where the default avatar's body has its origin. */
const BUILDS = [-1, 1].map(
  (side): ArmBuild => ({
    collar: [side * 0.03, -0.25, 0.08],
    shoulder: [side * 0.165, -0.255, 0.08],
    upper: 0.28,
    lower: 0.26,
  }),
);

const frame = newPose();
const wrist = newPose();
const piece = new Object3D();
const span = new Vector3();

/** The default avatar's arms, in one draw call. They always reach its gloves. */
export class Sleeves {
  readonly mesh: InstancedMesh;
  readonly #arms = [new Arm(-1), new Arm(1)] as const;

  constructor(material: Material) {
    const outline = Array.from({ length: OUTLINE.length / 2 }, (_, i) => new Vector2().fromArray(OUTLINE, 2 * i));
    this.mesh = new InstancedMesh(new LatheGeometry(outline, 12), material, 4);
    this.mesh.boundingSphere = new Sphere(new Vector3(), 2);
    this.mesh.castShadow = true;
    for (const index of [0, 1] as const) {
      this.#arms[index].stretch = Infinity;
      this.#draw(index, null, Infinity);
    }
  }

  /** `body` is the mesh's parent. `index` is 0 for the left. */
  pose(index: 0 | 1, body: Object3D, grip: Pose | null, joints: ArrayLike<number> | null, seconds: number): void {
    if (grip) {
      wristOfGrip(wrist, grip, this.#arms[index].side);
      if (joints) vec3.copy(wrist.position, joints as unknown as ReadonlyVec3);
      body.position.toArray(frame.position);
      body.quaternion.toArray(frame.rotation);
      poseToLocal(wrist, frame, wrist);
    }
    // A glove appears at once, so its arm must too.
    this.#draw(index, grip && wrist, grip ? Infinity : seconds);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.dispose();
  }

  #draw(index: 0 | 1, target: Pose | null, seconds: number): void {
    const arm = this.#arms[index];
    arm.solve(ROOM_FRAME, target, BUILDS[index] as ArmBuild, 1, seconds);
    this.#bone(2 * index, arm.root, arm.middle, 0.05, 1);
    // The forearm's round end stops at the wrist. With no glove there, the sleeve covers the hand.
    this.#bone(2 * index + 1, arm.middle, arm.end, 0.04, target ? 0.93 : 1.15);
    this.mesh.instanceMatrix.needsUpdate = true;
  }

  #bone(instance: number, from: ReadonlyVec3, to: ReadonlyVec3, radius: number, share: number): void {
    span.fromArray(to).sub(piece.position.fromArray(from));
    piece.scale.set(radius, span.length() * share, radius);
    piece.quaternion.setFromUnitVectors(UP, span.normalize());
    piece.updateMatrix();
    this.mesh.setMatrixAt(instance, piece.matrix);
  }
}
