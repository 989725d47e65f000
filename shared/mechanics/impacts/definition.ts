import type { DamageDefinition, EmbedDefinition } from '../../api/definition.ts';
import { newVec3, type ReadonlyVec3 } from '../../math/vectors.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import { type Filled, withDefaults } from '../../world/defaults.ts';

const EMBED = { minSpeed: 3, maxAngleDeg: 40, depth: 0.04, into: null };

export type Embed = Omit<Filled<EmbedDefinition, typeof EMBED>, 'tip'> & { readonly tip: ReadonlyVec3 };

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly embed: Embed | null;
    readonly damage: Required<DamageDefinition> | null;
  }
}

export const impactsDefinition: MechanicDefinition = {
  kind: {
    embed: (embed): Embed => ({ ...withDefaults(embed, EMBED), tip: newVec3(embed.tip) }),
    damage: (damage): Required<DamageDefinition> => withDefaults(damage, { minSpeed: 3, perSpeed: 1 }),
  },
};
