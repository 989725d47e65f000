import { vec3 } from 'gl-matrix';
import type { Npc, Rules, ServerObject, ServerRoom, Vec3 } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { TOP } from '../parts.ts';
import { isAtTable } from '../tennis/rules.ts';
import { arrived, fetch, isFetching, moveArm } from './fetching.ts';
import { beside, EYES, ease, flown, lob, type Side } from './moves.ts';
import { robot as station } from './world.ts';

type Room = ServerRoom<DemoWorld>;
type Robot = Npc<DemoWorld>;

const CHEST = beside('left', 0, -0.3, 0);
const TABLE: Vec3 = [0, TOP, 0];
const REACH = 1;
/** A ball that is let go more slowly has only been put down. */
const THROW_SPEED = 2;
const WIND_UP_MS = 900;
const SWING_MS = 130;
const SIDES = ['left', 'right'] as const;

function isForVisitor(room: Room, ball: ServerObject<DemoWorld>, point: Vec3): boolean {
  return [...room.players.values()].some(
    ({ id, npc, head }) => !npc && id !== ball.data.thrower && vec3.distance(head.position, point) < 1.5 * REACH,
  );
}

/** Where and when a ball that is on its way will first be within reach. */
function nextCatch(room: Room): { ball: ServerObject<DemoWorld>; point: Vec3; seconds: number } | null {
  for (let seconds = 0; seconds < 0.6; seconds += 1 / 30) {
    for (const ball of room.objects.values()) {
      if (ball.kind !== 'ball' || ball.claimedBy) continue;
      const [position, velocity] = [ball.position, ball.velocity.linear];
      const closing = velocity[0] * (CHEST[0] - position[0]) + velocity[2] * (CHEST[2] - position[2]) > 0.1;
      const point = flown(position, velocity, seconds);
      if (closing && vec3.distance(point, CHEST) < REACH && !isForVisitor(room, ball, point))
        return { ball, point, seconds };
    }
  }
  return null;
}

function watchForBalls(room: Room, robot: Robot): boolean {
  const next = nextCatch(room);
  if (!next) return ease(robot, beside('left', 0, -0.3, 4), {}, 0.2);
  const side = next.point[0] > EYES[0] ? 'left' : 'right';
  ease(robot, next.ball.position, { [side]: next.point }, next.seconds === 0 ? 1 : 0.35);
  if (next.seconds === 0 && robot.hands[side].grab(next.ball.id).ok) room.setSecret('robotCaughtMs', room.nowMs);
  return true;
}

/** To whoever threw the ball or, if they have gone, onto the table. */
function throwBack(room: Room, robot: Robot, side: Side, ball: ServerObject<DemoWorld>): boolean {
  const partner = room.players.get(String(ball.data.thrower));
  const to = partner && !partner.away ? (vec3.add([0, 0, 0], partner.head.position, [0, -0.3, 0]) as Vec3) : TABLE;
  const heldMs = room.nowMs - Number(room.secrets.robotCaughtMs ?? 0);
  if (heldMs < WIND_UP_MS) ease(robot, to, { [side]: beside(side, 0.38, -0.6, -0.15) }, 0.15);
  else if (heldMs < WIND_UP_MS + SWING_MS) ease(robot, to, { [side]: beside(side, 0.3, -0.15, 0.6) }, 0.35);
  else robot.hands[side].release({ linear: lob(ball.position, to) });
  return true;
}

/** It moves only while a ball is on its way, being fetched or in its hand, so that an idle room can hibernate. */
export const robot: Rules<DemoWorld> = {
  onJoin(room) {
    if (room.npcs.has('robot')) return;
    const player = room.addNpc('robot', { name: 'Robot', place: { position: station.home, rotation: [0, 1, 0, 0] } });
    watchForBalls(room, player);
  },
  onRelease(_room, { object, player, linear }) {
    if (object.kind !== 'ball') return;
    const patch = player.npc ? { thrown: false } : { thrower: player.id, thrown: vec3.length(linear) > THROW_SPEED };
    object.setData(patch, { transient: true });
  },
  onRest(room, { object }) {
    const player = room.npcs.get('robot');
    if (!player || object.kind !== 'ball' || !object.data.thrown || !room.players.has(String(object.data.thrower)))
      return;
    if (!isFetching(room) && !isAtTable(player) && !SIDES.some((side) => player.held(side)))
      fetch(room, player, object);
  },
  onArrive: (room, { npc, reached }) => arrived(room, npc, reached),
  onTick(room, { deltaMs }) {
    const player = room.npcs.get('robot');
    if (player && isFetching(room)) return moveArm(room, player) ? room.stayAwake(2 * deltaMs) : undefined;
    if (!player || isAtTable(player)) return;
    const side = SIDES.find((name) => player.held(name));
    const ball = side && player.held(side);
    if (side && ball ? throwBack(room, player, side, ball) : watchForBalls(room, player)) room.stayAwake(2 * deltaMs);
  },
};
