import { defineRoom, roomApp } from 'handhold/worker';
import { world } from './world.ts';

export class Room extends defineRoom(world) {}
export default roomApp({ guests: true });
