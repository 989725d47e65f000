import { env } from 'cloudflare:workers';
import { signTicket } from 'handhold/tickets';
import { expect, test } from 'vitest';
import { serve, watched } from './inside.ts';

const from = (address) => ({ 'CF-Connecting-IP': address });
const seat = async (server, room, address, query = '') => {
  const response = await server.fetch(`/rooms/${room}/seat${query}`, { method: 'POST', headers: from(address) });
  const { name, error } = await response.json();
  return name ?? `${response.status} ${error}`;
};

/** Counts as the platform's binding does within one period. */
function limiter(limit) {
  const counts = new Map();
  return { limit: async ({ key }) => ({ success: counts.set(key, (counts.get(key) ?? 0) + 1).get(key) <= limit }) };
}

test('past a bound limit, an address is told to try again and no room hears of it', async () => {
  const rooms = watched(env.ROOMS);
  const server = serve(undefined, { ADDRESS_DIALS: limiter(2), ROOMS: rooms.binding });
  const status = async (address) => (await server.fetch('/rooms/gate', { headers: from(address) })).status;
  const addresses = ['2001:db8::1', '2001:db8:0:0:ffff::2', '2001:db8::3', '2001:db8:0:1::1', '192.0.2.1'];
  const statuses = [];
  for (const address of addresses) statuses.push(await status(address));
  expect(statuses).toEqual([426, 426, 429, 426, 426]);
  expect(await server.refusal('/rooms/gate', from('2001:db8::4'))).toMatch(/^4503 TooManyDials: This address/);
  expect(await seat(server, 'gate', '2001:db8::5')).toBe('429 TooManyDials');
  expect(rooms.calls).toEqual([]);
});

test("an account that redials does not use up its classroom's dials", async () => {
  const server = serve(undefined, { ACCOUNT_DIALS: limiter(2), ADDRESS_DIALS: limiter(3) });
  const statuses = [];
  for (const account of ['eve', 'eve', 'eve', 'eve', 'ann']) {
    const ticket = await signTicket({ room: 'class', account }, env.TICKET_SECRET);
    statuses.push((await server.fetch(`/rooms/class?ticket=${ticket}`, { headers: from('192.0.2.1') })).status);
  }
  expect(statuses).toEqual([426, 426, 429, 429, 426]);
});

test('a binding that fails keeps nobody out', async () => {
  const server = serve(undefined, { ADDRESS_DIALS: { limit: () => Promise.reject(new Error('down')) } });
  expect(await seat(server, 'open', '192.0.2.1')).toBe('open');
});

test('unused seat requests send nobody else away from an empty lobby, nor the asker once they are no crowd', async () => {
  const server = serve();
  const seats = [];
  for (let request = 0; request < 100; request++) seats.push(await seat(server, 'lobby', '192.0.2.9'));
  expect(seats.slice(-2)).toEqual(['lobby~33', 'lobby~34']);
  expect(await seat(server, 'lobby', '192.0.2.10')).toBe('lobby');
  await seat(server, 'lobby', '192.0.2.9');
  for (let request = 0; request < 5; request++) expect(await seat(server, 'lobby', '192.0.2.9')).toBe('lobby');
});

test('a crowd from many addresses is spread over instances', async () => {
  const server = serve();
  const seats = await Promise.all([1, 2, 3, 4].map((host) => seat(server, 'plaza', `198.51.100.${host}`)));
  expect(seats.toSorted()).toEqual(['plaza', 'plaza', 'plaza', 'plaza~2']);
});
