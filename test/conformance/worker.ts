import { defineRoom, roomApp } from 'handhold/worker';
import { rules, world } from './game.ts';

export class Room extends defineRoom(world, rules) {}
export default roomApp({ guests: true });
