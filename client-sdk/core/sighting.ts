import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newSample } from '../../shared/math/history.ts';
import { wireTime } from '../../shared/wire/downstream.ts';
import { MAX_SIGHTED, type Sighting } from '../../shared/wire/upstream.ts';
import { type ClientState, type ShownPlayer, seenTime } from './state.ts';

const sample = newSample();

/** The room times that are being drawn, so that the room can look back to them. */
export function sightingOf(client: ClientState, withPlayers: boolean): Sighting {
  const { me, playout, players } = client;
  const distanceOf = ({ view }: ShownPlayer): number => vec3.distance(view.head.position, me.head.position);
  const moving = (withPlayers ? players : []).flatMap((player) => {
    const history = player.tickTimes;
    if (history.isEmpty || player.away) return [];
    const drawnMs = history.read(sample, player.playout).value;
    // One who has come to rest is in the same place at the objects' time.
    return history.goesPast(player.playout) || drawnMs > playout.timeMs ? [{ player, drawnMs }] : [];
  });
  const nearest = moving.sort((a, b) => distanceOf(a.player) - distanceOf(b.player)).slice(0, MAX_SIGHTED);
  return {
    seenMs: seenTime(client),
    players: nearest.map(({ player, drawnMs }) => ({ number: player.number, seenMs: wireTime(drawnMs) })),
  };
}
