import type { ObjectDefinition, ObjectId, Rules, ServerRoom } from 'handhold';
import { type DemoWorld, world } from '../../world.ts';

/** Puts every loose thing that nobody has back where it started. */
function tidy(room: ServerRoom<DemoWorld>): void {
  const starts: Readonly<Record<string, ObjectDefinition>> = world.definition.objects;
  for (const object of room.objects.values()) {
    const start = starts[object.id];
    if (!start || object.claimedBy || !('body' in world.definition.kinds[object.kind])) continue;
    // A wheel goes with its cart.
    if (object.kind === 'wheel') continue;
    if (start.socket) object.attach(start.parent as ObjectId<DemoWorld>, start.socket);
    else object.move({ position: start.position, rotation: start.rotation ?? [0, 0, 0, 1], scale: 1 });
  }
}

export const panel: Rules<DemoWorld> = {
  onPress(room, { object }) {
    if (object.kind === 'lampButton') object.setData({ lit: !object.data.lit });
    else if (object.kind === 'tidyButton') tidy(room);
  },
};
