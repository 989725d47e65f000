import { vec3 } from 'gl-matrix';
import type { Player } from '../../../../shared/api/views.ts';
import { newSample } from '../../../../shared/math/history.ts';
import type { ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { castShot, checkShot } from '../../../../shared/mechanics/hitboxes/shots.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import { wireTime } from '../../../../shared/wire/downstream.ts';
import { MAX_SIGHTED, type Sighting } from '../../../../shared/wire/upstream.ts';
import type { RoomEvents } from '../../api-events.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { type ShownObject, type ShownPlayer, seenTime } from '../../state.ts';

/** A swing is reported with what its player sees while a head is this near to the object. */
const SWING_RANGE = 1.5;

const sample = newSample();

export function createHitboxes(client: Client): ClientMechanic {
  const { world, scene, me, events } = client;
  const parts = partsOf(world.playerBody);
  const others = (): ShownPlayer[] =>
    world.playerBody ? client.players.filter(({ number, away }) => number !== me.number && !away) : [];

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
    sighting(): Sighting {
      const distanceOf = ({ view }: ShownPlayer): number => vec3.distance(view.head.position, me.head.position);
      const moving = others().flatMap((player) => {
        const history = player.tickTimes;
        if (history.isEmpty) return [];
        const drawnMs = history.read(sample, player.playout).value;
        // One who has come to rest is in the same place at the objects' time.
        return history.goesPast(player.playout) || drawnMs > client.playout.timeMs ? [{ player, drawnMs }] : [];
      });
      const nearest = moving.sort((a, b) => distanceOf(a.player) - distanceOf(b.player)).slice(0, MAX_SIGHTED);
      return {
        seenMs: seenTime(client),
        players: nearest.map(({ player, drawnMs }) => ({ number: player.number, seenMs: wireTime(drawnMs) })),
      };
    },
    posesNeedSighting: () =>
      parts.length > 0 && me.sources.some(({ held }) => held && others().some((other) => couldHit(held, other))),
    messagesNeedPoses: world.playerBody !== null,
  };
}

function couldHit({ position, collider, scale }: ShownObject, { view }: ShownPlayer): boolean {
  return vec3.distance(position, view.head.position) < collider.radius * scale + SWING_RANGE;
}
