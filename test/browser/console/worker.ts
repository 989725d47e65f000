import { defineDirectory, defineRoom, roomApp } from 'handhold/worker';
import { MARKUP, world } from './world.ts';

export class Room extends defineRoom(world, { onStart: (room) => room.setTimer(MARKUP, 3_600_000) }) {}
export class Directory extends defineDirectory() {}
export default roomApp({ guests: true });
