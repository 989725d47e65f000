import type { Room } from '../core.ts';
import { StorageError } from '../host/storage-format.ts';
import { dropPlayer } from '../players/presence.ts';
import { keepSeatUntil } from '../poses/deadlines.ts';
import { logMisfits } from './misfits.ts';

/** An alarm that is later than this shows that the room was down. */
const LATE_MS = 1000;

export const START_FAILED = "the game's onStart rule has failed; see the room's log";

/**
 * Runs `onStart` in a room that has never run. What it does waits in memory until someone is let in. False if it fails,
 * which leaves it to be run again.
 */
export function startOnce(room: Room): boolean {
  const { saver, rules } = room;
  if (saver.worldHashes.length > 0) return true;
  saver.dataVersion = rules.dataVersion;
  saver.bornMs = Math.round(room.nowMs);
  adoptWorld(room);
  const started = rules.notifyNow('onStart', {});
  if (!started) saver.worldHashes = [];
  rules.flush();
  return started;
}

/** Brings a stored room up to this world and these rules. Players with no socket have dropped. */
export function reopen(room: Room, wasClosed: boolean): void {
  const { saver, rules } = room;
  const from = saver.dataVersion;
  if (from > rules.dataVersion) {
    throw new StorageError(`the game's data is of version ${from}, and these rules are of ${rules.dataVersion}`);
  }
  saver.started = true;
  const isNewWorld = adoptWorld(room);
  if (from < rules.dataVersion) {
    rules.notify('onMigrate', { from });
    if (!rules.flush())
      throw new StorageError(`onMigrate failed: ${room.journal.drain(0).findLast(({ error }) => error)?.error}`);
    saver.dataVersion = rules.dataVersion;
    saver.meta();
  }
  if (isNewWorld) logMisfits(room, [...saver.orphans.rows.values()]);
  keepSeats(room, wasClosed);
}

/** A player cannot come back to a room that is down, so that time must not use up a seat. */
function keepSeats(room: Room, wasClosed: boolean): void {
  const { players, nowMs, saver } = room;
  const latestMs = nowMs + room.world.limits.awayTimeoutMs;
  const cutOff = [...players.values()].filter(
    (player) => !player.connection && player.npcKey === null && player.awayUntilMs === null,
  );
  for (const player of players.values()) {
    const { awayUntilMs } = player;
    if (awayUntilMs === null) continue;
    const wasDown = cutOff.length > 0 || (awayUntilMs < nowMs - LATE_MS && !player.reprieved && !wasClosed);
    // It is later than the latest if the clock has been set back.
    if (!wasDown && awayUntilMs <= latestMs) continue;
    keepSeatUntil(player, latestMs);
    player.reprieved = wasDown;
    saver.player(player);
  }
  for (const player of cutOff) dropPlayer(room, player, nowMs, 'Restarted');
}

function adoptWorld(room: Room): boolean {
  if (!room.saver.adoptWorld()) return false;
  // In a new world anything may have lost what it stood on.
  for (const object of room.scene.objects.values()) {
    if (!object.displaced) room.simulation.setOff(object);
    room.simulation.wake(object);
    if (room.awake.has(object)) room.saver.poseChanged(object);
  }
  room.saver.checkpoint();
  return true;
}
