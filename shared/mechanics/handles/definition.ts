import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { HandleDefinition } from '../../api/definition.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import { applyTravel } from '../../scene/guides.ts';
import type { Guide, Traits } from '../../world/compiled.ts';
import { type Filled, withDefaults } from '../../world/defaults.ts';
import { motorTravel } from './motor.ts';
import { DRAGGING, isTurning } from './travel.ts';

const DEFAULTS = { range: null, detents: [], spring: false, motor: null, bothHands: false };

export interface Handle extends Omit<Filled<HandleDefinition, typeof DEFAULTS>, 'axis' | 'pivot'> {
  readonly axis: ReadonlyVec3;
  readonly pivot: ReadonlyVec3;
}

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly handle: Handle | null;
  }
  interface Start {
    /** The index of the handle that this one moves. */
    drives?: number | undefined;
  }
}

export const handlesDefinition: MechanicDefinition = {
  kind: {
    handle: (handle): Handle => ({
      ...withDefaults(handle, DEFAULTS),
      axis: vec3.normalize(newVec3(), newVec3(handle.axis)) as Vec3,
      pivot: newVec3(handle.pivot),
    }),
  },
  traits({ handle }): Partial<Traits> | undefined {
    if (!handle) return undefined;
    const { type, axis, pivot, range } = handle;
    const travelAt = handle.motor && ((timeMs: number): number => motorTravel(handle, timeMs));
    const guide: Guide = {
      turns: isTurning(handle),
      axis,
      pivot,
      range,
      travelAt,
      move: (pose, travel, scale) => applyTravel(pose, guide, travel, scale),
    };
    return { solid: type !== 'button', guide, dragging: DRAGGING };
  },
  finish({ starts, definition }): void {
    const indexes = new Map(starts.map(({ id, index }) => [id, index]));
    for (const start of starts) {
      const id = definition.objects[start.id]?.drives;
      if (id !== undefined) start.drives = indexes.get(id);
    }
  },
};
