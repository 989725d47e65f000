import { describe, expect, it } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { at, distance, enter, expectNear, refused, start } from '../support.ts';
import { changed, hole, links, lobby } from './links.ts';

describe('a transfer', () => {
  it('brings a player with what she holds and wears, and the data that the far world has', async () => {
    const heard: unknown[] = [];
    const { sim, near, far, done, golfer, follow, stand } = await links(
      { onLeave: (_room, { reason }) => void heard.push(reason), onDestroy: () => void heard.push('destroyed') },
      { onJoin: (_room, { player, from, transferData }) => void heard.push([player.data, from, transferData]) },
    );
    const ann = await golfer({ latencyMs: 75 });
    const watcher = await far.watch();
    const { objects } = near.server;
    const uids = (['putter', 'gem', 'ball'] as const).map((id) => objects.get(id).uid);
    objects.get('putter').setPrivate({ serial: 'X9' });
    objects.get('ball').damage(4);
    ann.onServer.setData({ coins: 7, hat: 'top' });
    ann.onServer.setPrivate({ pin: 1234 });
    const trip = follow(ann.room);
    const id = near.server.transfer([ann.onServer], 'hole', { data: { round: 2 } });
    await sim.run(1500);

    expect(done).toEqual([{ id, to: 'hole', error: null, transferData: { round: 2 } }]);
    expect(heard).toEqual([[{ coins: 7, strokes: 0 }, 'lobby', { round: 2 }], 'Transferred']);
    expect([...near.server.objects.keys(), ...near.server.players.keys()]).toEqual(['door', 'duck', 'floor']);
    const there = await stand(trip.room);
    const putter = there.onServer.held('right');
    const [ball] = there.onServer.attached;
    expect([putter.uid, putter.attached[0].uid, ball.uid]).toEqual(uids);
    expect([putter.data, putter.attached[0].socket, ball.socket, ball.health]).toEqual([{ wear: 3 }, 'tip', 'hip', 6]);
    expect([there.room.me.name, there.room.me.private]).toEqual(['Ann', { pin: 1234 }]);
    expect(there.room.objects.get(putter.id).private).toEqual({ serial: 'X9' });
    expect(watcher.objects.get(putter.id)).toMatchObject({ heldBy: there.id, private: null });
    await there.move('right', [10.2, 1.4, 9.6], 200);
    await sim.run(400);
    expectNear(putter.position, [10.2, 1.4, 9.6], 0.01);
    expect(await sim.settle(there.right.release())).toMatchObject({ ok: true });
    expect(JSON.stringify([near.logs, far.logs])).not.toMatch(/X9|1234|pass\./);
  });

  it('takes what lies on a tray and what is jointed to it', async () => {
    const { sim, near, far, follow, stand } = await links();
    const ann = await enter(near);
    const { server } = near;
    const tray = server.spawn('tray', { position: [-0.2, 0.9, 0.4] });
    const load = server.spawn('ball', { position: [-0.2, 0.97, 0.4] });
    const charm = server.spawn('gem', { position: [-0.2, 0.7, 0.4] });
    server.addJoint({ type: 'rope', from: tray.id, to: charm.id });
    await sim.run(1000);
    await ann.take(tray.id, 'left');
    const trip = follow(ann.room);
    server.transfer([ann.onServer], 'hole');
    await sim.run(500);
    const there = await stand(trip.room);
    await sim.run(1000);
    const arrived = (uid: string) => [...far.server.objects.values()].find((object) => object.uid === uid);
    expect(there.left.held).toBe(arrived(tray.uid).id);
    expect(distance(arrived(load.uid).position, arrived(tray.uid).position)).toBeLessThan(0.1);
    expect(arrived(charm.uid).joints).toMatchObject([{ type: 'rope', from: arrived(tray.uid).id }]);
  });

  it('leaves behind what is tied down or carried with someone who stays, and fails if that is named', async () => {
    const { sim, near, done, where } = await links();
    const [ann, bob] = [await enter(near), await enter(near)];
    const { server } = near;
    const sofa = server.spawn('sofa', { position: [0, 1, 0.4] });
    const pen = server.spawn('gem', { position: [0.3, 0.9, 0] });
    server.addJoint({ type: 'rope', to: pen.id, fromAnchor: [0.3, 1.2, 0] });
    await sim.run(34);
    await ann.take(sofa.id, 'left');
    await bob.take(sofa.id);
    await ann.take(pen.id);
    expect([sofa.holders.length, pen.heldBy]).toEqual([2, ann.id]);
    server.transfer([pen], 'hole');
    server.transfer([ann.onServer], 'hole');
    await sim.run(300);
    expect(done.map(({ error }) => error)).toEqual([`Tied: ${pen.id} is jointed to something that stays`, null]);
    expect([where(sofa.uid), where(pen.uid), sofa.holders]).toEqual([['lobby'], ['lobby'], [bob.id]]);
  });

  it('has the far rules place a loose object', async () => {
    const { sim, near, far } = await links(
      {},
      { onReceive: (_room, { object }) => object.move({ position: [3, 0.05, 3] }) },
    );
    near.server.transfer([near.server.objects.get('ball')], 'hole');
    await sim.run(1000);
    expectNear(far.server.objects.get('#1').position, [3, 0.05, 3], 0.01);
  });

  it('finds an instance for the whole party', async () => {
    const { sim, near, far, done, follow } = await links();
    await far.join();
    const party = [await enter(near), await enter(near)];
    const trips = party.map(({ room }) => follow(room));
    near.server.transfer(
      party.map((each) => each.onServer),
      'hole',
      { overflow: true },
    );
    await sim.run(1000);
    expect(done).toMatchObject([{ to: 'hole~2', error: null }]);
    expect(trips.map(({ name, room }) => [name, room.players.size])).toEqual(Array(2).fill(['hole~2', 2]));
  });

  it('keeps the seats from newcomers, before the commit and until the party comes', async () => {
    const { sim, near, far } = await links();
    const party = [await enter(near), await enter(near)].map((each) => each.onServer);
    sim.network.tap = ({ type, isReply }) => (type === 'commit' && !isReply ? [500] : undefined);
    near.server.transfer(party, 'hole');
    await sim.run(200);
    expect(far.server.players.size).toBe(0);
    await expect(far.join()).rejects.toThrow('RoomFull');
    await sim.run(1000);
    expect(far.server.players.size).toBe(2);
    await expect(far.join()).rejects.toThrow('RoomFull');
  });

  it('can be bounced straight back, to the same id, data and objects', async () => {
    const { sim, near, golfer, follow } = await links(
      {},
      { onJoin: (room, { player }) => void room.transfer([player], 'lobby') },
    );
    const ann = await golfer();
    const { uid } = near.server.objects.get('putter');
    ann.onServer.setData({ hat: 'top' });
    const trip = follow(ann.room);
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(3000);
    expect([trip.name, trip.room.me.id, trip.room.me.data]).toEqual(['lobby', ann.id, { coins: 0, hat: 'top' }]);
    expect(near.server.objects.get('putter')).toMatchObject({ uid, heldBy: ann.id });
  });

  it("does not let one of the world's objects come back, and a reset makes another", async () => {
    const { sim, near, where } = await links();
    const uids = new Set<string>();
    for (let round = 0; round < 3; round++) {
      const ball = near.server.objects.get('ball');
      uids.add(ball.uid);
      near.server.transfer([ball], 'hole');
      await sim.run(200);
      await near.crash();
      expect(near.server.objects.has('ball')).toBe(false);
      near.server.reset();
      await near.crash();
    }
    expect([...uids].map(where)).toEqual([['hole'], ['hole'], ['hole']]);
  });
});

