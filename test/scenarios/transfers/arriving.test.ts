import { box } from 'handhold';
import { describe, expect, it } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { distance, enter, FLOOR } from '../support.ts';
import { changed, hole, links, lobby } from './links.ts';

const logged = ({ logs }, name: string) => logs.filter(({ event }) => event === name);
const withUid = ({ server }, uid: string) => [...server.objects.values()].find((object) => object.uid === uid);

describe('a reset', () => {
  it('leaves what has come from another room, also after a restart', async () => {
    const { sim, near, far, golfer, follow, stand, where } = await links({}, { onJoin: (room) => room.reset() });
    const ann = await golfer();
    const loose = near.server.spawn('gem', { position: [3, 0.1, 3] });
    const uids = (['putter', 'gem', 'ball'] as const).map((id) => near.server.objects.get(id).uid);
    const own = far.server.spawn('gem', { position: [3, 0.1, 3] });
    const trip = follow(ann.room);
    near.server.transfer([ann.onServer, loose], 'hole');
    await sim.run(500);
    const there = await stand(trip.room);
    far.server.reset();
    const putter = there.onServer.held('right');
    expect([putter.uid, putter.attached[0].uid, there.onServer.attached[0].uid]).toEqual(uids);
    expect(own.destroyed).toBe(true);
    await far.crash();
    far.server.reset();
    expect([...uids, loose.uid].map(where)).toEqual(Array(4).fill(['hole']));
  });

  it("leaves one of the world's own with the player who brought it home, until she lets go", async () => {
    const { sim, near, golfer, follow, where } = await links(
      { onJoin: (room) => void (room.objects.has('putter') && room.reset()) },
      { onJoin: (room, { player }) => void room.transfer([player], 'lobby') },
    );
    const ann = await golfer();
    const { uid } = near.server.objects.get('putter');
    const trip = follow(ann.room);
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(3000);
    const putter = near.server.objects.get('putter');
    expect([putter.uid, putter.heldBy, putter.attached[0].id]).toEqual([uid, ann.id, 'gem']);
    await sim.settle(trip.room.hands.right.cancel());
    near.server.reset();
    expect([where(uid), distance(putter.position, [0.3, 1.2, -0.4]) < 0.001]).toEqual([['lobby'], true]);
  });
});

describe('letting go during a transfer', () => {
  // With a round trip of 150 ms, the page has not yet heard, has heard, or lets go as the outcome is decided.
  it.each([
    [false, 0],
    [false, 200],
    [false, 900],
    [true, 0],
    [true, 200],
    [true, 1300],
  ])('counts (success: %s, after %i ms)', async (succeeds, afterMs) => {
    const { sim, near, far, done, golfer, follow } = await links({}, { canJoin: () => succeeds });
    const ann = await golfer({ latencyMs: 75 });
    const { uid } = near.server.objects.get('putter');
    sim.network.tap = ({ isReply }) => (isReply ? [900] : undefined);
    const trip = follow(ann.room);
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(afterMs);
    expect(await sim.settle(ann.right.release())).toMatchObject({ ok: true });
    await sim.run(3000);
    expect(done.map(({ error }) => error === null)).toEqual([succeeds]);
    expect([trip.room.hands.right.held, withUid(succeeds ? far : near, uid).heldBy]).toEqual([null, null]);
  });

  it('is subject to canRelease', async () => {
    const { sim, near, golfer } = await links({ canRelease: () => false }, { canJoin: () => false });
    const ann = await golfer();
    sim.network.tap = () => [400];
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(200);
    expect(await sim.settle(ann.right.release())).toMatchObject({ reason: 'Unavailable' });
    await sim.run(1500);
    expect([ann.right.held, logged(near, 'gripLost')]).toEqual(['putter', []]);
  });
});

describe('a loop of transfers', () => {
  it('slows down and ends, if onTransferDone keeps trying', async () => {
    expectErrors('ruleFailed');
    const { sim, near, done, golfer } = await links(
      { onTransferDone: (room) => void room.transfer([...room.players.values()], 'hole') },
      { canJoin: () => false },
    );
    const ann = await golfer();
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(5000);
    expect(done.length).toBe(3);
    await sim.run(15_000);
    expect([done.length, ann.right.held]).toEqual([5, 'putter']);
    expect(logged(near, 'transferRepeated').map(({ waitMs }) => waitMs)).toEqual([1000, 2000, 4000, 8000]);
    expect(logged(near, 'ruleFailed')[0].error).toMatch(/TooManyTransfers.*Refused/);
  });

  it('does not begin in a doorway that they arrive in', async () => {
    const kinds = { ...hole.definition.kinds, door: { shape: box(1, 4, 1), zone: {} } };
    const world = changed(hole, { kinds, objects: { floor: FLOOR, door: { kind: 'door', position: [10, 1, 10] } } });
    const { sim, near, far, follow, stand, where } = await links(
      {},
      { onEnter: (room, { player, object }) => void room.transfer([player ?? object], 'lobby') },
      world,
    );
    const ann = await enter(near);
    const ball = near.server.objects.get('ball');
    const trip = follow(ann.room);
    near.server.transfer([ann.onServer, ball], 'hole');
    await sim.run(1000);
    const there = await stand(trip.room);
    expect([trip.name, where(ball.uid), logged(far, 'arrivedInDoorway').length]).toEqual(['hole', ['hole'], 2]);
    await there.walk([1.5, 0, 0], 1000);
    expect(trip.name).toBe('hole');
    await there.walk([-1.5, 0, 0], 1000);
    await sim.run(1000);
    expect(trip.name).toBe('lobby');
  });
});

