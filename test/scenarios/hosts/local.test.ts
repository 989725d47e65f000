import { setImmediate as turn } from 'node:timers/promises';
import { box, defineWorld, sphere } from 'handhold';
import { joinRoom } from 'handhold/client';
import { hostRoom } from 'handhold/local';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectErrors, noteError } from '../../support/room-errors.ts';
import { at, expectNear, FLOOR, FLOOR_KIND, refused } from '../support.ts';
import { dataChannels } from './data-channel.ts';

const CUP = [0, 1.3, -0.5];
const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    cup: { shape: sphere(0.05), grab: {}, interact: true, solid: false },
    ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
    note: { shape: box(0.1, 0.1, 0.1), solid: false },
  },
  objects: {
    floor: FLOOR,
    cup: { kind: 'cup', position: CUP },
    far: { kind: 'cup', position: [0, 1.3, -25] },
    ball: { kind: 'ball', position: [2, 1, 0] },
  },
  data: { score: 0 },
  limits: { maxPlayers: 3 },
});
const ok = (target) => ({ ok: true, target });

// The clock is virtual, and channels deliver on the real event loop.
const rooms = new Set();
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
});
afterEach(async () => {
  for (const room of rooms) room.leave();
  rooms.clear();
  await turn();
  vi.useRealTimers();
});

async function run(durationMs, drawing = rooms) {
  for (let ms = 0; ms < durationMs; ms += 20) {
    vi.advanceTimersByTime(20);
    for (const room of drawing) room.update();
    await turn();
    await turn();
  }
}

function seat(room) {
  rooms.add(room);
  reach(room, CUP);
  return room;
}
const reach = (room, to) => room.setPose({ head: at([0, 1.6, 0]), right: at(to) });
const host = async (options) => seat(await hostRoom(world, options));
const next = (room, name) => new Promise((resolve) => room.on(name, resolve));

function ports() {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  return [port1, port2];
}

async function invite(room, [near, far], options = {}, ticket = undefined) {
  room.accept(near, ticket);
  return seat(await joinRoom(world, far, options));
}

describe('a local room', () => {
  test('runs the rules and physics, and answers with no time passing', async () => {
    const room = await host({ name: 'Ann', rules: { onGrab: (server) => server.setData({ score: 1 }) } });
    expect(await room.hands.right.grab('cup')).toEqual(ok('cup'));
    expect([room.me.name, room.data.score]).toEqual(['Ann', 1]);
    await run(2000);
    expectNear(room.objects.get('ball').position, [2, 0.05, 0], 0.01);
  });

  test('still checks pose, reach and cooldown', async () => {
    const room = await host();
    const { left, right } = room.hands;
    expect([await left.grab('cup'), await right.grab('far')]).toEqual([
      refused('InvalidPose'),
      refused('NotReachable'),
    ]);
    expect([await right.interact('cup'), await right.grab('cup')]).toEqual([ok('cup'), refused('Cooldown')]);
  });

  test('takes changes through `server`, even from a view that was kept', async () => {
    const room = await host();
    room.server.setData({ score: 1 });
    await turn();
    expect(room.data.score).toBe(1);
    const ball = room.server.objects.get('ball');
    await run(4000);
    ball.move({ position: [4, 1, 0] });
    await run(2000);
    expectNear(room.objects.get('ball').position, [4, 0.05, 0], 0.01);
  });

  test('carries on from stored rows, with the same player, poses, data and timers', async () => {
    const storage = new Map();
    const rules = { onStart: vi.fn(), onTimer: (server) => server.setData({ score: server.data.score + 1 }) };
    const first = await host({ storage, rules });
    const { id } = first.me;
    first.server.setData({ score: 7 });
    first.server.setTimer('bell', 5000);
    await first.hands.right.grab('cup');
    reach(first, [0.3, 1.5, -0.3]);
    await run(200);
    first.leave();
    await turn();
    expect(vi.getTimerCount()).toBe(0);
    expect(() => first.server).toThrow(/has been left/);
    expect(() => first.accept(ports()[0])).toThrow(/has been left/);

    const second = await host({ storage: new Map(JSON.parse(JSON.stringify([...storage]))), rules });
    expect([second.me.id, second.data.score, second.objects.get('cup').heldBy]).toEqual([id, 7, null]);
    expectNear(second.objects.get('cup').position, [0.3, 1.5, -0.3]);
    await run(5000);
    expect([second.data.score, rules.onStart.mock.calls.length]).toEqual([8, 1]);
  });

  test('can be opened again on its rows straight after leaving', async () => {
    const storage = new Map();
    const first = await host({ storage });
    first.server.setData({ score: 3 });
    first.leave();
    expect((await host({ storage })).data.score).toBe(3);
  });

  test('refuses rows that it cannot read, and leaves them alone', async () => {
    const storage = new Map();
    (await host({ storage })).leave();
    await turn();
    for (const key of storage.keys()) storage.set(key, '{broken');
    const before = [...storage];
    expectErrors('storageUnreadable');
    await expect(hostRoom(world, { storage })).rejects.toMatchObject({ reason: 'StorageUnreadable' });
    expect([[...storage], vi.getTimerCount()]).toEqual([before, 0]);
  });

  test('plays on when its storage is full, says so, and writes what it owes later', async () => {
    expectErrors('storageFailed');
    const [storage, log] = [new Map(), vi.fn(noteError)];
    const room = await host({ storage, log });
    const full = vi.spyOn(storage, 'set').mockImplementation(() => {
      throw new Error('quota exceeded');
    });
    room.server.setData({ score: 5 });
    expect(await room.hands.right.grab('cup')).toEqual(ok('cup'));
    await run(200);
    const errors = log.mock.calls.flat().filter(({ level }) => level === 'error');
    expect(errors).toEqual([{ level: 'error', event: 'storageFailed', error: 'Error: quota exceeded' }]);
    full.mockRestore();
    room.leave();
    await turn();
    expect((await host({ storage })).data.score).toBe(5);
  });
});

