import type { MechanicChecks } from '../../mechanic.ts';
import { expected, flag, listOf, settings, text } from '../../world/fields.ts';

export const zonesChecks: MechanicChecks = {
  kind: { zone: settings({ tags: listOf(text), players: flag }) },
  checkKind({ name, volume }, path, { definition }): void {
    if (!volume) return;
    for (const key of ['body', 'solid', 'carries', 'grab', 'interact', 'handle'] as const) {
      const value = definition.kinds[name]?.[key];
      if (value) expected(`${path}.${key}`, 'nothing, since a zone blocks nothing; give it a parent', value);
    }
    if (volume.triangles > 0) expected(`${path}.shape`, 'no mesh in a zone, since a mesh has no inside', 'mesh');
  },
};
