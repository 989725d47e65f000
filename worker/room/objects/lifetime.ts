import { noVelocity, type Velocity } from '../../../shared/mechanics/grab/throws.ts';
import { newPose, type Placement } from '../../../shared/math/pose.ts';
import { spawnedStart } from '../../../shared/scene/scene.ts';
import { fixedAt, startingObject } from '../../../shared/scene/state.ts';
import type { Start } from '../../../shared/world/compiled.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { Kind } from '../../../shared/world/kinds.ts';
import type { LiveObject, Room } from '../state.ts';
import { detach, setMount } from './mounting.ts';
import { announcePose } from './placing.ts';

/** Puts an object in the scene as it starts, telling nobody. */
export function addObject(room: Room, start: Start): LiveObject {
  const object = Object.assign(startingObject(start), noVelocity(), {
    start,
    storedData: start.data,
    children: new Set<LiveObject>(),
    displaced: false,
    destroyed: false,
    releasedMs: 0,
    lag: 0,
    ride: null,
    view: null as unknown as LiveObject['view'],
  });
  object.view = room.rules.views.addObject(object);
  room.scene.add(object);
  return object;
}

export function startAt(room: Room, index: number, kind: Kind, at: Placement): Start {
  const mount = kind.handle && fixedAt(newPose(at));
  return { ...spawnedStart(room.world, index, kind), ...at, mount };
}

export function spawn(room: Room, kind: Kind, at: Placement, data: Data, velocity: Velocity): LiveObject {
  const { scene, world, counts } = room;
  const { maxObjects, maxTriangles } = world.limits;
  if (scene.objects.size >= maxObjects) throw new RangeError(`TooManyObjects: the limit is ${maxObjects}`);
  if (kind.collider.triangles > 0) {
    const triangles = [...scene.objects.values()].reduce(
      (sum, { collider }) => sum + collider.triangles,
      kind.collider.triangles,
    );
    if (triangles > maxTriangles) throw new RangeError(`TooManyTriangles: the limit is ${maxTriangles}`);
  }
  const object = addObject(room, startAt(room, world.starts.length + counts.nextObject++, kind, at));
  Object.assign(object, velocity, { data, storedData: data });
  room.changes.object(object, 'kind');
  announcePose(room, object, true);
  room.simulation.letOut(object, null);
  room.saver.object(object);
  room.saver.meta();
  return object;
}

/** Its fixed and moving parts go with it. What was only seated or stuck in it comes free. */
export function destroy(room: Room, object: LiveObject, cause: 'damage' | 'rules'): void {
  if (object.destroyed) return;
  object.destroyed = true;
  room.ledger.end(object, 'Cancelled');
  for (const child of [...object.children]) {
    const { body, grab, handle } = child.kind;
    if (handle || !(body || grab)) destroy(room, child, cause);
    else detach(room, child);
  }
  setMount(room, object, null);
  room.simulation.remove(object);
  room.mechanisms.forget(object);
  room.rewind.forget(object);
  room.scene.remove(object);
  room.rules.views.removeObject(object);
  if (object.kind.target) room.locks.targetRemoved();
  room.changes.gone(object);
  room.saver.object(object);
  room.rules.notify('onDestroy', { object: object.view, cause });
}

export function damage(room: Room, object: LiveObject, amount: number): void {
  const full = object.kind.damage?.health;
  if (full === undefined || object.health === null || object.destroyed) return;
  object.health = Math.min(full, Math.max(0, Math.round((object.health - amount) * 1000) / 1000));
  room.changes.object(object, 'flags');
  room.saver.object(object);
  if (object.health === 0) destroy(room, object, 'damage');
}
