import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { TOP } from '../parts.ts';
import { DOORSTEP, gardenOf } from './world.ts';

export const doorway: Rules<DemoWorld> = {
  onEnter(room, { zone, player }) {
    if (zone.id === 'threshold' && player && !player.npc)
      room.transfer([player], gardenOf(room.name), { data: { player: player.id } });
  },
  onTransferDone(room, { error, transferData }) {
    const player = room.players.get(String(transferData.player));
    if (error) player?.send('turnedBack', { reason: error.slice(0, error.indexOf(':')) });
  },
  onJoin(_room, { player, from }) {
    if (from) player.teleport(DOORSTEP);
  },
  onReceive(_room, { object, transferData }) {
    if (transferData.strays)
      object.move({ position: [Math.random() * 0.6 - 0.3, TOP + 0.08, Math.random() * 0.6 - 0.3] });
  },
};
