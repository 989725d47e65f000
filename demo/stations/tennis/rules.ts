import { vec3 } from 'gl-matrix';
import type { Npc, Rules, ServerObject, ServerPlayer, ServerRoom } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { POINTING } from '../parts.ts';
import { isFetching } from '../robot/fetching.ts';
import { robot as robotStation } from '../robot/world.ts';
import { type End, facing, playAt, restOf, STANCE } from './opponent.ts';
import { aim } from './shots.ts';
import { onTable, tennis as station, TABLE } from './world.ts';

type Room = ServerRoom<DemoWorld>;
type Paddle = ServerObject<DemoWorld, 'paddle'>;

const PADDLES = ['redPaddle', 'bluePaddle'] as const;
const NEAR = 3.6;

function endOf({ head }: ServerPlayer<DemoWorld>): End {
  return head.position[0] > TABLE.middle[0] ? 1 : -1;
}

export function isAtTable({ head }: ServerPlayer<DemoWorld>): boolean {
  return vec3.distance(head.position, TABLE.middle) < NEAR;
}

/** A visitor who is at the table with a paddle, while nobody else has the other. */
function loneVisitor(room: Room, robot: Npc<DemoWorld>): { visitor: ServerPlayer<DemoWorld>; spare: Paddle } | null {
  const paddles = PADDLES.flatMap((id) => room.objects.get(id) ?? []);
  const spare = paddles.find(({ claimedBy }) => !claimedBy || claimedBy === robot.id);
  const visitor = room.players.get(paddles.find((paddle) => paddle !== spare)?.heldBy ?? null);
  return spare && visitor && !visitor.npc && isAtTable(visitor) ? { visitor, spare } : null;
}

function takeUp(robot: Npc<DemoWorld>, end: End, paddle: Paddle): void {
  robot.teleport({ position: onTable(end * STANCE, -TABLE.middle[1], 0), rotation: facing(end) });
  robot.setPose({ right: { position: restOf(end), rotation: POINTING } });
  paddle.move({ position: restOf(end), rotation: [0, 0, 0, 1] });
  // Anyone can take it out of the robot's hand, and play in its place.
  if (robot.hands.right.grab(paddle.id).ok) robot.hands.right.offer();
}

function goHome(room: Room, robot: Npc<DemoWorld>): void {
  const id = PADDLES.find((paddle) => paddle === robot.hands.right.held);
  if (id) room.objects.get(id)?.move(station.objects[id]);
  robot.teleport({ position: robotStation.home, rotation: [0, 1, 0, 0] });
}

export const tennis: Rules<DemoWorld> = {
  // The ball is served to whoever asks for it.
  onInteract(room, { object, player }) {
    const ball = room.objects.get('tennisBall');
    if (object.kind !== 'paddle' || !ball || ball.claimedBy || !isAtTable(player)) return;
    const position = onTable(-endOf(player) * 1.3, 0.3, 0);
    ball.move({ position });
    ball.push({ linear: aim(position, [0, 0, 0], onTable(endOf(player) * 0.75, 0, 0)) });
    room.objects.get('tennisTable')?.setData({ strokes: 0 }, { transient: true });
  },
  onStrike(room) {
    const table = room.objects.get('tennisTable');
    if (!table) return;
    table.setData({ strokes: table.data.strokes + 1 }, { transient: true });
    // At once, since a rally can end in many ways.
    if (table.data.strokes > table.data.best) table.setData({ best: table.data.strokes });
  },
  onImpact(room, { object, other }) {
    const table = room.objects.get('tennisTable');
    if (!table?.data.strokes || object.kind !== 'tennisBall' || other.kind !== 'floor') return;
    table.setData({ strokes: 0 }, { transient: true });
  },
  onTick(room) {
    const robot = room.npcs.get('robot');
    const ball = room.objects.get('tennisBall');
    if (!robot || !ball || isFetching(room)) return;
    const game = loneVisitor(room, robot);
    if (!game) return isAtTable(robot) ? goHome(room, robot) : undefined;
    const end = -endOf(game.visitor) as End;
    // It finishes a game of catch first.
    if ([robot.held('left'), robot.held('right')].some((held) => held?.kind === 'ball')) return;
    if (game.spare.heldBy !== robot.id || endOf(robot) !== end) takeUp(robot, end, game.spare);
    else playAt(robot, end, { position: ball.position, ...ball.velocity });
  },
};
