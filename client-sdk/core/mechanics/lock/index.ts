import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { workLock } from './buttons.ts';
import { Locking } from './locking.ts';
import '../../../index.ts';

export { lockDefinition as definition } from '../../../../shared/mechanics/lock/definition.ts';
export { lockSchema as schema } from '../../../../shared/mechanics/lock/schema.ts';

export function create(client: Client): ClientMechanic {
  const locking = new Locking(client);
  return {
    api: {
      get lockPool(): readonly string[] {
        return locking.pool;
      },
      lock: (id) => client.act(() => locking.lock(id)),
      switchTarget: (to = 'next') => client.act(() => locking.switchTo(to)),
      unlock: () => client.act(() => locking.unlock()),
    },
    records: { lockChanged: (record) => locking.hear(record) },
    onButton: workLock,
    update: () => locking.watch(),
    needsPoses: () => locking.target !== null,
  };
}
