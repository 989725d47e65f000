import type { Data } from '../../../../shared/world/json.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import '../../../index.ts';

export { privateDefinition as definition } from '../../../../shared/mechanics/private/definition.ts';
export { privateSchema as schema } from '../../../../shared/mechanics/private/schema.ts';

export function create({ events }: Client): ClientMechanic {
  function compare(id: string, before: Data | null, after: Data | null): void {
    if (before !== after && JSON.stringify(before) !== JSON.stringify(after)) events.emit('privateChanged', { id });
  }

  return {
    onShown: (object, before) => compare(object.id, before.private, object.private),
    onPlayer: (player, before) => compare(player.view.id, before.private, player.private),
  };
}
