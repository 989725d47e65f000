import { TICK_MS } from '../../shared/world/limits.ts';
import type { AssembledRoom } from './assembly.ts';
import type { Room } from './core.ts';
import { embedPoints, reportImpacts } from './mechanics/impacts/impacts.ts';
import { enforceDeadlines, hasDeadline } from './poses/deadlines.ts';

/** One tick, in order. */
export function tick(room: AssembledRoom, timeMs: number): void {
  const { hitboxes, decks, grips, handles, locks, steering, strikes, uses, voice, zones } = room.parts;
  for (const player of room.players.values()) enforceDeadlines(room, player);
  uses.tick();
  room.rules.notify('onTick', { deltaMs: TICK_MS });
  room.rules.flush();
  steering.tick();
  handles.tick();
  decks.tick();
  embedPoints(room);
  const touches = [...strikes.fly(timeMs), ...room.simulation.tick(grips.held, grips.targets)];
  grips.measureLag();
  room.tickMs = timeMs;
  room.rewind.record();
  zones.tick(touches);
  reportImpacts(room, touches);
  strikes.swingForNpcs();
  room.provisional.tick();
  hitboxes.tick();
  room.rules.flush();
  locks.update(false);
  room.rules.flush();
  voice.tick();
  room.journal.count('ticks');
}

/** Whether anything is changing. If not, the room holds no timer and may hibernate. */
export function needsTicks(room: Room): boolean {
  const { changes, simulation, mechanics } = room;
  if (!room.saver.started) return false;
  let listeners = room.spectatorCount;
  let waiting = !room.provisional.isEmpty || mechanics.some((mechanic) => mechanic.needsTicks?.());
  for (const player of room.players.values()) {
    if (player.connection) listeners++;
    waiting ||= hasDeadline(player);
  }
  for (const { stream, connection } of room.players.values()) {
    if (stream.pending && listeners > (connection ? 1 : 0)) room.stayAwake();
  }
  const moving = simulation.busy || changes.moving.size + changes.starting.size > 0;
  return waiting || moving || room.nowMs < room.awakeUntilMs;
}
