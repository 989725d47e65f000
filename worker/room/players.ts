import { newPose } from '../../shared/math/pose.ts';
import { newQuat, newVec3 } from '../../shared/math/vectors.ts';
import { Stillness } from '../../shared/scene/samples.ts';
import { MAX_NAME_LENGTH } from '../../shared/world/limits.ts';
import { eyesAbove, type Spot } from '../../shared/world/places.ts';
import type { Connection } from './connections/connection.ts';
import { detach } from './objects/mounting.ts';
import { MOVE_BURST } from './poses/packets.ts';
import { Stamps } from './poses/stamps.ts';
import { raiseEpoch } from './poses/teleport.ts';
import { PlayerStream } from './replication/player-stream.ts';
import { settingsRecord } from './replication/records.ts';
import type { PlayerRow } from './saving/format.ts';
import { mergeData, playerRow } from './saving/rows.ts';
import type { LivePlayer, LiveSource, Room } from './state.ts';

/** Before any time stamp, and unlike -Infinity it survives JSON. */
const NEVER = -1e15;
/** A guest who has been gone longer than this many others comes back as a new player. */
const MAX_ABSENT_GUESTS = 1000;

const MAX_NPCS = 100;

export function seatsTaken({ players }: Room): number {
  let seats = 0;
  for (const { npcKey } of players.values()) if (npcKey === null) seats++;
  return seats;
}

export function addNpc(room: Room, key: string, name: string, place: Spot | null): LivePlayer {
  if (room.players.size - seatsTaken(room) >= MAX_NPCS)
    throw new RangeError(`TooManyNpcs: the limit for NPCs is ${MAX_NPCS}`);
  if ([...name].length > MAX_NAME_LENGTH)
    throw new RangeError(`InvalidName: a name has at most ${MAX_NAME_LENGTH} characters`);
  const player = newPlayer(room, { npcKey: key, name }, place ?? nextSpawn(room));
  room.changes.player(player, 'joined');
  room.saver.player(player);
  return player;
}

export function nextSpawn({ world: { spawns }, counts }: Room): Spot {
  return spawns[counts.nextSpawn++ % spawns.length] as Spot;
}

/** Seats a player who has never been here, telling nobody. */
export function newPlayer(
  room: Room,
  who: Partial<Pick<PlayerRow, 'account' | 'npcKey' | 'name'>>,
  at: Spot,
): LivePlayer {
  const row: PlayerRow = {
    revision: 0,
    number: room.counts.nextPlayer++,
    name: '',
    account: null,
    npcKey: null,
    token: null,
    targetable: true,
    seated: true,
    awayUntilMs: null,
    eyes: eyesAbove(at.position),
    floor: at.position,
    data: { values: {}, removed: [] },
    sources: [],
    ...who,
  };
  room.saver.meta();
  return createPlayer(room, row, at.rotation ?? undefined);
}

/** Seats a player, telling nobody. */
export function createPlayer(room: Room, row: PlayerRow, rotation = newQuat()): LivePlayer {
  const { world, nowMs } = room;
  const eyes = { position: row.eyes, rotation };
  const sources = world.sources.map((name, index): LiveSource => {
    const { enabled = true, overrides = {} } = row.sources.find((source) => source.name === name) ?? {};
    return {
      ...newPose(eyes),
      wireRotation: newQuat(),
      index,
      enabled,
      overrides,
      limits: { ...world.limits, ...overrides },
      raw: newPose(eyes),
      valid: false,
      present: false,
      held: null,
      lastNumber: 0,
      lastRequestMs: NEVER,
      overreach: 0,
      contactMs: nowMs,
      untrackedMs: null,
    };
  });
  const unknown = row.sources.filter(({ name }) => !world.sources.includes(name));
  if (unknown.length > 0) room.saver.aside.sources.set(row.number, unknown);
  const data = mergeData(world.playerData, row.data);
  const player = {
    number: row.number,
    name: row.name,
    account: row.account,
    npcKey: row.npcKey,
    local: row.npcKey !== null,
    token: row.token,
    targetable: row.targetable,
    lockTarget: null,
    softTarget: null,
    lastUseKey: 0,
    usedMs: NEVER,
    data,
    storedData: data,
    view: null as unknown as LivePlayer['view'],
    connection: null,
    awayUntilMs: row.awayUntilMs,
    gone: false,
    head: { ...newPose(eyes), wireRotation: newQuat(rotation) },
    floor: newVec3(row.floor),
    sources,
    stamps: new Stamps(nowMs),
    stream: new PlayerStream(),
    stillness: new Stillness(),
    epoch: 0,
    burst: MOVE_BURST,
    correctAtMs: null,
    activeMs: nowMs,
    teleportedMs: NEVER,
    lastNumber: 0,
    claims: new Set(),
    children: new Set(),
  } satisfies LivePlayer as LivePlayer & { view: LivePlayer['view'] };
  player.view = room.rules.views.addPlayer(player);
  room.absent.delete(row.number);
  room.players.set(row.number, player);
  return player;
}

