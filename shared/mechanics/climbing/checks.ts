import type { MechanicChecks } from '../../mechanic.ts';
import { expected, settings } from '../../world/fields.ts';

export const climbingChecks: MechanicChecks = {
  kind: { climb: settings({}) },
  checkKind({ climb, grab, zone }, path): void {
    if (climb && grab) expected(`${path}.grab`, 'nothing, since a hand cannot both carry a thing and climb it', grab);
    if (climb && zone) expected(`${path}.climb`, 'nothing, since a hand passes through a zone', climb);
  },
};
