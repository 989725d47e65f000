import { simulateRooms } from 'handhold/testing';
import { describe, expect, it } from 'vitest';
import { enter, refused } from '../support.ts';
import { changed, hole, links, lobby } from './links.ts';

const STEPS = ['prepare', 'prepare reply', 'commit', 'commit reply'];
const stepOf = ({ type, isReply }): string => (isReply ? `${type} reply` : type);
const isOpen = (key: string): boolean => key.startsWith('transfer:');

describe('a transfer under faults', () => {
  const faults = STEPS.flatMap((step) => ['lost', 'repeated', 'near crash', 'far crash'].map((fault) => [step, fault]));
  it.each(faults)('happens once with %s: %s', async (step, fault) => {
    let joins = 0;
    const { sim, near, far, done, golfer, follow, where } = await links({}, { onJoin: () => void joins++ });
    const ann = await golfer();
    const { uid } = near.server.objects.get('putter');
    const trip = follow(ann.room);
    sim.network.tap = (message) => {
      if (stepOf(message) !== step) return undefined;
      sim.network.tap = null;
      if (fault.endsWith('crash')) void (fault === 'near crash' ? near : far).crash();
      return { lost: [], repeated: [5, 2000] }[fault];
    };
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(3000, () => expect(where(uid).length).toBeLessThan(2));
    expect([where(uid), joins, done.map(({ error }) => error)]).toEqual([['hole'], 1, [null]]);
    expect(far.server.objects.get(trip.room.hands.right.held).uid).toBe(uid);
    expect([...near.storage.keys(), ...far.storage.keys()].filter(isOpen)).toEqual([]);
  });

  it('waits an hour for a far room with no ticks, and few calls', async () => {
    const sim = await simulateRooms({ lobby: { world: lobby }, hole: { world: hole } }, { frameHz: 1 });
    const { lobby: near, hole: far } = sim.rooms;
    await sim.run(3000);
    sim.network.tap = ({ type }) => (type === 'commit' ? [] : undefined);
    near.server.transfer([near.server.objects.get('putter')], 'hole');
    await sim.run(5000);
    const { calls, rowsWritten } = near.totals;
    await sim.run(3_600_000, () => expect(near.asleep && far.asleep).toBe(true));
    expect(near.totals.calls - calls).toBeLessThan(160);
    expect(near.totals.rowsWritten).toBe(rowsWritten);
    sim.network.tap = null;
    await sim.run(62_000);
    expect(far.server.objects.size).toBe(3);
    sim.dispose();
  });

  it('makes no copy from a commit that comes again after the thing has been sent on', async () => {
    const { sim, near, far, where } = await links();
    const ball = near.server.objects.get('ball');
    sim.network.tap = ({ from, isReply }) => (from === 'lobby' && !isReply ? [5, 3000] : undefined);
    near.server.transfer([ball], 'hole');
    await sim.run(500);
    far.server.transfer([far.server.objects.get('#1')], 'lobby');
    await sim.run(500);
    await far.crash();
    await sim.run(3000);
    expect(where(ball.uid)).toEqual(['lobby']);
  });

  it('frees seats whose abort was lost, by asking', async () => {
    const { sim, near, far } = await links();
    const party = [await enter(near), await enter(near)].map((each) => each.onServer);
    sim.network.tap = (message) => (['prepare reply', 'abort'].includes(stepOf(message)) ? [] : undefined);
    near.server.transfer(party, 'hole');
    await sim.run(12_000);
    await expect(far.join()).rejects.toThrow('RoomFull');
    await sim.run(4000);
    await far.join();
  });

  it('keeps aside a kind that a deploy removes between the phases, until it is back', async () => {
    const { sim, near, far, where } = await links();
    const putter = near.server.objects.get('putter');
    const { putter: _, ...kinds } = hole.definition.kinds;
    sim.network.tap = ({ type, isReply }) =>
      void (type === 'commit' && !isReply && far.deploy(changed(hole, { kinds })));
    near.server.transfer([putter], 'hole');
    await sim.run(500);
    expect(far.server.keptAside).toMatchObject([{ kind: 'putter', data: { wear: 3 } }]);
    await far.deploy(hole);
    expect(where(putter.uid)).toEqual(['hole']);
    expect(far.server.objects.get('#1').attached).toMatchObject([{ kind: 'gem', socket: 'tip' }]);
  });

  it.each([
    ['the far room is erased after its yes', 'commit', false],
    ['the near room is restored from a backup made before the yes', 'prepare', true],
  ])('leaves one copy if %s', async (_name, step, keepsFar) => {
    const { sim, near, far } = await links();
    const ball = near.server.objects.get('ball');
    let storage: Map<string, string> | undefined;
    sim.network.tap = (message) => {
      if (stepOf(message) === step) storage ??= new Map(near.storage);
      return undefined;
    };
    near.server.transfer([ball], 'hole');
    await sim.run(300);
    const after = await simulateRooms({
      lobby: { world: lobby, storage },
      hole: { world: hole, storage: keepsFar ? far.storage : undefined },
    });
    await after.run(500);
    const counts = Object.values(after.rooms).map(
      ({ server }) => [...server.objects.values()].filter(({ uid }) => uid === ball.uid).length,
    );
    expect(counts).toEqual([0, 1]);
    after.dispose();
  });
});

