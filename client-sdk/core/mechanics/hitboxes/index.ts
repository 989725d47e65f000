import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Player } from '../../../../shared/api/views.ts';
import type { ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { castShot, checkShot } from '../../../../shared/mechanics/hitboxes/shots.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import type { RoomEvents } from '../../api-events.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import type { ShownObject, ShownPlayer } from '../../state.ts';
import '../../../index.ts';

export { hitboxesDefinition as definition } from '../../../../shared/mechanics/hitboxes/definition.ts';
export { hitboxesSchema as schema } from '../../../../shared/mechanics/hitboxes/schema.ts';

/** A swing is reported with what its player sees while a head is this near to the object. */
const SWING_RANGE = 1.5;

export function create(client: Client): ClientMechanic {
  const { world, scene, me, events, sender } = client;
  const parts = partsOf(world.playerBody);
  sender.aimsAtPlayers = true;
  const others = (): ShownPlayer[] => client.players.filter(({ number, away }) => number !== me.number && !away);

  return {
    api: {
      castShot(origin, direction, options) {
        const targets = others().map(({ view }): [Player, ReadonlyVec3] => [view, view.head.position]);
        return castShot({ scene, shooter: me.number, parts, targets }, checkShot(origin, direction, options));
      },
    },
    records: {
      hit({ object, player, by, part, position, speed }): void {
        const ids = { object: objectId(world, object), player: playerId(player), by: by === null ? by : playerId(by) };
        events.emit('hit', { ...ids, part, position, speed } as RoomEvents['hit']);
      },
    },
    // A player who is alone sends few poses, and may be stepping into the way of something, or out of it.
    needsPoses: () => sender.isMoving && client.moving.size > 0,
    update(): void {
      sender.isSwinging = false;
      for (const { held } of me.sources)
        if (held) sender.isSwinging ||= others().some((other) => couldHit(held, other));
    },
  };
}

function couldHit({ position, collider, scale }: ShownObject, { view }: ShownPlayer): boolean {
  return vec3.distance(position, view.head.position) < collider.radius * scale + SWING_RANGE;
}
