import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { INKS, whiteboard as station } from './world.ts';

export const whiteboard: Rules<DemoWorld> = {
  // Not in `onStart`, which a room from before the whiteboard has had already.
  onJoin(room) {
    for (const [id, color] of Object.entries(INKS)) room.objects.get(id)?.setInk({ color });
  },
  // What is let go returns to the ledge, so that the next player finds it.
  onRelease(_room, { object, reason }) {
    if (reason !== 'Passed' && Object.hasOwn(station.objects, object.id)) {
      const { position, rotation } = station.objects[object.id as 'wand'];
      object.move({ position, rotation });
    }
  },
  // The board keeps what is on it. Lines in the air would only be in the way.
  onLeave: (room, { player }) => room.clearStrokes((stroke) => stroke.player === player.id && !stroke.onCanvas),
};
