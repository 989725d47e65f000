import { headingToRotation } from '../../../shared/math/heading.ts';
import { inFrame, newPose, type Placement, type Pose } from '../../../shared/math/pose.ts';
import { newQuat, newVec3 } from '../../../shared/math/vectors.ts';
import { socketOf } from '../../../shared/scene/mounts.ts';
import { objectId } from '../../../shared/scene/scene.ts';
import { isShutIn } from '../../../shared/scene/sight.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import { copyData, type Data, jsonBytes, MAX_DATA_BYTES } from '../../../shared/world/json.ts';
import {
  type ObjectRow,
  objectKey,
  type PlayerRow,
  type PoseEntry,
  type StoredData,
  type StoredFrame,
  type StoredPlace,
  type StoredPose,
} from '../host/storage-format.ts';
import { frameOf, isFree } from '../motion/carriers.ts';
import type { DataHolder, LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';
import { OBJECT_ROW, PLAYER_ROW, writeFields } from './fields.ts';
import type { OrphanedState } from './orphaned-state.ts';

/** A body that is this near to straight below its start has not been moved by anyone. */
const SETTLED = 0.02;

/** What a row takes from the saver. */
export interface Writer {
  readonly revision: number;
  readonly orphans: OrphanedState;
  poseOf(object: LiveObject): Readonly<Placement>;
}

export function keyOf({ kind, id }: LiveObject): string {
  return objectKey(kind.name, id);
}

export function ownData({ storedData, ownKeys }: DataHolder): StoredData {
  const own = new Set(ownKeys);
  const values = Object.fromEntries(Object.entries(storedData).filter(([key]) => own.has(key)));
  return { values, removed: ownKeys.filter((key) => !Object.hasOwn(storedData, key)) };
}

/** A holder's data, from the world's and from what the rules had set. */
export function restoredData(first: Data, stored: StoredData | undefined): DataHolder {
  const data = mergeData(first, stored);
  return { data, storedData: data, ownKeys: stored ? [...Object.keys(stored.values), ...stored.removed] : [] };
}

function mergeData(base: Data, stored: StoredData | undefined): Data {
  if (!stored || Object.keys(stored.values).length + stored.removed.length === 0) return base;
  const values = copyData(stored.values, 'data');
  const kept = Object.entries(base).filter(([key]) => !stored.removed.includes(key));
  const merged = (): Data => Object.freeze({ ...Object.fromEntries(kept), ...values });
  // Keys that a deploy adds give way to stored ones, since no client accepts data over the limit.
  while (jsonBytes(merged()) > MAX_DATA_BYTES) kept.pop();
  return merged();
}

function storedPose(
  { position, rotation, scale }: Readonly<Placement> | LiveObject['start'],
  travel: number,
): StoredPose {
  const round = (value: number, perUnit: number): number => Math.round(value * perUnit) / perUnit;
  return [
    ...position.map((value) => round(value, 1e5)),
    ...rotation.map((value) => round(value, 1e7)),
    scale,
    travel,
  ] as never;
}

function storedFrame(frame: LiveObject | null, pose: Pose): StoredFrame | undefined {
  return frame ? { id: frame.id, ...inFrame(newPose(), frame, pose) } : undefined;
}

export function poseEntry(room: RoomState, saver: Writer, object: LiveObject): PoseEntry {
  const awake = room.awake.has(object) || isHeld(object) || object.mount?.player ? true : undefined;
  if (!object.displaced) return { awake };
  const pose = saver.poseOf(object);
  const on = storedFrame(frameOf(room, object), pose);
  const [x, y, z] = object.start.position;
  const hasSettled =
    isFree(object) &&
    object.index < room.world.starts.length &&
    pose.position[1] <= y + SETTLED &&
    Math.hypot(pose.position[0] - x, pose.position[2] - z) < SETTLED;
  return {
    pose: storedPose(pose, object.travel),
    awake,
    from: hasSettled ? [x, y, z] : undefined,
    on,
    goal: object.goal ?? undefined,
  };
}

export function placeOf({ scene, world }: RoomState, { head, heading, frame }: LivePlayer): StoredPlace {
  const on = storedFrame(frame, { position: head.position, rotation: headingToRotation(newQuat(), heading) });
  const openIn = isShutIn(scene, head.position) ? undefined : world.hash;
  return { eyes: newVec3(head.position), heading, on, openIn };
}

/** Null for a spawned object that is gone, which needs no row to stay gone. */
export function objectRow(room: RoomState, saver: Writer, object: LiveObject): ObjectRow | null {
  const { world, scene } = room;
  const { kind, id, mount, start } = object;
  const spawned = object.index >= world.starts.length;
  const name = { revision: saver.revision, kind: kind.name, id };
  if (object.destroyed) return spawned ? null : { ...name, destroyed: true };
  const storedMount = mount && {
    object: mount.object === null ? null : objectId(world, mount.object),
    player: mount.player,
    socket: socketOf(scene, mount)?.name ?? null,
    offset: newPose(mount.offset),
  };
  return {
    ...name,
    ...(object.displaced ? poseEntry(room, saver, object) : {}),
    start: spawned ? storedPose(start, 0) : undefined,
    mount: mount === start.mount ? undefined : storedMount,
    ...writeFields(OBJECT_ROW, object, start, world, true),
    data: object.ownKeys.length > 0 ? ownData(object) : undefined,
    ...saver.orphans.fieldsOf(object),
  };
}

export function playerRow(room: RoomState, saver: Writer, player: LivePlayer): PlayerRow {
  const { world } = room;
  const { number, name, account, npcKey, token, awayUntilMs, connectedMs, spent } = player;
  const sources = player.sources
    .map(({ index, enabled, overrides, allowedTags }) => ({
      name: world.sources[index] as string,
      enabled,
      overrides,
      tags: allowedTags ?? undefined,
    }))
    .filter(({ enabled, overrides, tags }) => !enabled || tags || Object.keys(overrides).length > 0);
  return {
    revision: saver.revision,
    number,
    name,
    account,
    npcKey,
    token,
    ...writeFields(PLAYER_ROW, player, world, world, false),
    seated: !player.gone,
    awayUntilMs,
    reprieved: player.reprieved || undefined,
    connectedMs,
    spent,
    ...placeOf(room, player),
    floor: newVec3(player.floor),
    data: ownData(player),
    sources: [...sources, ...(saver.orphans.sources.get(number) ?? [])],
  };
}
