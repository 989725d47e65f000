import { quat, vec3 } from 'gl-matrix';
import type { Npc, Quat, Vec3 } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { POINTING } from '../parts.ts';
import { aim, type Ball, guess } from './shots.ts';
import { BALL, BLADE, onTable, RUBBER, TABLE } from './world.ts';

/** Which end of the table, as the sign of X. */
export type End = 1 | -1;

const TICK_S = 1 / 30;
/** How far from the net the robot stands, and meets the ball. */
export const STANCE = 2.15;
const MEETING = 1.55;
/** Its hand goes no further from where it waits, so a wide shot beats it. */
const REACH = 0.95;
const MAX_STEP = 0.2;

export function restOf(end: End): Vec3 {
  return onTable(end * (MEETING + 0.15), 0.35, 0.15);
}

/** Sets the robot's hand for the end of the coming tick. The room finds the strike by itself. */
export function playAt(robot: Npc<DemoWorld>, end: End, ball: Ball): void {
  const hand = robot.right ?? { position: restOf(end), rotation: POINTING };
  const met = guess(ball, ([x]) => (x - TABLE.middle[0]) * end >= MEETING, true);
  // The swing goes on until the ball has turned or is well past, since the guess can be a moment early.
  const isPast = met.linear[0] * end <= 0 || (met.position[0] - TABLE.middle[0]) * end > MEETING + 0.15;
  const isComing = !isPast && met.seconds < 0.5 && vec3.distance(met.position, restOf(end)) < REACH;
  let [goal, rotation] = [restOf(end), quat.slerp([0, 0, 0, 1], hand.rotation, POINTING, 0.2)];
  if (isComing) {
    const leaving = aim(met.position, met.angular, onTable(-end * 0.75, 0, 0));
    const normal = vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], leaving, met.linear));
    // The blade slides along with the ball's skin, so that only its push counts.
    const swing = vec3.scaleAndAdd([0, 0, 0], met.linear, vec3.cross([0, 0, 0], met.angular, normal), -BALL.radius);
    const push = (vec3.dot(leaving, normal) - vec3.dot(met.linear, normal)) / (1 + RUBBER.restitution);
    vec3.scaleAndAdd(swing, swing, normal, push);
    const turn = quat.rotationTo([0, 0, 0, 1], [-end, 0, 0], normal);
    if (met.seconds < TICK_S) {
      goal = vec3.scaleAndAdd([0, 0, 0], hand.position, swing, TICK_S) as Vec3;
      rotation = [...hand.rotation];
    } else {
      vec3.subtract(goal, met.position, vec3.transformQuat([0, 0, 0], BLADE, turn));
      vec3.scaleAndAdd(goal, goal, normal, -BALL.radius - 0.006);
      vec3.scaleAndAdd(goal, goal, swing, TICK_S - Math.min(met.seconds, 0.12));
      rotation = quat.multiply([0, 0, 0, 1], turn, POINTING);
    }
  }
  const share = isComing ? Math.min(1, MAX_STEP / vec3.distance(hand.position, goal)) : 0.15;
  const head = onTable(end * STANCE, 1.6 - TABLE.middle[1], 0);
  const right = { position: vec3.lerp([0, 0, 0], hand.position, goal, share), rotation };
  head[2] += (right.position[2] - restOf(end)[2]) / 2;
  const left = { position: vec3.add([0, 0, 0], head, [-end * 0.2, -0.55, -0.35]), rotation: POINTING };
  robot.setPose({ head: { position: head, rotation: facing(end) }, left, right });
}

export function facing(end: End): Quat {
  return [0, end * Math.SQRT1_2, 0, Math.SQRT1_2];
}
