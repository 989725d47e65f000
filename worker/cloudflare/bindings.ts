import type { Admission } from '../room/host/contract.ts';
import type { Outcome } from '../room/host/driver.ts';
import type { Inspection } from './admin-answers.ts';
import { RouteError } from './route-error.ts';

/** What Handhold reads from a Worker's environment. */
export interface RoomBindings {
  /** The class that extends `defineRoom`. Further worlds have bindings of their own, which `roomApp` is told of. */
  // biome-ignore lint/suspicious/noExplicitAny: `wrangler types` names the game's own class here.
  readonly ROOMS: DurableObjectNamespace<any>;
  /** The class that extends `defineDirectory`. */
  // biome-ignore lint/suspicious/noExplicitAny: as above.
  readonly DIRECTORY?: DurableObjectNamespace<any>;
  /** The class that extends `defineRelay`. */
  // biome-ignore lint/suspicious/noExplicitAny: as above.
  readonly RELAYS?: DurableObjectNamespace<any>;
  /** The bucket that recordings are stored in. */
  readonly RECORDINGS?: R2Bucket;
  /** Rate limiting bindings, asked about each dial and seat request before a Durable Object hears of it. */
  readonly ACCOUNT_DIALS?: RateLimit;
  readonly ADDRESS_DIALS?: RateLimit;
  /** Turns on tickets. At least 32 characters. */
  readonly TICKET_SECRET?: string;
  /** Turns on the admin routes. At least 32 characters. */
  readonly ADMIN_SECRET?: string;
  /** A Cloudflare Realtime app. With both, voice goes through its SFU. */
  readonly REALTIME_APP_ID?: string;
  readonly REALTIME_APP_SECRET?: string;
  /** A Cloudflare TURN key. With both, players who need a relay for voice are given one. */
  readonly TURN_KEY_ID?: string;
  readonly TURN_KEY_API_TOKEN?: string;
}

export const DEFAULT_BINDING = 'ROOMS';

export interface Placement {
  readonly binding?: string | undefined;
  readonly jurisdiction?: DurableObjectJurisdiction | undefined;
  readonly locationHint?: DurableObjectLocationHint | undefined;
}

export interface Census {
  readonly players: number;
  readonly maxPlayers: number;
  /** Roughly. Left out if nobody is watching. */
  readonly spectators?: number | undefined;
  /** Left out if it is asleep. */
  readonly awake?: true | undefined;
  /** Dollars an hour. Left out if that is next to nothing. */
  readonly rate?: number | undefined;
}

/** A key and its JSON text. */
export type Row = readonly [string, string];

/** An error loses its class on the way out of a Durable Object, so expected failures are values. */

/** What the Worker, the directory and other rooms can ask of a room. */
export interface RoomCalls {
  census(): Census;
  /** `timeLinks` also has round trips measured, for the next call. */
  inspect(timeLinks: boolean): Outcome<Omit<Inspection, 'name'>>;
  /** As JSON, in the form that a recording has it. */
  world(): Uint8Array;
  /** Takes a player's id or account, and gives the ids of those removed. */
  kick(player: string, message: string | undefined): Outcome<string[]>;
  mute(player: string, muted: boolean): Outcome<string[]>;
  /** Streamed, as is an import, because one call carries at most 32 MiB. Null if nothing is stored. */
  exportFile(name: string): ReadableStream<Uint8Array> | null;
  /** Gives the number of rows. */
  importFile(
    name: string,
    body: ReadableStream<Uint8Array>,
  ): Promise<{ rows: number } | { problem: string; malformed: boolean }>;
  reset(): Promise<void>;
  /** Runs a handler in `rules.calls`. The payload and the reply are JSON text. */
  call(type: string, payload: string): Outcome<string>;
  /** These three wait a while for the bucket, so that a listing shows what they did. The first two give the id, if any. */
  startRecording(): Promise<Outcome<string | null>>;
  stopRecording(): Promise<Outcome<string | null>>;
  discardRecording(id: string): Promise<void>;
  /** Takes a step of a transfer from another room, and gives the reply. */
  answer(message: string): Outcome<string>;
}

export interface RoomStub {
  fetch(request: Request): Promise<Response>;
  handholdCall<Name extends keyof RoomCalls>(
    name: Name,
    args: Parameters<RoomCalls[Name]>,
  ): Promise<Awaited<ReturnType<RoomCalls[Name]>>>;
}

export function within(namespace: DurableObjectNamespace, { jurisdiction }: Placement): DurableObjectNamespace {
  return jurisdiction ? namespace.jurisdiction(jurisdiction) : namespace;
}

export function roomStub(env: RoomBindings, name: string, placement: Placement): RoomStub {
  const { locationHint } = placement;
  const rooms = within(roomsOf(env, placement), placement);
  return rooms.getByName(name, locationHint && { locationHint }) as unknown as RoomStub;
}

export function roomsOf(env: RoomBindings, { binding = DEFAULT_BINDING }: Placement): DurableObjectNamespace {
  if (binding === 'DIRECTORY' || binding === 'RELAYS')
    throw new RouteError(500, 'Refused', `roomApp's \`binding\` gave ${binding}, which is not a binding of rooms.`);
  const rooms: DurableObjectNamespace | undefined = Reflect.get(env, binding);
  if (typeof rooms?.getByName === 'function') return rooms;
  throw new RouteError(500, 'Refused', `The Worker has no Durable Object binding named ${binding}.`);
}

// No request from outside has this address, so not even one that a game forwards by mistake can carry an admission.
const ADMISSION_URL = 'https://admission.handhold.invalid/';

/** A new request, with nothing of the client's in it. */
export function admissionRequest(admission: Admission): Request {
  const headers = { Upgrade: 'websocket', 'Handhold-Admission': encodeURIComponent(JSON.stringify(admission)) };
  return new Request(ADMISSION_URL, { headers });
}

export function admissionIn(request: Request): Admission | null {
  const header = request.headers.get('Handhold-Admission');
  return request.url === ADMISSION_URL && header ? JSON.parse(decodeURIComponent(header)) : null;
}
