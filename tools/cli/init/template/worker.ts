import { defineRoom, roomApp } from 'handhold/worker';
import { rules } from './rules.ts';
import { world } from './world.ts';

export class Room extends defineRoom(world, rules) {}

// Anyone may join. For tickets, see node_modules/handhold/docs/access.md.
export default roomApp({ guests: true });
