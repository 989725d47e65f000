import type { MechanicChecks } from '../../mechanic.ts';
import { expected, listOf, settings, text } from '../../world/fields.ts';
import { matchesTags } from '../../world/tags.ts';
import { isRound } from './definition.ts';

export const strikesChecks: MechanicChecks = {
  kind: { strike: settings({}, { hits: listOf(text, 1) }) },
  checkKind({ strike, grab, handle }, path, { kinds }): void {
    if (!strike) return;
    if (!grab) expected(`${path}.grab`, 'a grab, for something that strikes', undefined);
    if (grab?.mode === 'physics') expected(`${path}.grab.mode`, 'direct, for something that strikes', grab.mode);
    if (handle) expected(`${path}.handle`, 'nothing, in something that strikes', handle.type);
    for (const tag of strike.hits) {
      const hit = kinds.filter((kind) => matchesTags(kind, [tag]));
      if (hit.length === 0) expected(`${path}.strike.hits`, 'the name or a tag of a kind', tag);
      const uneven = hit.find(({ body }) => body?.centerOfMass || body?.inertia);
      if (uneven) expected(`${path}.strike.hits`, 'no kind with a centerOfMass or an inertia', uneven.name);
      const odd = hit.find((kind) => !isRound(kind));
      if (odd) expected(`${path}.strike.hits`, 'only spheres and cylinders that have a body and fall', odd.name);
    }
  },
};
