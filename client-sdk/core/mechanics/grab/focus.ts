import { searchFocus } from '../../../../shared/mechanics/grab/search.ts';
import type { Client } from '../../core.ts';
import type { LocalSource, ShownObject } from '../../state.ts';

export function findFocus({ scene, me }: Client, source: LocalSource): ShownObject | null {
  return searchFocus(scene, me, source, source.aim, source.tags);
}

export function updateFocus(client: Client): void {
  for (const source of client.me.sources) {
    if (!client.prediction.awaits(source, 'grab')) source.focus = findFocus(client, source);
  }
}
