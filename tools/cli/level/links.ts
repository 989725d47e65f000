import type { Node } from '@gltf-transform/core';
import { KHR } from './declarations.ts';
import type { Extensions } from './extensions.ts';
import type { Properties } from './properties.ts';

const OMI = 'OMI_physics_joint';
const AXES = [0, 1, 2];

export interface Limit {
  readonly turns: boolean;
  readonly axes: readonly number[];
  readonly min: number;
  readonly max: number;
  readonly stiffness: number | undefined;
  readonly damping: number | undefined;
}

export interface Drive {
  readonly turns: boolean;
  readonly axis: number;
  /** Its stiffness and damping give forces, and not accelerations. */
  readonly isForce: boolean;
  readonly target: number;
  readonly speed: number;
  readonly stiffness: number;
  readonly damping: number;
  readonly maxForce: number | undefined;
}

/** A joint as a file has it: limits and drives on how the second of two frames may move in the first. */
export interface Link {
  readonly node: Node;
  readonly frames: readonly [Node, Node];
  /** Nodes of the two things that it ties. */
  readonly ends: readonly [Node, Node];
  readonly limits: readonly Limit[];
  readonly drives: readonly Drive[];
  readonly collide: boolean;
  /** Godot writes a stiffness for every joint, which is not in newtons. */
  readonly hasTrueStiffness: boolean;
}

export function linkOf(file: Extensions, node: Node): Link | null {
  const extensions = file.of(node);
  const khronos = extensions.child(KHR)?.child('joint');
  const own = khronos ?? extensions.child(OMI);
  if (!own) return null;
  const lists = file.root.child(khronos ? KHR : OMI);
  const nodeAt = (key: string): Node => own.require(key, own.item(key, file.nodes));
  const common = { node, collide: own.flag('enableCollision') ?? false, hasTrueStiffness: !!khronos };
  // Early versions of OMI's name the two bodies, and have one frame for both.
  if (own.has('nodeA')) {
    const constraints = own.items('constraints', lists?.children('constraints') ?? []) ?? [];
    const limits = constraints.flatMap((each) =>
      limitsOf(each, each.number('lowerLimit') ?? 0, each.number('upperLimit') ?? 0),
    );
    return { ...common, frames: [node, node], ends: [nodeAt('nodeA'), nodeAt('nodeB')], limits, drives: [] };
  }
  const settings = own.require('joint', own.item('joint', lists?.children('physicsJoints') ?? []));
  const frames = [node, nodeAt('connectedNode')] as const;
  const limits = settings
    .children('limits')
    .flatMap((each) => limitsOf(each, each.number('min') ?? -Infinity, each.number('max') ?? Infinity));
  return { ...common, frames, ends: frames, limits, drives: settings.children('drives').map(driveOf) };
}

function limitsOf(limit: Properties, min: number, max: number): Limit[] {
  const [stiffness, damping] = [limit.number('stiffness', 0), limit.number('damping', 0)];
  // Godot and Bullet mean no limit by a range that is the wrong way round.
  return (['linearAxes', 'angularAxes'] as const)
    .map((key) => ({
      turns: key === 'angularAxes',
      axes: [...new Set(limit.items(key, AXES))],
      min,
      max,
      stiffness,
      damping,
    }))
    .filter(({ axes }) => axes.length > 0 && min <= max);
}

function driveOf(drive: Properties): Drive {
  return {
    turns: drive.require('type', drive.choice('type', { linear: false, angular: true })),
    axis: drive.require('axis', drive.item('axis', AXES)),
    isForce: drive.choice('mode', { force: true, acceleration: false }) ?? true,
    target: drive.number('positionTarget') ?? 0,
    speed: drive.number('velocityTarget') ?? 0,
    stiffness: drive.number('stiffness', 0) ?? 0,
    damping: drive.number('damping', 0) ?? 0,
    maxForce: drive.number('maxForce', 0),
  };
}
