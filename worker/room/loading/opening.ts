import type { Room } from '../core.ts';
import { StorageError } from '../host/storage-format.ts';
import { dropPlayer } from '../players/presence.ts';

/** Runs `onStart` in a room that has never run. What it does waits in memory until someone is let in. */
export function startOnce(room: Room): void {
  if (room.saver.worldHashes.length > 0) return;
  room.saver.dataVersion = room.rules.dataVersion;
  adoptWorld(room);
  room.rules.notify('onStart', {});
  room.rules.flush();
}

/** Brings a stored room up to this world and these rules. Players with no socket have dropped. */
export function reopen(room: Room): void {
  const { saver, rules } = room;
  const from = saver.dataVersion;
  if (from > rules.dataVersion) {
    throw new StorageError(`the game's data is of version ${from}, and these rules are of ${rules.dataVersion}`);
  }
  saver.started = true;
  adoptWorld(room);
  if (from < rules.dataVersion) {
    rules.notify('onMigrate', { from });
    if (!rules.flush())
      throw new StorageError(`onMigrate failed: ${room.journal.drain(0).findLast(({ error }) => error)?.error}`);
    saver.dataVersion = rules.dataVersion;
    saver.meta();
  }
  const latestMs = room.nowMs + room.world.limits.awayTimeoutMs;
  for (const player of room.players.values()) {
    if (!player.connection && player.npcKey === null && player.awayUntilMs === null)
      dropPlayer(room, player, room.nowMs);
    // The clock has been set back since the player dropped.
    else if ((player.awayUntilMs ?? 0) > latestMs) {
      player.awayUntilMs = latestMs;
      saver.player(player);
    }
  }
}

function adoptWorld(room: Room): void {
  if (!room.saver.adoptWorld()) return;
  // In a new world anything may have lost what it stood on.
  for (const object of room.scene.objects.values()) {
    room.simulation.wake(object);
    if (room.awake.has(object)) room.saver.poseChanged(object);
  }
  room.saver.checkpoint();
}
