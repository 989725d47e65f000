import { TICK_MS } from '../../shared/world/limits.ts';
import type { Touch } from '../physics/touches.ts';
import type { AssembledRoom } from './assembly.ts';
import type { Room } from './core.ts';
import { enforceDeadlines, hasDeadline } from './poses/deadlines.ts';
import type { LiveObject } from './state/live-object.ts';

export function tick(room: AssembledRoom, timeMs: number): void {
  decide(room);
  const touches = move(room, timeMs);
  judge(room, touches);
  observe(room);
  room.journal.count('ticks');
}

/** Time-outs and the game's rules come first, so that what they set off moves in this same tick. */
function decide(room: AssembledRoom): void {
  for (const player of room.players.values()) enforceDeadlines(room, player);
  room.support.tick();
  room.parts.uses.tick();
  room.rules.notify('onTick', { deltaMs: TICK_MS });
  room.rules.flush();
}

/** Carriers move before what they carry, and loose bodies last, since those have to meet all the rest. */
function move(room: AssembledRoom, timeMs: number): Touch<LiveObject>[] {
  const { steering, handles, motors, hitboxes, impacts, strikes, grips, joints } = room.parts;
  steering.tick();
  handles.tick();
  motors.tick(timeMs);
  room.motion.settle();
  room.parts.npcs.walk();
  hitboxes.push();
  impacts.embedding.tick();
  joints.driveMotors();
  const pulls = grips.pull();
  const touches = [...strikes.fly(timeMs), ...room.simulation.tick(grips.held, grips.targets, pulls)];
  joints.breakStrained();
  grips.measureLag();
  room.tickMs = timeMs;
  return touches;
}

/** What a player's late act could undo is held back before anything comes of it, and let go only after the verdicts. */
function judge(room: AssembledRoom, touches: readonly Touch<LiveObject>[]): void {
  const { grips, strikes, hitboxes, zones, impacts } = room.parts;
  const moves = room.moves.take();
  room.history.record(moves);
  // Probes are billed messages, so links are timed only while there is something to look back at.
  if (moves.objects.size > 0) for (const player of room.players.values()) room.lag.probe(player);
  grips.awaitCatches();
  strikes.awaitStrikes();
  hitboxes.awaitTargets(moves, touches);
  zones.judge(moves, touches);
  impacts.judge(moves, touches, grips.held);
  strikes.swingForNpcs();
  hitboxes.judge();
  room.provisional.tick();
  room.rules.flush();
}

/** Locks and voices change no pose, and may depend on anything that the rules have just done. */
function observe(room: AssembledRoom): void {
  room.parts.locks.update(false);
  room.rules.flush();
  room.parts.voice.tick();
}

/** With no tick to come, this does what one would have. `changed` is whether the room has changed since it last rested. */
export function settleWithoutTick(room: AssembledRoom, changed: boolean): void {
  if (room.saver.started) {
    const moves = room.moves.take();
    room.history.record(moves);
    room.parts.zones.judge(moves, []);
  }
  if (changed) for (const player of room.players.values()) room.support.lookAgain(player);
  for (const mechanic of room.mechanics) mechanic.beforeSleep?.(changed);
}

/** Whether anything is changing. If not, the room holds no timer and may hibernate. */
export function needsTicks(room: Room): boolean {
  const { changes, simulation, mechanics } = room;
  if (!room.saver.started) return false;
  // A recording alone does not keep an empty room awake.
  let listeners = room.spectatorCount + (room.recording !== null && room.hasCompany ? 1 : 0);
  let hasNpcs = false;
  let waiting = !room.provisional.isEmpty || mechanics.some((mechanic) => mechanic.needsTicks?.());
  for (const player of room.players.values()) {
    if (player.connection) listeners++;
    hasNpcs ||= player.npcKey !== null;
    waiting ||= hasDeadline(room, player) || room.support.isFalling(player);
  }
  for (const { stream, connection } of room.players.values()) {
    if (stream.pending && (listeners > (connection ? 1 : 0) || (connection && hasNpcs))) room.stayAwake();
  }
  const moving = simulation.busy || changes.moving.size + changes.starting.size > 0;
  return waiting || moving || room.nowMs < room.awakeUntilMs;
}
