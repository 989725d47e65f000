import { defineRules } from 'handhold';
import { courtyardOf } from '../stations/doorway/world.ts';
import { garden, WELL } from './world.ts';

/** Long enough to reload the page. */
const TIDY_MS = 20_000;
const [X, , Z] = WELL.position;

export const gardenRules = defineRules(garden, {
  canTeleport: (_room, { position }) => position[1] < 0.2,
  onEnter(room, { zone, player, object }) {
    if (zone.id === 'threshold' && player)
      room.transfer([player], courtyardOf(room.name), { data: { player: player.id } });
    if (zone.id !== 'water' || !object || object.claimedBy) return;
    room.setData({ wishes: room.data.wishes + 1 });
    object.move({ position: [X, 0.8, Z] });
    object.push({ linear: [0, 4, 1.6] });
  },
  onTransferDone(room, { error, transferData }) {
    const player = room.players.get(String(transferData.player));
    if (error) player?.send('turnedBack', { reason: error.slice(0, error.indexOf(':')) });
  },
  onLeave: (room) => room.setTimer('tidy', TIDY_MS),
  // The courtyard has only three balls, so those that are left here go home by themselves.
  onTimer(room) {
    const balls = [...room.objects.values()].filter(({ kind }) => kind === 'ball');
    if (room.players.size === 0 && balls.length > 0)
      room.transfer(balls, courtyardOf(room.name), { data: { strays: true } });
  },
});
