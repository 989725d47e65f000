import { vec3 } from 'gl-matrix';
import type { Npc, ServerObject, ServerRoom } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { POINTING } from '../parts.ts';
import { robot as station } from './world.ts';

type Room = ServerRoom<DemoWorld>;
type Robot = Npc<DemoWorld>;

const HOME = { position: station.home, rotation: [0, 1, 0, 0] };
/** Its arm telescopes, so it need not stoop. */
const ARM = 2.2;
/** A ball that lies this near to a visitor is left for them. */
const VISITORS_REACH = 2.5;
const MAX_REACHING_MS = 2000;

export function isFetching(room: Room): boolean {
  return room.secrets.robotFetches !== undefined;
}

/** Sets out for a ball that a visitor threw, if it lies on the floor and out of their way. */
export function fetch(room: Room, robot: Robot, ball: ServerObject<DemoWorld>): void {
  const isNear = ({ npc, head }: Pick<Robot, 'npc' | 'head'>): boolean =>
    !npc && Math.hypot(head.position[0] - ball.position[0], head.position[2] - ball.position[2]) < VISITORS_REACH;
  if (ball.position[1] > 0.3 || [...room.players.values()].some(isNear)) return;
  ball.setData({ thrown: false }, { transient: true });
  room.setSecret('robotFetches', ball.id);
  robot.setLimits('right', { maxOriginDistance: ARM });
  robot.walkTo(ball, { within: 0.7 });
}

/** At the ball it starts to reach for it, and at home it is done. */
export function arrived(room: Room, robot: Robot, reached: boolean): void {
  room.setSecret('robotCaughtMs', room.nowMs);
  if (room.secrets.robotFetches !== 'home') return reached ? undefined : goHome(room, robot);
  if (!reached) robot.teleport(HOME);
  robot.setLimits('right', { maxOriginDistance: undefined });
  room.setSecret('robotFetches', undefined);
}

/** Picks the ball up, and carries it in front. Returns whether the arm is moving. */
export function moveArm(room: Room, robot: Robot): boolean {
  const ball = room.objects.get(String(room.secrets.robotFetches));
  const isReaching = !robot.walking;
  const [x, y, z] = robot.head.position;
  const [sin, cos] = [Math.sin(robot.heading), Math.cos(robot.heading)];
  const goal =
    isReaching && ball ? ball.position : ([x + 0.3 * cos - 0.35 * sin, y - 0.5, z - 0.3 * sin - 0.35 * cos] as const);
  const position = vec3.lerp([0, 0, 0], robot.right?.position ?? goal, goal, 0.25);
  robot.setPose({ right: { position, rotation: robot.right?.rotation ?? POINTING } });
  if (!isReaching) return false;
  const isLost = !ball || ball.claimedBy || room.nowMs - Number(room.secrets.robotCaughtMs) > MAX_REACHING_MS;
  if (isLost || (vec3.distance(position, goal) < 0.03 && robot.hands.right.grab(ball.id).ok)) goHome(room, robot);
  return true;
}

function goHome(room: Room, robot: Robot): void {
  room.setSecret('robotFetches', 'home');
  robot.walkTo(HOME);
}
