import type { Collider as Piece } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { directionToLocal, newPose, pointToLocal, poseToRoom } from '../../shared/math/pose.ts';
import { AXES } from '../../shared/math/primitives.ts';
import { type Branch, Triangles } from '../../shared/math/triangles.ts';
import { clamp, newVec3, type ReadonlyVec3 } from '../../shared/math/vectors.ts';
import { type Body, radiusOf } from './bodies.ts';
import { piecesOf } from './colliders.ts';
import { describePatch, type Part } from './patches.ts';
import { attach, detach, refill } from './pieces.ts';
import type { Rapier } from './rapier.ts';

const PATCH_TRIANGLES = 32;

/** A small branch of a mesh, which the engine has or is about to be given. */
export interface Patch {
  readonly mesh: MeshBody;
  readonly part: Part;
  readonly branch: Branch;
  piece: Piece | null;
  state: 'absent' | 'plain' | 'smooth';
  /** How many bodies could reach it. */
  users: number;
}

const placed = newPose();
const centre = newVec3();
const ahead = newVec3();
const nearest = newVec3();

/** The meshes of one body, and the patches of them that its engine has. */
export class MeshBody {
  readonly body: Body;
  readonly patches = new Map<Branch, Patch>();
  readonly #rapier: Rapier;
  readonly #parts: Part[];

  constructor(rapier: Rapier, body: Body, up: ReadonlyVec3) {
    this.#rapier = rapier;
    this.body = body;
    const { collider, scale } = body.item;
    this.#parts = piecesOf(collider, scale).flatMap(({ collider: { geometry }, ...pose }) => {
      if (!(geometry instanceof Triangles)) return [];
      poseToRoom(placed, body.item, pose);
      return { ...pose, triangles: geometry, scale, up: directionToLocal(newVec3(), placed, up) };
    });
  }

  /** Adds each patch within `reach` of a point, with how far it is out of the way from there to `next`. */
  find(point: ReadonlyVec3, next: ReadonlyVec3, reach: number, into: Map<Patch, number>): void {
    const { from } = this.body;
    if (vec3.distance(point, from.position) > reach + radiusOf(this.body)) return;
    for (const part of this.#parts) {
      poseToRoom(placed, from, part);
      pointToLocal(centre, placed, point, part.scale);
      pointToLocal(ahead, placed, next, part.scale);
      const visit = (branch: Branch): void => {
        const distance = distanceTo(branch, centre) * part.scale;
        if (distance > reach) return;
        if (branch.low && branch.high && branch.end - branch.start > PATCH_TRIANGLES) {
          visit(branch.low);
          visit(branch.high);
          return;
        }
        const patch = this.patches.get(branch) ?? { mesh: this, part, branch, piece: null, state: 'absent', users: 0 };
        this.patches.set(branch, patch);
        into.set(patch, distance + distanceTo(branch, ahead) * part.scale);
      };
      visit(part.triangles.root());
    }
  }

  /** Gives the engine a patch, unless it has one that is as good. */
  load(patch: Patch, smooth: boolean): void {
    if (patch.state === 'smooth' || (patch.state === 'plain' && !smooth)) return;
    patch.state = smooth ? 'smooth' : 'plain';
    const description = describePatch(this.#rapier, patch.part, patch.branch, smooth);
    if (!description) return;
    description.setCollisionGroups(this.body.groups.of(this.body.item.kind, patch.part.ignores, 'mesh'));
    if (patch.piece) refill(patch.piece, description);
    else {
      patch.piece = attach(this.body, description);
      this.body.pieces.push(patch.piece);
    }
    patch.piece.clearShapeCache();
  }

  unload(patch: Patch): void {
    this.patches.delete(patch.branch);
    patch.state = 'absent';
    if (!patch.piece) return;
    const { pieces } = this.body;
    pieces.splice(pieces.indexOf(patch.piece), 1);
    detach(this.body, patch.piece);
    patch.piece = null;
  }
}

function distanceTo({ min, max }: Branch, point: ReadonlyVec3): number {
  for (const axis of AXES) nearest[axis] = clamp(point[axis], min[axis], max[axis]);
  return vec3.distance(nearest, point);
}
