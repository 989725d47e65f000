import { vec3 } from 'gl-matrix';
import type { Room } from '../../../client-sdk/index.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import type { ServerRoom } from '../../../shared/index.ts';
import { onOneTeam, type Yard } from './game.ts';
import type { Trial } from './trial.ts';

/**
 * In a resting room, honest clients hear exactly those whom the rules allow, and the speakers send to them. Only
 * pairs well within range are judged, and there are fewer players than there may be voices.
 */
export function checkHearing(honest: readonly Room<Yard>[], server: ServerRoom<Yard>, { fail, world }: Trial): void {
  const range = world.definition.voice?.range ?? 15;
  const linkOf = (from: Room<Yard>, to: Room<Yard>) =>
    internalsOf(from).voice?.connections.find(({ player }) => player === to.me.id);
  for (const ear of honest) {
    for (const mouth of honest) {
      const [listener, speaker] = [server.players.get(ear.me.id), server.players.get(mouth.me.id)];
      if (!listener || !speaker || listener === speaker) continue;
      if (vec3.distance(listener.head.position, speaker.head.position) > 0.8 * range) continue;
      const areNeighbours = listener.inPassthrough && speaker.inPassthrough;
      const allowed = !areNeighbours && !speaker.muted && onOneTeam(listener, speaker);
      const [hears, sends] = [!!linkOf(ear, mouth)?.receiving, !!linkOf(mouth, ear)?.sending];
      if (hears !== allowed || sends !== allowed)
        fail('clients agree', `${speaker.id} to ${listener.id}: allowed ${allowed}, sent ${sends}, heard ${hears}`);
    }
  }
}
