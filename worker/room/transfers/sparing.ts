import type { Room } from '../core.ts';
import type { LiveObject } from '../state/live-object.ts';
import { gather } from './gathering.ts';
import type { Tie } from './parts.ts';

/**
 * What a reset leaves alone: all that has come from another room, except those of the world's own that no player has.
 * It is first freed from whatever the reset will move or destroy.
 */
export function spareArrivals(room: Room, tie: Tie): LiveObject[] {
  const { world, scene, players, mounts } = room;
  const arrived = [...scene.objects.values()].filter((object) => object.arrived);
  if (arrived.length === 0) return [];
  const groups = gather(room, [...players.values()], []);
  const borne = new Set(typeof groups === 'string' ? [] : groups.flatMap(({ objects }) => objects));
  const spared = arrived.filter((object) => object.index >= world.starts.length || borne.has(object));
  const ids = new Set<string | null>(spared.map(({ id }) => id));
  const homes = world.starts.flatMap(({ id, mount }) => (!ids.has(id) && mount?.socket !== null && mount) || []);
  for (const object of spared) {
    const parent = scene.parentOf(object);
    const isInTheWay = homes.some((home) => home.object === parent?.index && home.socket === object.mount?.socket);
    if (parent && (!ids.has(parent.id) || isInTheWay)) mounts.detach(object);
    tie(
      object,
      object.joints.filter(({ from }) => ids.has(from)),
    );
  }
  return spared;
}
