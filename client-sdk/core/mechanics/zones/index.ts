import {
  byVolume,
  heightAt,
  isInside,
  listInside,
  MAX_HEIGHT,
  noticesPlayer,
} from '../../../../shared/mechanics/zones/volumes.ts';
import { refParts } from '../../../../shared/scene/refs.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import type { RoomEvents } from '../../api-events.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import type { ShownObject } from '../../state.ts';
import '../../../index.ts';

export { zonesDefinition as definition } from '../../../../shared/mechanics/zones/definition.ts';
export { zonesSchema as schema } from '../../../../shared/mechanics/zones/schema.ts';

export function create(client: Client): ClientMechanic {
  const { world, scene, me, events, sender, input } = client;
  /** The zones that this client finds its own player in. */
  const around = new Set<ShownObject>();
  /** The objects in each zone, by its index. */
  const members = new Map<number | undefined, Set<ShownObject>>();

  function note(zone: ShownObject, inside: boolean): void {
    if (inside === around.has(zone)) return;
    if (inside) around.add(zone);
    else around.delete(zone);
    // A player who is alone hardly streams, so the room would hear of the crossing late.
    if (sender.isMoving) sender.need();
  }

  return {
    api: {
      inside(id) {
        const objects = [...(members.get(scene.byId.get(id)?.index) ?? [])].sort((a, b) => a.index - b.index);
        return listInside(scene, client.players, objects, id);
      },
    },
    onShown(object, before): void {
      const exists = scene.get(object.index) === object;
      if (object.zones === before.zones && exists) return;
      for (const zone of before.zones)
        if (members.get(zone)?.delete(object) && !members.get(zone)?.size) members.delete(zone);
      for (const zone of exists ? object.zones : []) members.set(zone, (members.get(zone) ?? new Set()).add(object));
    },
    records: {
      crossed({ zone, ref, entered }): void {
        const { player, object } = refParts(ref);
        const ids = {
          player: player === null ? null : playerId(player),
          object: object === null ? null : objectId(world, object),
        };
        events.emit(entered ? 'entered' : 'exited', { zone: objectId(world, zone), ...ids } as RoomEvents['entered']);
      },
    },
    search(): void {
      const eyes = me.head.position;
      const near = scene.indexOf(byVolume).near(eyes, MAX_HEIGHT);
      if (near.length + around.size === 0 || !input.headTracked) return;
      const height = heightAt(scene, eyes);
      for (const zone of around) if (!near.includes(zone)) note(zone, false);
      for (const zone of near)
        if (noticesPlayer(zone, me.number)) note(zone, isInside(zone, eyes, height, around.has(zone)));
    },
  };
}
