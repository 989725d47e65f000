import type { JointDefinition } from '../../api/joints.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { Start } from '../../world/compiled.ts';
import { makeJoint, ROOM_END } from './joint.ts';

export const jointsDefinition: MechanicDefinition = {
  finish({ starts, definition: { joints = {} } }): void {
    const byId = new Map<JointDefinition['from'], Start>(starts.map((start) => [start.id, start]));
    for (const id of Object.keys(joints).sort()) {
      const given = joints[id] as JointDefinition;
      const from = byId.get(given.from);
      const to = byId.get(given.to);
      // The checks come later, and say what is wrong with it.
      if (!to) continue;
      to.ownJoints = Object.freeze([...(to.ownJoints ?? []), makeJoint(id, given, from ?? ROOM_END, to)]);
      if (from && !from.jointedTo?.includes(to.id)) from.jointedTo = [...(from.jointedTo ?? []), to.id];
    }
  },
};
