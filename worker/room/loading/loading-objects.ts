import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, type Placement, poseToRoom } from '../../../shared/math/pose.ts';
import { limitTravel } from '../../../shared/scene/guides.ts';
import { followMount } from '../../../shared/scene/mounts.ts';
import { isTaken, socketMount } from '../../../shared/scene/sockets.ts';
import { fixedAt, type Mount, reshape } from '../../../shared/scene/state.ts';
import type { Start } from '../../../shared/world/compiled.ts';
import type { Room } from '../core.ts';
import {
  nameInKey,
  type ObjectRow,
  objectKey,
  type PoseEntry,
  type StoredFrame,
  type StoredMount,
  type StoredPose,
} from '../host/storage-format.ts';
import { OBJECT_ROW, readFields, writeFields } from '../saving/fields.ts';
import type { Stored } from '../saving/row-schema.ts';
import { keyOf, restoredData } from '../saving/rows.ts';
import type { LiveObject } from '../state/live-object.ts';

/** Fills the scene: the world's objects and the spawned ones, as they were stored. Players are seated by now. */
export function loadObjects(room: Room, stored: Stored): void {
  const { world, scene, saver } = room;
  const checkpointed = newerPoses(stored);
  const unused = new Set(stored.objects.values());
  const restless = new Set<LiveObject>();
  const frames = new Map<LiveObject, StoredFrame>();
  const storedMounts: [LiveObject, ObjectRow][] = [];
  const firstMounts: [LiveObject, undefined][] = [];

  function restore(start: Start, key: string): void {
    const row = stored.objects.get(key);
    if (row) unused.delete(row);
    if (row?.destroyed) return;
    const entry: PoseEntry = checkpointed.get(key) ?? row ?? {};
    const followsWorld = entry.from && !vec3.equals(entry.from, start.position);
    const { pose, awake, on, goal }: PoseEntry = followsWorld ? { awake: true } : entry;
    const object = room.lifetime.add(start, pose && placementOf(pose));
    if (pose && object.kind.guide) object.travel = limitTravel(object.kind.guide, pose[8]);
    if (object.kind.guide) object.goal = goal ?? null;
    if (on) frames.set(object, on);
    if (checkpointed.delete(key) || on) saver.checkpointed.add(object);
    if (row) restoreState(room, object, row);
    if (awake) restless.add(object);
    if (row?.mount !== undefined) storedMounts.push([object, row]);
    else if (start.mount || object.kind.guide) firstMounts.push([object, undefined]);
    if (!object.mount) return;
    object.mount = null;
    scene.remounted(object);
  }

  for (const start of world.starts) restore(start, objectKey(start.kind.name, start.id));
  const kinds = new Map(world.kinds.map((kind) => [kind.name, kind]));
  const numberOf = ({ id, start }: ObjectRow): number => (start ? Number(id.slice(1)) : 0);
  // In the order that they were spawned in, which a host's order of rows need not be.
  for (const row of [...unused].filter(({ destroyed }) => !destroyed).sort((a, b) => numberOf(a) - numberOf(b))) {
    const kind = kinds.get(row.kind);
    const index = world.starts.length + numberOf(row) - 1;
    if (kind && row.start)
      restore(room.lifetime.startAt(index, kind, placementOf(row.start)), objectKey(row.kind, row.id));
    else saver.orphans.rows.set(objectKey(row.kind, row.id), row);
  }
  for (const [key, entry] of checkpointed) {
    saver.orphans.poses.set(key, entry);
    // Something that was only moved has no row.
    const [kind, id] = nameInKey(key);
    if (entry.pose && !saver.orphans.rows.has(key)) saver.orphans.rows.set(key, { revision: 0, kind, id });
  }

  // Stored mounts go first, so that an object which a deploy puts in a socket takes nobody's seat.
  for (const [object, row] of [...storedMounts, ...firstMounts])
    if (!restoreMount(room, object, row)) restless.add(object);
  placeCarried(room, frames);
  for (const object of restoreJoints(room, stored)) restless.add(object);
  for (const object of restless) {
    room.simulation.wake(object, true);
    room.simulation.abandon(object);
  }
}

