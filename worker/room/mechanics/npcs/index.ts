import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Npc } from '../../../../shared/api/npc.ts';
import type { Pose } from '../../../../shared/math/pose.ts';
import { newPose } from '../../../../shared/math/pose.ts';
import * as field from '../../../../shared/world/fields.ts';
import { placeField } from '../../../../shared/world/fields.ts';
import { copyData } from '../../../../shared/world/json.ts';
import type { Spot } from '../../../../shared/world/places.ts';
import { storedOffset } from '../../saving/row-schema.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic, Transient } from '../../state/mechanic.ts';
import type { Locks } from '../lock/locks.ts';
import type { NpcParts } from './npc-client.ts';
import { npcExtras } from './view.ts';

const SAME_PLACE = 0.05;

const npcOptions = field.record({ name: field.optional(field.text), place: field.optional(placeField) });

type SavedPoses = Record<string, Pose | null>;
const savedPoses: field.Field<SavedPoses> = (value, path) => {
  for (const [name, pose] of Object.entries(copyData(value, path))) field.orNull(storedOffset)(pose, `${path}.${name}`);
  return value as SavedPoses;
};

/** Players that the rules play. They make the same requests as clients do, so this mechanic knows the others. */
export function createNpcs(
  room: NpcParts,
  locks: Locks,
  seat: (key: string, name: string, place: Spot | null) => LivePlayer,
): ServerMechanic {
  const npcs = new Map<string, Npc>();

  /** No socket keeps an NPC's poses. */
  const poses: Transient<[key: string, SavedPoses]> = {
    check: field.pair(field.text, savedPoses),
    save: () => [...npcs].map(([key, npc]) => [key, posesOf(npc, room.world.sources)]),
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
        const { name, place } = npcOptions(options, 'addNpc');
        return npcs.get(field.text(key, 'addNpc key')) ?? (seat(key, name ?? key, place).view as Npc);
      },
    },
    playerExtras(player, view): object | undefined {
      if (player.npcKey === null) return undefined;
      room.undo.keep(npcs);
      npcs.set(player.npcKey, view as Npc);
      return npcExtras(room, locks, player);
    },
    onLeave({ npcKey }): void {
      room.undo.keep(npcs);
      if (npcKey !== null) npcs.delete(npcKey);
    },
  };
}

function posesOf(npc: Npc, sources: readonly string[]): SavedPoses {
  const poseOf = (name: string): Pose | null => {
    const pose = npc.pose(name);
    return pose && newPose(pose);
  };
  return { head: newPose(npc.head), ...Object.fromEntries(sources.map((name) => [name, poseOf(name)])) };
}
