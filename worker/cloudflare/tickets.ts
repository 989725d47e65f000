import { sign, verify } from 'hono/jwt';
import { flag } from '../../shared/world/fields.ts';
import { copyData, type Data, describe, jsonBytes } from '../../shared/world/json.ts';
import { MAX_NAME_LENGTH } from '../../shared/world/limits.ts';
import type { Admission } from '../room/host/contract.ts';
import { firstInstance, ROOM_NAME_RULE, roomName } from './names.ts';

/** Who may enter which room. It is signed, not encrypted: the player can read it. */
export interface Ticket {
  readonly room: string;
  /** Your own id for the player. Rules see it as `player.account`. */
  readonly account: string;
  /** Overrides the name that the client asks for. */
  readonly name?: string;
  /** Given to `canJoin` and `onJoin`. */
  readonly data?: Data;
  /** Also admits to the room's overflow instances, such as `lobby~2`. */
  readonly overflow?: boolean;
  /** Lets its holder watch, and not play. */
  readonly spectator?: boolean;
  /** Default five minutes, and at most a day. It is checked on connecting; expiry closes no socket. */
  readonly lifetimeMs?: number;
}

export const MIN_SECRET_LENGTH = 32;
// Keeps out other tokens that a backend signs with the same secret.
const AUDIENCE = 'handhold';
const MAX_LIFETIME_MS = 86_400_000;
const CLOCK_SKEW_MS = 60_000;
const MAX_ACCOUNT_LENGTH = 256;
// A ticket travels in a URL, and an admission in a socket's attachment. Both hold 16 KB.
const MAX_DATA_BYTES = 4096;

/** Signs a ticket with the Worker's `TICKET_SECRET`. Call it on your backend, never in a page. Rejects if it is unset. */
export async function signTicket(ticket: Ticket, secret: string | undefined): Promise<string> {
  const { lifetimeMs = 300_000, overflow } = ticket;
  const room = roomName(ticket.room);
  if (room === null) throw new TypeError(`ticket.room: got ${describe(ticket.room)}. ${ROOM_NAME_RULE}`);
  if (!(lifetimeMs > 0 && lifetimeMs <= MAX_LIFETIME_MS)) {
    throw new RangeError(
      `ticket.lifetimeMs: expected over 0 and up to ${MAX_LIFETIME_MS}, got ${describe(lifetimeMs)}`,
    );
  }
  const { account, name, data, spectator } = toAdmission(ticket, 'ticket');
  if (account === null) throw new TypeError("ticket.account: expected the player's id, got nothing");
  const exp = Math.ceil((Date.now() + lifetimeMs) / 1000);
  return sign(
    { aud: AUDIENCE, sub: account, room, exp, name, data, overflow, spectator },
    await keyFrom(secret),
    'HS256',
  );
}

/** What a ticket admits, or a sentence that says why it does not. The sentence never quotes the ticket. */
export async function readTicket(token: string, secret: string, room: string): Promise<Admission | string> {
  const key = await keyFrom(secret);
  // Time is checked below, after the signature, so that a forgery is never reported as merely expired.
  // Hono's errors quote the token, so they go no further than here.
  const claims = await verify(token, key, { alg: 'HS256', aud: AUDIENCE, exp: false, iat: false }).catch(() => null);
  if (!claims) return 'The ticket is not one that this server accepts.';
  if (typeof claims.exp !== 'number') return 'The ticket has no expiry.';
  const leftMs = claims.exp * 1000 - Date.now();
  if (leftMs <= 0) return 'The ticket has expired.';
  if (leftMs > MAX_LIFETIME_MS + CLOCK_SKEW_MS) return 'The ticket lasts longer than a day.';
  const named = roomName(claims.room);
  if (named !== room && !(claims.overflow === true && named !== null && firstInstance(named) === firstInstance(room))) {
    return 'The ticket is for another room.';
  }
  if (typeof claims.sub !== 'string') return 'The ticket names no player.';
  try {
    return toAdmission(
      { account: claims.sub, name: claims.name, data: claims.data, spectator: claims.spectator },
      'ticket',
    );
  } catch {
    return "The ticket's account, name, data or spectator is not valid.";
  }
}

export function toAdmission(
  from: { account?: unknown; name?: unknown; data?: unknown; spectator?: unknown },
  path: string,
): Admission {
  const data = copyData(from.data ?? {}, `${path}.data`);
  const bytes = jsonBytes(data);
  if (bytes > MAX_DATA_BYTES) {
    throw new RangeError(`${path}.data: ${bytes} bytes as JSON, and the limit is ${MAX_DATA_BYTES}`);
  }
  // Taken as false, a mistake such as "yes" would let a spectator play.
  const spectator = flag(from.spectator ?? false, `${path}.spectator`);
  const name = typeof from.name === 'string' ? from.name.normalize('NFC') : from.name;
  return {
    account: optionalText(from.account, MAX_ACCOUNT_LENGTH, `${path}.account`),
    name: optionalText(name, MAX_NAME_LENGTH, `${path}.name`),
    data,
    ...(spectator && { spectator }),
  };
}

function optionalText(value: unknown, maxLength: number, path: string): string | null {
  if (value === undefined || value === null) return null;
  if (typeof value === 'string' && value !== '' && [...value].length <= maxLength) return value;
  throw new TypeError(`${path}: expected 1 to ${maxLength} characters, got ${describe(value)}`);
}

/** Given a string, Hono takes any that contains PUBLIC or PRIVATE for a PEM key. */
function keyFrom(secret: string | undefined): Promise<CryptoKey> {
  if (typeof secret !== 'string' || secret.length < MIN_SECRET_LENGTH) {
    throw new TypeError(`The ticket secret must be a string of at least ${MIN_SECRET_LENGTH} characters.`);
  }
  const bytes = new TextEncoder().encode(secret);
  return crypto.subtle.importKey('raw', bytes, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);
}
