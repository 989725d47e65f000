import type { JointDefinition } from '../../api/joints.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { Start } from '../../world/compiled.ts';
import { type Joint, makeJoint } from './joint.ts';

declare module '../../world/compiled.ts' {
  interface Start {
    /** The joints whose `to` it is. */
    joints?: readonly Joint[];
    /** The indexes of the objects that have a joint from it. */
    jointed?: readonly number[];
  }
}

export const jointsDefinition: MechanicDefinition = {
  finish({ starts, definition: { joints = {} } }): void {
    const byId = new Map<string | undefined, Start>(starts.map((start) => [start.id, start]));
    for (const id of Object.keys(joints).sort()) {
      const given = joints[id] as JointDefinition;
      const from = byId.get(given.from) ?? null;
      const to = byId.get(given.to);
      // The checks come later, and say what is wrong with it.
      if (!to) continue;
      to.joints = [...(to.joints ?? []), makeJoint(id, given, from, to)];
      if (from && !from.jointed?.includes(to.index)) from.jointed = [...(from.jointed ?? []), to.index];
    }
  },
};
