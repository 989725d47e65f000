import { evictDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { signTicket } from 'handhold/tickets';
import { callRoom, roomApp } from 'handhold/worker';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RoomPost } from '../../worker/cloudflare/post.ts';
import { eventually, pause, stand, worldOf } from './game/player.ts';
import { captureLogs, serve, watched } from './inside.ts';

const call = (room: string, type: string, payload = {}) => callRoom(env, room, type, payload, {});

/** Resolves once a player has been sent on, and has joined there. */
async function follow({ room }) {
  const { name, join } = await new Promise((resolve) => room.on('transferred', resolve));
  const player = stand(await join(worldOf(name)));
  onTestFinished(player.leave);
  return { ...player, name };
}

/** Every address that a client dials from now on. */
function noteDials() {
  const urls: string[] = [];
  const construct = (Socket, [url]) => urls.push(String(url)) && new Socket(url);
  vi.stubGlobal('WebSocket', new Proxy(WebSocket, { construct }));
  return urls;
}

test('a pass lets in only the player who was sent, again and again, with no ticket', async () => {
  const logs = captureLogs();
  const holes = watched(env.HOLES);
  const server = serve(roomApp({ spectators: false }), { HOLES: holes.binding });
  const ticket = vi.fn(() => signTicket({ room: 'members', account: 'ann' }, env.TICKET_SECRET));
  const ann = await server.join('members', { ticket });
  const urls = noteDials();
  await call('members', 'send', { to: 'hole-members' });
  const there = await follow(ann);
  const pass = there.room.resumeToken;
  const [seal, secret] = [pass.slice(0, pass.lastIndexOf('.')), pass.split('.').at(-1)];
  expect((await call('hole-members', 'contents')).players).toMatchObject([{ account: 'ann' }]);
  expect(urls).toEqual([`wss://game.test/rooms/hole-members?ticket=${seal}`]);

  await pause(300);
  await evictDurableObject(env.HOLES.getByName('hole-members'));
  const reloaded = await server.join('hole-members', { resumeToken: pass, ticket });
  expect(reloaded.room.me.id).toBe(there.room.me.id);
  expect(ticket).toHaveBeenCalledTimes(1);

  for (const options of [{ ticket: seal }, { resumeToken: `${seal}.${'a'.repeat(secret.length)}` }])
    await expect(server.join('hole-members', options)).rejects.toThrow('Unauthorized');
  holes.calls.length = 0;
  await expect(server.join('hole-other', { resumeToken: pass })).rejects.toThrow('The pass is for another room');
  expect(await server.refusal(`/rooms/hole-members?ticket=${seal}&handhold-watch`)).toContain('Unauthorized');
  expect(await server.refusal(`/rooms/hole-members?ticket=${seal}`, { Origin: 'https://other.test' })).toContain(
    'ForbiddenOrigin',
  );
  expect((await server.fetch(`/rooms/hole-members/seat?ticket=${seal}`, { method: 'POST' })).status).toBe(401);
  expect(
    holes.calls.filter(([method]) => method !== 'idFromName'),
    'rooms woken',
  ).toEqual([]);
  expect(logs.join()).not.toContain(secret);
});

test('a reload goes from the first address straight to the latest room, until the player leaves', async () => {
  const stored = new Map();
  const [getItem, setItem, removeItem] = (['get', 'set', 'delete'] as const).map((name) => stored[name].bind(stored));
  vi.stubGlobal('sessionStorage', { getItem, setItem, removeItem });
  vi.stubGlobal('document', Object.assign(new EventTarget(), { hidden: true }));
  onTestFinished(() => void vi.unstubAllGlobals());
  const server = serve();
  const open = () => server.join('start', { remember: true });

  // This page goes before it has followed, so the next one asks the room that it was in.
  const first = await open();
  await call('start', 'send', { to: 'hole-a' });
  await eventually(() => expect(first.closed?.reason).toBe('Transferred'));
  const second = await open();
  expect([second.room.status, second.closed?.reason, second.room.objects.size]).toEqual(['closed', 'Transferred', 304]);
  second.room.update();
  const inA = await follow(second);
  await call('hole-a', 'send', { to: 'hole-b' });
  const inB = await follow(inA);

  const third = await open();
  const urls = noteDials();
  const again = await follow(third);
  expect([again.name, again.room.me.id, urls.length]).toEqual(['hole-b', inB.room.me.id, 1]);
  again.leave();
  expect((await open()).room.status).toBe('connected');
});

test('two parties that race for one room each get an instance with space for all', async () => {
  const server = serve();
  const parties = [];
  for (const from of ['left', 'right'])
    parties.push([await server.join(from), await server.join(from), await server.join(from)]);
  await Promise.all(['left', 'right'].map((from) => call(from, 'send', { to: 'hole-race', overflow: true })));
  const arrived = await Promise.all(parties.map((party) => Promise.all(party.map(follow))));
  const names = arrived.map((party) => [...new Set(party.map(({ name }) => name))].join());
  expect(names.sort()).toEqual(['hole-race', 'hole-race~2']);
});

/** A namespace whose rooms answer when the test says so. Local workerd has no jurisdictions, and no limit on calls. */
function slowRooms() {
  const calls: { jurisdiction?: string; name: string; answer(): void }[] = [];
  const namespace = (jurisdiction?: string) => ({
    jurisdiction: namespace,
    getByName: (name: string) => ({
      handholdCall: () =>
        new Promise((resolve) => calls.push({ jurisdiction, name, answer: () => resolve({ value: 'yes' }) })),
    }),
  });
  return { calls, bindings: { ROOMS: namespace() } as never };
}

test('messages wait for a new chain and a free call, and a silent room holds up no other', async () => {
  const { calls, bindings } = slowRooms();
  const chain = Promise.withResolvers<void>();
  const post = new RoomPost({} as never, bindings, () => chain.promise);
  const sent = ['a1', 'a1', 'a2', 'a3', 'b1', 'c1', 'd1'].map(([to, message]) => post.deliver(to, message));
  const called = () => pause(5).then(() => calls.map(({ name }) => name).join(''));
  expect(await called()).toBe('');
  chain.resolve();
  expect(await called()).toBe('aabc');
  calls[2].answer();
  expect(await called()).toBe('aabcd');
  for (const { answer } of calls) answer();
  expect(await called()).toBe('aabcda');
  calls[5].answer();
  expect(await Promise.all(sent)).toEqual(sent.map(() => ({ reply: 'yes' })));
});

test('a transfer stays in its jurisdiction, and says why it cannot be made', async () => {
  const { calls, bindings } = slowRooms();
  const post = new RoomPost({ jurisdiction: 'eu' } as never, bindings, async () => {});
  expect(await post.deliver('a', '')).toEqual({ noSuchRoom: expect.stringContaining('jurisdiction') });
  roomApp({ jurisdiction: 'eu', binding: (room) => (room === 'a' ? 'ROOMS' : 'LOST') });
  expect(await post.deliver('b', '')).toEqual({ noSuchRoom: expect.stringContaining('binding named LOST') });
  expect(await post.deliver('\n', '')).toEqual({ noSuchRoom: expect.stringContaining('control characters') });
  const delivery = post.deliver('a', '');
  await eventually(() => expect(calls).toMatchObject([{ jurisdiction: 'eu', name: 'a' }]));
  calls[0].answer();
  await delivery;
});
