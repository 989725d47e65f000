import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { CIRCUIT, DRONES, onCircuit, SPACING } from './world.ts';

const RADIANS_PER_SECOND = 0.45;
const PARKED = 0.002;

/** They fly while anyone has a lock. Then each goes on to the next resting place, so that the room can hibernate. */
export const drones: Rules<DemoWorld> = {
  onTick(room, { deltaMs }) {
    const [x = 0, , z = 0] = room.objects.get('drone1')?.position ?? [];
    const angle = Math.atan2((z - CIRCUIT.z) / CIRCUIT.along, (CIRCUIT.x - x) / CIRCUIT.across);
    const watched = [...room.players.values()].some(({ lockTarget }) => lockTarget !== null);
    const left = watched ? Infinity : Math.ceil((angle - PARKED) / SPACING) * SPACING - angle;
    if (left < PARKED) return;
    const next = angle + Math.min(left, (RADIANS_PER_SECOND * deltaMs) / 1000);
    for (const [i, id] of DRONES.entries()) room.objects.get(id)?.steer({ position: onCircuit(next + i * SPACING) });
    room.stayAwake(2 * deltaMs);
  },
};
