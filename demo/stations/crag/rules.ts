import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { LINE } from './world.ts';

const RIDE_MS = 2800;
/** How long a rider may hang at the far end. */
const WAIT_MS = 1000;
const RETURN_MS = 3500;

export const crag: Rules<DemoWorld> = {
  onClimb(room, { object }) {
    if (object.kind !== 'trolley' || object.data.outbound) return;
    object.setData({ outbound: true });
    object.setTravel(LINE.length, RIDE_MS);
    room.setTimer('trolley', RIDE_MS + WAIT_MS);
  },
  onTimer(room, { name }) {
    const trolley = room.objects.get('trolley');
    if (name !== 'trolley' || !trolley) return;
    // Any push ends a hold, so the trolley goes back empty.
    for (const player of room.players.values()) if (player.climbing === 'trolley') player.push([0, 0, 0]);
    trolley.setData({ outbound: false });
    trolley.setTravel(0, RETURN_MS);
  },
};
