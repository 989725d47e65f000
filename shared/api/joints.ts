import type { Numbers } from '../math/vectors.ts';

/** Drives a hinge or a slider. Its units are radians for a hinge and metres for a slider. */
export interface MotorDefinition {
  /** How far it goes in a second. Default 0, which without a `target` makes it a brake. */
  readonly speed?: number;
  /** The travel that it pulls towards, like a servo. */
  readonly target?: number;
  /** Its acceleration for each unit of travel from `target`, whatever the load's mass. Default 400. */
  readonly stiffness?: number;
  /** Its acceleration for each unit of speed from `speed`. Default 40. */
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
  /** Default: the room itself. */
  readonly from?: Id;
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
