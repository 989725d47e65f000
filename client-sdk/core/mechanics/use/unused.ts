import type { Answer, Refusal } from '../../../../shared/api/reasons.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { packChecked } from '../../messages.ts';

/** The methods of use, in a world that has nothing usable. */
export function createUnusedUse(client: Client): ClientMechanic {
  const { world, scene, prediction } = client;

  function refuse(type: 'use' | 'tell', target: string | null, reason: Refusal): Promise<Answer<string>> {
    const exists = target !== null && scene.byId.has(target);
    return client.act(() => prediction.refuse({ type, source: null, target }, exists ? reason : 'ObjectInvalid'));
  }

  return {
    api: {
      prompt: null,
      using: { phase: 'none', object: null, progress: 0 },
      use: (id) => refuse('use', id ?? null, 'NotUsable'),
      cancelUse: () =>
        prediction.refuse({ type: 'step', source: null, target: null, reportAs: () => null }, 'ObjectInvalid'),
      tell(id, type, payload) {
        packChecked(world.toObject, type, payload);
        return refuse('tell', id, 'NotOwner');
      },
      addStep(): void {},
    },
  };
}
