import { copyPlacement, newPose, type Placement } from '../../../shared/math/pose.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import type { Velocity } from '../../../shared/math/velocity.ts';
import { startingObject } from '../../../shared/scene/field-table.ts';
import { spawnedStart } from '../../../shared/scene/scene.ts';
import { fixedAt } from '../../../shared/scene/state.ts';
import type { Kind, Start } from '../../../shared/world/compiled.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { Room } from '../core.ts';
import { announcePose } from '../motion/move.ts';
import type { LiveObject } from '../state/live-object.ts';
import { detach, setMount } from './mounting.ts';

/** Puts an object in the scene as it starts, or `at` where it has been moved to, telling nobody. */
export function addObject(room: Room, start: Start, at?: Placement): LiveObject {
  const object: LiveObject & { view: LiveObject['view'] } = {
    ...startingObject(start),
    linear: newVec3(),
    angular: newVec3(),
    start,
    storedData: start.data,
    children: new Set<LiveObject>(),
    displaced: !!at,
    destroyed: false,
    releasedMs: -Infinity,
    lag: 0,
    view: null as unknown as LiveObject['view'],
  };
  if (at) copyPlacement(object, at);
  object.view = room.views.addObject(object);
  room.scene.add(object);
  return object;
}

export function startAt(room: Room, index: number, kind: Kind, at: Placement): Start {
  const mount = kind.guide && fixedAt(newPose(at));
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
  for (const mechanic of room.mechanics) mechanic.onJump?.(object);
  return object;
}

/** Its fixed and moving parts go with it. What was only seated or stuck in it comes free. */
export function destroy(room: Room, object: LiveObject, cause: 'damage' | 'rules'): void {
  if (object.destroyed) return;
  object.destroyed = true;
  room.ledger.end(object, 'Cancelled');
  for (const child of [...object.children]) {
    const { body, portable, guide } = child.kind;
    if (guide || !(body || portable)) destroy(room, child, cause);
    else detach(room, child);
  }
  setMount(room, object, null);
  room.simulation.remove(object);
  room.rewind.forget(object);
  room.scene.remove(object);
  room.views.removeObject(object);
  for (const mechanic of room.mechanics) mechanic.onDestroy?.(object);
  room.changes.gone(object);
  room.saver.object(object);
  room.rules.notify('onDestroy', { object: object.view, cause });
}
