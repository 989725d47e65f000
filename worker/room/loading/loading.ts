import { followMount } from '../../../shared/scene/mounts.ts';
import type { Room } from '../core.ts';
import { reserve } from '../objects/mounting.ts';
import { createPlayer } from '../players/creating.ts';
import type { Stored } from '../saving/row-schema.ts';
import { mergeData, setStoredData } from '../saving/rows.ts';
import { restoreLinks, restoreTransients } from '../saving/transients.ts';
import type { LiveObject } from '../state/live-object.ts';
import { loadObjects } from './loading-objects.ts';

/** Builds the room's state from the world and from what was stored. */
export function load(room: Room, stored: Stored): void {
  const { world, saver } = room;
  const { meta, checkpoint } = stored;
  if (meta) {
    const { nextObject, nextPlayer, nextSpawn, dataVersion, worldHashes } = meta;
    Object.assign(room.counts, { nextObject, nextPlayer, nextSpawn });
    Object.assign(saver, { dataVersion, worldHashes });
  }
  for (const row of [checkpoint, ...stored.players, ...stored.objects.values()])
    saver.revision = Math.max(saver.revision, (row?.revision ?? 0) + 1);
  room.allowances.restore(stored.addresses ?? []);
  setStoredData(room, mergeData(world.data, stored.room));
  room.secrets = Object.freeze(Object.fromEntries(stored.secrets));
  for (const [name, timer] of stored.timers) room.timers.pending.set(name, timer);
  room.tasks.restore(stored.tasks);
  loadPlayers(room, stored);
  loadObjects(room, stored);
}

function loadPlayers(room: Room, { players, checkpoint }: Stored): void {
  const laterEyes = new Map(checkpoint?.eyes);
  for (const row of players.sort((a, b) => a.number - b.number)) {
    const eyes = (row.revision < (checkpoint?.revision ?? 0) && laterEyes.get(row.number)) || row.eyes;
    if (row.seated) createPlayer(room, { ...row, eyes });
    else room.passersBy.set(row.number, row);
  }
}

/** The last step, once sockets have brought the players' poses back. `slept` is false after a restart. */
export function finishLoading(room: Room, { transient }: Stored, slept: boolean): void {
  const { scene, players } = room;
  room.saver.transientText = transient ? JSON.stringify(transient) : null;
  if (transient) restoreTransients(room, transient, slept);

  const place = (object: LiveObject): void => {
    if (object.mount) followMount(object, scene, object.mount, players.get(object.mount.player ?? 0));
    object.children.forEach(place);
  };
  for (const object of scene.objects.values()) if (!scene.parentOf(object)) place(object);
  for (const player of players.values()) for (const child of player.children) reserve(room, child);
  if (transient && slept) restoreLinks(room, room.ledger, transient);
  for (const mechanic of room.mechanics) mechanic.onLoad?.();

  // Clients that stayed connected know all of this already.
  room.changes.clear();
  for (const player of players.values()) player.stream.pending = false;
}
