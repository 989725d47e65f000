import type { Refusal } from '../../../../shared/api/reasons.ts';
import { checkUse, chooseAction, EXACT, holdMsOf, type User } from '../../../../shared/mechanics/use/check.ts';
import type { Client } from '../../core.ts';
import { ownPlayer, type ShownObject } from '../../state.ts';
import type { Runs } from './runs.ts';

export function userOf(client: Client): User {
  const { me, data } = client;
  const { view, useDefaults: defaults } = ownPlayer(client);
  return { player: me, view, data, defaults, tolerances: EXACT, isClient: true, isExempt: false };
}

/** How long this player must hold a press on the object. */
export function ownHoldMs(client: Client, object: ShownObject | null): number {
  return object ? holdMsOf(object, ownPlayer(client).useDefaults) : 0;
}

/** The room's check, with no tolerance and as if any hold were done. Only a press is subject to the cooldown. */
export function checkOwnUse(
  client: Client,
  runs: Pick<Runs, 'isBound'>,
  object: ShownObject | null,
  pressed: boolean,
): Refusal | null {
  const { scene, me, prediction } = client;
  return checkUse(scene, userOf(client), {
    ...chooseAction(me, object),
    object,
    sinceLastMs: pressed ? prediction.sinceLastMs('use') : Infinity,
    busy: runs.isBound || !!object?.use,
    heldMs: Infinity,
  });
}
