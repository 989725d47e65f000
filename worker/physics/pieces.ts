import type { ColliderDesc, Collider as Piece } from '@dimforge/rapier3d-simd-compat';
import { COMBINES, frictionOf, restitutionOf } from '../../shared/world/materials.ts';
import type { Body } from './bodies.ts';
import { SLOP } from './tolerances.ts';

// A body's colliders. Those that it no longer needs are pooled, since Rapier can panic if they are removed.

const FILTER_CONTACT_PAIRS = 1;
const DEFAULT_COLLISION_TYPES = 15;
/** With kinematic against fixed and against kinematic added. */
const HELD_COLLISION_TYPES = DEFAULT_COLLISION_TYPES | 8704 | 52224;

/** Adds a collider with the body's surface. */
export function attach(body: Body, description: ColliderDesc): Piece {
  const [friction, combine] = frictionOf(body.item.kind);
  description.setFriction(friction).setFrictionCombineRule(COMBINES.indexOf(combine));
  description.setRestitutionCombineRule(COMBINES.indexOf(restitutionOf(body.item.kind)[1]));
  const used = body.emptied.pop();
  if (used) refill(used, description);
  const piece = used ?? body.world.createCollider(description, body.rigid);
  updateCollider(body, piece);
  return piece;
}

export function detach(body: Body, piece: Piece): void {
  refill(piece, body.rapier.ColliderDesc.ball(SLOP).setDensity(0).setEnabled(false));
  body.emptied.push(piece);
}

export function refill(piece: Piece, description: ColliderDesc): void {
  piece.setShape(description.shape);
  piece.setTranslationWrtParent(description.translation);
  piece.setRotationWrtParent(description.rotation);
  piece.setContactSkin(description.contactSkin);
  piece.setCollisionGroups(description.collisionGroups);
  piece.setDensity(description.density);
  piece.setEnabled(description.enabled);
}

export function updateColliders(body: Body): void {
  for (const piece of [...body.pieces, ...body.standIns]) updateCollider(body, piece);
}

/** Sets everything about a collider that depends on the state of its body. */
function updateCollider(body: Body, piece: Piece): void {
  const { mode } = body.options;
  // A body that is pressed against a wall would chatter if it could bounce.
  piece.setRestitution(mode === 'driven' || body.braked ? 0 : restitutionOf(body.item.kind)[0]);
  const { COLLISION_EVENTS, NONE } = body.rapier.ActiveEvents;
  piece.setActiveEvents(mode === 'fixed' || mode === 'moved' ? NONE : COLLISION_EVENTS);
  piece.setActiveCollisionTypes(mode === 'held' ? HELD_COLLISION_TYPES : DEFAULT_COLLISION_TYPES);
  piece.setActiveHooks(body.filtered ? FILTER_CONTACT_PAIRS : 0);
}

/**
 * Has Rapier ask about the body's contacts, which also makes it find them afresh in each step.
 * That is kept for when it matters, since such a contact is less steady.
 */
export function filterContacts(body: Body, filtered: boolean): void {
  if (filtered === body.filtered) return;
  body.filtered = filtered;
  updateColliders(body);
}
