import { cancelledAs } from '../../../../shared/api/reasons.ts';
import type { SourceLimits } from '../../../../shared/world/limits.ts';
import type { Hand } from '../../api.ts';
import type { Act } from '../../room-view.ts';
import type { Client, LocalSource } from '../../state.ts';
import { offer, release } from './release.ts';
import { grab, interact } from './grab.ts';

export function createHand(client: Client, source: LocalSource, act: Act): Hand {
  return {
    name: client.world.sources[source.index] as string,
    get held(): string | null {
      return source.held?.id ?? null;
    },
    get focus(): string | null {
      return source.focus?.id ?? null;
    },
    get valid(): boolean {
      return source.valid;
    },
    get limits(): SourceLimits {
      return source.limits;
    },
    get enabled(): boolean {
      return source.enabled && source.allowed;
    },
    set enabled(enabled: boolean) {
      act(() => {
        if (!enabled && (source.held || source.wanted)) void release(client, source, 'Cancelled');
        if (!enabled) source.focus = null;
        source.enabled = enabled;
      });
    },
    get tags(): readonly string[] | null {
      return source.tags;
    },
    set tags(tags: readonly string[] | null) {
      source.tags = tags;
    },
    grab: (id) => act(() => grab(client, source, id)),
    release: (velocity) => act(() => release(client, source, 'Released', velocity)),
    cancel: (reason) => act(() => release(client, source, cancelledAs(reason))),
    interact: (id) => act(() => interact(client, source, id)),
    offer: (to) => act(() => offer(client, source, to)),
  };
}
