import { sha256 } from 'hono/utils/crypto';
import { convertIPv6ToBinary } from 'hono/utils/ipaddr';
import type { Admission } from '../room/host/contract.ts';
import { errorText } from '../room/host/driver.ts';
import type { RoomBindings } from './bindings.ts';
import { log } from './log.ts';
import { RouteError } from './route-error.ts';

/**
 * Asks the rate limiting bindings that the game has, and adds the address that the room's own limits count by.
 * The account comes first, so that one player who redials uses up little of their neighbours' share.
 */
export async function limitDials(
  request: Request,
  env: RoomBindings,
  room: string,
  admission: Admission,
): Promise<Admission> {
  const address = await addressOf(request);
  for (const [who, limiter, key] of [
    ['account', env.ACCOUNT_DIALS, admission.account],
    ['address', env.ADDRESS_DIALS, address],
  ] as const) {
    if (!limiter || key === null) continue;
    const { success } = await limiter.limit({ key }).catch((error: unknown) => {
      // The room's own limits still hold.
      log(room, { level: 'warn', event: 'limiterFailed', error: errorText(error) });
      return { success: true };
    });
    if (!success) throw new RouteError(429, 'TooManyDials', `This ${who} has dialled too often. Try again shortly.`);
  }
  return address === null ? admission : { ...admission, address };
}

/** A digest, since a room may store it. One subscriber has a whole IPv6 /64, so that counts as one address. */
async function addressOf(request: Request): Promise<string | null> {
  const address = request.headers.get('CF-Connecting-IP');
  if (!address) return null;
  const network = /^[\da-f]*:[\da-f:]+$/i.test(address) ? `${convertIPv6ToBinary(address) >> 64n}/64` : address;
  return (await sha256(network))?.slice(0, 16) ?? null;
}
