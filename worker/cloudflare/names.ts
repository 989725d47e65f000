import { MAX_NAME_LENGTH } from '../../shared/world/limits.ts';

export const MAX_INSTANCE = 999;
export const ROOM_NAME_RULE = `A room's name has 1 to ${MAX_NAME_LENGTH} characters, and no control characters.`;

const INSTANCE_SUFFIX = /(?<=.)~(?:[2-9]|[1-9]\d{1,2})$/su;

/** The one spelling of a room's name, or null if it is not a name. An instance's suffix does not count to the limit. */
export function roomName(text: unknown): string | null {
  if (typeof text !== 'string' || /[\p{Cc}\p{Cs}]/u.test(text)) return null;
  const name = text.normalize('NFC');
  return name !== '' && [...firstInstance(name)].length <= MAX_NAME_LENGTH ? name : null;
}

/** `lobby` for `lobby~2`, and for `lobby`. */
export function firstInstance(name: string): string {
  return name.replace(INSTANCE_SUFFIX, '');
}

export function instanceName(name: string, instance: number): string {
  return instance === 1 ? firstInstance(name) : `${firstInstance(name)}~${instance}`;
}
