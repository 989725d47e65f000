import { createCollider } from '../../math/create-collider.ts';
import type { MechanicDefinition } from '../../mechanic.ts';

/** Every shape but a box and a sphere. */
export const shapesDefinition: MechanicDefinition = { createCollider };
