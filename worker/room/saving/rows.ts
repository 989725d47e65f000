import { newPose, type Placement } from '../../../shared/math/pose.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import { socketOf } from '../../../shared/scene/mounts.ts';
import { objectId } from '../../../shared/scene/scene.ts';
import { isHeld, startingState } from '../../../shared/scene/state.ts';
import { copyData, type Data, jsonBytes, MAX_DATA_BYTES } from '../../../shared/world/json.ts';
import type { DataHolder, LiveObject, LivePlayer, Room } from '../state.ts';
import {
  type ObjectRow,
  objectKey,
  type PlayerRow,
  type PoseEntry,
  type StoredData,
  type StoredPose,
} from './format.ts';

export function keyOf({ kind, id }: LiveObject): string {
  return objectKey(kind.name, id);
}

export function diffData(base: Data, data: Data): StoredData {
  const changed = Object.entries(data).filter(([key, value]) => !Object.hasOwn(base, key) || value !== base[key]);
  return { values: Object.fromEntries(changed), removed: Object.keys(base).filter((key) => !Object.hasOwn(data, key)) };
}

export function mergeData(base: Data, stored: StoredData | undefined): Data {
  if (!stored || Object.keys(stored.values).length + stored.removed.length === 0) return base;
  const values = copyData(stored.values, 'data');
  const kept = Object.entries(base).filter(([key]) => !stored.removed.includes(key));
  const merged = (): Data => Object.freeze({ ...Object.fromEntries(kept), ...values });
  // Keys that a deploy adds give way to stored ones, since no client accepts data over the limit.
  while (jsonBytes(merged()) > MAX_DATA_BYTES) kept.pop();
  return merged();
}

export function setStoredData(holder: DataHolder, data: Data): void {
  holder.data = data;
  holder.storedData = data;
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

export function poseEntry(room: Room, object: LiveObject): PoseEntry {
  const awake = room.simulation.awake.has(object) || isHeld(object) || object.mount?.player;
  return {
    pose: object.displaced ? storedPose(object, room.mechanisms.finalTravel(object)) : undefined,
    awake: awake ? true : undefined,
  };
}

/** Null for a spawned object that is gone, which needs no row to stay gone. */
export function objectRow(room: Room, object: LiveObject): ObjectRow | null {
  const { world, scene, saver } = room;
  const { kind, id, mount, start } = object;
  const spawned = object.index >= world.starts.length;
  const name = { revision: saver.revision, kind: kind.name, id };
  if (object.destroyed) return spawned ? null : { ...name, destroyed: true };
  const first = startingState(start);
  const changed = <Key extends keyof typeof first>(key: Key): NonNullable<(typeof first)[Key]> | undefined =>
    object[key] === first[key] ? undefined : ((object as typeof first)[key] ?? undefined);
  const storedMount = mount && {
    object: mount.object === null ? null : objectId(world, mount.object),
    player: mount.player,
    socket: socketOf(scene, mount)?.name ?? null,
    offset: newPose(mount.offset),
  };
  return {
    ...name,
    ...(object.displaced ? poseEntry(room, object) : {}),
    start: spawned ? storedPose(start, 0) : undefined,
    mount: mount === first.mount ? undefined : storedMount,
    state: changed('state'),
    usable: changed('usable'),
    targetable: changed('targetable'),
    owner: changed('owner'),
    grabbable: changed('grabbable'),
    closedPoints: object.closedPoints
      ? kind.grab?.points.filter((_, index) => object.closedPoints & (1 << index)).map((point) => point.name)
      : undefined,
    health: changed('health'),
    data: object.storedData === first.data ? undefined : diffData(first.data, object.storedData),
    ...saver.orphans.fieldsOf(object),
  };
}

export function playerRow({ world, saver }: Room, player: LivePlayer): PlayerRow {
  const { number, name, account, npcKey, token, targetable, awayUntilMs, connectedMs, spent } = player;
  const sources = player.sources
    .map(({ index, enabled, overrides }) => ({ name: world.sources[index] as string, enabled, overrides }))
    .filter(({ enabled, overrides }) => !enabled || Object.keys(overrides).length > 0);
  return {
    revision: saver.revision,
    number,
    name,
    account,
    npcKey,
    token,
    targetable,
    seated: !player.gone,
    awayUntilMs,
    connectedMs,
    spent,
    eyes: newVec3(player.head.position),
    floor: newVec3(player.floor),
    data: diffData(world.playerData, player.storedData),
    sources: [...sources, ...(saver.orphans.sources.get(number) ?? [])],
  };
}
