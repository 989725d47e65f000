import '../../../index.ts';
import { isJointed } from '../../../../shared/scene/state.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import type { ShownObject } from '../../state.ts';
import { createPinDriver } from './pin-driver.ts';

export { jointsDefinition as definition } from '../../../../shared/mechanics/joints/definition.ts';

export function create(client: Client): ClientMechanic {
  /** What hangs from these would be jerked along by the sparse poses of a player who is alone. */
  const worn = new Set<ShownObject>();
  return {
    poseDriver: createPinDriver(client),
    onShown(object): void {
      if (object.mount?.player === client.me.number && isJointed(object)) worn.add(object);
      else worn.delete(object);
    },
    needsPoses: () => client.sender.isMoving && [...worn].some(({ index }) => client.scene.objects.has(index)),
  };
}
