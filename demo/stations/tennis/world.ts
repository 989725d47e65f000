import { box, compound, cylinder, sphere, type Vec3 } from 'handhold';
import { POINTING, turn } from '../parts.ts';

/** The table lies along X. `middle` is that of its top. */
export const TABLE = { middle: [-0.6, 0.76, 3.3] as Vec3, length: 2.74, width: 1.525 } as const;
/** The middle of a paddle's blade, from its handle. The blade faces along X. */
export const BLADE: Vec3 = [0, 0, -0.15];
export const BALL = { radius: 0.02, restitution: 0.9, drag: 0.13, magnus: 0.004 } as const;
export const RUBBER = { friction: 0.8, restitution: 0.8 } as const;

/** A point from the middle of the table's top. */
export function onTable(along: number, up: number, across: number): Vec3 {
  return [TABLE.middle[0] + along, TABLE.middle[1] + up, TABLE.middle[2] + across];
}

const legs = [-1, 1].flatMap((x) =>
  [-1, 1].map((z) => ({ shape: box(0.06, 0.72, 0.06), position: [x, -0.4, z * 0.6] })),
);
const { radius, ...air } = BALL;

export const tennis = {
  kinds: {
    tennisTable: {
      shape: compound([{ shape: box(TABLE.length, 0.04, TABLE.width), position: [0, -0.02, 0] }, ...legs]),
      surface: { friction: 0.2, restitution: 0.9 },
      data: { strokes: 0, best: 0 },
    },
    net: { shape: box(0.01, 0.1525, 1.7), surface: { restitution: 0.1 } },
    paddle: {
      shape: compound([
        { shape: cylinder(0.1, 0.012), position: BLADE, rotation: turn([0, 0, 1], 90) },
        { shape: box(0.022, 0.03, 0.11) },
      ]),
      body: { mass: 0.17 },
      surface: RUBBER,
      grab: { points: { handle: { rotation: POINTING } } },
      interact: true,
      strike: { hits: ['tennisBall'] },
      data: { color: '#e0432f' },
    },
    tennisBall: { shape: sphere(radius), body: { mass: 0.0027, damping: 4, ...air }, grab: {} },
  },
  objects: {
    tennisTable: { kind: 'tennisTable', position: TABLE.middle },
    net: { kind: 'net', position: onTable(0, 0.076, 0) },
    redPaddle: { kind: 'paddle', position: onTable(1.2, 0.012, -0.4), rotation: turn([0, 0, 1], 90) },
    bluePaddle: {
      kind: 'paddle',
      position: onTable(-1.2, 0.012, -0.4),
      rotation: turn([0, 0, 1], 90),
      data: { color: '#2f7fe8' },
    },
    tennisBall: { kind: 'tennisBall', position: onTable(1.1, radius, -0.2) },
  },
} as const;
