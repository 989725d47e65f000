import type { Refusal } from '../../shared/api/reasons.ts';
import { actionOf, chooseAction } from '../../shared/mechanics/use/check.ts';
import type { Room } from '../core/api.ts';
import { checkOwnUse, ownHoldMs } from '../core/mechanics/use/user.ts';
import { internalsOf } from '../internals.ts';

/** What using an object would do now. A cursor can be on one that is not `room.prompt`. */
export function previewUse(room: Room, id: string): { refusal: Refusal | null; text: string | null; holdMs: number } {
  const { client } = internalsOf(room);
  const object = client.scene.byId.get(id) ?? null;
  return {
    refusal: checkOwnUse(client, { isBound: false }, object, false),
    text: (object && actionOf(object, chooseAction(client.me, object))?.prompt) ?? null,
    holdMs: ownHoldMs(client, object),
  };
}
