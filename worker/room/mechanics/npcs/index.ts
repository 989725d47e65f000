import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Npc } from '../../../../shared/api/npc.ts';
import type { Pose } from '../../../../shared/math/pose.ts';
import { newPose } from '../../../../shared/math/pose.ts';
import { checkTorso, sizesField } from '../../../../shared/mechanics/hitboxes/checks.ts';
import { sized } from '../../../../shared/mechanics/hitboxes/parts.ts';
import type { Sizes } from '../../../../shared/mechanics/hitboxes/schema.ts';
import type { CompiledWorld } from '../../../../shared/world/compiled.ts';
import * as field from '../../../../shared/world/fields.ts';
import { placeField } from '../../../../shared/world/fields.ts';
import { copyData } from '../../../../shared/world/json.ts';
import type { Spot } from '../../../../shared/world/places.ts';
import { storedOffset } from '../../saving/row-schema.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic, Transient } from '../../state/mechanic.ts';
import type { Locks } from '../lock/locks.ts';
import type { Navigation } from '../navigation/index.ts';
import { NpcClient, type NpcParts } from './npc-client.ts';
import { npcExtras } from './view.ts';
import { type WalkParts, Walks } from './walks.ts';

const SAME_PLACE = 0.05;

const npcOptions = field.record({
  name: field.optional(field.text),
  place: field.optional(placeField),
  body: field.optional(sizesField),
});

type SavedPoses = Record<string, Pose | null>;
const savedPoses: field.Field<SavedPoses> = (value, path) => {
  for (const [name, pose] of Object.entries(copyData(value, path))) field.orNull(storedOffset)(pose, `${path}.${name}`);
  return value as SavedPoses;
};

/** Players that the rules play. They make the same requests as clients do, so this mechanic knows the others. */
export function createNpcs(
  room: NpcParts & WalkParts,
  locks: Locks,
  navigation: Navigation,
  seat: (key: string, name: string, place: Spot | null) => LivePlayer,
): ServerMechanic & { walk(): void } {
  const npcs = new Map<string, Npc>();
  const clients = new WeakMap<LivePlayer, NpcClient>();
  const clientOf = (player: LivePlayer): NpcClient => clients.get(player) as NpcClient;
  const walks = new Walks(room, navigation, clientOf);

  /** No socket keeps an NPC's poses. */
  const poses: Transient<[key: string, SavedPoses]> = {
    check: field.pair(field.text, savedPoses),
    save: () =>
      [...room.players.values()]
        .filter((player) => clients.get(player)?.isPosed)
        .map(({ npcKey, view }) => [npcKey as string, posesOf(view as Npc, room.world.sources)]),
    restore(entries, slept): void {
      for (const [key, saved] of entries) {
        const npc = npcs.get(key);
        // After a restart, the stored eyes may show that it has moved on since these were written.
        if (npc && saved.head && (slept || vec3.distance(npc.head.position, saved.head.position) < SAME_PLACE))
          npc.setPose(saved);
      }
    },
  };

  return {
    transients: { npcs: poses },
    roomApi: {
      npcs,
      addNpc(key, options = {}): Npc {
        const { name, place, body } = npcOptions(options, 'addNpc');
        const sizes = body && sizesIn(room.world, options.body);
        const known = npcs.get(field.text(key, 'addNpc key'));
        if (known) return known;
        const player = seat(key, name ?? key, place);
        room.setPlayerField(player, 'hitboxSizes', sizes);
        return player.view as Npc;
      },
    },
    playerExtras(player, view): object | undefined {
      if (player.npcKey === null) return undefined;
      room.undo.keep(npcs);
      npcs.set(player.npcKey, view as Npc);
      clients.set(player, new NpcClient(room, player));
      return npcExtras(room, locks, walks, player, clientOf(player));
    },
    onLoad(): void {
      for (const player of room.players.values()) {
        if (!player.walk || player.npcKey === null) continue;
        if (player.walk.hands && !clientOf(player).hands) clientOf(player).restoreHands(player.walk.hands);
        walks.resume(player);
      }
    },
    walk: () => walks.tick(),
    needsTicks: () => walks.needsTicks,
    beforeSleep: () => walks.lookAgain(),
    onLeave({ npcKey }): void {
      room.undo.keep(npcs);
      if (npcKey !== null) npcs.delete(npcKey);
    },
  };
}

/** They are rounded as they are sent, so that a client's shots meet the same bodies. */
function sizesIn({ playerBody }: CompiledWorld, given: unknown): Sizes {
  if (!playerBody) throw new TypeError('addNpc.body: nothing can hit it, since the world has no playerBody');
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Math.round(value * 1000) / 1000 : value;
  const sizes: Sizes = JSON.parse(JSON.stringify(given, rounded));
  checkTorso(sized(playerBody, sizes).torso, 'addNpc.body');
  return sizes;
}

function posesOf(npc: Npc, sources: readonly string[]): SavedPoses {
  const poseOf = (name: string): Pose | null => {
    const pose = npc.pose(name);
    return pose && newPose(pose);
  };
  return { head: newPose(npc.head), ...Object.fromEntries(sources.map((name) => [name, poseOf(name)])) };
}
