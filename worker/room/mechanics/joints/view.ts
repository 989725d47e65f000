import type { Joint, JointChanges, ServerJoint } from '../../../../shared/api/joints.ts';
import { SETTING_FIELDS } from '../../../../shared/mechanics/joints/checks.ts';

interface Keeper {
  /** The joint as it is now, unless it is gone. */
  find(): Joint | undefined;
  beforeChange(): void;
  change(joint: Joint, changes: JointChanges): void;
  destroy(joint: Joint): void;
}

/** A joint for the rules. It reads through, and once the joint is gone it keeps what it last had. */
export function jointView(first: Joint, keeper: Keeper): ServerJoint {
  let last = first;
  const read = (): Joint => {
    last = keeper.find() ?? last;
    return last;
  };
  const act = (action: (joint: Joint) => void): void => {
    keeper.beforeChange();
    if (keeper.find()) action(read());
    read();
  };
  const view = {};
  for (const key of new Set([...Object.keys(first), ...Object.keys(SETTING_FIELDS)]))
    Object.defineProperty(view, key, { enumerable: true, get: () => read()[key as keyof Joint] });
  // Not enumerable, so that it compares and logs as a client's does.
  return Object.defineProperties(view, {
    destroyed: { get: () => !keeper.find() },
    set: { value: (changes: JointChanges) => act((joint) => keeper.change(joint, changes)) },
    destroy: { value: () => act(keeper.destroy) },
  }) as ServerJoint;
}
