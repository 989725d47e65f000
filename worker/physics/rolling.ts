import type { Collider as Piece } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Collider } from '../../shared/math/collider.ts';
import { clampLength, newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import type { Kind } from '../../shared/world/compiled.ts';
import { type Body, bodyOf, STEP_S, velocityOf } from './bodies.ts';
import { convexPiecesOf } from './colliders.ts';
import { readVector, toVector } from './rapier.ts';
import { SLOP } from './tolerances.ts';

/** A body that is on a surface with `rolling`, in this tick. */
interface Roll {
  readonly body: Body;
  readonly surface: Body;
  readonly rolling: number;
  /** The way that all it touches holds it up. */
  readonly normal: Vec3;
  readonly radius: number;
}

interface Contact {
  readonly other: Body;
  readonly gap: number;
  /** The way that it pushes the body. */
  readonly normal: Vec3;
}

/** A surface that takes less of a body's weight than this share is only beside it. */
const MIN_LOAD = 0.1;
const SAME_GAP = SLOP / 20;

const [spin, across, torque, weight] = [newVec3(), newVec3(), newVec3(), newVec3()];
const radii = new WeakMap<Collider, number>();

/**
 * Rolling resistance as a surface gives it: a torque of up to `rolling` times the load times the radius, which holds a
 * body as dry friction does. Damping cannot hold anything on a slope, since it gives nothing at rest.
 */
export class Rolling {
  readonly #gravity: ReadonlyVec3;
  readonly #isUsed: boolean;
  readonly #rolls: Roll[] = [];

  constructor(kinds: readonly Kind[], gravity: ReadonlyVec3) {
    this.#gravity = gravity;
    this.#isUsed = kinds.some(({ surface }) => surface?.rolling !== undefined);
  }

  /** Call on each tick for each awake body, once it has been given the usual resistance. */
  update(body: Body): void {
    const { item, rigid, options } = body;
    const radius = this.#isUsed ? rollingRadius(item.collider) * item.scale : 0;
    const isUndamped = item.kind.body?.damping === 0;
    if (options.mode !== 'free' || (radius === 0 && !isUndamped)) return;
    vec3.scale(weight, this.#gravity, item.kind.body?.gravityScale ?? 1);
    const contacts = contactsOf(body);
    const bearing = contacts.filter(({ normal }) => vec3.dot(normal, weight) < -MIN_LOAD * vec3.length(weight));
    let surface: Body | undefined;
    for (const { other } of bearing) if (rollingOf(other) > rollingOf(surface)) surface = other;
    if (surface && radius > 0) {
      this.#rolls.push({ body, surface, rolling: rollingOf(surface), normal: normalOf(bearing), radius });
    } else if (contacts.length > 0 || !isUndamped) return;
    // It slows as a struck ball does on its path, and an undamped body that hangs or floats is not rolling at all.
    rigid.setAngularDamping(rigid.linearDamping());
  }

  /** Call before each step. A torque acts all through the step, as gravity does, where an impulse would let it creep. */
  resist(): void {
    for (const { body, surface, rolling, normal, radius } of this.#rolls) {
      const { rigid, item } = body;
      const mass = rigid.mass();
      const inertia = Math.min(...readVector(spin, rigid.principalInertia()));
      vec3.scale(weight, this.#gravity, mass * (item.kind.body?.gravityScale ?? 1));
      vec3.subtract(spin, body.recent[0].angular, velocityOf(surface).angular);
      vec3.scaleAndAdd(across, spin, normal, -vec3.dot(spin, normal));
      // What would stop it within the step, and keep its weight from starting it again.
      vec3.scale(torque, vec3.cross(torque, weight, normal), radius);
      vec3.scaleAndAdd(torque, torque, spin, -inertia / STEP_S);
      vec3.scaleAndAdd(torque, torque, across, (-mass * radius * radius) / STEP_S);
      clampLength(torque, rolling * radius * Math.max(0, -vec3.dot(weight, normal)));
      rigid.resetTorques(false);
      rigid.addTorque(toVector(torque), false);
    }
  }

  /** Call after a tick's steps. */
  finish(): void {
    for (const { body } of this.#rolls) body.rigid.resetTorques(false);
    this.#rolls.length = 0;
  }
}

function rollingOf(surface: Body | undefined): number {
  return surface?.item.kind.surface?.rolling ?? -1;
}

/** Of its largest round piece. What has only flat faces does not roll, and gets 0. */
function rollingRadius(whole: Collider): number {
  const radiusOf = ({ shape }: Collider): number => ('radius' in shape ? shape.radius : 0);
  const radius = radii.get(whole) ?? Math.max(0, ...convexPiecesOf(whole, 1).map(({ collider }) => radiusOf(collider)));
  radii.set(whole, radius);
  return radius;
}

/** Those of the last step. Rapier gives no impulses for a mesh, so gaps have to tell which of them bear. */
function contactsOf({ world, pieces, standIns }: Body): Contact[] {
  const pairs: [Piece, Piece | null][] = [];
  for (const piece of [...pieces, ...standIns]) world.contactPairsWith(piece, (other) => pairs.push([piece, other]));
  const contacts: Contact[] = [];
  for (const [piece, met] of pairs) {
    // It has been removed since that step.
    if (!met) continue;
    const other = bodyOf(met.parent());
    const skin = met.contactSkin();
    world.contactPair(piece, met, (manifold, flipped) => {
      let gap = Infinity;
      for (let i = 0; i < manifold.numContacts(); i++) gap = Math.min(gap, manifold.contactDist(i) - skin);
      if (!other || gap > SLOP) return;
      const normal = readVector(newVec3(), manifold.normal());
      contacts.push({ other, gap, normal: vec3.scale(normal, normal, flipped ? 1 : -1) as Vec3 });
    });
  }
  return contacts;
}

/** Both sides of a gutter count, and the edge of the next triangle does not. */
function normalOf(contacts: readonly Contact[]): Vec3 {
  const deepest = Math.min(...contacts.map(({ gap }) => gap));
  const sum = newVec3();
  for (const { gap, normal } of contacts) if (gap < deepest + SAME_GAP) vec3.add(sum, sum, normal);
  return vec3.normalize(sum, sum) as Vec3;
}