describe('a transfer', () => {
  it('throws for a path in place of a name', async () => {
    const { server } = (await links()).near;
    for (const to of ['/rooms/hole', 'rooms/hole', 'wss://example.com/rooms/hole'])
      expect(() => server.transfer([server.objects.get('ball')], to)).toThrow("the room's name");
  });

  it('says who brought what lies on a tray, and gives it back to a latecomer', async () => {
    const heard: unknown[] = [];
    const { sim, near, far, stand } = await links(
      {},
      { onReceive: (_room, { object, player }) => void heard.push([object.kind, player?.name ?? player]) },
    );
    const ann = await enter(near, { name: 'Ann' });
    const tray = near.server.spawn('tray', { position: [-0.2, 0.9, 0.4] });
    const load = near.server.spawn('ball', { position: [-0.2, 0.97, 0.4] });
    await sim.run(1000);
    await ann.take(tray.id, 'left');
    const told = new Promise<{ join }>((resolve) => ann.room.on('transferred', resolve));
    near.server.transfer([ann.onServer, near.server.objects.get('putter')], 'hole');
    await sim.run(31_000);
    expect(heard).toEqual([
      ['tray', 'Ann'],
      ['ball', 'Ann'],
      ['putter', null],
      ['gem', null],
    ]);
    withUid(far, load.uid).move({ position: [8, 0.05, 8] });
    const there = await stand(await sim.settle((await told).join(hole)));
    await sim.run(1000);
    expect(distance(withUid(far, load.uid).position, there.onServer.held('left').position)).toBeLessThan(0.1);
  });

  it.each(['left', 'right'] as const)('keeps what the account holds there in its %s hand', async (side) => {
    const { sim, near, far, golfer, follow, stand } = await links();
    const ticket = { account: 'ann' };
    const ann = await golfer({ ticket });
    const other = await stand(await far.join({ ticket }));
    const tray = far.server.spawn('tray', { position: [10, 1.2, 9.6] });
    await sim.run(100);
    await other.take(tray.id, side);
    const trip = follow(ann.room);
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(1000);
    const { onServer } = await stand(trip.room);
    expect([onServer.held('right')?.kind, onServer.held('left')?.kind]).toEqual(['putter', 'tray']);
  });

  it('seats a player again if it fails', async () => {
    const { sim, near, done } = await links({
      onSit: (room, { player, object }) => void room.transfer([player, object], 'hole'),
    });
    const stool = { shape: box(0.4, 0.4, 0.4), sit: { position: [0, 0.2, 0] } } as const;
    await near.deploy(changed(lobby, { kinds: { ...lobby.definition.kinds, stool } }));
    const ann = await near.join();
    const seat = near.server.spawn('stool' as never, { position: [1, 0.2, 1] });
    const player = near.server.players.get(ann.me.id);
    player.sit(seat.id);
    await sim.run(2000);
    expect([done.length, player.sittingOn]).toEqual([2, seat.id]);
  });

  it('places those who share a load as they were round it', async () => {
    const spawns = [
      [10, 0, 10],
      [-10, 0, -10],
    ] as const;
    const { sim, near, far, follow, stand } = await links({}, {}, changed(hole, { spawns }));
    const party = [await enter(near), await enter(near)];
    party[1].shift([0.5, 0, 0]);
    const sofa = near.server.spawn('sofa', { position: [0.2, 1, -0.4] });
    await sim.run(34);
    for (const each of party) await each.take(sofa.id);
    const apart = ([a, b]) => distance(a.onServer.head.position, b.onServer.head.position);
    const before = apart(party as never);
    const trips = party.map(({ room }) => follow(room));
    near.server.transfer(
      party.map(({ onServer }) => onServer),
      'hole',
    );
    await sim.run(500);
    expect(apart([await stand(trips[0].room), await stand(trips[1].room)])).toBeCloseTo(before, 1);
    await sim.run(1000);
    expect(withUid(far, sofa.uid).holders.length).toBe(2);
  });
});
