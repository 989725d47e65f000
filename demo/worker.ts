import { defineDirectory, defineRelay, defineRoom, roomApp } from 'handhold/worker';
import { rules } from './rules.ts';
import { world } from './world.ts';

export class Room extends defineRoom(world, rules) {}
export class Directory extends defineDirectory() {}
export class Relay extends defineRelay(world) {}
export default roomApp({ guests: true, spectators: true, listed: true });
