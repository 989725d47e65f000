import { CylinderGeometry, InstancedMesh, MeshStandardMaterial, Object3D, Quaternion, Vector3 } from 'three';
import type { Joint } from '../../shared/api/joints.ts';
import type { RoomObject } from '../../shared/api/views.ts';
import type { ReadonlyVec3 } from '../../shared/math/vectors.ts';
import type { Room } from '../core/api.ts';

const THICKNESS = 0.006;
const ROPE_PIECES = 12;
const COIL = { turns: 10, piecesEach: 6, radius: 0.025 };
const UP = new Vector3(0, 1, 0);
const from = new Vector3();
const to = new Vector3();
const down = new Vector3();
const last = new Vector3();
const next = new Vector3();
const way = new Vector3();
const turn = new Quaternion();
const piece = new Object3D();

/** Draws every rope and spring between the poses that its objects are drawn at, in one draw call. */
export class Ropes {
  readonly #room: Pick<Room, 'world' | 'objects'>;
  readonly #parent: Object3D;
  #mesh: InstancedMesh<CylinderGeometry, MeshStandardMaterial> | null = null;
  readonly #lines: Joint[] = [];

  constructor(room: Pick<Room, 'world' | 'objects'>, parent: Object3D) {
    this.#room = room;
    this.#parent = parent;
  }

  update(): void {
    this.#lines.length = 0;
    this.#room.objects.forEach(this.#collect);
    const count = this.#lines.reduce((sum, joint) => sum + piecesOf(joint), 0);
    if (count > (this.#mesh?.instanceMatrix.count ?? 0)) this.#grow(2 * count);
    const mesh = this.#mesh;
    if (!mesh) return;
    mesh.count = 0;
    down.fromArray(this.#room.world.definition.gravity ?? [0, -1, 0]).normalize();
    for (const joint of this.#lines) this.#draw(mesh, joint);
    mesh.instanceMatrix.needsUpdate = true;
  }

  dispose(): void {
    const mesh = this.#mesh?.removeFromParent();
    for (const part of [mesh, mesh?.geometry, mesh?.material]) part?.dispose();
  }

  readonly #collect = ({ id, joints }: RoomObject): void => {
    for (const joint of joints) if (joint.to === id && joint.length !== undefined) this.#lines.push(joint);
  };

  #grow(count: number): void {
    this.dispose();
    const geometry = new CylinderGeometry(THICKNESS, THICKNESS, 1, 6, 1, true).translate(0, 0.5, 0);
    this.#mesh = new InstancedMesh(geometry, new MeshStandardMaterial({ color: 0x7a6346, roughness: 0.9 }), count);
    this.#parent.add(Object.assign(this.#mesh, { name: 'ropes', castShadow: true, frustumCulled: false }));
  }

  #draw(mesh: InstancedMesh, joint: Joint): void {
    this.#locate(from, joint.from, joint.fromAnchor);
    this.#locate(to, joint.to, joint.toAnchor);
    const span = from.distanceTo(to);
    const { type, length = 0 } = joint;
    // The depth of a parabola that is about as long as the rope.
    const sag = 0.5 * Math.sqrt(Math.max(0, (length - span) * (length + span / 2)));
    const pieces = piecesOf(joint);
    turn.setFromUnitVectors(UP, way.subVectors(to, from).normalize());
    last.copy(from);
    for (let i = 1; i <= pieces; i++) {
      const share = i / pieces;
      const angle = (2 * Math.PI * i) / COIL.piecesEach;
      next.lerpVectors(from, to, share);
      if (type === 'rope') next.addScaledVector(down, 4 * sag * share * (1 - share));
      else if (i < pieces)
        next.addScaledVector(way.set(Math.cos(angle), 0, Math.sin(angle)).applyQuaternion(turn), COIL.radius);
      piece.position.copy(last);
      piece.scale.y = way.subVectors(next, last).length();
      piece.quaternion.setFromUnitVectors(UP, way.normalize());
      piece.updateMatrix();
      mesh.setMatrixAt(mesh.count++, piece.matrix);
      last.copy(next);
    }
  }

  #locate(out: Vector3, id: string | null, anchor: ReadonlyVec3): void {
    const object = this.#room.objects.get(id);
    out.fromArray(anchor);
    if (!object) return;
    out
      .multiplyScalar(object.scale)
      .applyQuaternion(turn.fromArray(object.rotation))
      .add(way.fromArray(object.position));
  }
}

function piecesOf({ type }: Joint): number {
  return type === 'rope' ? ROPE_PIECES : COIL.turns * COIL.piecesEach;
}
