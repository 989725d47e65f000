import { WATCH_PARAMETER } from '../../shared/wire/upstream.ts';
import type { Data } from '../../shared/world/json.ts';
import type { Admission } from '../room/host/contract.ts';
import type { RoomBindings } from './bindings.ts';
import { RouteError } from './route-error.ts';
import { MIN_SECRET_LENGTH, readTicket, toAdmission } from './tickets.ts';

/** Someone whom a game's own check lets in. The fields are those of a ticket. */
export interface Visitor {
  readonly account?: string;
  readonly name?: string;
  readonly data?: Data;
  readonly spectator?: boolean;
}

const NO_WATCHING = 'Watching needs a ticket with `spectator: true`, or roomApp `spectators: true`.';

type Verdict = Visitor | false | null | undefined;

/** Who gets in. Tickets need no option: they work once the Worker has a `TICKET_SECRET`. */
export interface AccessOptions<Env = RoomBindings> {
  /** Lets in anyone who shows no ticket. Default false. */
  readonly guests?: boolean;
  /** Lets anyone watch. Otherwise a spectator needs a ticket with `spectator: true`. Default false. */
  readonly spectators?: boolean;
  /**
   * Your own check, which runs first. Return a `Visitor` to admit, `false` or `null` to refuse, or `undefined`
   * to let the ticket and `guests` decide.
   */
  readonly admit?: (attempt: {
    room: string;
    /** What the client gave as its ticket, unchecked. */
    ticket: string | null;
    /** Whether the client asks to watch, and not to play. */
    watching: boolean;
    request: Request;
    env: Env;
  }) => Verdict | Promise<Verdict>;
  /** Pages that may connect besides the Worker's own, such as `https://game.example`. `*` allows all. */
  readonly origins?: readonly string[];
}

export function checkOrigins(origins: readonly string[]): void {
  for (const [i, origin] of origins.entries()) {
    const url = URL.canParse(origin) ? new URL(origin) : null;
    if (origin === '*' || (url && `${url.protocol}//${url.host}` === origin && !origin.includes('*'))) continue;
    throw new TypeError(`origins[${i}]: expected a scheme and host, as in "https://game.example", got "${origin}"`);
  }
}

/** Only browsers send an origin, and only they need the check: any other client could send whichever it liked. */
export function requireOrigin(request: Request, origins: readonly string[]): void {
  const origin = request.headers.get('Origin');
  if (origin === null || origins.includes('*') || origins.includes(origin)) return;
  const own = new URL(request.url);
  // The second form is a local server behind a tunnel that ends TLS.
  if (origin === own.origin || origin === `https://${own.host}`) return;
  throw new RouteError(403, 'ForbiddenOrigin', `This page's origin is not in the Worker's \`origins\`: ${origin}`);
}

export function ticketOf(request: Request): string | null {
  return new URL(request.url).searchParams.get('ticket');
}

export async function requireAdmission<Env extends RoomBindings>(
  options: AccessOptions<Env>,
  request: Request,
  env: Env,
  room: string,
): Promise<Admission> {
  const watching = new URL(request.url).searchParams.has(WATCH_PARAMETER);
  const admission = await identify(options, request, env, room, watching);
  if (!watching && admission.spectator) throw unauthorized('This ticket lets its holder watch, and not play.');
  if (watching && !admission.spectator && options.spectators !== true) throw unauthorized(NO_WATCHING);
  return watching ? { ...admission, spectator: true } : admission;
}

async function identify<Env extends RoomBindings>(
  options: AccessOptions<Env>,
  request: Request,
  env: Env,
  room: string,
  watching: boolean,
): Promise<Admission> {
  const ticket = ticketOf(request);
  const verdict = await options.admit?.({ room, ticket, watching, request, env });
  if (verdict === false || verdict === null) throw unauthorized("The game's own check refused this player.");
  // Each of these would pass for a visitor who has no account, though it is far more likely to mean no.
  if (verdict instanceof Response || verdict instanceof Error || Array.isArray(verdict))
    throw new TypeError('admit(): got a Response, an Error or a list. Return false to refuse');
  if (typeof verdict === 'object') return toAdmission(verdict, 'admit()');
  if (verdict !== undefined)
    throw new TypeError(`admit(): expected an object, false or undefined, got a ${typeof verdict}`);

  const secret = env.TICKET_SECRET;
  // A bad ticket is never treated as no ticket: its holder would get in as somebody else.
  if (ticket !== null) {
    if (!secret) throw unauthorized('The Worker has no TICKET_SECRET to check tickets with.');
    if (secret.length < MIN_SECRET_LENGTH) {
      throw unauthorized(`The Worker's TICKET_SECRET is shorter than ${MIN_SECRET_LENGTH} characters.`);
    }
    const admission = await readTicket(ticket, secret, room);
    if (typeof admission === 'string') throw unauthorized(admission);
    return admission;
  }
  if (options.guests === true || watching) return { account: null, name: null, data: {} };
  if (secret || options.admit) throw unauthorized('This room needs a ticket.');
  throw unauthorized('Nobody can get in: give the Worker a TICKET_SECRET, or roomApp `guests: true` or `admit`.');
}

function unauthorized(message: string): RouteError {
  return new RouteError(401, 'Unauthorized', message);
}
