import { env } from 'cloudflare:workers';
import { signTicket } from 'handhold/tickets';
import { roomApp } from 'handhold/worker';
import { sign } from 'hono/jwt';
import { describe, expect, test } from 'vitest';
import { expectErrors } from '../support/room-errors.ts';
import { eventually } from './game/player.ts';
import { captureLogs, ORIGIN, serve, watched } from './inside.ts';

const secret = env.TICKET_SECRET;
const nowS = () => Math.floor(Date.now() / 1000);
const claims = (changes = {}) => ({ aud: 'handhold', sub: 'ann', room: 'vault', exp: nowS() + 60, ...changes });
const part = (value) => btoa(JSON.stringify(value)).replaceAll('=', '').replaceAll('+', '-').replaceAll('/', '_');

/** A server that counts how often it reaches for a Durable Object. */
function guarded(options = {}, bindings = {}) {
  const [rooms, directory] = [watched(env.ROOMS), watched(env.DIRECTORY)];
  const server = serve(roomApp(options), { ROOMS: rooms.binding, DIRECTORY: directory.binding, ...bindings });
  return { ...server, wakes: () => rooms.calls.length + directory.calls.length };
}

describe('tickets', () => {
  test('a ticket admits its player, with its name and data, and is never logged', async () => {
    const logs = captureLogs();
    const server = guarded();
    const ticket = await signTicket({ room: 'vault', account: 'u1', name: 'Zoë 李', data: { team: '赤' } }, secret);
    const { room } = await server.join('vault', { name: 'Not this', ticket });
    expect(room.me.name).toBe('Zoë 李');
    await eventually(() => expect(room.me.data).toEqual({ account: 'u1', ticket: { team: '赤' } }));
    expect(server.wakes()).toBe(1);
    expect(logs.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ level: 'info', room: 'vault' }),
    );
    expect(logs.join()).not.toContain(ticket);
    expect(logs.join()).not.toContain(room.resumeToken);
  });

  const unaccepted = 'not one that this server accepts';
  test.each([
    ['expired', () => sign(claims({ exp: nowS() - 1 }), secret), 'has expired'],
    ['signed with another secret', () => sign(claims(), 'x'.repeat(32)), unaccepted],
    [
      'altered',
      async () => (await sign(claims(), secret)).replace(/\..*\./, `.${part(claims({ sub: 'b' }))}.`),
      unaccepted,
    ],
    ['unsigned', () => `${part({ alg: 'none', typ: 'JWT' })}.${part(claims())}.`, unaccepted],
    ['stripped of its signature', async () => (await sign(claims(), secret)).replace(/[^.]+$/, ''), unaccepted],
    ['meant for another service', () => sign(claims({ aud: 'shop' }), secret), unaccepted],
    ['not a JWT', () => 'gibberish', unaccepted],
    ['for another room', () => signTicket({ room: 'hall', account: 'ann' }, secret), 'for another room'],
    ['for no room', () => sign(claims({ room: undefined }), secret), 'for another room'],
    ['for no player', () => sign(claims({ sub: undefined }), secret), 'names no player'],
    ['everlasting', () => sign(claims({ exp: undefined }), secret), 'no expiry'],
    ['good for a week', () => sign(claims({ exp: nowS() + 7 * 86_400 }), secret), 'longer than a day'],
    ['carrying a list as its data', () => sign(claims({ data: [1] }), secret), 'is not valid'],
  ])('a ticket that is %s wakes nothing, even where guests are welcome', async (_name, make, why) => {
    const logs = captureLogs();
    const server = guarded({ guests: true });
    const ticket = await make();
    expect(await server.refusal(`/rooms/vault?ticket=${ticket}`)).toMatch(new RegExp(`^4400 Unauthorized: .*${why}`));
    expect((await server.fetch(`/rooms/vault/seat?ticket=${ticket}`, { method: 'POST' })).status).toBe(401);
    expect(server.wakes()).toBe(0);
    expect(logs.join()).toContain(why);
    expect(logs.join()).not.toContain(ticket);
  });

  test('with no ticket, joinRoom fails with the reason, and wakes nothing', async () => {
    const server = guarded();
    await expect(server.join('vault')).rejects.toMatchObject({ reason: 'Unauthorized' });
    expect(server.wakes()).toBe(0);
  });

  test.each([
    [undefined, '', 'Nobody can get in: give the Worker a TICKET_SECRET, or roomApp `guests: true` or `admit`.'],
    [undefined, '?ticket=a', 'has no TICKET_SECRET'],
    ['short', '?ticket=a', 'shorter than 32'],
  ])('a Worker whose secret is %s says what it lacks', async (TICKET_SECRET, query, why) => {
    expect(await guarded({}, { TICKET_SECRET }).refusal(`/rooms/vault${query}`)).toContain(why);
  });

  test('only an overflow ticket admits to other instances of its room', async () => {
    const server = guarded();
    const ticket = (overflow) => signTicket({ room: 'arena', account: 'ann', overflow }, secret);
    await expect(server.join('arena~2', { ticket: await ticket(false) })).rejects.toThrow('another room');
    await expect(server.join('arena2', { ticket: await ticket(true) })).rejects.toThrow('another room');
    expect((await server.join('arena~2', { ticket: await ticket(true) })).room.status).toBe('connected');
  });

  test('a secret may contain any word', async () => {
    const TICKET_SECRET = 'PRIVATE and PUBLIC are only words here';
    const ticket = await signTicket({ room: 'words', account: 'ann' }, TICKET_SECRET);
    expect((await guarded({}, { TICKET_SECRET }).join('words', { ticket })).room.status).toBe('connected');
  });

  test.each([
    [{ room: '' }, 'ticket.room'],
    [{ account: undefined }, 'ticket.account'],
    [{ name: 'n'.repeat(65) }, 'ticket.name'],
    [{ data: { text: 'x'.repeat(4086) } }, 'ticket.data: 4097 bytes'],
    [{ lifetimeMs: 86_400_001 }, 'ticket.lifetimeMs'],
  ])('signTicket names the field that is wrong (%#)', async (changes, message) => {
    await expect(signTicket({ room: 'a', account: 'ann', ...changes }, secret)).rejects.toThrow(message);
  });

  test('a ticket at every limit gets in', async () => {
    const [room, name] = ['😀'.repeat(64), '😎'.repeat(64)];
    const fields = { room, name, account: '李'.repeat(256), data: { text: 'x'.repeat(4085) }, lifetimeMs: 86_400_000 };
    expect((await guarded().join(room, { ticket: await signTicket(fields, secret) })).room.me.name).toBe(name);
  });

  test('a resume token is no good in another room, or with a ticket for another player', async () => {
    const server = guarded();
    const as = async (account, room, resumeToken?) =>
      (await server.join(room, { ticket: await signTicket({ room, account, name: account }, secret), resumeToken }))
        .room;
    const [ann, elsewhere] = [await as('ann', 'first'), await as('ann', 'second')];
    await expect(as('eve', 'first', ann.resumeToken)).rejects.toThrow('resume token');
    await expect(as('ann', 'second', ann.resumeToken)).rejects.toThrow('resume token');
    await expect(guarded({ guests: true }).join('first', { resumeToken: ann.resumeToken })).rejects.toThrow(
      'resume token',
    );
    expect([ann.status, elsewhere.status]).toEqual(['connected', 'connected']);
    expect((await as('ann', 'first', ann.resumeToken)).me.id).toBe(ann.me.id);
  });
});

