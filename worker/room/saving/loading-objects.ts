import { copyPlacement, newPose, type Placement } from '../../../shared/math/pose.ts';
import { OBJECT_FIELDS } from '../../../shared/scene/field-table.ts';
import { limitTravel, socketMount } from '../../../shared/scene/mounts.ts';
import { fixedAt, type Mount, reshape } from '../../../shared/scene/state.ts';
import type { Room } from '../core.ts';
import { addObject, startAt } from '../objects/lifetime.ts';
import type { LiveObject } from '../objects/live-object.ts';
import { setMount } from '../objects/mounting.ts';
import type { Stored } from './checking.ts';
import { readFields, writeFields } from './fields.ts';
import { type ObjectRow, objectKey, type PoseEntry, type StoredMount, type StoredPose } from './format.ts';
import { keyOf, mergeData, setStoredData } from './rows.ts';

/** Fills the scene: the world's objects and the spawned ones, as they were stored. Players are seated by now. */
export function loadObjects(room: Room, stored: Stored): void {
  const { scene, saver } = room;
  addObjects(room, stored.objects);
  const checkpointed = newerPoses(stored);
  const restless = new Set<LiveObject>();
  for (const object of scene.objects.values()) {
    const key = keyOf(object);
    const row = stored.objects.get(key);
    const { pose, awake } = checkpointed.get(key) ?? row ?? {};
    if (checkpointed.delete(key)) saver.checkpointed.add(object);
    if (row) restoreState(room, object, row);
    if (pose) restorePose(object, pose);
    if (awake) restless.add(object);
    object.mount = null;
    scene.moved(object);
    scene.remounted(object);
  }
  saver.orphans.poses.push(...checkpointed);

  // Stored mounts go first, so that an object which a deploy puts in a socket takes nobody's seat.
  const objects = [...scene.objects.values()].map((object) => ({ object, row: stored.objects.get(keyOf(object)) }));
  objects.sort((a, b) => Number(a.row?.mount === undefined) - Number(b.row?.mount === undefined));
  for (const { object, row } of objects) if (!restoreMount(room, object, row)) restless.add(object);
  for (const object of restless) {
    room.simulation.wake(object, true);
    room.simulation.abandon(object);
  }
}

function addObjects(room: Room, rows: Stored['objects']): void {
  const { world, scene, saver } = room;
  for (const start of world.starts)
    if (!rows.get(objectKey(start.kind.name, start.id))?.destroyed) addObject(room, start);
  const kinds = new Map(world.kinds.map((kind) => [kind.name, kind]));
  const numberOf = ({ id, start }: ObjectRow): number => (start ? Number(id.slice(1)) : 0);
  // In the order that they were spawned in, which a host's order of rows need not be.
  for (const row of [...rows.values()].sort((a, b) => numberOf(a) - numberOf(b))) {
    const kind = kinds.get(row.kind);
    if (row.destroyed) continue;
    if (kind && row.start)
      addObject(room, startAt(room, world.starts.length + numberOf(row) - 1, kind, placementOf(row.start)));
    else if (!kind || scene.byId.get(row.id)?.kind !== kind) saver.orphans.rows.push(row);
  }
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

function placementOf([x, y, z, qx, qy, qz, qw, scale]: StoredPose): Placement {
  return { position: [x, y, z], rotation: [qx, qy, qz, qw], scale };
}

function restorePose(object: LiveObject, pose: StoredPose): void {
  copyPlacement(object, placementOf(pose));
  if (object.kind.joint) object.travel = limitTravel(object.kind.joint, pose[8]);
  object.displaced = true;
}

/** Each field is taken as far as the kind has a place for it, and is otherwise kept as an orphan. */
function restoreState({ saver, world }: Room, object: LiveObject, row: ObjectRow): void {
  const { start } = object;
  setStoredData(object, mergeData(start.data, row.data));
  const read = readFields(OBJECT_FIELDS, row, start, world);
  Object.assign(object, read);
  reshape(object);
  const again = writeFields(OBJECT_FIELDS, object, start, world, false);
  for (const { key } of OBJECT_FIELDS.all) {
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
    (wanted.socket === null || !scene.isTaken(wanted));
  const fixed = object.kind.joint && fixedAt(newPose(object.start));
  setMount(room, object, fits ? wanted : fixed);
  if (row && wanted === undefined) saver.orphans.keep(object, row, 'mount');
  if (fits || !wanted) return true;
  // It stays out for good, or a later wake would put it back from wherever it had got to.
  saver.object(object);
  return false;
}

/** Undefined if this world lacks the parent or its socket. */
function resolveMount({ scene, world }: Room, stored: StoredMount): Mount | undefined {
  const parent = stored.object === null ? null : scene.byId.get(stored.object);
  if (parent === undefined) return undefined;
  const object = parent?.index ?? null;
  if (stored.socket === null) return { object, player: stored.player, socket: null, offset: newPose(stored.offset) };
  const sockets = parent?.kind.sockets ?? world.holsters;
  const socket = sockets.findIndex(({ name }) => name === stored.socket);
  return socket < 0 ? undefined : socketMount(object, stored.player, sockets, socket);
}
