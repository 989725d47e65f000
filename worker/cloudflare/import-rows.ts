import * as field from '../../shared/world/fields.ts';
import {
  CHECKPOINT,
  type CheckpointRow,
  DEPARTED,
  META,
  type MetaRow,
  NPCS,
  OBJECT,
  type ObjectRow,
  PLAYER,
  type PlayerRow,
  parseRow,
  SECRET,
  TASK,
  type TaskRow,
  TIMER,
  TRACE,
} from '../room/host/storage-format.ts';
import { isValidName, NAME_RULE } from '../room/players/creating.ts';
import { checkDeparted } from '../room/saving/row-schema.ts';
import type { Rows } from './rows.ts';
import { toAdmission } from './tickets.ts';

/**
 * Holds imported rows to what a join or a rule would have been held to. Waking checks only their shapes, because a
 * room must open whatever it stored itself. Call this once they have been seen to open.
 */
export function checkImport(rows: Rows): void {
  const { nextPlayer } = parseRow(META, rows.get(META)) as MetaRow;
  for (const [key, text] of rows.withPrefix(DEPARTED))
    if (!key.startsWith(TRACE)) checkPlayer(checkDeparted(key, text, nextPlayer));
  for (const [, text] of rows.withPrefix(PLAYER)) checkPlayer(JSON.parse(text));
  for (const [, text] of rows.withPrefix(NPCS)) for (const row of JSON.parse(text)) checkPlayer(row);
  for (const [key, text] of rows.withPrefix(OBJECT)) checkPlaces(JSON.parse(text), key);
  const { objects = [], players = [] }: Partial<CheckpointRow> = JSON.parse(rows.get(CHECKPOINT) ?? '{}');
  for (const [key, places] of [...objects, ...players]) checkPlaces(places, `${CHECKPOINT} of ${key}`);
  for (const prefix of [SECRET, TIMER])
    for (const [key] of rows.withPrefix(prefix)) field.rowName(key.slice(prefix.length), `the name after "${prefix}"`);
}

/** The source's own tasks may still run, and a service that is given one id twice ignores the second. */
export function renewTaskIds(rows: Rows): void {
  for (const [key, text] of rows.withPrefix(TASK)) {
    const task: TaskRow = { ...JSON.parse(text), contextId: crypto.randomUUID().replaceAll('-', '') };
    rows.write(new Map([[key, JSON.stringify(task)]]));
  }
}

function checkPlayer(row: PlayerRow): void {
  const path = `player ${row.number}`;
  if (!isValidName(row.name)) throw new RangeError(`${path}: InvalidName: ${NAME_RULE}`);
  toAdmission({ account: row.account }, path);
  if (row.token !== null && !/^[ -~]{1,128}$/.test(row.token))
    throw new RangeError(`${path}.token: expected 1 to 128 ASCII characters`);
  checkPlaces(row, path);
}

type Places = Partial<Pick<PlayerRow, 'eyes' | 'floor'> & Pick<ObjectRow, 'pose' | 'start' | 'on' | 'mount'>>;

function checkPlaces(row: Places, path: string): void {
  const { eyes, floor, pose, start, on, mount } = row;
  for (const numbers of [eyes, floor, pose, start, on?.position, mount?.offset.position])
    if (numbers) field.vector(numbers.slice(0, 3), `${path}: a position`);
  // A scale is sent as a 32-bit float.
  for (const numbers of [pose, start]) if (numbers) field.positive(Math.fround(numbers[7]), `${path}: a scale`);
}
