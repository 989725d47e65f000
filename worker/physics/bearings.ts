import type { Collider as Piece } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Collider, rayToCollider } from '../../shared/math/collider.ts';
import { copyPose, type MutablePose, type Pose, pointToRoom } from '../../shared/math/pose.ts';
import { angleBetween, newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { mayPass } from '../../shared/world/filters.ts';
import { type Body, type Neighbourhood, radiusOf, type Subject, strikes, TICK_S } from './bodies.ts';
import { convexPiecesOf, extentOf } from './colliders.ts';
import { supportOf } from './contacts.ts';
import { readVector } from './rapier.ts';
import { APPROACH, CONTACT_MARGIN, SLOP } from './tolerances.ts';

/** A hand that goes further down than this means to crush. */
const MAX_LIFT = 0.1;
/** In m/s. Anything faster is a blow, and anything that moves faster than `RESTING_SPEED` is not lying anywhere. */
const SETTING_SPEED = 2.5;
const RESTING_SPEED = 0.5;
/** The cosine of the steepest surface that a thing can be set on. A steeper one is being pushed aside. */
const LEVEL = 0.7;
/** How far from a contact towards a body's core to look for what is underneath, so that an uneven pile counts. */
const INWARDS = 0.25;

const normal = newVec3();
const pressed = newVec3();
const work = newVec3();

/**
 * Nothing stops a real hand, and Rapier lets nothing stop a held body, so one that is set down too low would burst the
 * pile under it. The engine therefore keeps its body on top of the pile, and lets go of it from there.
 */
export class Bearings<Item extends Subject> {
  readonly #neighbourhood: Neighbourhood<Item>;
  readonly #up: ReadonlyVec3;
  readonly #down: Vec3;
  readonly #borne = new WeakSet<Body<Item>>();

  constructor(neighbourhood: Neighbourhood<Item>, up: ReadonlyVec3) {
    this.#neighbourhood = neighbourhood;
    this.#up = up;
    this.#down = vec3.negate(newVec3(), up) as Vec3;
  }

  /** Where a body can go from where it is: to `wanted`, or if it is held, as far above that as keeps it out of piles. */
  place(out: MutablePose, body: Body<Item>, wanted: Pose): MutablePose {
    copyPose(out, wanted);
    const { from } = body;
    const wasBorne = this.#borne.delete(body);
    if (body.options.mode !== 'held') return out;
    const turn = angleBetween(from.rotation, wanted.rotation) * radiusOf(body);
    const travel = vec3.distance(from.position, wanted.position) + turn;
    if (travel > SETTING_SPEED * TICK_S + (wasBorne ? MAX_LIFT : 0)) return out;

    let lift = 0;
    for (const lower of this.#neighbourhood.near(wanted.position, radiusOf(body) + travel)) {
      if (lower.options.mode !== 'free' || strikes(body, lower) || mayPass(body.item, lower.item)) continue;
      const needed = this.#liftOver(lower, body, wanted, travel + CONTACT_MARGIN);
      if (needed > lift && this.#isFirm(lower)) lift = needed;
    }
    if (lift > 0) this.#borne.add(body);
    vec3.scaleAndAdd(out.position, out.position, this.#up, Math.min(lift, MAX_LIFT));
    return out;
  }

  /**
   * How far above `wanted` a body clears the surfaces of another that are under it now, and at most `within` away.
   * It leaves the place in `pressed`. Rapier's distances between cards can be millimetres out, so only its normals count.
   */
  #liftOver(lower: Body<Item>, body: Body<Item>, wanted: Pose, within: number): number {
    let lift = 0;
    const tops = convexPiecesOf(lower.item.collider, lower.scale, lower.from);
    for (const [i, piece] of convexPiecesOf(body.collider as Collider, body.scale, wanted).entries()) {
      for (const [j, top] of tops.entries()) {
        const contact = lower.pieces[j]?.contactCollider(body.pieces[i] as Piece, within);
        const level = contact ? vec3.dot(readVector(normal, contact.normal1), this.#up) : 0;
        if (!contact || level < LEVEL) continue;
        const overlap =
          extentOf(top, lower.scale, normal) + extentOf(piece, body.scale, vec3.negate(work, normal) as Vec3);
        const needed = (overlap + SLOP / 2) / level;
        if (needed > lift) readVector(pressed, contact.point1);
        lift = Math.max(lift, needed);
      }
    }
    return lift;
  }

  /** Whether a body cannot give way at `pressed`. The end of a seesaw can, and so can a balloon. */
  #isFirm(body: Body<Item>): boolean {
    const { item } = body;
    if (vec3.length(item.linear) > RESTING_SPEED) return false;
    vec3.lerp(pressed, pressed, pointToRoom(work, item, item.collider.core, item.scale), INWARDS);
    return this.#neighbourhood.near(item.position, radiusOf(body) + CONTACT_MARGIN).some((under) => {
      const contact = under === body ? null : supportOf(under, body, this.#up, CONTACT_MARGIN);
      if (!contact) return false;
      const depth = vec3.dot(vec3.subtract(work, pressed, readVector(work, contact.point1)), this.#up);
      return rayToCollider(under.item.collider, under.item, pressed, this.#down, depth + APPROACH, work) < Infinity;
    });
  }
}
