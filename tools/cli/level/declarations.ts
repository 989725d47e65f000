import type { Node } from '@gltf-transform/core';
import type { Combine } from '../../../shared/api/definition.ts';
import { DEFAULT_FRICTION } from '../../../shared/world/compiled.ts';
import type { Extensions } from './extensions.ts';
import { type Form, meshForm, readForm } from './forms.ts';
import type { Properties } from './properties.ts';

// Khronos's extension and OMI's say much the same in other words. This file reads both, and nothing after it knows which.

export const KHR = 'KHR_physics_rigid_bodies';
const OMI = 'OMI_physics_body';

export interface Motion {
  readonly type: 'static' | 'kinematic' | 'dynamic';
  readonly mass: number;
  readonly gravityScale: number | undefined;
  /** These are in the node's own frame. */
  readonly centerOfMass: number[] | undefined;
  readonly inertia: number[] | undefined;
  readonly linear: number[] | undefined;
  readonly angular: number[] | undefined;
}

export interface Material {
  readonly friction: number;
  readonly restitution: number;
  readonly frictionCombine: Combine | undefined;
  readonly restitutionCombine: Combine | undefined;
}

/** It is in `systems`, and meets what is in a system of `only` that is not in `except`. */
export interface Filter {
  readonly systems: readonly string[];
  readonly only: readonly string[] | undefined;
  readonly except: readonly string[];
}

/** A collider, or one shape of a trigger. */
export interface Volume {
  readonly node: Node;
  readonly form: Form;
  readonly material: Material | undefined;
  readonly filter: Filter | undefined;
}

export interface Trigger {
  readonly volume: Volume | undefined;
  readonly filter: Filter | undefined;
  /** The nodes whose triggers are its parts. With no shape and no list, they are all those under it. */
  readonly parts: readonly Node[] | undefined;
}

export interface Declaration {
  readonly motion: Motion | undefined;
  readonly collider: Volume | undefined;
  readonly trigger: Trigger | undefined;
}

const COMBINES = { average: 'average', minimum: 'min', maximum: 'max', multiply: 'multiply' } as const;
const MOTION_TYPES = {
  static: 'static',
  kinematic: 'kinematic',
  dynamic: 'dynamic',
  character: 'kinematic',
  rigid: 'dynamic',
  vehicle: 'dynamic',
  trigger: 'trigger',
} as const;

/** The physics that a node declares. */
export function declarationOf(file: Extensions, node: Node): Declaration {
  const extensions = file.of(node);
  // An exporter that writes both says the same in each.
  const dialect = extensions.has(KHR) ? KHR : OMI;
  if (dialect === KHR) extensions.skip(OMI);
  const own = extensions.child(dialect);
  const lists = file.root.child(dialect);
  const shapes = shapesOf(file, dialect);

  function filterOf(holder: Properties): Filter | undefined {
    const filter = holder.item('collisionFilter', lists?.children('collisionFilters') ?? []);
    if (!filter) return undefined;
    const [systems = [], only, except = []] = ['collisionSystems', 'collideWithSystems', 'notCollideWithSystems'].map(
      (key) => filter.texts(key),
    );
    return { systems, only, except };
  }

  function volumeOf(holder: Properties | undefined): Volume | undefined {
    if (!holder) return undefined;
    const geometry = holder.child('geometry') ?? holder;
    const isConvex = geometry.flag('convexHull') ?? false;
    const shape = geometry.item('shape', shapes);
    const source = geometry.item('node', file.nodes) ?? geometry.item('mesh', file.meshes);
    const form = shape
      ? readForm(file, node, shape, dialect === OMI, isConvex)
      : source && meshForm(file, source, isConvex);
    const material = holder.item('physicsMaterial', lists?.children('physicsMaterials') ?? []);
    const filter = filterOf(holder);
    return form && { node, form, material: material && materialOf(file, node, material), filter };
  }

  // Early versions of OMI's have the motion's keys on the body itself, and the shape in an extension of its own.
  const moving = own?.child('motion') ?? (own?.has('type') ? own : undefined);
  const type =
    dialect === OMI
      ? (moving?.choice('type', MOTION_TYPES) ?? 'dynamic')
      : moving?.flag('isKinematic')
        ? 'kinematic'
        : 'dynamic';
  const collider = volumeOf(own?.child('collider') ?? extensions.child('OMI_physics_shape'));
  if (type === 'trigger')
    return {
      motion: undefined,
      collider: undefined,
      trigger: { volume: collider, filter: undefined, parts: undefined },
    };
  const trigger = own?.child('trigger');
  return {
    motion: moving && motionOf(file, node, moving, type, dialect === OMI),
    collider,
    trigger: trigger && {
      volume: volumeOf(trigger),
      filter: filterOf(trigger),
      parts: trigger.items('nodes', file.nodes),
    },
  };
}

function shapesOf(file: Extensions, dialect: string): readonly Properties[] {
  const names = dialect === KHR ? ['KHR_implicit_shapes', 'KHR_collision_shapes'] : ['OMI_physics_shape'];
  const name = names.find((each) => file.root.has(each));
  return name ? (file.root.child(name)?.children('shapes') ?? []) : file.shapes;
}

function motionOf(file: Extensions, node: Node, motion: Properties, type: Motion['type'], isOmi: boolean): Motion {
  const unlessZero = (key: string): number[] | undefined => {
    const values = motion.numbers(key, 3);
    return values?.some(Boolean) ? values : undefined;
  };
  const mass = motion.number('mass', 0) ?? 1;
  const [linear, angular] = [unlessZero('linearVelocity'), unlessZero('angularVelocity')];
  // Zeros mean an infinite inertia in Khronos's extension, and in OMI's that the engine should work it out.
  const given = motion.numbers('inertiaDiagonal', 3);
  const inertia = isOmi && given?.includes(0) ? undefined : given;
  const isTurned = motion
    .numbers('inertiaOrientation', 4)
    ?.slice(0, 3)
    .some((part) => Math.abs(part) > 1e-4);
  const falls = type === 'dynamic' && mass > 0;
  if (type === 'dynamic' && !falls)
    file.leaveOut('the turning of a body with an infinite mass, which stays still', node);
  if (falls && isTurned && new Set(inertia).size > 1) file.leaveOut('inertiaOrientation', node);
  if (!falls && type !== 'static' && (linear || angular))
    file.leaveOut('the velocity of a kinematic body, which a rule must steer', node);
  return {
    type: type === 'dynamic' && !falls ? 'kinematic' : type,
    mass,
    gravityScale: motion.number('gravityFactor'),
    centerOfMass: isOmi ? unlessZero('centerOfMass') : motion.numbers('centerOfMass', 3),
    inertia,
    linear,
    angular,
  };
}

function materialOf(file: Extensions, node: Node, material: Properties): Material {
  const [still, sliding] = [material.number('staticFriction', 0), material.number('dynamicFriction', 0)];
  const friction = sliding ?? still ?? DEFAULT_FRICTION;
  const restitution = material.number('restitution', 0) ?? 0;
  if ((still ?? friction) !== friction) file.leaveOut('a staticFriction that differs from dynamicFriction', node);
  if (restitution > 1) file.leaveOut('restitution above 1', node);
  return {
    friction,
    restitution: Math.min(1, restitution),
    frictionCombine: material.choice('frictionCombine', COMBINES),
    restitutionCombine: material.choice('restitutionCombine', COMBINES),
  };
}
