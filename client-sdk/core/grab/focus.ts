import { hasInteraction, hasRoomFor } from '../../../shared/grab/check.ts';
import { newContact, pointsAt, touches } from '../../../shared/grab/reach.ts';
import { matchesTags } from '../../../shared/world/kinds.ts';
import type { Client, LocalSource, ShownObject } from '../state.ts';

const contact = newContact();

/** The nearest object within touch, else the first along the ray. */
export function findFocus({ scene, me }: Client, source: LocalSource): ShownObject | null {
  if (!source.valid || source.held) return null;
  let touched: ShownObject | null = null;
  let pointed: ShownObject | null = null;
  let nearest = Infinity;
  let first = Infinity;
  for (const object of scene.objects.values()) {
    const usable = hasRoomFor(object, me.number) || hasInteraction(object);
    if (!usable || !matchesTags(object.kind, source.tags)) continue;
    if (touches(scene, me, source, object, object, 0, contact) && contact.distance < nearest) {
      touched = object;
      nearest = contact.distance;
    } else if (
      !touched &&
      pointsAt(scene, me, source, source.aim, object, object, 0, contact) &&
      contact.distance < first
    ) {
      pointed = object;
      first = contact.distance;
    }
  }
  return touched ?? pointed;
}

export function updateFocus(client: Client): void {
  for (const source of client.me.sources) {
    if (!client.prediction.awaits(source, 'grab')) source.focus = findFocus(client, source);
  }
}
