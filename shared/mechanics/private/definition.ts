import type { MechanicDefinition } from '../../mechanic.ts';
import { expected, flag, optional, orElse } from '../../world/fields.ts';
import { copyData, type Data } from '../../world/json.ts';

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly private: Data | null;
    readonly showToHolder: boolean;
  }
  interface CompiledWorld {
    readonly playerPrivate: Data | null;
  }
}

export const privateDefinition: MechanicDefinition = {
  kind: { private: optional(copyData), showToHolder: orElse(flag, false) },
  world: { playerPrivate: optional(copyData) },
  traits(kind, path): undefined {
    if (kind.showToHolder && !(kind.private && kind.grab))
      expected(`${path}.showToHolder`, 'a kind that has both `private` and `grab`', true);
  },
};
