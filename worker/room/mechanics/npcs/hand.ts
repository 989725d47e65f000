import type { NpcHand } from '../../../../shared/api/npc.ts';
import { type Answer, cancelledAs, type ReleaseReason } from '../../../../shared/api/reasons.ts';
import type { Velocities } from '../../../../shared/api/views.ts';
import { aimAt, searchFocus } from '../../../../shared/mechanics/grab/search.ts';
import { playerNumber } from '../../../../shared/scene/scene.ts';
import { shareOf } from '../../../../shared/scene/shares.ts';
import { ANYONE } from '../../../../shared/scene/state.ts';
import * as field from '../../../../shared/world/fields.ts';
import { aimOf } from '../../poses/aims.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import type { NpcClient, NpcParts } from './npc-client.ts';

export function createHand({ scene }: NpcParts, player: LivePlayer, source: LiveSource, client: NpcClient): NpcHand {
  const focus = (): LiveObject | null => searchFocus(scene, player, source, aimOf(scene, player, source), null);

  function take(type: 'grab' | 'interact', id: string | undefined): Answer<string> {
    const object = id === undefined ? (source.held ?? focus()) : scene.byId.get(id);
    const aim =
      object && object !== source.held
        ? aimAt(scene, player, source, aimOf(scene, player, source), object, id === undefined)
        : null;
    const sighting = { source: source.index, object: object?.index ?? null, aim, seenMs: client.seenMs };
    return client.ask({ type, ...sighting, sinceRelease: false }, () => object?.id as string);
  }

  function letGo(reason: ReleaseReason, given: Velocities = {}): Answer<string> {
    const velocity = field.velocity(given, 'release');
    const object = source.held;
    const grip = shareOf(object?.claim, player.number)?.grips.find((held) => held.source === source.index)?.number;
    if (!object || grip === undefined) return client.refuse('InvalidTarget');
    const request = { source: source.index, object: object.index, grip, reason, ...velocity };
    return client.ask({ type: 'release', ...request }, () => object.id);
  }

  return {
    get held(): string | null {
      return source.held?.id ?? null;
    },
    get focus(): string | null {
      return focus()?.id ?? null;
    },
    grab: (id) => take('grab', id),
    interact: (id) => take('interact', id),
    release: (velocity) => letGo('Released', velocity),
    cancel: (reason) => letGo(cancelledAs(reason)),
    offer(id): Answer<string> {
      const object = source.held;
      if (!object) return client.refuse('InvalidTarget');
      // An id that is no player's becomes its own, which the room refuses.
      const to = id === undefined ? ANYONE : playerNumber(id) || player.number;
      return client.ask({ type: 'offer', source: source.index, object: object.index, to }, () => object.id);
    },
  };
}
