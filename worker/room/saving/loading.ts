import { limitTravel } from '../../../shared/grab/handles.ts';
import { isTaken, seatMount } from '../../../shared/grab/sockets.ts';
import { copyPlacement, newPose, type Placement } from '../../../shared/math/pose.ts';
import { followMount } from '../../../shared/scene/mounts.ts';
import { type Mount, reshape } from '../../../shared/scene/state.ts';
import * as field from '../../../shared/world/fields.ts';
import { copyData, copyJson } from '../../../shared/world/json.ts';
import { addObject, startAt } from '../objects/lifetime.ts';
import { reserve, setMount } from '../objects/mounting.ts';
import { createPlayer } from '../players.ts';
import type { DataHolder, LiveObject, Room } from '../state.ts';
import {
  CHECKPOINT,
  type CheckpointRow,
  META,
  type MetaRow,
  OBJECT,
  type ObjectRow,
  objectKey,
  PLAYER,
  type PlayerRow,
  type PoseEntry,
  ROOM,
  type Rows,
  SECRET,
  StorageError,
  type StoredData,
  type StoredMount,
  type StoredPose,
  TIMER,
  type TimerRow,
  TRANSIENT,
  type TransientRow,
} from './format.ts';
import { keyOf, mergeData } from './rows.ts';

const count = field.integerFrom(0, 2 ** 31 - 1);

/** Runs `read` on each row whose key starts so, and turns whatever goes wrong into an error that names the row. */
function each<Row>(rows: Rows, prefix: string, read: (row: Row, name: string) => void): void {
  for (const [key, row] of rows) {
    try {
      if (key.startsWith(prefix)) read(row as Row, key.slice(prefix.length));
    } catch (error) {
      throw new StorageError(`row ${JSON.stringify(key)} cannot be read: ${(error as Error).message}`);
    }
  }
}

/** Builds the room's state from the world and from what was stored. */
export function load(room: Room, rows: Rows): void {
  const { world, saver, counts } = room;
  each<MetaRow>(rows, META, (meta) => {
    for (const name of ['nextObject', 'nextPlayer', 'nextSpawn'] as const) counts[name] = count(meta[name], name);
    saver.dataVersion = field.finite(meta.dataVersion, 'dataVersion');
    saver.worldHashes = field.listOf(field.finite)(meta.worldHashes, 'worldHashes');
  });
  each<StoredData>(rows, ROOM, (data) => setData(room, mergeData(world.data, data)));
  each<unknown>(rows, SECRET, (value, key) => {
    room.secrets = Object.freeze({ ...room.secrets, [key]: copyJson(value, key) });
  });
  each<TimerRow>(rows, TIMER, ({ dueMs, data }, name) => {
    room.timers.pending.set(name, { dueMs: field.finite(dueMs, 'dueMs'), data: copyJson(data, 'data') });
  });

  let checkpoint = { revision: 0, objects: new Map<string, PoseEntry>(), eyes: new Map<number, PlayerRow['eyes']>() };
  each<CheckpointRow>(rows, CHECKPOINT, (row) => {
    checkpoint = { revision: noteRevision(room, row), objects: new Map(row.objects), eyes: new Map(row.eyes) };
  });
  each<PlayerRow>(rows, PLAYER, (row) => {
    const eyes = (noteRevision(room, row) < checkpoint.revision && checkpoint.eyes.get(row.number)) || row.eyes;
    const checked = {
      ...row,
      number: count(row.number, 'number'),
      name: field.text(row.name, 'name'),
      eyes: field.vector(eyes, 'eyes'),
    };
    if (row.seated) createPlayer(room, checked);
    else room.absent.set(row.number, checked);
  });
  loadObjects(room, rows, checkpoint.revision, checkpoint.objects);
}

function noteRevision({ saver }: Room, row: { readonly revision: number }): number {
  saver.revision = Math.max(saver.revision, field.nonNegative(row.revision, 'revision') + 1);
  return row.revision;
}

function setData(holder: DataHolder, data: DataHolder['data']): void {
  holder.data = data;
  holder.storedData = data;
}

function loadObjects(room: Room, rows: Rows, checkpointRevision: number, poses: Map<string, PoseEntry>): void {
  const { world, scene, saver } = room;
  const rowOf = (object: LiveObject): ObjectRow | undefined => rows.get(keyOf(object)) as ObjectRow | undefined;
  for (const start of world.starts) {
    if (!(rows.get(objectKey(start.kind.name, start.id)) as ObjectRow | undefined)?.destroyed) addObject(room, start);
  }
  each<ObjectRow>(rows, OBJECT, (row) => {
    noteRevision(room, row);
    const kind = world.kinds.find(({ name }) => name === row.kind);
    const spawned =
      kind &&
      row.start &&
      addObject(
        room,
        startAt(room, world.starts.length + count(Number(row.id.slice(1)) - 1, 'id'), kind, placementOf(row.start)),
      );
    const object = spawned ?? scene.byId.get(row.id);
    if (object && object.kind === kind) restoreState(object, row);
    else if (!row.destroyed) saver.asideRows.push(row);
  });

  const restless: LiveObject[] = [];
  for (const object of scene.objects.values()) {
    const key = keyOf(object);
    const row = rowOf(object);
    const later = !row?.pose || row.revision <= checkpointRevision ? poses.get(key) : undefined;
    if (later) saver.checkpointed.add(object);
    poses.delete(key);
    const entry = later ?? row ?? {};
    each<PoseEntry>(new Map([[later ? CHECKPOINT : key, entry]]), '', () => restorePose(object, entry.pose));
    if (entry.awake) restless.push(object);
    object.mount = null;
  }
  // Entries of destroyed spawned objects linger until the next checkpoint, and are not worth keeping.
  saver.asidePoses.push(...[...poses].filter(([key]) => rows.has(key) || !key.includes('"#')));

  for (const object of scene.objects.values()) {
    const stored = rowOf(object)?.mount;
    each(new Map([[keyOf(object), stored]]), '', () => {
      const wanted = stored === undefined ? object.start.mount : stored;
      const mount = stored ? resolveMount(room, stored) : (wanted as Mount | null);
      const fits =
        mount &&
        (mount.object === null || scene.objects.has(mount.object)) &&
        !scene.isWithin(scene.get(mount.object), object);
      const fixed = object.kind.handle && { object: null, player: null, socket: null, offset: newPose(object.start) };
      setMount(room, object, fits ? mount : fixed);
      if (wanted && !fits) restless.push(object);
    });
  }
  for (const object of restless) room.simulation.wake(object);
}

