import { defineRoom, roomApp } from 'handhold/worker';
import { clubhouseRules, holeRules } from './rules.ts';
import { clubhouse, holeOf, holes } from './world.ts';

export class Clubhouse extends defineRoom(clubhouse, clubhouseRules) {}
export class Hole1 extends defineRoom(holes[0].world, holeRules(holes[0])) {}
export class Hole2 extends defineRoom(holes[1].world, holeRules(holes[1])) {}
export class Hole3 extends defineRoom(holes[2].world, holeRules(holes[2])) {}

export default roomApp({
  guests: true,
  replays: true,
  binding(name) {
    const hole = holeOf(name);
    return hole ? `HOLE_${holes.indexOf(hole) + 1}` : 'ROOMS';
  },
});
