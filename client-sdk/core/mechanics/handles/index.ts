import * as vec3 from 'gl-matrix/esm/vec3.js';
import { Finger } from '../../../../shared/mechanics/handles/finger.ts';
import { objectId, playerId } from '../../../../shared/scene/scene.ts';
import type { Client } from '../../core.ts';
import type { ClientMechanic } from '../../mechanic.ts';
import { motorClock } from './motors.ts';
import '../../../index.ts';

export { handlesDefinition as definition } from '../../../../shared/mechanics/handles/definition.ts';
export { handlesSchema as schema } from '../../../../shared/mechanics/handles/schema.ts';

/** The room must see a hand coming to know which side it came from, so a lone player streams from this near. */
const APPROACH = 0.3;

export function create(client: Client): ClientMechanic {
  const { world, scene, me, sender, events } = client;
  const fingers = me.sources.map(() => new Finger());
  const motorMs = motorClock(client);
  let movedMs = Number.NaN;
  return {
    records: {
      pressed: ({ object, player }) =>
        events.emit('pressed', { object: objectId(world, object), player: playerId(player) }),
    },
    poseDriver: {
      causeOf: ({ kind }) => kind.handle?.type === 'button' || kind.handle?.motor || null,
      // The clock takes the place of the room's own account, so there is nothing to ease from.
      advance(object): void {
        const travelAt = object.kind.guide?.travelAt;
        if (!travelAt) return;
        object.history = null;
        object.rest.travel = travelAt(motorMs());
      },
      // A button sinks under this player's own hand at once.
      place(out, button): void {
        if (button.kind.handle?.motor) return;
        for (const source of me.sources) {
          const finger = fingers[source.index] as Finger;
          if (movedMs !== client.nowMs) finger.move(source.valid ? source.position : null, false);
          if (!source.valid) continue;
          out.travel = Math.max(out.travel, finger.depth(scene, button, me.head.position, source, false));
          const gap = vec3.distance(source.position, button.position) - button.collider.radius * button.scale;
          if (gap < APPROACH && sender.isMoving) sender.need();
        }
        movedMs = client.nowMs;
      },
    },
  };
}
