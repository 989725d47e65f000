import { cancelledAs } from '../../../../shared/api/reasons.ts';
import type { SourceLimits } from '../../../../shared/world/limits.ts';
import type { Hand } from '../../api.ts';
import type { Client } from '../../core.ts';
import type { LocalSource } from '../../state.ts';
import { grab, interact } from './grab.ts';
import { offer, release } from './release.ts';

export function createHand(client: Client, source: LocalSource): Hand {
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
      client.act(() => {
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
    grab: (id) => client.act(() => grab(client, source, id)),
    release: (velocity) => client.act(() => release(client, source, 'Released', velocity)),
    cancel: (reason) => client.act(() => release(client, source, cancelledAs(reason))),
    interact: (id) => client.act(() => interact(client, source, id)),
    offer: (to) => client.act(() => offer(client, source, to)),
  };
}
