import type { DataOptions } from '../../../shared/api/server.ts';
import { expected } from '../../../shared/world/fields.ts';
import { copyData, type Data, isPlainObject } from '../../../shared/world/json.ts';
import type { Undo } from '../state/undo.ts';
import type { DataTotals, Holding } from './data-totals.ts';

export function patched(base: Data, patch: unknown, path: string): Data {
  if (!isPlainObject(patch)) expected(path, 'an object', patch);
  return copyData({ ...base, ...patch }, path);
}

/** Throws before changing anything. Says who needs to hear of it. */
export function patchData(
  room: { readonly dataTotals: DataTotals; readonly undo: Undo },
  holder: Holding,
  patch: unknown,
  options?: DataOptions,
): { send: boolean; save: boolean } {
  const data = patched(holder.data, patch, 'data');
  const stored = options?.transient ? holder.storedData : patched(holder.storedData, patch, 'data');
  const [text, storedText] = [JSON.stringify(data), JSON.stringify(stored)];
  const outcome = {
    send: text !== JSON.stringify(holder.data),
    save: storedText !== JSON.stringify(holder.storedData),
  };
  if (!outcome.send && !outcome.save) return outcome;
  const storedData = outcome.save ? stored : holder.storedData;
  const next = { storedData, data: text === storedText ? storedData : data };
  room.dataTotals.allow(holder, { ...next, start: holder.start });
  room.undo.keep(holder);
  Object.assign(holder, next);
  return outcome;
}
