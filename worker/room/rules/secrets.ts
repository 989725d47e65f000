import * as field from '../../../shared/world/fields.ts';
import { copyJson, type Json, jsonBytes } from '../../../shared/world/json.ts';
import { SECRET } from '../saving/format.ts';
import type { Room } from '../state.ts';

/** Every secret is read into memory on waking. */
const MAX_SECRETS_BYTES = 4 * 2 ** 20;

const bytesOf = (key: string, value: Json | undefined): number => (value === undefined ? 0 : jsonBytes([key, value]));

/** Sets one secret, or removes it. Throws before it changes anything. */
export function setSecret(room: Room, key: string, value: Json | undefined): void {
  field.rowName(key, 'secret key');
  const copy = value === undefined ? undefined : copyJson(value, 'secret');
  const secrets = new Map(Object.entries(room.secrets));
  room.secretsBytes ??= [...secrets].reduce((sum, secret) => sum + bytesOf(...secret), 0);
  const growth = bytesOf(key, copy) - bytesOf(key, secrets.get(key));
  const total = room.secretsBytes + growth;
  if (growth > 0 && total > MAX_SECRETS_BYTES)
    throw new RangeError(
      `TooMuchData: the room's secrets would be ${total} bytes, and the limit is ${MAX_SECRETS_BYTES}`,
    );

  if (copy === undefined) secrets.delete(key);
  else secrets.set(key, copy);
  room.secrets = Object.freeze(Object.fromEntries(secrets));
  room.secretsBytes = total;
  room.saver.row(SECRET + key, () => copy);
  room.locks.stale = true;
}
