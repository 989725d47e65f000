import { pressDepth } from '../../../../shared/mechanics/handles/travel.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';

export function createHandles({ world, scene, me, sender, events }: Client): ClientMechanic {
  return {
    records: {
      pressed: ({ object, player }) =>
        events.emit('pressed', { object: objectId(world, object), player: playerId(player) }),
    },
    // A button sinks under this player's own hand at once.
    poseDriver: {
      causeOf: ({ kind }) => kind.handle?.type === 'button' || null,
      place(out, button): void {
        let depth = 0;
        for (const source of me.sources) {
          if (source.valid) depth = Math.max(depth, pressDepth(scene, button, me.head.position, source));
        }
        if (depth > 0 && sender.isMoving) sender.need();
        out.travel = Math.max(out.travel, depth);
      },
    },
  };
}