/** Gives each joint's `from` its way back. Returns the objects that have lost a joint, because its `from` is not there. */
function restoreJoints({ scene, saver }: Room, stored: Stored): LiveObject[] {
  const objects = [...scene.objects.values()];
  const loose = objects.filter(({ joints }) => joints.some(({ from }) => from !== null && !scene.byId.has(from)));
  for (const object of loose) {
    object.joints = Object.freeze(object.joints.filter(({ from }) => from === null || scene.byId.has(from)));
    // Whatever its row says of its joints stands, for a world that has the other end.
    saver.orphans.keep(object, stored.objects.get(keyOf(object)) ?? ({} as ObjectRow), 'joints');
  }
  const ways = new Map<string | null, Set<string>>();
  for (const { joints } of objects)
    for (const { from, to } of joints) ways.set(from, (ways.get(from) ?? new Set()).add(to));
  for (const object of objects) {
    const ids = [...(ways.get(object.id) ?? [])];
    if (ids.length !== object.jointedTo.length || !ids.every((id) => object.jointedTo.includes(id)))
      object.jointedTo = ids;
  }
  return loose;
}

/** Puts what is mounted on an object, or was stored in one's frame, where that is. What is worn follows later. */
function placeCarried({ scene, simulation }: Room, frames: ReadonlyMap<LiveObject, StoredFrame>): void {
  const placed = new Set<LiveObject>();
  const place = (object: LiveObject): void => {
    const { mount } = object;
    const on = frames.get(object);
    if (!(mount || on) || placed.has(object)) return;
    placed.add(object);
    const carrier = scene.parentOf(object) ?? (on && scene.byId.get(on.id));
    if (carrier) place(carrier);
    if (mount && mount.player === null) return followMount(object, scene, mount, undefined);
    if (!carrier || !on) return;
    poseToRoom(object, carrier, on);
    scene.moved(object);
    simulation.resumed.set(object, carrier);
  };
  for (const object of scene.objects.values()) place(object);
}

/** The checkpoint's entries that no object's own row has overtaken. */
function newerPoses({ checkpoint, objects }: Stored): Map<string, PoseEntry> {
  const isNewer = (key: string): boolean => {
    const row = objects.get(key);
    // A spawned object with no row has been destroyed.
    if (!row) return !key.includes(',"#');
    return !row.destroyed && (!row.pose || row.revision <= (checkpoint?.revision ?? 0));
  };
  return new Map(checkpoint?.objects.filter(([key]) => isNewer(key)));
}

function placementOf(pose: StoredPose): Placement {
  return { position: [pose[0], pose[1], pose[2]], rotation: [pose[3], pose[4], pose[5], pose[6]], scale: pose[7] };
}

const isStoredField = (key: string): boolean => OBJECT_ROW.some((field) => field.key === key);

/** Each field is taken as far as the kind has a place for it, and is otherwise kept as an orphan. */
export function restoreState({ saver, world }: Room, object: LiveObject, row: ObjectRow): void {
  const { start } = object;
  Object.assign(object, restoredData(start.data, row.data));
  if (!Object.keys(row).some(isStoredField)) return;
  const read = readFields(OBJECT_ROW, row, start, world);
  Object.assign(object, read);
  reshape(object);
  const again = writeFields(OBJECT_ROW, object, start, world, false);
  for (const { key } of OBJECT_ROW) {
    if (!(key in again) || row[key] === undefined) continue;
    if (!(key in read) || JSON.stringify(again[key]) !== JSON.stringify(row[key])) saver.orphans.keep(object, row, key);
  }
}

/** False if the object has lost its place. */
function restoreMount(room: Room, object: LiveObject, row: ObjectRow | undefined): boolean {
  const { scene, saver, players } = room;
  const wanted = row?.mount === undefined ? object.start.mount : row.mount && resolveMount(room, row.mount);
  const fits =
    wanted &&
    (wanted.object === null || scene.objects.has(wanted.object)) &&
    (wanted.player === null || players.has(wanted.player)) &&
    !scene.isWithin(scene.get(wanted.object), object) &&
    (wanted.socket === null || !isTaken(scene, wanted));
  const fixed = object.kind.guide && fixedAt(newPose(object.start));
  room.mounts.set(object, fits ? wanted : fixed);
  if (row && wanted === undefined) saver.orphans.keep(object, row, 'mount');
  if (fits || !wanted) return true;
  // It stays out for good, or a later wake would put it back from wherever it had got to.
  saver.object(object);
  return false;
}

/** Undefined if this world lacks the parent or its socket. */
export function resolveMount({ scene, world }: Room, stored: StoredMount): Mount | undefined {
  const parent = stored.object === null ? null : scene.byId.get(stored.object);
  if (parent === undefined) return undefined;
  const object = parent?.index ?? null;
  if (stored.socket === null) return { object, player: stored.player, socket: null, offset: newPose(stored.offset) };
  const sockets = parent?.kind.sockets ?? world.holsters;
  const socket = sockets.findIndex(({ name }) => name === stored.socket);
  return socket < 0 ? undefined : socketMount(object, stored.player, sockets, socket);
}
