import { NO_SHAPE } from '../../../shared/math/collider.ts';
import { copyPlacement, newPose, type Placement } from '../../../shared/math/pose.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import type { Velocity } from '../../../shared/math/velocity.ts';
import { OBJECT_FIELDS, startingObject } from '../../../shared/scene/field-table.ts';
import { spawnedStart } from '../../../shared/scene/scene.ts';
import { fixedAt, reshape } from '../../../shared/scene/state.ts';
import type { Kind, Start } from '../../../shared/world/compiled.ts';
import type { PoseHistory } from '../motion/history.ts';
import type { Moves } from '../motion/moves.ts';
import type { Provisional } from '../motion/provisional.ts';
import type { Riding } from '../motion/riding.ts';
import { keepObject } from '../state/keeping.ts';
import type { DataHolder, LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';
import type { MountParts, Mounts } from './mounting.ts';

type Parts = MountParts &
  Pick<RoomState, 'world' | 'counts' | 'reserved' | 'views' | 'mechanics'> & {
    readonly moves: Moves;
    readonly history: PoseHistory;
    readonly provisional: Provisional;
    readonly riding: Riding;
    readonly mounts: Mounts;
  };

/** Adds objects to the room, changes their states and removes them. */
export class Lifetime {
  /** In the meshes of all objects. */
  triangles = 0;
  readonly #room: Parts;
  /** The world's own, by index. Rules may still hold their views when a reset brings them back. */
  readonly #destroyed = new Map<number, LiveObject>();

  constructor(room: Parts) {
    this.#room = room;
  }

  /** Puts an object in the scene as it starts, or `at` where it has been moved to, telling nobody. */
  add(start: Start, at?: Placement): LiveObject {
    const object: LiveObject = {
      ...startingObject(start),
      linear: newVec3(),
      angular: newVec3(),
      start,
      storedData: start.data,
      ownKeys: [],
      children: new Set<LiveObject>(),
      displaced: !!at,
      destroyed: false,
      releasedMs: -Infinity,
      sentBy: null,
      goal: null,
      lag: 0,
      view: null as unknown as LiveObject['view'],
    };
    if (at) copyPlacement(object, at);
    this.#enter(object);
    return object;
  }

  startAt(index: number, kind: Kind, at: Placement): Start {
    return { ...spawnedStart(this.#room.world, index, kind), ...at, mount: kind.guide && fixedAt(newPose(at)) };
  }

  spawn(kind: Kind, at: Placement, data: DataHolder, velocity: Velocity): LiveObject {
    const room = this.#room;
    const { scene, world, counts } = room;
    const { maxObjects, maxTriangles } = world.limits;
    if (scene.objects.size + room.reserved.objects >= maxObjects)
      throw new RangeError(`TooManyObjects: the limit is ${maxObjects}`);
    if (kind.collider.triangles > 0 && this.triangles + kind.collider.triangles > maxTriangles)
      throw new RangeError(`TooManyTriangles: the limit is ${maxTriangles}`);
    room.undo.keep(counts);
    const object = this.add(this.startAt(world.starts.length + counts.nextObject++, kind, at));
    Object.assign(object, velocity, data);
    room.saver.meta();
    this.announce(object, true);
    return object;
  }

  /** Tells everyone of an object that has entered the scene where it now is. One that `emerges` may be inside something held. */
  announce(object: LiveObject, emerges = false): void {
    const room = this.#room;
    room.changes.object(object, 'kind');
    room.moves.teleported(object);
    room.history.reshaped(object, NO_SHAPE);
    room.motion.announce(object, true);
    if (emerges) room.simulation.letOut(object, null);
    else room.simulation.loosen(object);
    room.saver.object(object);
    for (const mechanic of room.mechanics) mechanic.onSpawn?.(object);
  }

  /** Puts an object in the scene with no mount: the one that had this index, as it was last, or else a new one. */
  revive(start: Start, last: LiveObject | undefined = this.#destroyed.get(start.index)): LiveObject {
    const room = this.#room;
    const { changes } = room;
    const object = last ?? this.add(start);
    keepObject(room, object);
    if (object.destroyed) this.#enter(object);
    room.mounts.set(object, null);
    object.displaced = true;
    // Its fields were not kept up while it was destroyed.
    for (const { key, initial } of last
      ? OBJECT_FIELDS.replicated.filter(({ lifetime }) => lifetime === 'memory')
      : []) {
      Object.assign(object, { [key]: initial(start) });
      changes.object(object, key);
    }
    changes.object(object, 'mount');
    changes.back(object);
    return object;
  }

  /** Brings back those of the world's objects that were destroyed, as they were last, and gives all of them. */
  reviveAll(): LiveObject[] {
    const room = this.#room;
    const { scene, world, views } = room;
    const missing = world.starts.filter(({ index }) => !scene.objects.has(index));
    for (const start of missing) {
      const object = this.revive(start);
      room.history.reshaped(object, NO_SHAPE);
      for (const mechanic of room.mechanics) mechanic.onSpawn?.(object);
    }
    if (missing.length > 0) views.sortObjects();
    return world.starts.map(({ index }) => scene.get(index) as LiveObject);
  }

  /** The one place where an object's state changes. Nothing happens unless it really does. */
  setState(object: LiveObject, state: string): void {
    const { simulation, history, changes, saver, rules } = this.#room;
    const { collider, state: previous } = object;
    if (previous === null || previous === state || object.destroyed) return;
    // Once for what rested on the old shape, and once for what the new one closes on.
    if (object.kind.colliders.size > 0) simulation.disturbAround(object);
    this.#room.undo.keep(object);
    object.state = state;
    changes.object(object, 'state');
    saver.object(object);
    reshape(object);
    if (object.collider !== collider) {
      history.reshaped(object, collider);
      simulation.refresh(object);
      simulation.disturbAround(object);
    }
    rules.notify('onStateChange', { object: object.view, state, previous });
  }

  /** Its fixed and moving parts go with it. What was only seated or stuck in it comes free. With no cause, it only leaves the room. */
  destroy(object: LiveObject, cause: 'damage' | 'rules' | null): void {
    const room = this.#room;
    if (object.destroyed) return;
    room.undo.keep(object);
    object.destroyed = true;
    room.ledger.end(object, 'Cancelled');
    for (const child of [...object.children]) {
      const { body, portable, guide } = child.kind;
      if (guide || !(body || portable)) this.destroy(child, cause);
      else room.mounts.detach(child);
    }
    room.mounts.set(object, null);
    for (const player of room.players.values()) if (player.frame === object) room.riding.stand(player, null);
    room.simulation.disturbAround(object, true);
    room.simulation.refresh(object);
    room.undo.keepEntry(room.moves.objects, object);
    room.moves.objects.delete(object);
    room.provisional.release(object);
    room.history.reshaped(object, object.collider);
    this.#leave(object);
    if (object.index < room.world.starts.length) this.#destroyed.set(object.index, object);
    for (const mechanic of room.mechanics) mechanic.onDestroy?.(object);
    room.changes.gone(object);
    room.saver.object(object);
    if (cause) room.rules.notify('onDestroy', { object: object.view, cause });
  }

  #enter(object: LiveObject): void {
    const { scene, views, undo } = this.#room;
    Object.assign(object, { destroyed: false, view: views.addObject(object) });
    scene.add(object);
    this.triangles += object.kind.collider.triangles;
    undo.onFailure(() => this.#leave(object));
  }

  #leave(object: LiveObject): void {
    const { scene, views, undo } = this.#room;
    object.destroyed = true;
    scene.remove(object);
    views.removeObject(object);
    this.triangles -= object.kind.collider.triangles;
    undo.onFailure(() => this.#enter(object));
    undo.afterFailure(views.sortObjects);
  }
}
