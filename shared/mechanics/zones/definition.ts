import type { Collider } from '../../math/collider.ts';
import { createCollider, NO_SHAPE } from '../../math/collider.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { Traits } from '../../world/compiled.ts';
import { expected, flag, listOf, optional, orElse, record, text } from '../../world/fields.ts';

const zoneField = record({ tags: optional(listOf(text)), players: orElse(flag, true) });

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly zone: ReturnType<typeof zoneField> | null;
  }
  interface Traits {
    /** A zone's shape. Its `collider` is empty, so that nothing else meets it. */
    readonly volume?: Collider;
  }
}

export const zonesDefinition: MechanicDefinition = {
  kind: { zone: optional(zoneField) },
  traits(kind, path): Partial<Traits> | undefined {
    if (!kind.zone) return undefined;
    for (const key of ['body', 'solid', 'carries', 'grab', 'interact', 'handle'] as const) {
      if (kind[key]) expected(`${path}.${key}`, 'nothing, since a zone blocks nothing; give it a parent', kind[key]);
    }
    const volume = createCollider(kind.shape);
    if (volume.triangles > 0) expected(`${path}.shape`, 'no mesh in a zone, since a mesh has no inside', 'mesh');
    return { solid: false, collider: NO_SHAPE, volume };
  },
};
