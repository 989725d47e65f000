import type { MechanicDefinition } from '../../mechanic.ts';
import { copyData, type Data } from '../../world/json.ts';

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly private: Data | null;
    readonly showToHolder: boolean | null;
  }
  interface CompiledWorld {
    readonly playerPrivate: Data | null;
  }
}

export const privateDefinition: MechanicDefinition = {
  kind: { private: (data) => copyData(data, 'private') },
  world: { playerPrivate: (data) => copyData(data, 'playerPrivate') },
};
