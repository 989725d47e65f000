import { Scene } from '../../shared/scene/scene.ts';
import { compiled } from '../../shared/world/compiled.ts';
import { restoreSocket } from './connections/attachments.ts';
import { Grips } from './grab/grips.ts';
import { Mechanisms } from './grab/mechanisms.ts';
import type { RoomOptions } from './host.ts';
import { Journal } from './journal.ts';
import { Ledger } from './ledger.ts';
import { Locks } from './lock/locks.ts';
import { Rewind } from './objects/rewind.ts';
import { Simulation } from './objects/simulation.ts';
import { Steering } from './objects/steering.ts';
import { dropPlayer } from './players.ts';
import { Changes } from './replication/changes.ts';
import { checkRules } from './rules/checking.ts';
import { RuleRunner } from './rules/runner.ts';
import { Timers } from './rules/timers.ts';
import { checkRows } from './saving/checking.ts';
import { openRows, StorageError } from './saving/format.ts';
import { finishLoading, load } from './saving/loading.ts';
import { Saver } from './saving/saver.ts';
import type { Room } from './state.ts';
import { Uses } from './use/uses.ts';

/** Builds a room's parts and fills them from storage and from the sockets that stayed open. */
export function assemble(options: RoomOptions): Room {
  const world = compiled(options.world);
  checkRules(world, options.rules);
  const { rows, rewrites } = openRows(options.rows);
  const stored = checkRows(rows);
  const room = {
    world,
    scene: new Scene(world),
    players: new Map(),
    absent: new Map(),
    connections: new Map(),
    data: world.data,
    storedData: world.data,
    secrets: {},
    counts: { nextObject: 0, nextPlayer: 1, nextSpawn: 0 },
    random: options.random,
    nowMs: options.nowMs,
    tickMs: options.nowMs,
    awakeUntilMs: 0,
    journal: new Journal(),
    changes: new Changes(),
  } as { -readonly [Part in keyof Room]: Room[Part] };
  room.saver = new Saver(room);
  room.rules = new RuleRunner(room, options.rules);
  room.timers = new Timers(room);
  room.ledger = new Ledger(room);
  room.rewind = new Rewind(room);
  room.simulation = new Simulation(room, options.rapier);
  room.steering = new Steering(room);
  room.grips = new Grips(room);
  room.mechanisms = new Mechanisms(room);
  room.uses = new Uses(room);
  room.locks = new Locks(room);

  for (const [key, text] of rewrites) room.saver.row(key, () => (text === null ? undefined : JSON.parse(text)));
  load(room, stored);
  let slept = false;
  for (const [socket, attachment] of options.sockets) {
    const savedMs = restoreSocket(room, socket, attachment);
    slept ||= savedMs !== null && !!room.connections.get(socket)?.player;
    room.nowMs = Math.max(room.nowMs, savedMs ?? 0);
  }
  finishLoading(room, stored, slept);
  if (rows.size > 0) reopen(room);
  return room;
}

/** Runs `onStart` in a room that has never run. What it does waits in memory until someone is let in. */
export function prepare(room: Room): void {
  if (room.saver.worldHashes.length > 0) return;
  room.saver.dataVersion = room.rules.dataVersion;
  adoptWorld(room);
  room.rules.tell('onStart', {});
  room.rules.flush();
}

function reopen(room: Room): void {
  const { saver, rules } = room;
  const from = saver.dataVersion;
  if (from > rules.dataVersion) {
    throw new StorageError(`the game's data is of version ${from}, and these rules are of ${rules.dataVersion}`);
  }
  saver.started = true;
  adoptWorld(room);
  if (from < rules.dataVersion) {
    rules.tell('onMigrate', { from });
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
    if (room.simulation.awake.has(object)) room.saver.poseChanged(object);
  }
  room.saver.checkpoint();
}
