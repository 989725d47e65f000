import { JoinError } from '../../../client-sdk/index.ts';
import type { Simulation } from '../../../tools/simulator/index.ts';
import type { Yard } from './game.ts';
import type { Fail } from './trial.ts';

/** More than there are seats, and more than one player may dial. */
const DIALS = 36;

/** One client dials as fast as it can and drops each socket, with one ticket or as a new guest each time. */
export async function redial(sim: Simulation<Yard>, world: Yard, asGuest: boolean, fail: Fail): Promise<void> {
  const ticket = asGuest ? undefined : { account: 'redialler' };
  for (let dial = 0; dial < DIALS; dial++) {
    try {
      const room = await sim.join({ world, ticket });
      sim.link(room).cut();
      room.leave();
      sim.setFrames(room, false);
    } catch (error) {
      if (ticket && error instanceof JoinError && error.message.includes('TooManyDials')) return;
      throw error;
    }
  }
  if (ticket) fail('no harm', `one ticket was let in ${DIALS} times in a row`);
}
