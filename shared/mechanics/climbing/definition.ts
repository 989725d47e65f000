import type { KindDefinition } from '../../api/definition.ts';
import type { MechanicDefinition } from '../../mechanic.ts';

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly climb: NonNullable<KindDefinition['climb']> | null;
  }
}

export const climbingDefinition: MechanicDefinition = {
  traits: ({ climb }) => (climb ? { takesRiders: true } : undefined),
};
