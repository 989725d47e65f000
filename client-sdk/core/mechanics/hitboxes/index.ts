import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Player } from '../../../../shared/api/views.ts';
import type { Pose } from '../../../../shared/math/pose.ts';
import { newVec3 } from '../../../../shared/math/vectors.ts';
import { HANDS, isNearLoose } from '../../../../shared/mechanics/hitboxes/hands.ts';
import { onAxis, partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { castShot, checkShot, type ShotTarget } from '../../../../shared/mechanics/hitboxes/shots.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import type { RoomEvents } from '../../api-events.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { sightingOf } from '../../sighting.ts';
import type { ShownPlayer } from '../../state.ts';
import '../../../index.ts';

export { hitboxesDefinition as definition } from '../../../../shared/mechanics/hitboxes/definition.ts';
export { hitboxesSchema as schema } from '../../../../shared/mechanics/hitboxes/schema.ts';

/** A swing is reported with what its player sees while a head is this near to the object. */
const SWING_RANGE = 1.5;
/** So is a block, which may meet a long weapon far from both heads. */
const BLOCK_RANGE = 3;
/** A touch that follows another within this time needs no packet of its own. */
const APART_MS = 100;

const axis = newVec3();

export function create(client: Client): ClientMechanic {
  const { world, scene, me, events, sender } = client;
  sender.aimsAtPlayers = true;
  const others = (): ShownPlayer[] => client.players.filter(({ number, away }) => number !== me.number && !away);
  const isNearOthers = ({ position }: Pose, range: number): boolean =>
    others().some(({ view }) => vec3.distance(position, view.head.position) < range);
  const hands = world.playerBody?.hands ? me.sources.slice(0, HANDS.length) : [];
  const heldRange = world.kinds.some(({ blocks }) => blocks) ? BLOCK_RANGE : SWING_RANGE;
  const radius = world.playerBody?.hands?.radius ?? 0;
  const touchedMs: number[] = [];
  let updatedMs = 0;
  const touches = ({ position }: Pose, player: ShownPlayer): boolean =>
    partsOf(world.playerBody, player).some(
      (part) => vec3.distance(position, onAxis(axis, part, player.view.head.position, position)) < part.radius + radius,
    ) ||
    [player.view.left, player.view.right].some(
      (other) => other && vec3.distance(position, other.position) < 2 * radius,
    );

  return {
    api: {
      castShot(origin, direction, options) {
        const targets = others().map(
          (other): ShotTarget<Player> => [other.view, other.view.head.position, partsOf(world.playerBody, other)],
        );
        return castShot({ scene, shooter: me.number, targets }, checkShot(origin, direction, options));
      },
    },
    records: {
      hit({ object, player, by, part, position, speed }): void {
        const ids = { object: objectId(world, object), player: playerId(player), by: by === null ? by : playerId(by) };
        events.emit('hit', { ...ids, part, position, speed } as RoomEvents['hit']);
      },
      touched({ player, by, source, part, position, speed }): void {
        events.emit('touched', { player: playerId(player), by: playerId(by), source, part, position, speed });
      },
      blocked({ cause, object, blocker, player, by, position, speed }): void {
        const things = { object: object === null ? null : objectId(world, object), blocker: objectId(world, blocker) };
        const people = { player: playerId(player), by: by === null ? null : playerId(by) };
        events.emit('blocked', { cause, ...things, ...people, position, speed });
      },
    },
    // A player who is alone sends few poses, and may be stepping into the way of something, or about to push it.
    needsPoses: () =>
      sender.isMoving &&
      (client.moving.size > 0 || hands.some((hand) => hand.valid && isNearLoose(scene, hand.position))),
    update(): void {
      sender.isSwinging = false;
      for (const { held } of me.sources)
        if (held) sender.isSwinging ||= isNearOthers(held, held.collider.radius * held.scale + heldRange);
      for (const hand of hands) {
        const isNear = hand.valid && !hand.held && isNearOthers(hand, SWING_RANGE);
        sender.isSwinging ||= isNear;
        if (!isNear || !others().some((other) => touches(hand, other))) continue;
        // A quick tag can be in and out between two packets.
        const lastMs = touchedMs[hand.index] ?? -Infinity;
        if (lastMs < updatedMs && client.nowMs - lastMs > APART_MS && client.online && !client.hidden)
          sender.send({ type: 'sighted', withPacket: true, sighting: sightingOf(client, true) });
        touchedMs[hand.index] = client.nowMs;
      }
      updatedMs = client.nowMs;
    },
  };
}
