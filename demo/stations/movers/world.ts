import { box, compound, cylinder, sphere } from 'handhold';
import { turn } from '../parts.ts';

const WHEEL = 0.13;
const CART = [1.75, 0.22, -4.7] as const;
const AXLES = {
  frontLeft: [-0.3, WHEEL - CART[1], -0.3],
  frontRight: [0.3, WHEEL - CART[1], -0.3],
  backLeft: [-0.3, WHEEL - CART[1], 0.3],
  backRight: [0.3, WHEEL - CART[1], 0.3],
} as const;
type Corner = keyof typeof AXLES;

const wheel = (corner: Corner) =>
  ({
    kind: 'wheel',
    position: AXLES[corner].map((value, axis) => value + (CART[axis] as number)),
    rotation: turn([0, 0, 1], 90),
  }) as const;
const axle = (corner: Corner) =>
  ({ type: 'hinge', from: 'cart', to: corner, fromAnchor: AXLES[corner], axis: [1, 0, 0] }) as const;

export const movers = {
  kinds: {
    gantry: {
      shape: compound([
        { shape: box(0.1, 2.7, 0.1), position: [0, 1.35, 0] },
        { shape: box(1.1, 0.08, 0.08), position: [-0.5, 2.66, 0] },
      ]),
    },
    lantern: { shape: sphere(0.13), body: { mass: 1.5 }, grab: {} },
    cart: {
      shape: compound([
        { shape: box(0.5, 0.05, 0.9) },
        ...[-1, 1].flatMap((side) => [
          { shape: box(0.03, 0.16, 0.9), position: [0.235 * side, 0.105, 0] },
          { shape: box(0.44, 0.16, 0.03), position: [0, 0.105, 0.435 * side] },
          { shape: box(0.03, 0.55, 0.03), position: [0.2 * side, 0.46, 0.435] },
        ]),
        { shape: box(0.48, 0.06, 0.06), position: [0, 0.75, 0.435] },
      ]),
      body: { mass: 22 },
      // Enough to wheel it, and too little to lift it.
      grab: { hands: 2, maxForce: 90, breakDistance: 1 },
    },
    wheel: { shape: cylinder(WHEEL, 0.05), body: { mass: 1.5 } },
    sofa: {
      shape: compound([
        { shape: box(1.6, 0.4, 0.7), position: [0, -0.15, 0] },
        { shape: box(1.6, 0.4, 0.18), position: [0, 0.25, 0.26] },
        { shape: box(0.18, 0.65, 0.7), position: [-0.89, -0.025, 0] },
        { shape: box(0.18, 0.65, 0.7), position: [0.89, -0.025, 0] },
      ]),
      body: { mass: 40 },
      grab: { players: 2, hands: 2 },
    },
  },
  objects: {
    gantry: { kind: 'gantry', position: [3.9, 0, -0.1] },
    lantern: { kind: 'lantern', position: [2.9, 1.3, -0.1] },
    cart: { kind: 'cart', position: CART },
    frontLeft: wheel('frontLeft'),
    frontRight: wheel('frontRight'),
    backLeft: wheel('backLeft'),
    backRight: wheel('backRight'),
    sofa: { kind: 'sofa', position: [3.2, 0.35, 4.05] },
  },
  joints: {
    cord: { type: 'rope', from: 'gantry', to: 'lantern', fromAnchor: [-1, 2.62, 0], toAnchor: [0, 0.13, 0] },
    frontLeft: axle('frontLeft'),
    frontRight: axle('frontRight'),
    backLeft: axle('backLeft'),
    backRight: axle('backRight'),
  },
} as const;