describe('a player who is not there to be told', () => {
  const ticket = { account: 'ann' };

  it.each([
    ['a guest, by her token', undefined, true],
    ['an account, by its token', ticket, true],
    ['an account, by its ticket alone', ticket, false],
  ])('is sent on as %s, and finds her things in hand through a crash', async (_name, ticket, hasToken) => {
    const { sim, near, far, golfer, follow, stand } = await links();
    const ann = await golfer({ ticket });
    const bob = await stand(await far.join());
    ann.link.cut(1e9);
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(3000);
    await Promise.all([near.crash(), far.crash()]);
    await sim.run(4000);
    expect(far.asleep).toBe(true);
    await bob.walk([0.8, 0, 0], 500);
    expect(await bob.take('#1')).toEqual(refused('Claimed'));
    const trip = follow(await near.join({ ticket, resumeToken: hasToken ? ann.room.resumeToken : undefined }));
    await sim.run(300);
    const there = await stand(trip.room);
    await sim.run(2000);
    expect([there.right.held, there.onServer.account]).toEqual(['#1', ticket?.account ?? null]);
    expect(there.onServer.attached).toMatchObject([{ kind: 'ball', socket: 'hip' }]);
  });

  it('gets back what is still lying there, after her seat has run out', async () => {
    const { sim, near, far, golfer, follow } = await links();
    const ann = await golfer({ ticket });
    ann.link.cut(1e9);
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(35_000);
    expect([far.server.players.size, far.server.objects.size]).toEqual([0, 4]);
    await far.crash();
    const trip = follow(await near.join({ ticket }));
    await sim.run(300);
    const player = far.server.players.get(trip.room.me.id);
    expect([player.held('right').kind, player.attached[0].kind]).toEqual(['putter', 'ball']);
  });

  it("is no longer sent on once she has left the far room, and her pass is nobody else's", async () => {
    const { sim, near, far, golfer, follow } = await links();
    const ann = await golfer({ ticket });
    const trip = follow(ann.room);
    near.server.transfer([ann.onServer], 'hole');
    await sim.run(500);
    const { resumeToken } = trip.room;
    await expect(far.join({ ticket: { account: 'eve' }, resumeToken })).rejects.toThrow('Unauthorized');
    await expect(near.join({ resumeToken: ann.room.resumeToken })).rejects.toThrow('Unauthorized');
    trip.room.leave();
    await sim.run(300);
    await expect(far.join({ resumeToken })).rejects.toThrow('Unauthorized');
    const again = await near.join({ ticket });
    expect([again.status, again.me.id]).toEqual(['connected', ann.id]);
  });
});
