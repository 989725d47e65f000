import type { Joint } from '../../../shared/api/joints.ts';
import { newPlacement, newPose, type Placement, type Pose, poseToRoom } from '../../../shared/math/pose.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import { OBJECT_FIELDS } from '../../../shared/scene/field-table.ts';
import { limitTravel } from '../../../shared/scene/guides.ts';
import { objectId, objectIndex, spawnedStart } from '../../../shared/scene/scene.ts';
import { fixedAt, type Mount, NONE, reshape } from '../../../shared/scene/state.ts';
import type { CompiledWorld, Kind, Start } from '../../../shared/world/compiled.ts';
import { copyJson, type Data } from '../../../shared/world/json.ts';
import type { Room } from '../core.ts';
import { type ObjectRow, objectKey, type StoredPose } from '../host/storage-format.ts';
import { resolveMount, restoreState } from '../loading/loading-objects.ts';
import { OBJECT_ROW } from '../saving/fields.ts';
import type { LiveObject } from '../state/live-object.ts';
import { type Item, jointsOfItem, type Load, type Parcel } from './formats.ts';
import type { Tie } from './parts.ts';
import { beganAs } from './uids.ts';

export interface Landing {
  /** This is the room that they left, so they take up their ids and their places again. */
  readonly isReturn: boolean;
  /** The objects that were withdrawn, by id, if they are still in memory. Rules may hold their views. */
  readonly withdrawn?: ReadonlyMap<string, LiveObject> | undefined;
  /** A player's number here. */
  playerOf(number: number): number | undefined;
  frameOf(load: Load): Pose;
}

interface Placed {
  readonly item: Item;
  readonly at: Placement;
  readonly id: string;
  /** Null if this world lacks its kind. */
  readonly object: LiveObject | null;
}

export function kindNamed({ kinds }: CompiledWorld, name: string): Kind | undefined {
  return kinds.find((kind) => kind.name === name) ?? kinds.find(({ was }) => was.includes(name));
}

/** Puts a parcel's objects in play, free of any player. It never fails: what has no place in this world is kept aside. */
export function unpack(room: Room, tie: Tie, parcel: Parcel, landing: Landing): LiveObject[] {
  const placed = new Map<string, Placed>();
  for (const load of parcel.loads) {
    const frame = newPose(landing.frameOf(load));
    for (const item of load.items) {
      const at = { ...newPlacement(), scale: item.scale };
      poseToRoom(at, frame, item.pose);
      placed.set(item.id, place(room, item, at, landing));
    }
  }
  const rows = new Map([...placed.values()].map((each) => [each, rowOf(room, each, placed, landing)]));
  const objects: LiveObject[] = [];
  for (const [each, row] of rows) {
    if (!each.object) keepAside(room, each, row);
    else objects.push(restore(room, each, each.object, row, landing));
  }
  for (const [{ object, item }] of rows) {
    if (!object) continue;
    room.lifetime.announce(object);
    room.setObjectField(object, 'uid', item.uid);
  }
  for (const [{ object }, row] of rows) if (object) restoreJoints(room, tie, object, row);
  for (const object of objects) {
    room.mounts.reserve(object);
    const parent = room.scene.parentOf(object);
    if (parent && !objects.includes(parent))
      room.rules.notify('onAttach', room.mounts.eventOf(object, object.mount as Mount));
  }
  room.views.sortObjects();
  return objects;
}

function place(room: Room, item: Item, at: Placement, { isReturn, withdrawn }: Landing): Placed {
  const { world, scene, lifetime } = room;
  const kind = kindNamed(world, item.kind);
  const ownIndex = isReturn && item.id.startsWith('#') ? objectIndex(world, item.id) : null;
  const isHome = (start: Start): boolean =>
    start.kind === kind &&
    !scene.objects.has(start.index) &&
    ((isReturn && start.id === item.id) || beganAs(room, start, item.uid));
  const home = ownIndex === null ? world.starts.find(isHome) : undefined;
  const index = home?.index ?? ownIndex ?? newIndex(room);
  const id = objectId(world, index);
  if (!kind) return { item, at, id, object: null };
  const start = home ?? lifetime.startAt(index, kind, newPlacement({ ...at, ...(isReturn && item.start) }));
  const object = lifetime.revive(start, ownIndex === null ? undefined : withdrawn?.get(id));
  return { item, at, id, object };
}

function newIndex({ world, counts, saver }: Room): number {
  saver.meta();
  return world.starts.length + counts.nextObject++;
}

