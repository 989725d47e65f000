import type { DataOptions } from '../../../shared/api/server.ts';
import { expected } from '../../../shared/world/fields.ts';
import { copyData, type Data, isPlainObject } from '../../../shared/world/json.ts';
import type { Allowances } from '../saving/allowances.ts';
import type { RoomState } from '../state/room-state.ts';
import type { DataTotals, Holding } from './data-totals.ts';

type Parts = RoomState & { readonly dataTotals: DataTotals; readonly allowances: Allowances };

/** Transient changes that follow each other within this time keep the room awake, since each rest stores them. */
const STREAM_MS = 1000;

export function patched(base: Data, patch: unknown, path: string): Data {
  if (!isPlainObject(patch)) expected(path, 'an object', patch);
  return copyData({ ...base, ...patch }, path);
}

/** `first` is what the world gives the holder. Throws before changing anything. Returns whether its row must be saved. */
export function patchData(room: Parts, holder: Holding, first: Data, patch: unknown, options?: DataOptions): boolean {
  const data = patched(holder.data, patch, 'data');
  const stored = options?.transient ? holder.storedData : patched(holder.storedData, patch, 'data');
  const textOf = (values: Data, key: string): string | null =>
    Object.hasOwn(values, key) ? JSON.stringify(values[key]) : null;
  const changed = Object.keys(patch as Data).filter((key) => textOf(stored, key) !== textOf(holder.storedData, key));
  const keys = new Set([...holder.ownKeys, ...changed]);
  const ownKeys = [...keys].filter((key) => Object.hasOwn(stored, key) || Object.hasOwn(first, key));
  const [text, storedText] = [JSON.stringify(data), JSON.stringify(stored)];
  const send = text !== JSON.stringify(holder.data);
  const save = changed.length > 0;
  if (!send && !save) return false;
  const storedData = save ? stored : holder.storedData;
  const next = { ownKeys, storedData, data: text === storedText ? storedData : data };
  room.dataTotals.allow(holder, { ...next, start: holder.start });
  if (send && !('gone' in holder && holder.gone)) room.changes.data(holder);
  room.undo.keep(holder);
  Object.assign(holder, next);
  // Only for what a player causes, or `onTick` could keep itself going.
  if (!save && room.allowances.payer) {
    room.undo.keep(room);
    if (room.nowMs - room.transientMs < STREAM_MS) room.stayAwake(STREAM_MS);
    room.transientMs = room.nowMs;
  }
  return save;
}
