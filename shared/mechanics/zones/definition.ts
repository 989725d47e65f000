import { type Collider, NO_SHAPE } from '../../math/collider.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { Traits } from '../../world/compiled.ts';
import { withDefaults } from '../../world/defaults.ts';

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly zone: { readonly tags: readonly string[] | null; readonly players: boolean } | null;
  }
  interface Traits {
    /** A zone's shape. Its `collider` is empty, so that nothing else meets it. */
    readonly volume?: Collider;
  }
}

export const zonesDefinition: MechanicDefinition = {
  kind: { zone: (zone) => withDefaults(zone, { tags: null, players: true }) },
  traits: ({ zone, shape }, createCollider): Partial<Traits> | undefined =>
    zone ? { solid: false, collider: NO_SHAPE, volume: createCollider(shape) } : undefined,
};