/** The row that the item would have here. What players wear is put on later. */
function rowOf(room: Room, own: Placed, all: ReadonlyMap<string, Placed>, landing: Landing): ObjectRow {
  const { item, id, object } = own;
  const first = object?.start.data ?? {};
  const fields: Record<string, unknown> = {
    ...item.fields,
    uid: item.uid,
    ...(!landing.isReturn && { arrived: true }),
  };
  for (const { key, row } of OBJECT_ROW)
    if (row.renumber && fields[key] !== undefined) fields[key] = row.renumber(fields[key] as never, landing.playerOf);
  if (object?.kind.private && fields.private) fields.private = changedFrom(object.kind.private, fields.private as Data);
  const joints = jointsOfItem(item).map((joint): Joint => {
    const from = all.get(joint.from as string)?.id ?? null;
    const isKnown = joint.id.startsWith('#') || !!object?.start.ownJoints?.some((each) => each.id === joint.id);
    const isSame = landing.isReturn && isKnown && from === joint.from && id === joint.to;
    return { ...joint, id: isSame ? joint.id : objectId(room.world, newIndex(room)), from, to: id };
  });
  const outer = landing.isReturn ? item.mount?.object : null;
  const parent = all.get(item.mount?.object ?? '')?.id ?? outer;
  const removed = landing.isReturn ? Object.keys(first).filter((key) => !Object.hasOwn(item.data, key)) : item.removed;
  return {
    ...fields,
    revision: room.saver.revision,
    kind: object?.kind.name ?? item.kind,
    id,
    mount: item.mount && parent ? { ...item.mount, object: parent } : null,
    joints: joints.length > 0 ? { own: joints, removed: [] } : undefined,
    data: { values: changedFrom(first, item.data), removed },
  };
}

function changedFrom(first: Data, values: Data): Data {
  const isSame = (key: string): boolean =>
    Object.hasOwn(first, key) && JSON.stringify(first[key]) === JSON.stringify(values[key]);
  return Object.fromEntries(Object.entries(values).filter(([key]) => !isSame(key)));
}

function keepAside({ saver, journal }: Room, { at, item }: Placed, row: ObjectRow): void {
  const pose = [...at.position, ...at.rotation, at.scale, item.travel] as unknown as StoredPose;
  const kept: ObjectRow = { ...row, pose, start: pose, awake: true };
  const key = objectKey(row.kind, row.id);
  saver.orphans.rows.set(key, kept);
  saver.row(key, () => kept);
  journal.log('warn', 'keptAside', { kind: row.kind, count: 1, ids: [row.id] });
}

function restore(room: Room, { item, at }: Placed, object: LiveObject, row: ObjectRow, landing: Landing): LiveObject {
  const { world, mounts, changes, saver } = room;
  const { kind } = object;
  const before = { ...object };
  const plain = spawnedStart(world, object.index, kind);
  for (const { key, initial } of OBJECT_ROW) Object.assign(object, { [key]: initial(plain) });
  object.jointedTo = NONE;
  saver.orphans.forget(object);
  restoreState(room, object, { ...row, joints: undefined });
  reshape(object);
  object.scale = at.scale;
  object.travel = object.pull = kind.guide ? limitTravel(kind.guide, item.travel) : 0;
  object.goal = null;
  for (const part of ['linear', 'angular'] as const)
    Object.assign(object[part], newVec3(landing.isReturn ? item[part] : undefined));

  const wanted = row.mount && resolveMount(room, row.mount);
  const mount = wanted && mounts.isOpen(object, wanted) ? wanted : kind.guide && fixedAt(newPose(at));
  mounts.set(object, mount);
  room.motion.enter(object, mount ? room.motion.mountedPose(object) : at);
  if (wanted === undefined) saver.orphans.keep(object, row, 'mount');
  // A client may not yet have heard that it had gone.
  for (const { key, audience } of OBJECT_FIELDS.replicated)
    if (object[key] !== before[key] || (audience && object[key] !== null)) changes.object(object, key);
  return object;
}

function restoreJoints({ scene, saver }: Room, tie: Tie, object: LiveObject, row: ObjectRow): void {
  const stored = (row.joints as { own: readonly Joint[] } | undefined)?.own ?? [];
  const joints = stored.filter(({ from }) => scene.byId.has(from as string));
  // One that is still as the world has it goes on following the world.
  const asDeclared = (joint: Joint): Joint | undefined =>
    object.start.ownJoints?.find((first) => JSON.stringify(first) === JSON.stringify(joint));
  tie(
    object,
    joints.map((joint) => asDeclared(joint) ?? (copyJson(joint, 'joint') as object as Joint)),
  );
  if (joints.length < stored.length) saver.orphans.keep(object, row, 'joints');
}
