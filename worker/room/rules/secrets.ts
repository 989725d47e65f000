import * as field from '../../../shared/world/fields.ts';
import { copyJson, type Data, type Json } from '../../../shared/world/json.ts';
import { SECRET } from '../host/storage-format.ts';
import type { Saver } from '../saving/saver.ts';
import type { RoomState } from '../state/room-state.ts';
import type { DataTotals } from './data-totals.ts';

type Parts = Pick<RoomState, 'secrets' | 'changes' | 'undo'> & {
  readonly dataTotals: DataTotals;
  readonly saver: Saver;
};

/** Sets one secret, or removes it. Throws before it changes anything. */
export function setSecret(room: Parts, key: string, value: Json | undefined): void {
  field.rowName(key, 'secret key');
  const { secrets } = room;
  const copy = value === undefined ? undefined : copyJson(value, 'secret');
  const before = secrets[key];
  if (JSON.stringify(before) === JSON.stringify(copy)) return;
  room.dataTotals.allowSecret(key, before, copy);
  const put = (next: Json | undefined): unknown =>
    next === undefined ? delete secrets[key] : Reflect.set(secrets, key, next);
  put(copy);
  room.undo.onFailure(() => put(before));
  room.saver.row(SECRET + key, () => copy);
  room.changes.revision++;
}

/** The secrets as rules see them. A frozen copy would cost each change as much as all of them. */
export function readOnly(secrets: Data): Data {
  const refuse = (): never => {
    throw new TypeError('room.secrets is read-only; use setSecret');
  };
  return new Proxy(secrets, { set: refuse, defineProperty: refuse, deleteProperty: refuse, preventExtensions: refuse });
}
