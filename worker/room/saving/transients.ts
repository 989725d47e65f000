import { vec3 } from 'gl-matrix';
import { newPose } from '../../../shared/math/pose.ts';
import { copyData } from '../../../shared/world/json.ts';
import type { DataHolder, Room } from '../state.ts';
import { PLAYER, ROOM, type TransientRow } from './format.ts';
import { keyOf } from './rows.ts';

const SAME_PLACE = 0.05;

/** Undefined if there is nothing to keep. */
export function transientRow(room: Room): TransientRow | undefined {
  const { scene, players, world } = room;
  const claimed = [...players.values()].flatMap((player) => [...player.claims]);
  const row: TransientRow = {
    data: holders(room, ({ data, storedData }) => data !== storedData).map(([key, { data }]) => [key, data]),
    links: claimed.flatMap((child) => {
      const parent = scene.get(child.claim?.parent);
      return parent ? [[child.id, parent.id] as const] : [];
    }),
    npcs: [...room.rules.views.room.npcs].map(([key, player]) => [
      key,
      Object.fromEntries(
        ['head', ...world.sources].map((name) => {
          const pose = name === 'head' ? player.head : player.pose(name);
          return [name, pose && newPose(pose)];
        }),
      ),
    ]),
    buttons: [...scene.buttons].filter(({ travel }) => travel > 0).map(({ id, travel }) => [id, travel]),
  };
  return Object.values(row).some((entries) => entries.length > 0) ? row : undefined;
}

export function restoreTransients(room: Room, row: TransientRow): void {
  const data = new Map(row.data);
  for (const [key, holder] of holders(room, () => data.size > 0))
    if (data.has(key)) holder.data = copyData(data.get(key), 'data');
  for (const [id, travel] of row.buttons) room.mechanisms.keepPressed(room.scene.byId.get(id), travel);
}

/** Also after a restart, unless the stored eyes show that the player has moved on since the row was written. */
export function restoreNpcs(room: Room, row: TransientRow, slept: boolean): void {
  for (const [key, poses] of row.npcs) {
    const npc = room.rules.views.room.npcs.get(key);
    if (npc && poses.head && (slept || vec3.distance(npc.head.position, poses.head.position) < SAME_PLACE))
      npc.setPose(poses);
  }
}

/** Once the claims that they hang from are back. */
export function restoreLinks({ scene, ledger }: Room, { links }: TransientRow): void {
  // A link needs its parent's claim first, and may be listed before it.
  for (let pass = 0; pass < links.length; pass++) {
    for (const ids of links) {
      const [child, parent] = ids.map((id) => scene.byId.get(id));
      if (child && parent && child.claim?.parent !== parent.index) ledger.link(child, parent);
    }
  }
}

/** What has data, each with the key of its row. */
function holders(room: Room, wanted: (holder: DataHolder) => boolean): (readonly [string, DataHolder])[] {
  return [
    ...[room].filter(wanted).map((holder) => [ROOM, holder] as const),
    ...[...room.players.values()].filter(wanted).map((player) => [PLAYER + player.number, player] as const),
    ...[...room.scene.objects.values()].filter(wanted).map((object) => [keyOf(object), object] as const),
  ];
}
