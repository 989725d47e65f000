import * as field from '../../../shared/world/fields.ts';
import { copyJson, type Json } from '../../../shared/world/json.ts';
import type { Room } from '../core.ts';
import { SECRET } from '../host/storage-format.ts';

/** Sets one secret, or removes it. Throws before it changes anything. */
export function setSecret(room: Room, key: string, value: Json | undefined): void {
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
