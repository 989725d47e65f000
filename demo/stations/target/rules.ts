import type { Rules, ServerObject, ServerRoom } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { RAIL } from './world.ts';

const SPEED = 0.6;
/** Long enough for the last throw to land and be seen to ride along. */
const RUN_ON_MS = 4000;

function isWeapon(object: ServerObject<DemoWorld>): boolean {
  return object.tags.includes('weapon');
}

export function countHit(room: ServerRoom<DemoWorld>): void {
  const board = room.objects.get('target');
  board?.setData({ hits: board.data.hits + 1 });
}

/** The target runs only while someone has a weapon, so that an idle room can hibernate. */
export const target: Rules<DemoWorld> = {
  onGrab(room, { object }) {
    if (isWeapon(object)) room.objects.get('target')?.setData({ moving: true }, { transient: true });
  },
  onRelease(room, { object }) {
    if (!isWeapon(object)) return;
    room.stayAwake(RUN_ON_MS);
    room.setTimer('target', RUN_ON_MS);
  },
  onTimer(room, { name }) {
    if (name !== 'target' || room.claimed.some(isWeapon)) return;
    room.objects.get('target')?.setData({ moving: false });
  },
  onTick(room, { deltaMs }) {
    const board = room.objects.get('target');
    if (!board?.data.moving) return;
    const along = (board.position[0] - RAIL.x) / RAIL.reach;
    if (along * board.data.direction >= 1) board.setData({ direction: -board.data.direction }, { transient: true });
    const speed = SPEED * Math.sqrt(Math.max(0.05, 1 - along * along));
    board.steer({ position: [board.position[0] + (board.data.direction * speed * deltaMs) / 1000, RAIL.y, RAIL.z] });
  },
  onAttach(room, { parent }) {
    if (parent?.kind === 'target') countHit(room);
  },
};
