import {
  BackSide,
  CylinderGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  RingGeometry,
  SphereGeometry,
  Vector3,
} from 'three';
import type { PoseInput } from '../../shared/api/views.ts';
import type { TeleportAim } from '../controls/teleport.ts';

const MAX_DOTS = 32;
const UP = new Vector3(0, 1, 0);
const matrix = new Matrix4();
const direction = new Vector3();

/** What only the local player sees: pointing rays, the arc of a teleport or a throw, and the fade. */
export class Guides {
  readonly group = new Group();
  readonly #arcMaterial = new MeshBasicMaterial({ toneMapped: false });
  readonly #dots = new InstancedMesh(new SphereGeometry(0.011, 8, 6), this.#arcMaterial, MAX_DOTS);
  readonly #ring = new Mesh(new RingGeometry(0.2, 0.25, 32).rotateX(-Math.PI / 2), this.#arcMaterial);
  readonly #ray = new Mesh(
    new CylinderGeometry(0.0004, 0.002, 0.8, 6).translate(0, 0.44, 0),
    new MeshBasicMaterial({ transparent: true, opacity: 0.55, depthWrite: false }),
  );
  readonly #rays = { left: this.#ray, right: this.#ray.clone() };
  readonly #veil = new Mesh(
    new SphereGeometry(0.5, 12, 8),
    new MeshBasicMaterial({ color: 0, side: BackSide, transparent: true, depthTest: false, depthWrite: false }),
  );

  constructor() {
    this.#dots.frustumCulled = false;
    this.#veil.renderOrder = Number.MAX_SAFE_INTEGER;
    this.group.add(this.#dots, this.#ring, this.#rays.left, this.#rays.right, this.#veil);
  }

  showArc({ count, points, valid }: TeleportAim, landing: boolean): void {
    this.#dots.visible = count > 0;
    this.#ring.visible = count > 0 && valid && landing;
    if (count === 0) return;
    this.#arcMaterial.color.set(valid ? 0xffffff : 0xff5a4d);
    this.#dots.count = Math.min(count, MAX_DOTS) - 1;
    for (let i = 0; i < this.#dots.count; i++) {
      this.#dots.setMatrixAt(i, matrix.makeTranslation(this.#ring.position.fromArray(points[i + 1] ?? [])));
    }
    this.#dots.instanceMatrix.needsUpdate = true;
    this.#ring.position.y += 0.01;
  }

  showRay(side: 'left' | 'right', aim: PoseInput['aim']): void {
    const ray: Object3D = this.#rays[side];
    ray.visible = Boolean(aim);
    if (!aim) return;
    ray.position.fromArray(aim.origin);
    ray.quaternion.setFromUnitVectors(UP, direction.fromArray(aim.direction));
  }

  showFade(fade: number, head: ArrayLike<number>): void {
    this.#veil.visible = fade > 0;
    this.#veil.material.opacity = fade;
    this.#veil.position.fromArray(head);
  }

  dispose(): void {
    this.#dots.dispose();
    for (const { geometry, material } of [this.#dots, this.#ring, this.#ray, this.#veil]) {
      geometry.dispose();
      material.dispose();
    }
  }
}
