import { box, cylinder, sphere } from 'handhold';
import { TOP, turn } from '../parts.ts';

const CAN = 0.13;

export const toys = {
  kinds: {
    ball: { shape: sphere(0.07), body: { mass: 0.3, restitution: 0.55 }, grab: {}, data: { color: '#ff6b35' } },
    can: { shape: cylinder(0.042, CAN), body: { mass: 0.08 }, grab: {} },
    die: { shape: box(0.16, 0.16, 0.16), body: { mass: 0.4 }, grab: { hands: 2, scale: [0.5, 3] } },
  },
  objects: {
    ball: { kind: 'ball', position: [0.15, TOP + 0.07, 0.22] },
    blueBall: { kind: 'ball', position: [-0.2, TOP + 0.07, -0.2], data: { color: '#2f7fe8' } },
    yellowBall: { kind: 'ball', position: [-0.08, TOP + 0.07, 0.1], data: { color: '#ffc233' } },
    die: { kind: 'die', position: [0.58, TOP + 0.08, -0.12], rotation: turn([0, 1, 0], 25) },
    can1: { kind: 'can', position: [-0.72, TOP + CAN / 2, 0] },
    can2: { kind: 'can', position: [-0.63, TOP + CAN / 2, 0] },
    can3: { kind: 'can', position: [-0.54, TOP + CAN / 2, 0] },
    can4: { kind: 'can', position: [-0.675, TOP + CAN * 1.5, 0] },
    can5: { kind: 'can', position: [-0.585, TOP + CAN * 1.5, 0] },
    can6: { kind: 'can', position: [-0.63, TOP + CAN * 2.5, 0] },
  },
} as const;
