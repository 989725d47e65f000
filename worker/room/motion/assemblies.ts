import type { Joint } from '../../../shared/api/joints.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { jointsOf } from '../../../shared/scene/state.ts';
import type { LiveObject } from '../state/live-object.ts';
import { isDynamic } from './carriers.ts';

/** Bodies that joints tie together, and that are moved, brought to rest and stored as one. */
export interface Assembly {
  /** The one that was asked about comes first. Without joints, it is the only one. */
  readonly members: Set<LiveObject>;
  /** What it is tied to that the physics does not move, such as scenery or something worn. Null is the room. */
  readonly supports: Set<LiveObject | null>;
  readonly joints: Set<Joint>;
}

/** `isMember` says which of the objects that it reaches belong to it. */
export function assemblyOf(scene: Scene<LiveObject>, object: LiveObject, isMember = isDynamic): Assembly {
  const assembly: Assembly = { members: new Set([object]), supports: new Set(), joints: new Set() };
  for (const member of assembly.members) {
    for (const joint of jointsOf(scene, member)) {
      const other = otherEnd(scene, joint, member);
      assembly.joints.add(joint);
      if (other && isMember(other)) assembly.members.add(other);
      else if (other !== object) assembly.supports.add(other);
    }
  }
  return assembly;
}

/** Null is the room. */
export function otherEnd(scene: Scene<LiveObject>, { from, to }: Joint, end: LiveObject): LiveObject | null {
  return scene.byId.get(to === end.id ? (from ?? '') : to) ?? null;
}

/** The bodies that are tied to an object or its parts, and to nothing else that stays put. They go where it is put. */
export function hangingFrom(scene: Scene<LiveObject>, part: LiveObject, whole: LiveObject): LiveObject[] {
  const isMember = (other: LiveObject): boolean => other !== whole && isDynamic(other);
  const seen = new Set<LiveObject>();
  return jointsOf(scene, part).flatMap((joint) => {
    const other = otherEnd(scene, joint, part);
    if (!other || !isMember(other) || seen.has(other)) return [];
    const { members, supports } = assemblyOf(scene, other, isMember);
    for (const member of members) seen.add(member);
    return [...supports].every((support) => scene.isWithin(support, whole)) ? [...members] : [];
  });
}

/** Whether a joint lets the two pass through each other. */
export function areExempt(scene: Scene<LiveObject>, object: LiveObject, other: LiveObject): boolean {
  return jointsOf(scene, object).some((joint) => !joint.collide && otherEnd(scene, joint, object) === other);
}
