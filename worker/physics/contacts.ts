import type { ShapeContact } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import type { Body } from './bodies.ts';
import { readVector, toVector } from './rapier.ts';
import { SKIN } from './tolerances.ts';

// These ask the shapes directly, so unlike Rapier's own contact pairs they need no step to have run.

/** The cosine of the steepest surface that counts as bearing weight. */
const MIN_SUPPORT = 0.3;
const FLUSH = 1e-6;

const normal = newVec3();

/** Contacts between the pieces of two bodies that are at most `within` apart. Normals point from `a` to `b`. */
function* contactsOf(a: Body, b: Body, within: number, up?: ReadonlyVec3): Iterable<ShapeContact> {
  for (const first of a.pieces) {
    if (a.groups.ignores(first, b.item.kind)) continue;
    for (const second of b.pieces) {
      if (b.groups.ignores(second, a.item.kind)) continue;
      const contact = first.contactCollider(second, within);
      if (!contact) continue;
      if (!up || Math.abs(contact.distance) > FLUSH) yield contact;
      else {
        // Faces that are exactly flush, as a world starts them, give any normal at all.
        const lifted = vec3.scaleAndAdd(normal, readVector(normal, second.translation()), up, 100 * FLUSH) as Vec3;
        yield first.contactShape(second.shape, toVector(lifted), second.rotation(), within) ?? contact;
      }
    }
  }
}

/** The nearest or deepest contact, if the bodies are at most `within` apart. */
export function closestContact(a: Body, b: Body, within: number): ShapeContact | null {
  let closest: ShapeContact | null = null;
  for (const contact of contactsOf(a, b, within))
    if (!closest || contact.distance < closest.distance) closest = contact;
  return closest;
}

/** A contact by which one body bears another that is at most `within` away. */
export function supportOf(lower: Body, upper: Body, up: ReadonlyVec3, within: number): ShapeContact | null {
  const skin = lower.item.collider.triangles > 0 ? SKIN : 0;
  for (const contact of contactsOf(lower, upper, within + skin, up))
    if (vec3.dot(readVector(normal, contact.normal1), up) > MIN_SUPPORT) return contact;
  return null;
}