describe("a game's own check", () => {
  test('admits, refuses, or leaves it to tickets', async () => {
    const verdicts = { friend: { account: 'f1', name: 'Friend' }, foe: false, nobody: null };
    const server = guarded({ admit: async ({ ticket }) => verdicts[ticket] });
    for (const ticket of ['foe', 'nobody']) await expect(server.join('club', { ticket })).rejects.toThrow('own check');
    await expect(server.join('club')).rejects.toThrow('needs a ticket');
    expect(server.wakes()).toBe(0);
    expect((await server.join('club', { ticket: 'friend' })).room.me.name).toBe('Friend');
    const ticket = await signTicket({ room: 'club', account: 'ann', name: 'Ann' }, secret);
    expect((await server.join('club', { ticket })).room.me.name).toBe('Ann');
  });

  test.each([[() => new Response(null, { status: 401 })], [() => new Error('no')], [() => []]])(
    'lets nobody in when it answers %s',
    async (admit) => {
      expectErrors('requestFailed');
      const server = guarded({ guests: true, admit });
      expect(await server.refusal('/rooms/club')).toMatch(/^4503 /);
      expect(server.wakes()).toBe(0);
    },
  );

  test('lets nobody in when it throws, asks for a retry, and keeps the ticket out of the log', async () => {
    expectErrors('requestFailed');
    const logs = captureLogs();
    const server = guarded({ guests: true, admit: ({ ticket }) => Promise.reject(new Error(`no such ${ticket}`)) });
    expect(await server.refusal('/rooms/club?ticket=hunter2')).toMatch(/^4503 /);
    expect(server.wakes()).toBe(0);
    expect(logs.join()).toContain('no such [ticket]');
  });
});

describe('origins', () => {
  const options = { guests: true, origins: ['https://friend.test'] };

  test.each(['https://stranger.test', 'https://friend.test.stranger.test', 'http://game.test', 'null'])(
    '%s is refused and wakes nothing',
    async (Origin) => {
      const server = guarded(options);
      expect(await server.refusal('/rooms/hall', { Origin })).toMatch(/^4400 ForbiddenOrigin: /);
      expect((await server.fetch('/rooms', { headers: { Origin } })).status).toBe(403);
      expect((await server.fetch('/rooms/hall/seat', { method: 'POST', headers: { Origin } })).status).toBe(403);
      expect(server.wakes()).toBe(0);
    },
  );

  test.each([ORIGIN, 'https://friend.test'])('%s reaches the room and can read the listing', async (Origin) => {
    const server = guarded(options);
    const { webSocket } = await server.fetch('/rooms/hall', { headers: { Upgrade: 'websocket', Origin } });
    webSocket.accept();
    webSocket.close();
    expect(server.wakes()).toBe(1);
    expect((await server.fetch('/rooms', { headers: { Origin } })).headers.get('Access-Control-Allow-Origin')).toBe(
      Origin,
    );
  });

  test.each(['friend.test', 'https://friend.test/', 'https://*.friend.test'])('listing %s is a mistake', (origin) => {
    expect(() => roomApp({ origins: [origin] })).toThrow('origins[0]');
  });
});

test('a client cannot write its own admission, even if a game forwards its request to a room', async () => {
  const forged = { 'Handhold-Admission': JSON.stringify({ account: 'admin', name: 'Admin', data: {} }) };
  const app = roomApp({ guests: true }).get('/direct', (c) => c.env.ROOMS.getByName('forge').fetch(c.req.raw));
  expect(await serve(app).refusal('/direct', forged)).toMatch(/^4400 Unauthorized/);

  const withHeader = {
    fetch: (request, bindings) =>
      app.fetch(new Request(request, { headers: { Upgrade: 'websocket', ...forged } }), bindings),
  };
  const { room } = await serve(withHeader).join('forge', { name: 'Eve' });
  expect(room.me.name).toBe('Eve');
  await eventually(() => expect(room.me.data.account).toBe(null));
});
