import type { Answer } from '../../../../shared/api/reasons.ts';
import { pointToLocal } from '../../../../shared/math/pose.ts';
import { isFiniteVector, type Numbers, newVec3 } from '../../../../shared/math/vectors.ts';
import { checkTeleport } from '../../../../shared/mechanics/teleport/check.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';

export { teleportSchema as schema } from '../../../../shared/mechanics/teleport/schema.ts';

export function create(client: Client): ClientMechanic {
  return { api: { teleport: (point) => client.act(() => teleport(client, point)) } };
}

/** It is not predicted: the rig moves when the room says `moved`. */
function teleport(client: Client, to: Numbers): Promise<Answer> {
  const { scene, me, prediction } = client;
  const intent = { type: 'teleport', source: null, target: null } as const;
  if (!isFiniteVector(to, 3)) return prediction.refuse(intent, 'NotReachable');
  const point = newVec3(to);
  const checked = checkTeleport(scene, me, point, prediction.sinceLastMs('teleport'));
  if (typeof checked === 'string' && client.checks) return prediction.refuse(intent, checked);
  const frame = client.riding?.frameAt(point);
  if (frame) pointToLocal(point, frame, point);
  return prediction.submit(intent, { type: 'teleport', point, frame: frame?.index });
}
