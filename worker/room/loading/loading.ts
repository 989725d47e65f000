import { followMount } from '../../../shared/scene/mounts.ts';
import type { Mount } from '../../../shared/scene/state.ts';
import type { Room } from '../core.ts';
import { createPlayer } from '../players/creating.ts';
import { restorePlace } from '../poses/places.ts';
import type { Stored } from '../saving/row-schema.ts';
import { restoredData } from '../saving/rows.ts';
import { restoreLinks, restoreTransients } from '../saving/transients.ts';
import type { LiveObject } from '../state/live-object.ts';
import { loadObjects } from './loading-objects.ts';
import { applyRenames } from './renames.ts';

/** Builds the room's state from the world and from what was stored. */
export function load(room: Room, stored: Stored): void {
  const { world, saver } = room;
  gatherNpcs(room, stored);
  applyRenames(world, saver, stored);
  const { meta, checkpoint } = stored;
  if (meta) {
    const { nextObject, nextPlayer, nextSpawn, dataVersion, worldHashes, bornMs } = meta;
    Object.assign(room.counts, { nextObject, nextPlayer, nextSpawn });
    Object.assign(saver, { dataVersion, worldHashes, bornMs });
  }
  for (const { number } of stored.npcs) {
    if (number < room.counts.nextPlayer) continue;
    room.counts.nextPlayer = number + 1;
    saver.metaBeforeNpcLeaves();
  }
  for (const row of [checkpoint, ...stored.players, ...stored.objects.values()])
    saver.revision = Math.max(saver.revision, (row?.revision ?? 0) + 1);
  room.allowances.restore(stored.addresses ?? []);
  Object.assign(room, restoredData(world.data, stored.room));
  for (const [key, secret] of stored.secrets) room.secrets[key] = secret;
  for (const [name, timer] of stored.timers) room.timers.pending.set(name, timer);
  room.tasks.restore(stored.tasks);
  const seated = stored.players.sort((a, b) => a.number - b.number).filter((row) => row.seated);
  for (const row of stored.players) if (!row.seated) room.passersBy.set(row.number, row);
  const players = seated.map((row) => [createPlayer(room, row), row] as const);
  loadObjects(room, stored);
  const laterPlaces = new Map(checkpoint?.players);
  for (const [player, row] of players)
    restorePlace(room, player, (row.revision < (checkpoint?.revision ?? 0) && laterPlaces.get(row.number)) || row);
  // All of that is as it was stored.
  saver.checkpointDueMs = null;
}

/** Puts the NPCs among the players. One that has a row to itself moves to a shared one, when that is next written. */
function gatherNpcs({ saver }: Room, { players, npcs }: Stored): void {
  const shared = new Set(npcs.map(({ number }) => number));
  for (const { number, npcKey } of players) if (npcKey !== null) saver.loneNpcs.add(number);
  players.splice(0, players.length, ...players.filter(({ number }) => !shared.has(number)), ...npcs);
}

/** The last step, once sockets have brought the players' poses back. `slept` is false after a restart. */
export function finishLoading(room: Room, { transient }: Stored, slept: boolean): void {
  const { scene, players } = room;
  room.saver.transientText = transient ? JSON.stringify(transient) : null;
  if (transient) restoreTransients(room, transient, slept);

  const place = (object: LiveObject): void => {
    followMount(object, scene, object.mount as Mount, players.get(object.mount?.player ?? 0));
    object.children.forEach(place);
  };
  for (const player of players.values()) {
    if (player.connection) player.frame = scene.get(player.standingOn);
    room.history.trailOf(player);
    player.children.forEach(place);
    for (const child of player.children) room.mounts.reserve(child);
  }
  if (transient && slept) restoreLinks(room, room.ledger, transient);
  for (const mechanic of room.mechanics) mechanic.onLoad?.();

  // Clients that stayed connected know all of this already.
  room.changes.clear();
  for (const player of players.values()) player.stream.pending = false;
}
