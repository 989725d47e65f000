import { merge } from '../../../shared/merge.ts';
import { hashData } from '../../../shared/world/hash.ts';
import { copyData } from '../../../shared/world/json.ts';
import { PLAYER, ROOM, type TransientRow } from '../host/storage-format.ts';
import { claimedIn, type Ledger } from '../state/ledger.ts';
import type { DataHolder } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';
import { keyOf } from './rows.ts';

/** Undefined if there is nothing to keep. */
export function transientRow(room: RoomState): TransientRow | undefined {
  const { scene } = room;
  const transient = holders(room, ({ data, storedData }) => data !== storedData);
  const row: TransientRow = {
    data: transient.map(([key, { data }]) => [key, data]),
    over: transient.map(([, holder]) => hashOf(holder)),
    links: claimedIn(room).flatMap((child) => {
      const parent = scene.get(child.claim?.parent);
      return parent ? [[child.id, parent.id] as const] : [];
    }),
    ...Object.fromEntries(Object.entries(merge(room.mechanics, 'transients')).map(([key, part]) => [key, part.save()])),
  };
  return Object.values(row).some((entries) => entries?.length) ? row : undefined;
}

/** `slept` is false after a restart, which transient data does not outlast. */
export function restoreTransients(room: RoomState, row: TransientRow, slept: boolean): void {
  // No socket shows that an empty room only slept, so it takes back whatever no stored change has overtaken.
  const wasEmpty = [...room.players.values()].every(
    ({ npcKey, awayUntilMs }) => npcKey !== null || awayUntilMs !== null,
  );
  const places = new Map(row.data.map(([key], place) => [key, place]));
  for (const [key, holder] of holders(room, () => places.size > 0)) {
    const place = places.get(key);
    if (place !== undefined && (slept || (wasEmpty && row.over?.[place] === hashOf(holder))))
      holder.data = copyData(row.data[place]?.[1], 'data');
  }
  for (const [key, part] of Object.entries(merge(room.mechanics, 'transients'))) part.restore(row[key] ?? [], slept);
}

/** Once the claims that they hang from are back. */
export function restoreLinks({ scene }: RoomState, ledger: Ledger, { links }: TransientRow): void {
  // A link needs its parent's claim first, and may be listed before it.
  for (let pass = 0; pass < links.length; pass++) {
    for (const ids of links) {
      const [child, parent] = ids.map((id) => scene.byId.get(id));
      if (child && parent && child.claim?.parent !== parent.index) ledger.link(child, parent);
    }
  }
}

function hashOf({ storedData }: DataHolder): number {
  // In any order of keys, which loading may change.
  return hashData(
    Object.keys(storedData)
      .sort()
      .map((key) => JSON.stringify([key, storedData[key]])),
  );
}

/** What has data, each with the key of its row. */
function holders(room: RoomState, wanted: (holder: DataHolder) => boolean): (readonly [string, DataHolder])[] {
  return [
    ...[room].filter(wanted).map((holder) => [ROOM, holder] as const),
    ...[...room.players.values()].filter(wanted).map((player) => [PLAYER + player.number, player] as const),
    ...[...room.scene.objects.values()].filter(wanted).map((object) => [keyOf(object), object] as const),
  ];
}