describe.each([
  ['MessagePort', ports],
  ['data channel', dataChannels],
])('a guest over a %s', (_, channels) => {
  test('loses a tie to the host, and wins when first', async () => {
    const room = await host();
    const guest = await invite(room, channels(), { name: 'Bob' });
    const tie = [guest.hands.right.grab('cup'), room.hands.right.grab('cup')];
    expect(await Promise.all(tie)).toEqual([refused('Claimed'), ok('cup')]);
    await room.hands.right.cancel();
    await run(200);
    expect(await guest.hands.right.grab('cup')).toEqual(ok('cup'));
    expect(await room.hands.right.grab('cup')).toEqual(refused('Claimed'));
    reach(guest, [0.2, 1.5, -0.3]);
    await run(600);
    expect(room.players.get(guest.me.id).name).toBe('Bob');
    expectNear(room.objects.get('cup').position, [0.2, 1.5, -0.3]);
  });

  test('has a pose timeout, which the host has not', async () => {
    const room = await host();
    const guest = await invite(room, channels());
    await room.hands.right.grab('cup');
    await run(5000, [guest]);
    expect(guest.objects.get('cup').heldBy).toBe(room.me.id);
    await room.hands.right.cancel();
    await run(100);
    await guest.hands.right.grab('cup');
    const released = next(room, 'released');
    await run(5000, [room]);
    expect(room.objects.get('cup').heldBy).toBe(null);
    expect(await released).toMatchObject({ player: guest.me.id, reason: 'TrackingLost' });
  });

  test('stays connected through a long quiet', async () => {
    const room = await host();
    const guest = await invite(room, channels());
    const dropped = vi.fn();
    for (const each of [room, guest]) each.on('dropped', dropped);
    await run(35_000, []);
    expect([await guest.hands.right.grab('cup'), dropped.mock.calls]).toEqual([ok('cup'), []]);
  });

  test('leaves, freeing what was held, and can come back over the same channel', async () => {
    const room = await host();
    const ends = channels();
    const guest = await invite(room, ends);
    await guest.hands.right.grab('cup');
    guest.leave();
    await next(room, 'playerLeft');
    expect(room.objects.get('cup').heldBy).toBe(null);
    expect(await seat(await joinRoom(world, ends[1])).hands.right.grab('cup')).toEqual(ok('cup'));
  });

  test('is told that the host has left, and is no ghost when the room is opened later', async () => {
    const storage = new Map();
    const room = await host({ storage });
    const guest = await invite(room, channels());
    room.leave();
    expect(await next(guest, 'closed')).toMatchObject({ reason: 'HostLeft' });
    expect(vi.getTimerCount()).toBe(0);
    vi.advanceTimersByTime(60_000);
    expect((await host({ storage })).players.size).toBe(1);
  });

  test('is away once the channel closes, and resumes over a new one', async () => {
    const room = await host();
    const ends = channels();
    const guest = await invite(room, ends);
    const { id } = guest.me;
    ends[0].close();
    await Promise.all([next(room, 'playerDropped'), next(guest, 'closed')]);
    expect((await invite(room, channels(), { resumeToken: guest.resumeToken })).me.id).toBe(id);
    expect([room.players.size, room.players.get(id).away]).toEqual([2, false]);
  });

  test('may dial before the host accepts', async () => {
    const room = await host();
    const [near, far] = channels();
    const joining = joinRoom(world, far).then(seat);
    await run(100);
    room.accept(near);
    await run(200);
    expect(room.players.size).toBe(2);
    expect(await (await joining).hands.right.grab('cup')).toEqual(ok('cup'));
  });

  test('meets the same door as online: tickets, vetoes, seats and kicks', async () => {
    const room = await host({ rules: { canJoin: (_server, { ticketData }) => !ticketData.banned } });
    const reason = (joining) => joining.catch((error) => error.reason);
    expect(await reason(invite(room, channels(), {}, { account: 'eve', data: { banned: true } }))).toBe('Refused');
    expect(() => room.accept(channels()[0], { account: 'host' })).toThrow(/hosting player's/);
    const bob = await invite(room, channels(), {}, { account: 'bob' });
    expect(room.server.players.get(bob.me.id).account).toBe('bob');
    await invite(room, channels());
    expect(await reason(invite(room, channels()))).toBe('RoomFull');
    room.server.players.get(bob.me.id).kick('bye');
    expect(await next(bob, 'closed')).toEqual({ reason: 'Kicked', message: 'bye' });
  });

  test('is closed alone for bytes that do not decode', async () => {
    const room = await host();
    const ends = channels();
    const guest = await invite(room, ends);
    (ends[1].send ?? ends[1].postMessage).call(ends[1], new Uint8Array(40).fill(255));
    expect(await next(guest, 'closed')).toMatchObject({ reason: 'Malformed' });
    expect(await room.hands.right.grab('cup')).toEqual(ok('cup'));
  });

  test('gets a snapshot that is larger than a data channel lets one message be', async () => {
    const room = await host();
    const text = 'x'.repeat(15_000);
    for (let i = 0; i < 20; i++) room.server.spawn('note', { position: [i, 5, 0], data: { text } });
    const guest = await invite(room, channels());
    expect([...guest.objects.values()].filter(({ data }) => data.text === text)).toHaveLength(20);
  });
});

describe('a data channel', () => {
  test('may be handed over while it is still connecting', async () => {
    const room = await host();
    const ends = dataChannels({ open: false });
    const joining = invite(room, ends);
    await run(100);
    ends[0].open();
    expect((await joining).players.size).toBe(2);
  });

  test('that has closed fails the join at once', async () => {
    const [near, far] = dataChannels();
    near.close();
    await turn();
    await expect(joinRoom(world, far)).rejects.toMatchObject({ reason: 'HostLeft' });
  }, 5000);

  test.each([{ ordered: false }, { maxRetransmits: 0 }, { maxPacketLifeTime: 100 }])(
    'with %o is refused',
    async (lossy) => {
      const room = await host();
      const [near, far] = dataChannels().map((end) => Object.assign(end, lossy));
      expect(() => room.accept(near)).toThrow(/ordered and reliable/);
      await expect(joinRoom(world, far)).rejects.toThrow(/ordered and reliable/);
    },
  );

  test('is accepted only once, and nothing else passes for one', async () => {
    const room = await host();
    const [near] = dataChannels();
    room.accept(near);
    expect(() => room.accept(near)).toThrow(/already/);
    expect(() => room.accept(new MessageChannel())).toThrow(/MessagePort/);
  });

  test.each([0, 1])(
    'whose end %i fails to send costs that guest a reconnect, and nobody else anything',
    async (end) => {
      const room = await host();
      const ends = dataChannels();
      const [guest, other] = [await invite(room, ends), await invite(room, dataChannels())];
      await run(500);
      const events = [];
      for (const each of [room, guest, other]) each.on('resumed', () => events.push(each.me.id));
      ends[end].failures = 1;
      room.server.setData({ score: 9 });
      void guest.hands.right.interact('cup');
      await run(1000);
      expect([room, guest, other].map(({ data }) => data.score)).toEqual([9, 9, 9]);
      expect([events, await guest.hands.right.grab('cup')]).toEqual([[guest.me.id], ok('cup')]);
    },
  );
});
