import type { Joint } from '../../../shared/api/joints.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { isJointed, jointsOf } from '../../../shared/scene/state.ts';
import type { LiveObject } from '../state/live-object.ts';

/** Bodies that joints tie together, and that are moved, brought to rest and stored as one. */
export interface Assembly {
  /** The one that was asked about comes first. Without joints, it is the only one. */
  readonly members: Set<LiveObject>;
  /** What it is tied to that the physics does not move, such as scenery or something worn. Null is the room. */
  readonly supports: Set<LiveObject | null>;
  readonly joints: Set<Joint>;
}

type Test = (object: LiveObject) => boolean;

/** `isMember` says which of the objects that it reaches belong to it: as a rule, those that are dynamic. */
export function assemblyOf(scene: Scene<LiveObject>, object: LiveObject, isMember: Test): Assembly {
  const assembly: Assembly = { members: new Set([object]), supports: new Set(), joints: new Set() };
  for (const member of assembly.members) {
    for (const [joint, other] of tiesOf(scene, member, isMember)) {
      if (other === member) continue;
      assembly.joints.add(joint);
      if (other && isMember(other)) assembly.members.add(other);
      else if (other !== object) assembly.supports.add(other);
    }
  }
  return assembly;
}

/** The joints of an object and its parts, each with what bears its other end. */
export function tiesOf(scene: Scene<LiveObject>, object: LiveObject, isMember: Test): [Joint, LiveObject | null][] {
  const own = jointsOf(scene, object).map((joint): [Joint, LiveObject | null] => [
    joint,
    bearerOfEnd(scene, otherId(joint, object), isMember),
  ]);
  return [...own, ...[...object.children].flatMap((part) => tiesOf(scene, part, isMember))];
}

/** A pull on a part of a loose body is a pull on that body. Null is the room. */
export function bearerOfEnd(scene: Scene<LiveObject>, id: string | null, isMember: Test): LiveObject | null {
  const end = scene.byId.get(id ?? '');
  const root = end && scene.rootOf(end);
  return root && isMember(root) ? root : (end ?? null);
}

/** Whether it or any of its parts has one. */
export function hasJoints(object: LiveObject): boolean {
  return isJointed(object) || (object.children.size > 0 && [...object.children].some(hasJoints));
}

/** Whether a joint lets the two pass through each other. */
export function areExempt(scene: Scene<LiveObject>, object: LiveObject, other: LiveObject): boolean {
  return jointsOf(scene, object).some((joint) => !joint.collide && otherId(joint, object) === other.id);
}

function otherId({ from, to }: Joint, end: LiveObject): string | null {
  return to === end.id ? from : to;
}
