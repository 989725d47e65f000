import { vec3 } from 'gl-matrix';
import {
  box,
  capsule,
  chain,
  cylinder,
  defineWorld,
  type JointDefinition,
  type KindDefinition,
  type ObjectDefinition,
  sphere,
  type World,
  type WorldDefinition,
} from 'handhold';

type Triple = [number, number, number];
/** An assembly within reach of the spawn point. `handle` is the member to take it by. */
export type Rig = Pick<WorldDefinition, 'kinds' | 'objects' | 'joints'> & { readonly handle: string };

const lamp: Rig = {
  handle: 'lamp',
  kinds: { beam: { shape: box(1, 0.1, 0.1) }, lamp: { shape: sphere(0.1), body: { mass: 1 }, grab: {} } },
  objects: { beam: { kind: 'beam', position: [0, 2.3, -0.5] }, lamp: { kind: 'lamp', position: [0, 1.2, -0.5] } },
  joints: { cord: { type: 'rope', from: 'beam', to: 'lamp', toAnchor: [0, 0.1, 0], length: 1 } },
};

function weightedChain(hung: boolean): Rig {
  const [start, end]: Triple[] = hung
    ? [
        [0, 2, -0.5],
        [0, 1, -0.5],
      ]
    : [
        [0, 0.5, -0.3],
        [1, 0.5, -0.3],
      ];
  const links = chain('link', {
    start: start as Triple,
    end: end as Triple,
    links: 20,
    kind: { grab: {} },
    from: hung ? null : undefined,
    to: 'weight',
    toAnchor: hung ? [0, 0.08, 0] : [-0.08, 0, 0],
  });
  return {
    handle: hung ? 'weight' : 'link1',
    kinds: { ...links.kinds, weight: { shape: sphere(0.07), body: { mass: 5 }, grab: {} } },
    objects: { ...links.objects, weight: { kind: 'weight', position: hung ? [0, 0.92, -0.5] : [1.08, 0.5, -0.3] } },
    joints: links.joints,
  };
}

const corners = [-1, 1].flatMap((x) => [-1, 1].map((z): Triple => [0.3 * x, -0.05, 0.4 * z]));
const cart: Rig = {
  handle: 'cart',
  kinds: {
    cart: { shape: box(0.5, 0.1, 1), body: { mass: 10 }, grab: {} },
    wheel: { shape: cylinder(0.15, 0.05), body: { mass: 1 } },
  },
  objects: {
    cart: { kind: 'cart', position: [0, 0.2, -0.3] },
    ...Object.fromEntries(
      corners.map(([x, y, z], i) => [
        `wheel${i}`,
        { kind: 'wheel', position: [x, 0.2 + y, z - 0.3], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] },
      ]),
    ),
  },
  joints: Object.fromEntries(
    corners.map((fromAnchor, i) => [
      `axle${i}`,
      { type: 'hinge', from: 'cart', to: `wheel${i}`, fromAnchor, axis: [1, 0, 0] },
    ]),
  ),
};

function ragdoll(): Rig {
  const kinds: Record<string, KindDefinition> = {};
  const objects: Record<string, ObjectDefinition> = {};
  const joints: Record<string, JointDefinition> = {};
  const part = (id: string, x: number, y: number, radius: number, height: number, mass: number): void => {
    kinds[id] = { shape: capsule(radius, height), body: { mass }, grab: {} };
    objects[id] = { kind: id, position: [x, y, -0.5] };
  };
  const join = (from: string, to: string, x: number, y: number, bends?: [number, number]): void => {
    const [fromAnchor, toAnchor] = [from, to].map((id) =>
      Array.from(vec3.subtract([0, 0, 0], [x, y, -0.5], objects[id]?.position as Triple)),
    );
    const sort = bends
      ? ({ type: 'hinge', axis: [1, 0, 0], range: bends } as const)
      : ({ type: 'ball', axis: [0, 1, 0], cone: 1, range: [-0.5, 0.5] } as const);
    joints[to] = { ...sort, from, to, fromAnchor, toAnchor };
  };
  part('hips', 0, 1, 0.1, 0.22, 4);
  part('chest', 0, 1.3, 0.12, 0.36, 6);
  part('head', 0, 1.62, 0.09, 0.22, 2);
  join('hips', 'chest', 0, 1.12);
  join('chest', 'head', 0, 1.5);
  for (const [side, x] of [
    ['Left', -1],
    ['Right', 1],
  ] as const) {
    part(`arm${side}`, 0.19 * x, 1.3, 0.04, 0.3, 1);
    part(`forearm${side}`, 0.19 * x, 1, 0.035, 0.3, 0.7);
    part(`thigh${side}`, 0.09 * x, 0.68, 0.06, 0.42, 2.5);
    part(`shin${side}`, 0.09 * x, 0.25, 0.05, 0.42, 1.5);
    join('chest', `arm${side}`, 0.19 * x, 1.45);
    join(`arm${side}`, `forearm${side}`, 0.19 * x, 1.15, [0, 2.4]);
    join('hips', `thigh${side}`, 0.09 * x, 0.9);
    join(`thigh${side}`, `shin${side}`, 0.09 * x, 0.46, [-2.4, 0]);
  }
  return { handle: 'chest', kinds, objects, joints };
}

export const RIGS = {
  lamp,
  'hung chain': weightedChain(true),
  'loose chain': weightedChain(false),
  cart,
  ragdoll: ragdoll(),
};

export function worldWith({ kinds, objects, joints }: Omit<Rig, 'handle'>, more: Partial<WorldDefinition> = {}): World {
  return defineWorld({
    ...more,
    kinds: { floor: { shape: box(60, 0.2, 60) }, ...kinds, ...more.kinds },
    objects: { floor: { kind: 'floor', position: [0, -0.1, 0] }, ...objects, ...more.objects },
    joints,
  } as WorldDefinition);
}
