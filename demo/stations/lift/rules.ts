import type { Rules, ServerRoom } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { RISE } from './world.ts';

const TRIP_MS = 2500;
const WAIT_MS = 8000;

function send(room: ServerRoom<DemoWorld>, height: number): void {
  room.objects.get('lift')?.setTravel(height, TRIP_MS);
  // Its only button goes up with it, so it has to come back by itself.
  if (height > 0) room.setTimer('lift', TRIP_MS + WAIT_MS);
  else room.clearTimer('lift');
}

export const lift: Rules<DemoWorld> = {
  onPress(room, { object }) {
    if (object.kind === 'liftButton') send(room, (room.objects.get('lift')?.travel ?? 0) < RISE / 2 ? RISE : 0);
  },
  onTimer(room, { name }) {
    if (name === 'lift') send(room, 0);
  },
};
