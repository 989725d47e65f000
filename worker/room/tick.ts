import { TICK_MS } from '../../shared/world/limits.ts';
import { embedPoints, reportImpacts } from './mechanics/impacts/index.ts';
import { enforceDeadlines, hasDeadline } from './poses/deadlines.ts';
import { type Room, stayAwake } from './state.ts';

/** One tick, in order. */
export function tick(room: Room, timeMs: number): void {
  for (const player of room.players.values()) enforceDeadlines(room, player);
  room.uses.tick();
  room.rules.notify('onTick', { deltaMs: TICK_MS });
  room.rules.flush();
  room.steering.tick();
  room.mechanisms.tick();
  embedPoints(room);
  const touches = room.simulation.tick(room.grips.held, room.grips.targets);
  room.grips.measureLag();
  room.tickMs = timeMs;
  room.rewind.record();
  reportImpacts(room, touches);
  room.rules.flush();
  room.locks.update(false);
  room.rules.flush();
  room.journal.count('ticks');
}

/** Whether anything is changing. If not, the room holds no timer and may hibernate. */
export function needsTicks(room: Room): boolean {
  const { changes, simulation, mechanisms } = room;
  if (!room.saver.started) return false;
  let listeners = 0;
  let waiting = room.uses.underway.size > 0;
  for (const player of room.players.values()) {
    if (player.connection) listeners++;
    waiting ||= hasDeadline(player) || player.lockTarget !== null;
  }
  for (const { stream, connection } of room.players.values()) {
    if (stream.pending && listeners > (connection ? 1 : 0)) stayAwake(room);
  }
  const moving = simulation.busy || changes.moving.size + changes.starting.size > 0 || mechanisms.busy;
  return waiting || moving || room.nowMs < room.awakeUntilMs;
}
