import type { Data } from '../../../shared/world/json.ts';
import { jsonBytes } from '../../../shared/world/json.ts';
import { MAX_JOINTS } from '../../../shared/world/limits.ts';
import type { Room } from '../core.ts';
import { seatsHeld } from '../players/presence.ts';
import { MAX_PRIVATE_BYTES, sizeOf } from '../rules/data-totals.ts';
import { itemsOf, jointsOfItem, type Parcel } from './formats.ts';
import type { TransferError } from './parts.ts';
import { kindNamed } from './unpacking.ts';

/** Why this room has no place for a parcel that needs this many seats, if so. */
export function findMisfit(room: Room, parcel: Parcel, seats: number): TransferError | null {
  const { world, scene, name } = room;
  const { maxPlayers, maxObjects, maxTriangles } = world.limits;
  const items = itemsOf(parcel);
  const unknown = items.find(({ kind }) => !kindNamed(world, kind));
  if (unknown) return `UnknownKind: ${name} has no kind called ${unknown.kind}`;
  const free = Math.max(0, maxPlayers - seatsHeld(room));
  if (seats > free) return `RoomFull: ${name} has ${free} free seats, and the party needs ${seats}`;
  if (items.length === 0) return null;

  const here = [...scene.objects.values()];
  const exceeds = (coming: number, present: number, limit: number): boolean => coming > 0 && coming + present > limit;
  if (exceeds(items.length, here.length + room.reserved.objects, maxObjects))
    return `TooManyObjects: ${name} holds at most ${maxObjects}`;
  const triangles = sum(items, ({ kind }) => kindNamed(world, kind)?.collider.triangles);
  if (exceeds(triangles, room.lifetime.triangles, maxTriangles))
    return `TooManyObjects: ${name} holds at most ${maxTriangles} triangles`;
  const joints = [sum(items, (item) => jointsOfItem(item).length), sum(here, (each) => each.joints.length)] as const;
  if (exceeds(...joints, MAX_JOINTS)) return `TooManyObjects: ${name} holds at most ${MAX_JOINTS} joints`;
  const hidden = sum(items, ({ fields }) => (fields.private ? jsonBytes(fields.private) : 0));
  const hiddenHere = sum(here, (each) => (each.private ? sizeOf(each.private) : 0));
  if (exceeds(hidden, hiddenHere, MAX_PRIVATE_BYTES)) return `TooMuchData: ${name} has no space for more private data`;
  const [misfit] = room.mechanics.flatMap((mechanic) => mechanic.misfit?.(items.map(({ fields }) => fields)) ?? []);
  if (misfit) return misfit;
  const data = { all: items.map((item) => item.data) };
  try {
    room.dataTotals.allow(null, { data, storedData: data, ownKeys: [], start: { data: {} } });
    return null;
  } catch (error) {
    return (error as Error).message as TransferError;
  }
}

/** Asks the game's rules about each player and object. */
export function askRules({ rules, world }: Room, parcel: Parcel, from: string): TransferError | null {
  const provenance = { from, transferData: parcel.data };
  for (const { name, account } of parcel.players) {
    if (!rules.ask('canJoin', { name, account, ticketData: {}, ...provenance }))
      return `Refused: ${rules.refusalMessage ?? `the rules do not let ${name} in`}`;
  }
  for (const { uid, kind: sent, data, fields } of itemsOf(parcel)) {
    const kind = kindNamed(world, sent)?.name as string;
    const object = { uid, kind, data, private: (fields.private as Data | undefined) ?? null };
    if (!rules.ask('canReceive', { object, ...provenance }))
      return `Refused: ${rules.refusalMessage ?? `the rules do not take a ${kind}`}`;
  }
  return null;
}

function sum<Each>(all: readonly Each[], amountOf: (each: Each) => number | undefined): number {
  return all.reduce((total, each) => total + (amountOf(each) ?? 0), 0);
}
