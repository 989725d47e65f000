import * as field from '../../../shared/world/fields.ts';
import { copyJson, type Json } from '../../../shared/world/json.ts';
import { SECRET } from '../host/storage-format.ts';
import type { Saver } from '../saving/saver.ts';
import type { RoomState } from '../state/room-state.ts';
import type { DataTotals } from './data-totals.ts';

type Parts = Pick<RoomState, 'secrets' | 'changes'> & { readonly dataTotals: DataTotals; readonly saver: Saver };

/** Sets one secret, or removes it. Throws before it changes anything. */
export function setSecret(room: Parts, key: string, value: Json | undefined): void {
  field.rowName(key, 'secret key');
  const copy = value === undefined ? undefined : copyJson(value, 'secret');
  const secrets = new Map(Object.entries(room.secrets));
  room.dataTotals.allowSecret(key, secrets.get(key), copy);
  if (copy === undefined) secrets.delete(key);
  else secrets.set(key, copy);
  room.secrets = Object.freeze(Object.fromEntries(secrets));
  room.saver.row(SECRET + key, () => copy);
  room.changes.revision++;
}
