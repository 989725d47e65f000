import { type Claim, isHeld } from '../../../../shared/scene/state.ts';
import type { LiveObject } from '../../state/live-object.ts';
import { originOf, putBack } from './origins.ts';
import type { GrabParts } from './parts.ts';

/** Returns a function that gives the object back to where, and to whom, it belonged, as far as that still can be. */
export function prepareRollback(room: GrabParts, object: LiveObject): () => void {
  const { claim } = object;
  const origin = originOf(room, object);
  const links = linksFrom(room, object);
  return () => {
    if (claim && isHeld({ claim }) && hasHandsFor(room, object, claim)) {
      room.ledger.set(object, { ...claim, parent: null });
    } else {
      room.ledger.end(object, 'Cancelled');
      if (!object.kind.handle) putBack(room, object, origin);
    }
    for (const [child, parent] of links) if (!child.destroyed) room.ledger.link(child, parent);
  };
}

/** The object's own link and those of its descendants, parents first. */
function linksFrom(room: GrabParts, object: LiveObject): [LiveObject, LiveObject][] {
  if (!object.claim) return [];
  const parent = room.scene.get(object.claim.parent);
  const children = [...room.ledger.owner(object.claim).claims].filter(({ claim }) => claim?.parent === object.index);
  const below = children.flatMap((child) => linksFrom(room, child));
  return parent ? [[object, parent], ...below] : below;
}

function hasHandsFor(room: GrabParts, object: LiveObject, { player, grips }: Claim): boolean {
  const owner = room.players.get(player);
  return !!owner && grips.every(({ source }) => (owner.sources[source]?.held ?? object) === object);
}
