import { playerNumber } from '../../../shared/scene/scene.ts';
import type { Client } from '../core.ts';
import { findPlayer } from '../state.ts';

/** Anyone's joints in room space: the local player's as given, and others' as drawn. */
export function jointsOf(client: Client, id: string, name: 'left' | 'right'): Float32Array | null {
  const player = findPlayer(client, playerNumber(id));
  const hand = name === 'left' ? 0 : 1;
  const pose = player?.view.pose(name);
  if (!player || !pose) return null;
  if (player.number !== client.me.number) return player.fingers[hand]?.read(pose, player.playout.timeMs) ?? null;
  const own = client.input.fingers[hand];
  return own?.tracked ? own.inRoom : null;
}
