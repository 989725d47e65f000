import type { Answer } from '../../../../shared/api/reasons.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';

/** The methods of lock-on, in a world that has nothing to lock on to. */
export function createUnusedLock(client: Client): ClientMechanic {
  const { prediction } = client;
  const refuse = (target: string | null): Promise<Answer<string>> =>
    client.act(() => prediction.refuse({ type: 'lock', source: null, target }, 'NoTarget'));
  return {
    api: {
      lockPool: [],
      lock: (id) => refuse(id ?? null),
      switchTarget: () => refuse(null),
      unlock: () =>
        client.act(() => prediction.submit({ type: 'unlock', source: null, target: null }, { type: 'unlock' })),
    },
  };
}
