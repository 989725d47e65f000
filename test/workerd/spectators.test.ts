import { evictDurableObject, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { signTicket } from 'handhold/tickets';
import { roomApp } from 'handhold/worker';
import { describe, expect, test } from 'vitest';
import { regionOf } from '../../worker/cloudflare/relays.ts';
import { eventually } from './game/player.ts';
import { serve, watched } from './inside.ts';

const open = roomApp({ guests: true, spectators: true, listed: true });
const ticketFor = (room, more = {}) => signTicket({ room, account: 'ann', ...more }, env.TICKET_SECRET);
const unauthorized = (words) => ({ reason: 'Unauthorized', message: expect.stringContaining(words) });
const relayOf = (room, number = 1) => env.RELAYS.getByName(`any/${number}/${room}`);

describe.each([{ RELAYS: undefined }, { RELAYS: env.RELAYS }])('who may watch, case %#', (bindings) => {
  const room = bindings.RELAYS ? 'relayed' : 'direct';

  test('nobody, unless the game allows it', async () => {
    const server = serve(
      roomApp({ guests: true, admit: ({ ticket }) => (ticket === 'own' ? {} : undefined) }),
      bindings,
    );
    for (const ticket of [undefined, await ticketFor(room), 'own'])
      await expect(server.watch(room, { ticket })).rejects.toMatchObject(unauthorized('`spectator: true`'));
  });

  test("the holder of a spectator's ticket, who cannot play with it", async () => {
    const server = serve(roomApp(), bindings);
    const ticket = await ticketFor(room, { spectator: true });
    expect((await server.watch(room, { ticket })).objects.size).toBe(304);
    await expect(server.join(room, { ticket })).rejects.toMatchObject(unauthorized('watch, and not play'));
    await expect(server.watch('another', { ticket })).rejects.toMatchObject(unauthorized('another room'));
    // It asks the Worker to watch, and then says a player's hello.
    await expect(server.join(room, { ticket }, '?handhold-watch')).rejects.toMatchObject(unauthorized('not to play'));
    expect((await server.admin(`/${room}`)).body.players).toEqual([]);
  });

  test('anyone with `spectators: true`, which lets nobody play and yields to `admit`', async () => {
    const admit = ({ ticket, watching }) => (watching && ticket === 'banned' ? false : undefined);
    const server = serve(roomApp({ spectators: true, admit }), bindings);
    await server.watch(room);
    await expect(server.join(room)).rejects.toMatchObject({ reason: 'Unauthorized' });
    await expect(server.watch(room, { ticket: 'banned' })).rejects.toMatchObject(unauthorized('own check'));
  });
});

test("a ticket's `spectator` must be true or false", async () => {
  await expect(ticketFor('any', { spectator: 'yes' })).rejects.toThrow('ticket.spectator');
});

test('a full relay sends spectators on to the next, and the directory knows roughly how many there are', async () => {
  const server = serve(open);
  const ann = await server.join('a/b 広場');
  const watchers = await Promise.all(Array.from({ length: 105 }, () => server.watch('a/b 広場')));
  const sockets = (number) => runInDurableObject(relayOf('a/b 広場', number), (_, ctx) => ctx.getWebSockets().length);
  expect([await sockets(1), await sockets(2)]).toEqual([100, 5]);
  ann.room.send('score', {});
  await eventually(() => expect(watchers.filter(({ data }) => data.score === 1)).toHaveLength(105));
  await eventually(async () => {
    const { rooms } = await (await server.fetch('/rooms')).json();
    expect(rooms.find(({ name }) => name === 'a/b 広場').spectators).toBeGreaterThan(94);
  });
});

test("a relay is placed in its spectators' region, within the app's jurisdiction", async () => {
  const { binding, calls } = watched(env.RELAYS);
  const server = serve(roomApp({ spectators: true, jurisdiction: 'eu' }), { RELAYS: binding });
  const init = { headers: { Upgrade: 'websocket' }, cf: { continent: 'EU', longitude: '21.01' } };
  const { webSocket } = await server.fetch('/rooms/final?handhold-watch', init);
  webSocket.accept();
  webSocket.close(1000);
  expect(calls).toEqual([
    ['jurisdiction', 'eu'],
    ['getByName', 'eeur/1/final', { locationHint: 'eeur' }],
  ]);
  const places = [
    ['NA', '-122'],
    ['NA', '-74'],
    ['AS', '55'],
    ['AS', '139'],
    ['OC', '151'],
    ['AN', '0'],
  ];
  expect(places.map(([continent, longitude]) => regionOf({ continent, longitude }))).toEqual([
    'wnam',
    'enam',
    'me',
    'apac',
    'oc',
    'any',
  ]);
});

test('an import reaches the spectators of a relay that sleeps', async () => {
  const server = serve(open);
  const ann = await server.join('imported');
  ann.room.send('score', {});
  await eventually(() => expect(ann.room.data.score).toBe(1));
  const file = await server.admin('/imported/export');
  ann.room.send('score', {});
  await eventually(() => expect(ann.room.data.score).toBe(2));
  ann.leave();
  const watcher = await server.watch('imported');
  const roster = () =>
    runInDurableObject(env.ROOMS.getByName('imported'), (_, ctx) => ctx.storage.kv.get('handhold:relays'));
  await eventually(async () => expect(await roster()).toContain('"asleep":true'));
  await evictDurableObject(relayOf('imported'));
  expect((await server.admin('/imported/import', file.body)).status).toBe(200);
  await eventually(() => expect(watcher.data.score).toBe(1));
});
