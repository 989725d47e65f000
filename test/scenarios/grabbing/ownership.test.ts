import { describe, expect, test } from 'vitest';
import { at, copy, distance, enter, expectNear, refused, start } from '../support.ts';
import { table } from './table.ts';

const world = table();
const BALL = [0, 1.05, -0.5];

test('of two grabs in one tick one wins, and the loser is told Claimed and eased back', async () => {
  const sim = await start(world);
  const [ann, bob] = [await enter(sim, { latencyMs: 75 }), await enter(sim, { latencyMs: 76 })];
  for (const player of [ann, bob]) player.pose({ right: at(BALL) });
  const answers = Promise.all([ann.right.grab('ball'), bob.right.grab('ball')]);
  expect([ann.right.held, bob.right.held]).toEqual(['ball', 'ball']);
  const shown = bob.room.objects.get('ball');
  let last = copy(BALL);
  const smooth = () => {
    expect(distance(shown?.position ?? [], last)).toBeLessThan(0.1);
    last = copy(shown?.position ?? []);
  };
  await bob.move('right', [0, 1.35, -0.5], 140, smooth);
  await sim.run(700, smooth);
  expect(await answers).toEqual([{ ok: true, target: 'ball' }, refused('Claimed')]);
  expect([bob.right.held, shown?.heldBy]).toEqual([null, ann.id]);
  expectNear(shown?.position, BALL);
});

test('when the holder vanishes, a later joiner sees the object and can take it', async () => {
  const sim = await start(world);
  const ann = await enter(sim);
  await ann.take('ball');
  await ann.move('right', [0.3, 1.3, 0], 300);
  await sim.run(100);
  ann.link.stall(600_000);
  await sim.run(4000);
  const bob = await enter(sim);
  expectNear(bob.room.objects.get('ball')?.position, [0.3, 0.05, 0], 0.02);
  expect((await sim.settle(bob.right.grab('ball'))).ok).toBe(true);
});

test('an object that one player had spawned stays with its holder when that player leaves', async () => {
  const sim = await start(world, {
    rules: { onInteract: (room) => void room.spawn('ball', { position: [0.2, 1.05, -0.5] }) },
  });
  const [ann, bob] = [await enter(sim), await enter(sim)];
  const spawns = bob.log('spawned');
  await sim.settle(ann.right.interact('orb'));
  await sim.run(200);
  const id = spawns[0]?.object.id ?? 'far';
  expect((await bob.take(id)).ok).toBe(true);
  ann.room.leave();
  await sim.run(1000);
  expect([bob.right.held, sim.server.objects.get(id)?.heldBy]).toEqual([id, bob.id]);
});

test('a grab that arrives after its sender was removed creates nothing', async () => {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 100 });
  const answer = ann.right.grab('ball');
  ann.onServer.kick();
  expect(await sim.settle(answer)).toEqual(refused('Disconnected'));
  await sim.run(500);
  expect([sim.server.claimed, sim.server.players.size]).toEqual([[], 0]);
});

test.each([0, 12, 50, 100])(
  'two hands that grab and let go %i ms apart, in any order, leave it free',
  async (gapMs) => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 40, jitterMs: 20 });
    const orb = ann.room.objects.get('orb');
    ann.pose({ left: at([0.62, 1.3, 0.3]), right: at([0.78, 1.3, 0.3]) });
    // Each hand's first turn is its grab and its second is its release.
    for (const order of ['llrr', 'lrlr', 'lrrl', 'rllr', 'rlrl', 'rrll']) {
      for (const [turn, letter] of [...order].entries()) {
        const hand = letter === 'l' ? ann.left : ann.right;
        void (order.indexOf(letter) === turn ? hand.grab('orb') : hand.release());
        await sim.run(gapMs, () => expectNear(orb?.position, [0.7, 1.3, 0.3]));
      }
      await sim.run(300, () => expectNear(orb?.position, [0.7, 1.3, 0.3]));
      expect([sim.server.claimed, ann.left.held, ann.right.held], order).toEqual([[], null, null]);
    }
    expect((await sim.settle(ann.left.grab('orb'))).ok).toBe(true);
  },
);

test('a player who joins in mid-hold sees the holder, and the object in that hand', async () => {
  const sim = await start(world);
  const ann = await enter(sim);
  await ann.take('ball');
  await ann.move('right', [0.4, 1.5, 0], 300);
  await sim.run(100);
  const ball = (await sim.join()).objects.get('ball');
  expect(ball).toMatchObject({ heldBy: ann.id, heldWith: ['right'] });
  expectNear(ball?.position, [0.4, 1.5, 0]);
});

describe('an offer', () => {
  async function offering(latencyMs = 75) {
    const sim = await start(world);
    const [ann, bob, cat] = [await enter(sim, { latencyMs }), await enter(sim, { latencyMs }), await enter(sim)];
    await ann.take('ball');
    await ann.move('right', [0, 1.4, -0.2], 200);
    await sim.run(400);
    return { sim, ann, bob, cat };
  }

  test('passes the ball at 150 ms round trip, without its falling or being free for a moment', async () => {
    const { sim, ann, bob, cat } = await offering();
    const [releases, grabs] = [cat.log('released'), cat.log('grabbed')];
    await sim.settle(ann.right.offer());
    await sim.run(50);
    expect(bob.room.objects.get('ball')?.offeredTo).toBe('anyone');
    bob.pose({ right: at([0.06, 1.4, -0.2]) });
    const answer = bob.right.grab();
    expect(bob.right.held).toBe('ball');
    await sim.run(800, () => {
      for (const room of [sim.server, ann.room, bob.room, cat.room]) {
        expectNear(room.objects.get('ball')?.position, [0, 1.4, -0.2]);
        expect(room.objects.get('ball')?.heldBy).not.toBeNull();
      }
    });
    expect((await answer).ok).toBe(true);
    expect(releases).toEqual([{ object: 'ball', player: ann.id, source: 'right', reason: 'Passed' }]);
    expect(grabs).toEqual([{ object: 'ball', player: bob.id, source: 'right' }]);
    await sim.settle(ann.right.release());
    expect(sim.server.objects.get('ball')).toMatchObject({ heldBy: bob.id, offeredTo: null });
  });

  test('can be taken from a moving hand, where the taker sees it', async () => {
    const { sim, ann, bob } = await offering();
    await sim.settle(ann.right.offer(bob.id));
    let answer: ReturnType<typeof bob.right.grab> | undefined;
    await ann.move('right', [1.2, 1.4, -0.2], 800, () => {
      const seen = copy(bob.room.objects.get('ball')?.position ?? []);
      if (answer || seen[0] < 0.3) return;
      bob.pose({ right: at(seen) });
      answer = bob.right.grab('ball');
    });
    expect((await answer)?.ok).toBe(true);
    await sim.run(300);
    expectNear(sim.server.objects.get('ball')?.position, bob.where('right'), world.limits.nearRadius);
  });

  test('to one player is closed to others, and ends with the grip', async () => {
    const { sim, ann, bob, cat } = await offering(0);
    await sim.settle(ann.right.offer(bob.id));
    expect(await cat.take('ball')).toEqual(refused('Claimed'));
    await sim.settle(ann.right.release());
    await ann.take('ball');
    expect(await bob.take('ball')).toEqual(refused('Claimed'));
  });
});
