import type { MechanicChecks } from '../../mechanic.ts';
import { expected, rotation, settings, vector } from '../../world/fields.ts';

export const sittingChecks: MechanicChecks = {
  kind: { sit: settings({ position: vector, rotation }) },
  checkKind({ sit, zone }, path): void {
    if (sit && zone) expected(`${path}.sit`, 'nothing, since nobody can point at a zone', sit);
  },
};
