import type { Joint } from '../../api/joints.ts';
import type { MechanicRows } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';
import { copyData, copyJson } from '../../world/json.ts';
import { jointField } from './checks.ts';

/** Only what the rules have done is stored, so that the world's other joints follow a deploy. */
interface Stored {
  readonly own: readonly Joint[];
  readonly removed: readonly string[];
}

const storedJoint: field.Field<unknown> = (value, path) => {
  const { id, from, ...rest } = copyData(value, path);
  field.text(id, `${path}.id`);
  field.orNull(field.text)(from, `${path}.from`);
  for (const anchor of ['fromAnchor', 'toAnchor']) field.vector(rest[anchor], `${path}.${anchor}`);
  jointField(rest, path);
  return value;
};

export const jointsRows: MechanicRows = {
  object: {
    joints: {
      check: field.record({ own: field.listOf(storedJoint), removed: field.listOf(field.text) }),
      skipsReset: true,
      rename: ({ own, removed }: Stored, idOf) => ({
        own: own.map((joint) => ({ ...joint, from: joint.from && idOf(joint.from), to: idOf(joint.to) })),
        removed,
      }),
      write(joints, { ownJoints: first = [] }): Stored | undefined {
        const own = joints.filter((joint) => !first.includes(joint));
        const removed = first.map(({ id }) => id).filter((id) => !joints.some((joint) => joint.id === id));
        return own.length + removed.length > 0 ? { own, removed } : undefined;
      },
      read({ own, removed }: Stored, { ownJoints: first = [] }): readonly Joint[] {
        const copies = own.map((joint) => copyJson(joint, 'joint') as object as Joint);
        const kept = first.filter(({ id }) => !removed.includes(id));
        return Object.freeze([
          ...kept.map((joint) => copies.find(({ id }) => id === joint.id) ?? joint),
          ...copies.filter(({ id }) => id.startsWith('#')),
        ]);
      },
    },
  },
};
