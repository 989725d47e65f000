import { DoubleSide, FrontSide, Mesh, MeshStandardMaterial, type Object3D } from 'three';
import type { RoomObject } from '../../shared/api/views.ts';
import { declared } from '../../shared/world/compiled.ts';
import type { Room } from '../core/api.ts';
import { plainColor } from './colors.ts';
import { shapeGeometry } from './geometry.ts';
import { Ropes } from './ropes.ts';
import type { DrawnRoom, StrokeMeshes } from './strokes/meshes.ts';

export type MeshMaker = (object: RoomObject) => Object3D | null | undefined;

interface Binding {
  readonly mesh: Object3D | null;
  readonly kind: string;
  /** The state that a plain mesh shows. The game's own meshes have none. */
  readonly state?: string | null;
}

/** Keeps one mesh at the pose of each of a room's objects, the ropes and springs between them, and strokes. */
export class ObjectMeshes {
  readonly #room: Pick<Room, 'world' | 'objects'>;
  readonly #parent: Object3D;
  readonly #make: MeshMaker | undefined;
  readonly #ropes: Ropes | null;
  #strokes: StrokeMeshes | undefined;
  #isDisposed = false;
  readonly #bindings = new Map<string, Binding>();
  readonly #plain = new Map<string, Mesh<ReturnType<typeof shapeGeometry>, MeshStandardMaterial>>();

  constructor(
    room: DrawnRoom,
    parent: Object3D,
    { mesh, ropes, strokes }: { mesh?: MeshMaker; ropes?: boolean; strokes?: boolean },
  ) {
    this.#room = room;
    this.#parent = parent;
    this.#make = mesh;
    this.#ropes = ropes === false ? null : new Ropes(room, parent);
    if (strokes !== false && declared(room.world).mechanics.includes('pens'))
      void import('./strokes/meshes.ts').then(({ StrokeMeshes }) => {
        if (!this.#isDisposed) this.#strokes = new StrokeMeshes(room, parent);
      });
  }

  get(id: string): Object3D | null {
    const object = this.#room.objects.get(id);
    return object ? this.#bindingOf(object).mesh : null;
  }

  bind(id: string, mesh: Object3D | null | undefined): void {
    const object = this.#room.objects.get(id);
    if (!object) throw new RangeError(`bind: the room has no object ${JSON.stringify(id)}`);
    this.#set(object, mesh ?? null);
    if (mesh === undefined) this.#bindings.delete(id);
  }

  // Compared each frame, not driven by events, so that a fresh snapshot after a resume is covered too.
  update(): void {
    this.#room.objects.forEach(this.#place);
    this.#ropes?.update();
    this.#strokes?.update();
    if (this.#bindings.size === this.#room.objects.size) return;
    for (const [id, { mesh }] of this.#bindings) {
      if (this.#room.objects.has(id)) continue;
      mesh?.removeFromParent();
      this.#bindings.delete(id);
    }
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#ropes?.dispose();
    this.#strokes?.dispose();
    for (const { mesh } of this.#bindings.values()) mesh?.removeFromParent();
    for (const { geometry, material } of this.#plain.values()) {
      geometry.dispose();
      material.dispose();
    }
  }

  readonly #place = (object: RoomObject): void => {
    const { mesh } = this.#bindingOf(object);
    if (!mesh) return;
    mesh.position.fromArray(object.position);
    mesh.quaternion.fromArray(object.rotation);
    mesh.scale.setScalar(object.scale);
  };

  #bindingOf(object: RoomObject): Binding {
    const binding = this.#bindings.get(object.id);
    const known = binding?.kind === object.kind;
    if (known && (binding.state === undefined || binding.state === object.state)) return binding;
    const made = known ? undefined : this.#make?.(object);
    return made === undefined ? this.#set(object, this.#plainMesh(object), object.state) : this.#set(object, made);
  }

  #set({ id, kind }: RoomObject, mesh: Object3D | null, state?: string | null): Binding {
    const binding = { mesh, kind, state };
    this.#bindings.get(id)?.mesh?.removeFromParent();
    this.#bindings.set(id, binding);
    if (mesh) this.#parent.add(mesh);
    return binding;
  }

  /** Each state has its own colour, so that a switch with only one shape is still seen to change. */
  #plainMesh({ kind: kindName, state }: RoomObject): Object3D | null {
    const kind = this.#room.world.definition.kinds[kindName];
    const shapes = kind?.use?.shapes ?? {};
    const shape = state !== null && Object.hasOwn(shapes, state) ? shapes[state] : kind?.shape;
    if (!kind || !shape || kind.zone) return null;
    const name = `${kindName} ${state}`;
    let model = this.#plain.get(name);
    if (!model) {
      const color = plainColor(this.#room.world.definition.kinds, kindName, state);
      const side = shape.type === 'mesh' ? DoubleSide : FrontSide;
      model = new Mesh(shapeGeometry(shape), new MeshStandardMaterial({ color, roughness: 0.7, side }));
      model.castShadow = model.receiveShadow = true;
      this.#plain.set(name, model);
    }
    return model.clone();
  }
}
