import { MAX_RELAYS, RELAY_SPECTATORS, type RelayId } from '../room/host/relay-protocol.ts';
import { admissionRequest, type Placement, type RoomBindings, within } from './bindings.ts';
import { RouteError } from './route-error.ts';

/** A full relay answers with this header, which has the number of the one to try next. */
export const NEXT_RELAY = 'Handhold-Next-Relay';
/** Tells a relay where its room should start, should the relay be the first to use it. */
export const ROOM_HINT = 'Handhold-Room-Hint';
/** A relay answers with this status if it was not given the room's world. */
export const NO_WORLD = 404;
/** The region of a spectator whose place is not known. */
const ANYWHERE = 'any';

interface RelayStub {
  fetch(request: Request): Promise<Response>;
  handholdWake(): Promise<void>;
}

/** A location hint counts only when an object is created, so the region is part of the name. */
export function relayStub(
  env: RoomBindings,
  room: string,
  { region, number }: RelayId,
  placement: Placement,
): RelayStub {
  const options = region === ANYWHERE ? undefined : { locationHint: region as DurableObjectLocationHint };
  const relays = within(env.RELAYS as DurableObjectNamespace, placement);
  return relays.getByName(`${region}/${number}/${room}`, options) as unknown as RelayStub;
}

export function parseRelayName(name: string): { room: string; id: RelayId } {
  const [region = ANYWHERE, number, ...room] = name.split('/');
  return { room: room.join('/'), id: { region, number: Number(number) } };
}

/** Hands a spectator's socket to the first relay in their region that has space. Null if relays lack the room's world. */
export async function dialRelay(
  env: RoomBindings,
  room: string,
  request: Request,
  placement: Placement,
): Promise<Response | null> {
  const region = regionOf(request.cf as IncomingRequestCfProperties | undefined);
  for (let number = 1; number <= MAX_RELAYS; ) {
    const dial = admissionRequest({ account: null, name: null, data: {}, spectator: true });
    if (placement.locationHint) dial.headers.set(ROOM_HINT, placement.locationHint);
    const response = await relayStub(env, room, { region, number }, placement).fetch(dial);
    if (response.status === NO_WORLD) return null;
    if (!response.headers.has(NEXT_RELAY)) return response;
    number = Number(response.headers.get(NEXT_RELAY));
  }
  throw new RouteError(409, 'RoomFull', `A room has at most ${MAX_RELAYS * RELAY_SPECTATORS} spectators.`);
}

/** The location hint that is nearest to where a request came from. */
export function regionOf(from: Pick<IncomingRequestCfProperties, 'continent' | 'longitude'> | undefined): string {
  const isWestOf = (degrees: number): boolean => Number(from?.longitude) < degrees;
  const regions: Record<string, DurableObjectLocationHint> = {
    NA: isWestOf(-100) ? 'wnam' : 'enam',
    SA: 'sam',
    EU: isWestOf(15) ? 'weur' : 'eeur',
    AS: isWestOf(63) ? 'me' : 'apac',
    OC: 'oc',
    AF: 'afr',
  };
  return regions[from?.continent ?? ''] ?? ANYWHERE;
}
