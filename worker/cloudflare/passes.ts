import { PASS_PREFIX } from '../../shared/wire/passes.ts';
import { WATCH_PARAMETER } from '../../shared/wire/upstream.ts';
import type { Admission } from '../room/host/contract.ts';
import { type AccessOptions, ticketOf } from './access.ts';
import { type Placement, type RoomBindings, roomsOf, within } from './bindings.ts';
import { RouteError } from './route-error.ts';

const SEAL_LENGTH = 24;
const SHOWN = new RegExp(`^${PASS_PREFIX.replace('.', '\\.')}([\\da-f]{${SEAL_LENGTH}})$`);

/**
 * Part of a room's id. Only this Worker can work that out from a name, it needs no secret, and asking wakes nothing. So
 * a stranger cannot wake rooms by claiming to have a pass.
 */
export function sealOf(id: DurableObjectId): string {
  return id.toString().slice(-SEAL_LENGTH);
}

/** Null unless the dial shows a pass's seal in place of a ticket. The room itself checks the pass, which is in the hello. */
export function admissionByPass(
  options: Pick<AccessOptions<never>, 'guests' | 'admit'>,
  request: Request,
  env: RoomBindings,
  name: string,
  placement: Placement,
): Admission | null {
  const seal = SHOWN.exec(ticketOf(request) ?? '')?.[1];
  if (!seal || new URL(request.url).searchParams.has(WATCH_PARAMETER)) return null;
  // Where anyone may wake a room, its passes also outlast an import into another.
  const isOpen = options.guests === true && !options.admit;
  if (isOpen || seal === sealOf(within(roomsOf(env, placement), placement).idFromName(name)))
    return { account: null, name: null, data: {}, needsPass: true };
  throw new RouteError(401, 'Unauthorized', 'The pass is for another room.');
}