describe('a transfer that fails', () => {
  const cases = {
    'RoomFull: hole has 0 free seats': async ({ far }) => void [await far.join(), await far.join()],
    'UnknownKind: hole has no kind called duck': ({ ann }) => ann.take('duck', 'left'),
    'Refused: closed': ({ far }) => far.server.setSecret('join', 'closed'),
    'Refused: no gem': ({ far }) => far.server.setSecret('kind', 'gem'),
    'TooManyObjects: ': ({ far }) => far.deploy(changed(hole, { limits: { maxObjects: 3 } })),
    'Unreachable: ': ({ sim }) => Object.assign(sim.network, { tap: () => [] }),
  };
  it.each(Object.entries(cases))('with "%s" leaves everything as it was', async (error, prepare) => {
    const setup = await links(
      {},
      {
        canJoin: ({ secrets }) => (secrets.join as string) ?? true,
        canReceive: ({ secrets }, { object }) => object.kind !== secrets.kind || `no ${object.kind}`,
      },
    );
    const { sim, near, far, done, golfer } = setup;
    const ann = await golfer();
    await prepare({ ...setup, ann });
    const summary = ({ objects }) =>
      [...objects.values()].map((each) => [each.id, each.heldWith, each.attachedTo, each.socket, each.data]).sort();
    const [before, putter] = [summary(near.server), near.server.objects.get('putter')];
    near.server.transfer([ann.onServer], 'hole');
    expect(near.server.objects.has('putter')).toBe(false);
    await sim.run(error.startsWith('Unreachable') ? 10_500 : 500);
    expect(done.map((each) => each.error?.slice(0, error.length))).toEqual([error]);
    expect([summary(near.server), summary(ann.room)]).toEqual([before, before]);
    expect(far.server.objects.size).toBe(1);
    ann.pose({ right: at([0.1, 1.3, -0.3]) });
    await sim.run(200);
    expectNear(putter.position, [0.1, 1.3, -0.3], 0.01);
    expect(await sim.settle(ann.right.release())).toMatchObject({ ok: true });
  });

  it('is not begun again and again by the zone that the object comes back in', async () => {
    const { sim, near, done } = await links({ onEnter: (room, { object }) => void room.transfer([object], 'hole') });
    near.server.objects.get('duck').move({ position: [5, 0.5, 0] });
    await sim.run(4000);
    expect([done.length, near.asleep, near.server.objects.has('duck')]).toEqual([2, true, true]);
  });

  it('names a room that is not there, a player in two transfers, and one who is kicked', async () => {
    const { sim, near, done, golfer, where } = await links();
    const ann = await golfer();
    const { server } = near;
    const { uid } = server.objects.get('putter');
    server.transfer([server.objects.get('duck')], 'nowhere');
    await sim.run(200);
    const player = ann.onServer;
    server.transfer([player], 'hole');
    server.transfer([player], 'hole');
    player.kick();
    await sim.run(200);
    expect(done.map(({ error }) => error.split(':')[0])).toEqual(['NoSuchRoom', 'Busy', 'Gone']);
    expect(where(uid)).toEqual(['lobby']);
  });

  it('says so in a room that is alone', async () => {
    const errors: unknown[] = [];
    const sim = await start(lobby, { rules: { onTransferDone: (_room, { error }) => void errors.push(error) } });
    sim.server.transfer([sim.server.objects.get('ball')], 'hole');
    await sim.run(100);
    expect([errors, sim.server.objects.has('ball')]).toEqual([[expect.stringMatching(/^NoSuchRoom/)], true]);
  });

  it('never began, if its rule throws', async () => {
    expectErrors('ruleFailed');
    const { sim, near, far, done, golfer } = await links({
      calls: {
        go(room) {
          room.transfer([...room.players.values()], 'hole');
          throw new Error('no');
        },
      },
    });
    const ann = await golfer();
    await expect(near.call('go')).rejects.toThrow('no');
    await sim.run(300);
    expect([done, far.server.players.size, ann.right.held]).toEqual([[], 0, 'putter']);
    expect(await ann.take('duck', 'left')).toMatchObject({ ok: true });
  });

  it('keeps the hands free meanwhile', async () => {
    const { sim, near, golfer } = await links();
    const ann = await golfer();
    sim.network.tap = () => [];
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(100);
    expect(await ann.take('duck')).toEqual(refused('Unavailable'));
  });

  it("throws for a caller's mistake, and keeps to its limits", async () => {
    const { sim, near, done } = await links();
    const { server } = near;
    const ball = server.objects.get('ball');
    expect(() => server.transfer([], 'hole')).toThrow('a list of 1 to 256');
    expect(() => server.transfer(['ball' as never], 'hole')).toThrow('players or objects');
    expect(() => server.transfer([server.addNpc('imp')], 'hole')).toThrow('NPC');
    expect(() => server.transfer([ball], 'lobby')).toThrow('this room is lobby');
    expect(() => server.transfer([ball], '')).toThrow('a name of');
    expect(() => server.transfer([ball], 'hole', { overflo: true } as never)).toThrow('unknown key');
    const duck = (data = {}) => server.spawn('duck', { position: [0, 3, 0], data });
    server.transfer(
      Array.from({ length: 20 }, () => duck({ text: 'x'.repeat(15_000) })),
      'hole',
    );
    await sim.run(34);
    expect(done).toMatchObject([{ error: expect.stringMatching(/^TooMuchData/) }]);
    for (let count = 0; count < 128; count++) server.transfer([duck()], 'hole');
    expect(() => server.transfer([ball], 'hole')).toThrow('128 unfinished');
    await sim.run(200);
    ball.destroy();
    expect(() => Array.from({ length: 200 }, () => server.transfer([ball], 'hole'))).toThrow('20 a second');
  });
});
