import type { MechanicDefinition } from '../../mechanic.ts';
import type { Traits } from '../../world/compiled.ts';
import { expected, flag, orElse } from '../../world/fields.ts';

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly carries: boolean;
  }
}

export const decksDefinition: MechanicDefinition = {
  kind: { carries: orElse(flag, false) },
  traits(kind, path): Partial<Traits> | undefined {
    if (!kind.carries) return undefined;
    for (const key of ['body', 'zone'] as const)
      if (kind[key]) expected(`${path}.${key}`, 'nothing, since what carries players is solid', kind[key]);
    if (kind.solid === false) expected(`${path}.solid`, 'true, since players stand on it', false);
    return { solid: true };
  },
};