function placementOf(pose: StoredPose): Placement {
  field.rotation(pose.slice(3, 7), 'pose');
  return {
    position: field.vector(pose.slice(0, 3), 'pose'),
    rotation: [pose[3], pose[4], pose[5], pose[6]],
    scale: field.scale(pose[7], 'scale'),
  };
}

function restorePose(object: LiveObject, pose: StoredPose | undefined): void {
  if (!pose) return;
  copyPlacement(object, placementOf(pose));
  if (object.kind.handle) object.travel = limitTravel(object.kind.handle, field.finite(pose[8], 'travel'));
  object.displaced = true;
}

function restoreState(object: LiveObject, row: ObjectRow): void {
  const { grab, damage, use, target } = object.kind;
  // A state that the kind no longer has is left in the row until the object next changes.
  if (row.state !== undefined && use?.states.includes(row.state)) object.state = row.state;
  reshape(object);
  if (use && row.usable !== undefined) object.usable = field.flag(row.usable, 'usable');
  if (target && row.targetable !== undefined) object.targetable = field.flag(row.targetable, 'targetable');
  if (row.owner !== undefined) object.owner = count(row.owner, 'owner');
  setData(object, mergeData(object.start.data, row.data));
  if (grab && row.grabbable !== undefined) object.grabbable = field.flag(row.grabbable, 'grabbable');
  if (damage && row.health !== undefined)
    object.health = Math.min(damage.health, field.nonNegative(row.health, 'health'));
  for (const [index, { name }] of (grab?.points ?? []).entries()) {
    if (row.closedPoints?.includes(name)) object.closedPoints |= 1 << index;
  }
}

/** Null if the parent or its socket is no longer there. */
function resolveMount({ scene, players, world }: Room, stored: StoredMount): Mount | null {
  const parent = stored.object === null ? null : scene.byId.get(stored.object);
  if (parent === undefined || (stored.player !== null && !players.has(stored.player))) return null;
  const object = parent?.index ?? null;
  if (stored.socket === null) {
    return {
      object,
      player: stored.player,
      socket: null,
      offset: field.record(field.offsetFields)(stored.offset, 'offset'),
    };
  }
  const sockets = parent?.kind.sockets ?? world.holsters;
  const socket = sockets.findIndex(({ name }) => name === stored.socket);
  const seat = seatMount(object, stored.player, sockets, socket);
  return socket < 0 || isTaken(scene, seat) ? null : seat;
}

/** The last step, once sockets have brought the players' poses back. `slept` is false after a restart. */
export function finishLoading(room: Room, rows: Rows, slept: boolean): void {
  const { scene, players } = room;
  each<TransientRow>(rows, TRANSIENT, (row) => {
    room.saver.transientText = JSON.stringify(row);
    if (!slept) return;
    const data = new Map(row.data);
    const holders: [string, DataHolder][] = [[ROOM, room]];
    for (const player of players.values()) holders.push([PLAYER + player.number, player]);
    for (const object of scene.objects.values()) holders.push([keyOf(object), object]);
    for (const [key, holder] of holders) if (data.has(key)) holder.data = copyData(data.get(key), 'data');
    for (const [key, poses] of row.hosted) {
      const hosted = room.rules.views.room.hostedPlayers.get(key);
      hosted?.setPose(poses);
    }
    for (const [id, travel] of row.buttons) room.mechanisms.keepPressed(scene.byId.get(id), travel);
  });

  const place = (object: LiveObject): void => {
    if (object.mount) followMount(object, scene, object.mount, players.get(object.mount.player ?? 0)?.head);
    object.children.forEach(place);
  };
  for (const object of scene.objects.values()) if (!scene.parentOf(object)) place(object);
  for (const player of players.values()) for (const child of player.children) reserve(room, child);

  each<TransientRow>(rows, TRANSIENT, ({ links }) => {
    // A link needs its parent's claim first, and may be listed before it.
    for (let pass = 0; slept && pass < links.length; pass++) {
      for (const ids of links) {
        const [child, parent] = ids.map((id) => scene.byId.get(id));
        if (child && parent && child.claim?.parent !== parent.index) room.ledger.link(child, parent);
      }
    }
  });
  // Clients that stayed connected know all of this already.
  room.changes.clear();
  for (const player of players.values()) player.stream.pending = false;
}
