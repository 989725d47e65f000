import { box, compound, cylinder, sphere } from 'handhold';
import { POINTING, turn } from '../parts.ts';

export const FULL_DRAW = 0.45;
/** Where the string is tied, in the bow's own frame. The other end mirrors it. */
export const BOW_TIP = [0, 0.52, 0.17] as const;

export const bow = {
  kinds: {
    bow: {
      shape: compound([
        { shape: box(0.03, 0.26, 0.045) },
        { shape: box(0.03, 0.44, 0.02), position: [0, 0.32, 0.085], rotation: turn([1, 0, 0], 23) },
        { shape: box(0.03, 0.44, 0.02), position: [0, -0.32, 0.085], rotation: turn([1, 0, 0], -23) },
      ]),
      tags: ['weapon'],
      body: { mass: 0.9 },
      grab: { points: { riser: { rotation: POINTING } } },
    },
    string: {
      shape: sphere(0.03),
      solid: false,
      grab: {},
      handle: { type: 'slider', axis: [0, 0, 1], range: [0, FULL_DRAW], spring: true },
      sockets: { nock: { position: [0, 0, -0.395], accepts: ['arrow'], radius: 0.25, reserve: true } },
    },
    arrow: {
      shape: box(0.014, 0.014, 0.72),
      body: { mass: 0.05 },
      grab: { points: { tail: { position: [0, 0, 0.3], rotation: POINTING } } },
      embed: { tip: [0, 0, -0.36], depth: 0.07, into: ['target', 'crate'] },
    },
    bowStand: {
      shape: compound([
        { shape: cylinder(0.22, 0.05), position: [0, 0.025, 0] },
        { shape: cylinder(0.025, 0.66), position: [0, 0.38, 0] },
      ]),
      sockets: { rest: { position: [0, 1.25, -0.17], accepts: ['bow'], radius: 0.35 } },
    },
  },
  objects: {
    bowStand: { kind: 'bowStand', position: [4.8, 0, -2.1], rotation: turn([0, 1, 0], -30) },
    bow: { kind: 'bow', parent: 'bowStand', socket: 'rest' },
    string: { kind: 'string', parent: 'bow', position: [-0.03, 0.06, 0.17] },
    arrow: { kind: 'arrow', parent: 'string', socket: 'nock' },
    arrow2: { kind: 'arrow', position: [3.8, 0.907, -2.36], rotation: turn([0, 1, 0], 90) },
    arrow3: { kind: 'arrow', position: [3.85, 0.907, -2.45], rotation: turn([0, 1, 0], 94) },
  },
} as const;
