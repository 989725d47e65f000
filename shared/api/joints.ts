import type { Numbers, ReadonlyQuat, ReadonlyVec3 } from '../math/vectors.ts';

/** Drives a hinge or a slider. Its units are radians for a hinge and metres for a slider. */
export interface MotorDefinition {
  /** How far it goes in a second. Default 0, which without a `target` makes it a brake. */
  readonly speed?: number;
  /** The travel that it pulls towards, like a servo. */
  readonly target?: number;
  /** Its acceleration for each unit of travel from `target`, whatever the two objects' masses. Default 2500. */
  readonly stiffness?: number;
  /** Its acceleration for each unit of speed from `speed`. Default 1000, or 100 with a `target`. */
  readonly damping?: number;
  /** In newtons, or newton metres for a hinge. Default 1000. */
  readonly maxForce?: number;
}

/** What can be changed of a joint once it is made. */
export interface JointSettings {
  /** The least and most travel of a hinge or a slider, or twist of a ball. Angles are within ±π. Default: no limit. */
  readonly range?: readonly [number, number];
  /** How far a ball may swing from its `axis`, in radians. Default: no limit. */
  readonly cone?: number;
  /** The most that a rope spans, or what a spring spans at rest. Default: the distance between its anchors. */
  readonly length?: number;
  /** A spring's force for each metre of stretch, in newtons. Default 100. */
  readonly stiffness?: number;
  /** A spring's force for each m/s of stretching, in newtons. Default 2. */
  readonly damping?: number;
  /** For a hinge or a slider. */
  readonly motor?: MotorDefinition;
  /** It breaks when it is pulled harder than this, in newtons. Default: it never does. */
  readonly breakForce?: number;
  /** Whether its two objects collide with each other. Default: true for a rope or a spring. */
  readonly collide?: boolean;
}

/** Ties two objects together, or one to the room. At least one of them has a body. */
export interface JointDefinition<Id extends string = string> extends JointSettings {
  /**
   * `fixed` welds, `ball` turns every way, `hinge` turns about `axis` and `slider` moves along it. A `rope` keeps its
   * anchors within `length`, and a `spring` pulls and pushes them towards it.
   */
  readonly type: 'fixed' | 'ball' | 'hinge' | 'slider' | 'rope' | 'spring';
  /** Default: null, which is the room itself. */
  readonly from?: Id | null;
  readonly to: Id;
  /**
   * In the frame of `from`. Default: its origin. For the room, and for a fixed joint with no anchors, it is wherever
   * `toAnchor` is when the joint is made.
   */
  readonly fromAnchor?: Numbers;
  /** In the frame of `to`. Default: its origin. */
  readonly toAnchor?: Numbers;
  /** In the frame of `from`. Required for a hinge, a slider, and a ball with limits. */
  readonly axis?: Numbers;
  /** The rotation of `to` in the frame of `from` at no travel. Default: as they are when the joint is made. */
  readonly rotation?: Numbers;
}

/** A joint, as clients and rules both read it. It has the settings of its type, with their defaults filled in. */
export interface Joint<Id extends string = string> extends JointSettings {
  /** Its key in the world's `joints`, or for one that the rules made, an id such as `#12` that is never used again. */
  readonly id: string;
  readonly type: JointDefinition['type'];
  /** Null is the room itself. */
  readonly from: Id | null;
  readonly to: Id;
  readonly fromAnchor: ReadonlyVec3;
  readonly toAnchor: ReadonlyVec3;
  readonly axis?: ReadonlyVec3;
  readonly rotation?: ReadonlyQuat;
  readonly collide: boolean;
}

/** Settings that are left out stay as they are. Null gives one its default, which turns a limit or a motor off. */
export type JointChanges = { readonly [Key in keyof JointSettings]?: JointSettings[Key] | null };

/** A joint, as game rules see it. Once it is destroyed, its methods do nothing. */
export interface ServerJoint<Id extends string = string> extends Joint<Id> {
  /** It has broken, or it or one of its objects has been destroyed. */
  readonly destroyed: boolean;
  /** A `motor` replaces the old one whole. */
  set(changes: JointChanges): void;
  destroy(): void;
}
