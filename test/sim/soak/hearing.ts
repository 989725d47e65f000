import type { Room } from '../../../client-sdk/index.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import type { ServerRoom } from '../../../shared/index.ts';
import type { Fail } from './checkers.ts';
import { onOneTeam, type Yard } from './game.ts';

/**
 * In a resting room, honest clients hear exactly those whom the rules allow, and the speakers send to them. The yard is
 * all within range, and holds fewer players than there may be voices.
 */
export function checkHearing(honest: readonly Room<Yard>[], server: ServerRoom<Yard>, fail: Fail): void {
  const linkOf = (from: Room<Yard>, to: Room<Yard>) =>
    internalsOf(from).voice?.connections.find(({ player }) => player === to.me.id);
  for (const ear of honest) {
    for (const mouth of honest) {
      const [listener, speaker] = [server.players.get(ear.me.id), server.players.get(mouth.me.id)];
      if (!listener || !speaker || listener === speaker) continue;
      const allowed = !speaker.muted && onOneTeam(listener, speaker);
      const [hears, sends] = [!!linkOf(ear, mouth)?.receiving, !!linkOf(mouth, ear)?.sending];
      if (hears !== allowed || sends !== allowed)
        fail('clients agree', `${speaker.id} to ${listener.id}: allowed ${allowed}, sent ${sends}, heard ${hears}`);
    }
  }
}
