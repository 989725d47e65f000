import { box, sphere, type Vec3 } from 'handhold';

export const DRONES = ['drone1', 'drone2', 'drone3'] as const;
export const SPACING: number = (2 * Math.PI) / DRONES.length;
/** An ellipse round the pillars. */
export const CIRCUIT = { x: 4.6, z: 1.1, across: 0.95, along: 1.9 } as const;

/** Angle 0 is in front of the middle pillar. */
export function onCircuit(angle: number): Vec3 {
  const { x, z, across, along } = CIRCUIT;
  return [x - across * Math.cos(angle), 1.9 + 0.25 * Math.sin(2 * angle), z + along * Math.sin(angle)];
}

export const drones = {
  kinds: {
    drone: { shape: sphere(0.17), solid: false, target: {} },
    // A lock outlasts a pass behind a pillar, but not one behind the pier.
    pillar: { shape: box(0.3, 2.7, 0.3) },
    pier: { shape: box(0.3, 2.7, 1) },
  },
  objects: {
    drone1: { kind: 'drone', position: onCircuit(0) },
    drone2: { kind: 'drone', position: onCircuit(SPACING) },
    drone3: { kind: 'drone', position: onCircuit(2 * SPACING) },
    pillar1: { kind: 'pillar', position: [CIRCUIT.x, 1.35, CIRCUIT.z - 1.2] },
    pier: { kind: 'pier', position: [CIRCUIT.x, 1.35, CIRCUIT.z] },
    pillar2: { kind: 'pillar', position: [CIRCUIT.x, 1.35, CIRCUIT.z + 1.2] },
  },
  lock: { players: false, whenLost: 'switch' },
} as const;
