import { objectId } from '../../../../shared/scene/scene.ts';
import type { RoomEvents } from '../../api-events.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import type { ClientState } from '../../state.ts';

export { impactsDefinition as definition } from '../../../../shared/mechanics/impacts/definition.ts';
export { impactsSchema as schema } from '../../../../shared/mechanics/impacts/schema.ts';

const MAX_WAITING = 64;
const STALE_MS = 500;

/** Holds each impact back until the frame that shows it. */
export function create(client: ClientState): ClientMechanic {
  const { world, playout, events } = client;
  const waiting: { readonly timeMs: number; readonly event: RoomEvents['impact'] }[] = [];
  return {
    records: {
      impact({ object, other, position, speed }): void {
        const event = { object: objectId(world, object), other: objectId(world, other), position, speed };
        if (waiting.push({ timeMs: client.roomMs, event }) > MAX_WAITING) waiting.shift();
      },
    },
    update(): void {
      while (waiting[0] && waiting[0].timeMs <= playout.timeMs) {
        const { timeMs, event } = waiting[0];
        waiting.shift();
        if (playout.timeMs - timeMs < STALE_MS) events.emit('impact', event);
      }
    },
  };
}
