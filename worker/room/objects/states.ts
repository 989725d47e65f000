import { reshape } from '../../../shared/scene/state.ts';
import type { Room } from '../core.ts';
import type { LiveObject } from '../state/live-object.ts';

/** The one place where an object's state changes. Nothing happens unless it really does. */
export function setState(room: Room, object: LiveObject, state: string): void {
  const previous = object.state;
  if (previous === null || previous === state || object.destroyed) return;
  const { collider } = object;
  // Once for what rested on the old shape, and once for what the new one closes on.
  if (object.kind.colliders.size > 0) room.simulation.disturbAround(object);
  room.setObjectField(object, 'state', state);
  reshape(object);
  if (object.collider !== collider) {
    room.simulation.refresh(object);
    room.simulation.disturbAround(object);
  }
  room.rules.notify('onStateChange', { object: object.view, state, previous });
}
