import { headingOf } from '../../../shared/math/heading.ts';
import { newPose } from '../../../shared/math/pose.ts';
import { newQuat, newVec3 } from '../../../shared/math/vectors.ts';
import { PLAYER_FIELDS } from '../../../shared/scene/field-table.ts';
import { Stillness } from '../../../shared/scene/samples.ts';
import { MAX_NAME_LENGTH, NEVER } from '../../../shared/world/limits.ts';
import { eyesAbove, type Spot } from '../../../shared/world/places.ts';
import type { Parts, Room } from '../core.ts';
import type { PlayerRow } from '../host/storage-format.ts';
import { nextSpawn } from '../poses/places.ts';
import { PLAYER_ROW, readFields } from '../saving/fields.ts';
import { restoredData } from '../saving/rows.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';
import { PlayerStream } from '../state/player-stream.ts';
import { Stamps } from '../state/stamps.ts';

const MAX_NPCS = 100;

export const NAME_RULE = `a name has at most ${MAX_NAME_LENGTH} characters and no control codes`;

export function isValidName(name: string): boolean {
  return [...name].length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(name);
}

export function seatsTaken({ players }: Parts<'players'>): number {
  let seats = 0;
  for (const { npcKey } of players.values()) if (npcKey === null) seats++;
  return seats;
}

/** Adds a player whom the rules play. They take no seat from the others. */
export function seatNpc(room: Room, key: string, name: string, place: Spot | null): LivePlayer {
  if (room.players.size - seatsTaken(room) >= MAX_NPCS)
    throw new RangeError(`TooManyNpcs: the limit for NPCs is ${MAX_NPCS}`);
  if (!isValidName(name)) throw new RangeError(`InvalidName: ${NAME_RULE}`);
  room.undo.keep(room.counts);
  const player = newPlayer(room, { npcKey: key, name }, place ?? nextSpawn(room));
  for (const mechanic of room.mechanics) mechanic.onConnect?.(player);
  room.changes.player(player, 'joined');
  room.saver.player(player);
  return player;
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
    seated: true,
    awayUntilMs: null,
    eyes: eyesAbove(at.position),
    floor: at.position,
    data: { values: {}, removed: [] },
    sources: [],
    ...who,
  };
  if (row.npcKey === null) room.saver.meta();
  else room.saver.metaBeforeNpcLeaves();
  const player = createPlayer(room, row, at.rotation ?? undefined);
  room.riding.find(player);
  return player;
}

/** Seats a player, telling nobody. */
export function createPlayer(room: Room, row: PlayerRow, rotation = newQuat()): LivePlayer {
  const { world, nowMs } = room;
  const eyes = { position: row.eyes, rotation };
  const sources = world.sources.map((name, index): LiveSource => {
    const { enabled = true, overrides = {}, tags = null } = row.sources.find((source) => source.name === name) ?? {};
    return {
      ...newPose(eyes),
      wireRotation: newQuat(),
      index,
      enabled,
      overrides,
      allowedTags: tags,
      limits: { ...world.limits, ...overrides },
      raw: newPose(eyes),
      aim: null,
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
  if (unknown.length > 0) room.saver.orphans.sources.set(row.number, unknown);
  const player = {
    ...PLAYER_FIELDS.initial(world),
    ...readFields(PLAYER_ROW, row, world, world),
    number: row.number,
    name: row.name,
    account: row.account,
    npcKey: row.npcKey,
    token: row.token,
    local: row.npcKey !== null,
    ...restoredData(world.playerData, row.data),
    view: null as unknown as LivePlayer['view'],
    connection: null,
    awayUntilMs: row.awayUntilMs,
    reprieved: !!row.reprieved,
    connectedMs: row.connectedMs ?? NEVER,
    spent: row.spent ?? { dials: 0, rows: 0, atMs: nowMs },
    gone: false,
    head: { ...newPose(eyes), wireRotation: newQuat(rotation) },
    heading: headingOf(rotation),
    floor: newVec3(row.floor),
    sources,
    frame: null,
    carrier: null,
    stamps: new Stamps(nowMs),
    stream: new PlayerStream(),
    stillness: new Stillness(),
    correctAtMs: null,
    activeMs: nowMs,
    claims: new Set(),
    children: new Set(),
  } satisfies LivePlayer as LivePlayer & { view: LivePlayer['view'] };
  player.view = room.views.addPlayer(player);
  if (!row.seated) room.departed.remove(row);
  room.undo.onFailure(() => Object.assign(player, { gone: true, token: null }));
  room.undo.keep(room.players);
  room.players.set(row.number, player);
  return player;
}
