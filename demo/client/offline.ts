import type { Room } from 'handhold/client';
import { hostRoom } from 'handhold/local';
import { rules } from '../rules.ts';
import { type DemoWorld, world } from '../world.ts';

/** Import this late: it brings the room, the rules and the physics with it. */
export function hostOffline(name: string): Promise<Room<DemoWorld>> {
  return hostRoom(world, { rules, name });
}
