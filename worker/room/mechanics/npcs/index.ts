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
import { EYE_HEIGHT } from '../../../../shared/world/limits.ts';
import type { Spot } from '../../../../shared/world/places.ts';
import { storedOffset } from '../../saving/row-schema.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic, Transient } from '../../state/mechanic.ts';
import type { Locks } from '../lock/locks.ts';
import type { Navigation } from '../navigation/index.ts';
import { Carrying, type CarryParts, grippingHands } from './carrying.ts';
import { NpcClient, type NpcParts } from './npc-client.ts';
import { pathBetween } from './targets.ts';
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
  room: NpcParts & WalkParts & CarryParts,
  locks: Locks,
  navigation: Navigation,
  seat: (key: string, name: string, place: Spot | null) => LivePlayer,
): ServerMechanic & { walk(): void } {
  const npcs = new Map<string, Npc>();
  const clients = new WeakMap<LivePlayer, NpcClient>();
  const clientOf = (player: LivePlayer): NpcClient => clients.get(player) as NpcClient;
  const walks = new Walks(room, navigation, clientOf);
  const carrying = new Carrying(room);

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
      findPath: (from, to) => pathBetween(room, navigation, from, to),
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
      clients.set(player, new NpcClient(room, player, () => carrying.note(player)));
      return npcExtras(room, locks, walks, player, clientOf(player));
    },
    onLoad(): void {
      for (const player of room.players.values()) {
        if (player.npcKey === null) continue;
        const client = clientOf(player);
        const hands = { ...(client.hands ? {} : player.walk?.hands), ...grippingHands(player) };
        if (Object.keys(hands).length > 0) client.restoreHands(hands);
        if (player.walk) walks.resume(player);
      }
      carrying.load();
    },
    onPoses(player, { teleported }): void {
      // A teleport stands it up, unless it has only come along with its deck.
      if (!teleported || player.stoop === 0) return;
      if (player.carrier || player.head.position[1] - player.floor[1] > EYE_HEIGHT - 1e-3) clientOf(player).setStoop(0);
    },
    onClaimChange: (object, before) => carrying.onClaimChange(object, before),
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
