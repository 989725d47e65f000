import type { Node } from '@gltf-transform/core';
import type { BodyDefinition, Combine, SurfaceDefinition } from '../../../shared/api/definition.ts';
import { DEFAULT_FRICTION } from '../../../shared/world/compiled.ts';
import { combined } from '../../../shared/world/materials.ts';
import type { Material } from './declarations.ts';
import type { Extensions } from './extensions.ts';
import { rounded } from './geometry.ts';
import type { Found } from './survey.ts';

const PLAIN: Material = {
  friction: DEFAULT_FRICTION,
  restitution: 0,
  frictionCombine: undefined,
  restitutionCombine: undefined,
};
/** Where two materials differ, glTF uses the first of these that either has. */
const PRECEDENCE: readonly Combine[] = ['average', 'min', 'max', 'multiply'];

/** A kind has one material, which is the first that any of its colliders has. */
function materialOf({ volumes }: Pick<Found, 'volumes'>): Material | undefined {
  return volumes.find(({ material }) => material)?.material;
}

/** glTF takes the mean of two values unless it is told otherwise, which is not what a world does. */
export function surfaceSettings(found: Pick<Found, 'volumes'>): SurfaceDefinition {
  const material = materialOf(found);
  if (!material) return { restitutionCombine: 'average' };
  const { friction, restitution, frictionCombine = 'average', restitutionCombine = 'average' } = material;
  return { friction: rounded(friction), restitution: rounded(restitution), frictionCombine, restitutionCombine };
}

export function bodySettings(found: Found): Omit<BodyDefinition, 'mass'> {
  return { restitution: 0, ...surfaceSettings(found) };
}

/** Names the materials that will not act as the file says. */
export function checkMaterials(file: Extensions, objects: readonly Found[]): void {
  const uses = new Map<string, { material: Material; node: Node; falls: boolean }>();
  for (const found of objects.filter(({ zone, volumes }) => !zone && volumes.length > 0)) {
    const { node, volumes, motion } = found;
    if (new Set(volumes.map(({ material = PLAIN }) => JSON.stringify(material))).size > 1)
      file.leaveOut("all but the first of one object's materials", node);
    const use = { material: materialOf(found) ?? PLAIN, falls: motion?.type === 'dynamic' };
    uses.set(JSON.stringify(use), { ...use, node });
  }
  for (const a of [...uses.values()].filter(({ falls }) => falls)) {
    for (const b of uses.values()) {
      for (const key of ['friction', 'restitution'] as const) {
        const [first, second] = [a.material[`${key}Combine`], b.material[`${key}Combine`]];
        const outcome = (one: Combine = 'average', other: Combine = 'average'): number =>
          combined([a.material[key], one], [b.material[key], other]);
        const wanted = PRECEDENCE.find((way) => way === first || way === second);
        if (Math.abs(outcome(first, second) - outcome(wanted, wanted)) > 1e-3)
          file.leaveOut(`glTF's choice between two different values of ${key}Combine`, a.node, b.node);
      }
    }
  }
}
