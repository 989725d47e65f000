import { box, cylinder } from 'handhold';
import { turn } from '../parts.ts';

/** X and Z. */
type Spot = readonly [number, number];

/** Each station's name, what a visitor faces there, and two places to stand. */
export const STOPS = {
  toTennis: { name: 'Table tennis', faces: [-0.6, 3.3], first: [1.7, 3.3], second: [-2.9, 3.3] },
  toCards: { name: 'Cards', faces: [2.9, 2.6], first: [1.9, 1.6], second: [3.8, 1.6] },
  toWhiteboard: { name: 'Whiteboard', faces: [6, -4], first: [4.8, -4], second: [4.9, -3.3] },
  toRange: { name: 'Range', faces: [3.4, -6], first: [3.1, -0.9], second: [3.9, -0.9] },
  toWorkshop: { name: 'Workshop', faces: [-3.2, -3.6], first: [-3.2, -1.9], second: [-2.4, -1.9] },
  toVault: { name: 'Vault', faces: [-4.1, 0.8], first: [-2, 0.8], second: [-2.2, 1.6] },
  toClimbing: { name: 'Climbing wall', faces: [-2.2, -9], first: [-2.2, -4.2], second: [-1.5, -4.2] },
  toLift: { name: 'Lift', faces: [0.3, -6], first: [0.1, -4.2], second: [-0.6, -4.3] },
  toDrones: { name: 'Drones', faces: [4.6, 1.1], first: [1.6, 1.1], second: [1.6, 0.4] },
  toCart: { name: 'Cart', faces: [1.75, -4.7], first: [1.75, -3], second: [2.6, -3.3] },
  toSofa: { name: 'Sofa', faces: [3.2, 4.05], first: [1.3, 4.1], second: [4.6, 3.2] },
  toGarden: { name: 'Garden', faces: [6, -1], first: [4, -1], second: [3.3, -1] },
} as const satisfies Record<string, { name: string; faces: Spot; first: Spot; second: Spot }>;
export type Stop = keyof typeof STOPS;

export const POST = { x: -0.93, z: -0.9, height: 2.18, rotation: turn([0, 1, 0], 25) } as const;

const slats = Object.keys(STOPS).map((id, i) => [
  id,
  { kind: 'slat', position: [POST.x, POST.height - 0.165 - 0.08 * i, POST.z], rotation: POST.rotation },
]);

export const signpost = {
  // It stands where balls are thrown, so nothing bumps into it.
  kinds: {
    signpost: { shape: cylinder(0.018, POST.height), solid: false },
    slat: { shape: box(0.44, 0.072, 0.05), solid: false, interact: true },
  },
  objects: {
    signpost: { kind: 'signpost', position: [POST.x, POST.height / 2, POST.z], rotation: POST.rotation },
    ...(Object.fromEntries(slats) as Record<Stop, { kind: 'slat'; position: number[] }>),
  },
  toServer: { goTo: { stop: 'string' } },
} as const;