/** `spawn` is null for a player who has been here before. */
export function connectPlayer(room: Room, player: LivePlayer, connection: Connection, spawn: Spot | null): void {
  connection.player = player;
  player.connection = connection;
  player.awayUntilMs = null;
  player.stamps.nowMs = room.nowMs;
  // The client ended its own copy when the old connection went.
  room.uses.interrupt(player);
  room.locks.resend(player);
  player.token ??= Array.from({ length: 4 }, () =>
    Math.floor(room.random() * 2 ** 32)
      .toString(36)
      .padStart(7, '0'),
  ).join('');
  const numbers = [...player.sources, player].map(({ lastNumber }) => lastNumber);
  room.changes.player(player, 'joined');
  room.changes.tell(player, { type: 'welcome', player: player.number, token: player.token, numbers });
  room.changes.tell(player, settingsRecord(player));
  raiseEpoch(room, player, spawn ? 'spawn' : 'resume', spawn?.rotation ?? null);
  room.saver.player(player);
}

/** The connection is gone. The seat is kept for a while, and grips end by their own time-out. */
export function dropPlayer(room: Room, player: LivePlayer, sinceMs: number): void {
  player.awayUntilMs = sinceMs + room.world.limits.awayTimeoutMs;
  player.correctAtMs = null;
  room.mechanisms.feelButtons(player);
  room.changes.player(player, 'away');
  room.saver.player(player);
  room.journal.log('info', 'dropped', { player: player.view.id });
  room.rules.tell('onDrop', { player: player.view });
}

/** Frees the seat and everything that the player had. The player has no connection by now. */
export function removePlayer(room: Room, player: LivePlayer, revokeToken: boolean): void {
  if (player.gone) return;
  player.gone = true;
  for (const child of [...player.children]) detach(room, child);
  for (const object of [...player.claims]) room.ledger.end(object, 'Cancelled');
  room.locks.set(player, null, 'Cancelled');
  for (const object of room.scene.objects.values()) if (object.owner === player.number) object.view.setOwner(null);
  room.mechanisms.feelButtons(player);
  room.players.delete(player.number);
  room.rules.views.removePlayer(player);
  room.changes.left(player);
  if (revokeToken) player.token = null;
  remember(room, player);
  room.journal.log('info', 'left', { player: player.view.id });
  if (player.npcKey === null) room.rules.tell('onLeave', { player: player.view });
}

/** Keeps what a player who has left needs to come back, if they can. */
export function remember(room: Room, player: LivePlayer): void {
  if (room.players.has(player.number)) return;
  if (player.token !== null || player.account !== null) room.absent.set(player.number, playerRow(room, player));
  room.saver.player(player);
  const guests = [...room.absent.values()].filter((row) => row.account === null);
  for (const oldest of guests.slice(0, -MAX_ABSENT_GUESTS)) {
    room.absent.delete(oldest.number);
    room.saver.player(oldest);
  }
}
