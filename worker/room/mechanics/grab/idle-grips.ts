import { isParked, sharesOf } from '../../../../shared/scene/shares.ts';
import { type Claim, isHeld } from '../../../../shared/scene/state.ts';
import * as field from '../../../../shared/world/fields.ts';
import { copyData } from '../../../../shared/world/json.ts';
import { claimedIn } from '../../state/ledger.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { Transient } from '../../state/mechanic.ts';
import type { Origin } from './origins.ts';
import type { GrabParts } from './parts.ts';

interface Saved {
  readonly claim: Claim;
  readonly origin?: Omit<Origin, 'deck'> & { readonly deck: number | null };
}

/** Keeps the grips of players who sit still through a sleep. Indexes will do, since a sleep spans no deploy. */
export function idleGrips(room: GrabParts, origins: WeakMap<LiveObject, Origin>): Transient<[string, Saved]> {
  const { scene, players, ledger, simulation } = room;
  const save = (object: LiveObject): [string, Saved] => {
    const origin = origins.get(object);
    const claim = { ...(object.claim as Claim), parent: null };
    return [object.id, { claim, origin: origin && { ...origin, deck: origin.deck?.index ?? null } }];
  };
  return {
    check: field.pair(field.text, copyData) as field.Field<never>,
    save: () =>
      claimedIn(room)
        .filter((object) => isHeld(object) && isParked(object.claim))
        .map(save),
    restore(entries, slept): void {
      for (const [id, { claim, origin }] of slept ? entries : []) {
        const object = scene.byId.get(id);
        if (!object || !sharesOf(claim).every(({ player }) => players.has(player))) continue;
        ledger.write(object, claim);
        object.pull = object.travel;
        object.sentBy = ledger.owner(claim);
        if (origin) origins.set(object, { ...origin, deck: scene.get(origin.deck) });
        simulation.refresh(object);
      }
    },
  };
}
