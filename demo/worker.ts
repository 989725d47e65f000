import { defineDirectory, defineRelay, defineRoom, roomApp } from 'handhold/worker';
import { gardenRules } from './garden/rules.ts';
import { garden } from './garden/world.ts';
import { rules } from './rules.ts';
import { isGarden } from './stations/doorway/world.ts';
import { world } from './world.ts';

export class Room extends defineRoom(world, rules) {}
export class Garden extends defineRoom(garden, gardenRules) {}
export class Directory extends defineDirectory() {}
export class Relay extends defineRelay(world) {}
export default roomApp({
  guests: true,
  spectators: true,
  listed: (room) => !isGarden(room),
  binding: (room) => (isGarden(room) ? 'GARDENS' : 'ROOMS'),
});
