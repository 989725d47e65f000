import type { MechanicChecks } from '../../mechanic.ts';
import { expected, flag } from '../../world/fields.ts';
import { copyData } from '../../world/json.ts';

export const privateChecks: MechanicChecks = {
  kind: { private: copyData, showToHolder: flag },
  world: { playerPrivate: copyData },
  checkKind(kind, path): void {
    if (kind.showToHolder && !(kind.private && kind.grab))
      expected(`${path}.showToHolder`, 'a kind that has both `private` and `grab`', true);
  },
};
