import type { Rules, ServerPlayer, ServerRoom } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { STOPS, type Stop } from './world.ts';

function goTo(room: ServerRoom<DemoWorld>, player: ServerPlayer<DemoWorld>, stop: string): void {
  if (!Object.hasOwn(STOPS, stop)) return;
  const { faces, first, second } = STOPS[stop as Stop];
  const isTaken = [...room.players.values()].some(
    ({ id, head }) => id !== player.id && Math.hypot(head.position[0] - first[0], head.position[2] - first[1]) < 0.6,
  );
  const [x, z] = isTaken ? second : first;
  const half = Math.atan2(x - faces[0], z - faces[1]) / 2;
  player.teleport({ position: [x, 0, z], rotation: [0, Math.sin(half), 0, Math.cos(half)] });
}

export const signpost: Rules<DemoWorld> = {
  onInteract: (room, { object, player }) => goTo(room, player, object.id),
  messages: { goTo: (room, { player, payload }) => goTo(room, player, payload.stop) },
};
