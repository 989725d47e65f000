import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { createPhysicsGrip } from './physics-grip.ts';
import '../../../index.ts';

export { gripsDefinition as definition } from '../../../../shared/mechanics/grips/definition.ts';

export function create(client: Client): ClientMechanic {
  client.physicsGrip = createPhysicsGrip(client);
  return {};
}
