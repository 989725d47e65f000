import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Object3D, ShaderMaterial } from 'three';
import type { LiveStroke, Stroke } from '../../../shared/api/strokes.ts';
import type { Collider } from '../../../shared/math/collider.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../shared/math/vectors.ts';
import type { Room } from '../../core/api.ts';
import { internalsOf } from '../../internals.ts';
import { Batch } from './batch.ts';
import { Frames, strokeMaterial } from './material.ts';

export type DrawnRoom = Pick<Room, 'world' | 'objects' | 'strokes' | 'liveStrokes' | 'on'>;

/** How many points of finished strokes are taken in one frame, so that joining a full room stalls none for long. */
const POINTS_A_FRAME = 50_000;
const NUDGES = [0, 0.002, -0.002].map((by): Vec3 => [by, by, by]);
const normal = newVec3();
const beside = newVec3();

/** Draws all strokes in four draw calls at most: finished and growing, in the air and on canvases. */
export class StrokeMeshes {
  readonly #room: DrawnRoom;
  readonly #frames = new Frames();
  /** Each pair has the air's first. */
  readonly #materials: readonly ShaderMaterial[];
  readonly #finished: readonly Batch[];
  readonly #growing: readonly Batch[];
  /** Finished strokes that are in no batch yet. */
  readonly #waiting: Set<Stroke>;
  readonly #stops: readonly (() => void)[];

  constructor(room: DrawnRoom, parent: Object3D) {
    this.#room = room;
    this.#materials = [false, true].map((onCanvas) => strokeMaterial(this.#frames, onCanvas));
    // Before the game's own transparent things, such as glass in front of a canvas.
    this.#finished = this.#materials.map((material) => new Batch(parent, material, -2));
    this.#growing = this.#materials.map((material) => new Batch(parent, material, -1));
    this.#waiting = new Set(room.strokes.values());
    this.#stops = [
      room.on('drawn', ({ stroke }) => void this.#waiting.add(stroke)),
      room.on('erased', ({ stroke }) => {
        if (!this.#waiting.delete(stroke)) for (const batch of this.#finished) batch.remove(stroke);
      }),
    ];
  }

  update(): void {
    const { objects, liveStrokes } = this.#room;
    this.#frames.forgetGone(objects);
    let points = 0;
    for (const stroke of this.#waiting) {
      if (liveStrokes.some(({ id }) => id === stroke.id)) continue;
      this.#waiting.delete(stroke);
      this.#add(this.#finished, stroke);
      points += stroke.points.length;
      if (points > POINTS_A_FRAME) break;
    }
    for (const batch of this.#growing) batch.clear();
    for (const stroke of liveStrokes) this.#add(this.#growing, stroke);
    this.#frames.update(objects);
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    for (const part of [...this.#finished, ...this.#growing, ...this.#materials, this.#frames.uniform.value])
      part.dispose();
  }

  #add(batches: readonly Batch[], stroke: LiveStroke): void {
    const canvas = stroke.onCanvas ? internalsOf(this.#room).client.scene.byId.get(stroke.object ?? '') : undefined;
    const normalAt = canvas ? (point: ReadonlyVec3): ReadonlyVec3 => normalUnder(canvas.collider, point) : null;
    batches[Number(!!canvas)]?.add(stroke, this.#frames.slotOf(stroke.object), normalAt);
  }
}

/** A point lies just above its canvas, so the way to it from the surface is the normal. The rules may put one right on it. */
function normalUnder({ geometry }: Collider, point: ReadonlyVec3): ReadonlyVec3 {
  for (const nudge of NUDGES) {
    vec3.add(beside, point, nudge);
    const distance = geometry.nearest(beside, 1, normal);
    if (distance > 1e-7 && distance < 1) return vec3.normalize(normal, vec3.subtract(normal, beside, normal)) as Vec3;
  }
  return UP;
}
