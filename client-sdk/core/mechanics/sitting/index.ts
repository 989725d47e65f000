import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Answer } from '../../../../shared/api/reasons.ts';
import type { Pose } from '../../../../shared/math/pose.ts';
import { newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { seatedEyes } from '../../../../shared/mechanics/sitting/definition.ts';
import { firstHit } from '../../../../shared/scene/rays.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import { matchesTags } from '../../../../shared/world/tags.ts';
import type { Hand } from '../../api.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { type Carrier, type LocalSource, ownPlayer, type Riding, type ShownObject } from '../../state.ts';
import '../../../index.ts';

export { sittingDefinition as definition } from '../../../../shared/mechanics/sitting/definition.ts';
export { sittingSchema as schema } from '../../../../shared/mechanics/sitting/schema.ts';

/** Sitting is not predicted: the rig moves when the room says `moved`. */
export function create(client: Client): ClientMechanic {
  const { world, scene, me, events, prediction } = client;
  let carrier: Carrier | null = null;
  /** The last `moved` that the head has been brought to the seat after. */
  let epoch = 0;

  function sit(id: string): Promise<Answer<string>> {
    return prediction.submit(
      { type: 'sit', source: null, target: id },
      { type: 'sit', object: scene.byId.get(id)?.index ?? null },
    );
  }

  function stand(): Promise<Answer> {
    return prediction.submit({ type: 'stand', source: null, target: null, reportAs: () => null }, { type: 'stand' });
  }

  function carrierOn(seat: ShownObject): Carrier {
    let hasStopped = false;
    return {
      object: seat,
      point: (seat.kind.sit as Pose).position,
      turns: true,
      step(): void {
        if (epoch === me.epoch) return;
        epoch = me.epoch;
        // Whether the player really sits or stands, their eyes go to a sitter's height.
        (client.riding as Riding).shift(vec3.subtract(newVec3(), seatedEyes(seat), me.head.position) as Vec3);
      },
      // The walk that brought a player to the seat does not take them off it again.
      walk(distance): void {
        if (distance === 0) hasStopped = true;
        else if (hasStopped && client.online && !prediction.awaits(null, 'stand')) void client.act(stand);
      },
    };
  }

  function follow(): void {
    const seat = client.watching ? null : scene.get(ownPlayer(client).confirmed.sittingOn);
    if (seat === (carrier?.object ?? null)) return;
    if (client.carrier === carrier) client.carrier = null;
    carrier = seat?.kind.sit ? carrierOn(seat) : null;
    client.carrier = carrier ?? client.carrier;
  }

  function extend(hand: Hand, source: LocalSource): void {
    const { interact } = hand;
    hand.interact = (id) => {
      const object = id === undefined ? (source.held ?? source.focus) : scene.byId.get(id);
      return object?.kind.sit && !object.kind.interact ? client.act(() => sit(object.id)) : interact(id);
    };
  }

  for (const source of me.sources) extend(client.hands[source.index] as Hand, source);

  return {
    api: { sit: (id) => client.act(() => sit(id)), stand: () => client.act(stand) },
    records: {
      seatChanged: ({ object, player, sat }) =>
        events.emit(sat ? 'sat' : 'stood', { object: objectId(world, object), player: playerId(player) }),
    },
    onPlayer: (player) => player.number === me.number && follow(),
    onConnect: follow,
    search(): void {
      for (const source of me.sources) {
        if (source.focus || source.held || !source.valid) continue;
        const { origin, direction } = source.aim;
        const isPassed = ({ kind }: ShownObject): boolean => !kind.sit && !kind.solid;
        const object = firstHit(scene.shapes, origin, direction, world.limits.rayReach, isPassed)?.object;
        if (object?.kind.sit && object !== carrier?.object && matchesTags(object.kind, source.tags))
          source.focus = object;
      }
    },
  };
}
