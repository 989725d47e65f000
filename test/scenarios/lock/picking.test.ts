import { describe, expect, test } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { enter, refused } from '../support.ts';
import { bearing, drone, face, field, locked, lockLog, pool, screen, shown, stand, TRIO } from './field.ts';

const SLOW = { latencyMs: 100 };

describe('a pick', () => {
  test('shows on the frame of the press at 200 ms round trip, and is real only once answered', async () => {
    const { sim, ann } = await stand(field(TRIO), SLOW);
    const events = lockLog(ann);
    const answer = ann.room.lock('left');
    expect([ann.room.me.lockTarget, ann.onServer.lockTarget]).toEqual(['left', null]);
    expect([await shown(sim, 180, () => ann.room.me.lockTarget), events]).toEqual([['left'], []]);
    expect(await shown(sim, 500, () => ann.room.me.lockTarget)).toEqual(['left']);
    expect(await answer).toEqual(locked('left'));
    expect(events).toEqual([{ name: 'locked', player: ann.id, target: 'left', reason: 'Chosen' }]);
  });

  const INVALID = {
    hidden: drone(bearing(0)),
    screen: screen(0),
    far: drone(bearing(-20, 20.5)),
    behind: drone(bearing(180)),
    dead: drone(bearing(10)),
    vetoed: drone(bearing(-10)),
  };
  const rules = {
    onStart: (room) => room.objects.get('dead').setTargetable(false),
    canLock: (_room, { target }) => target.id !== 'vetoed',
  };
  const PICKS = ['hidden', 'far', 'behind', 'dead', 'vetoed', 'screen', 'nonesuch'];

  test.each([true, false])('that is invalid gets the best valid one, with client checks %s', async (clientChecks) => {
    const world = field({ ...INVALID, worse: drone(bearing(-40)), best: drone(bearing(25)) });
    const { sim, ann } = await stand(world, { rules, clientChecks, ...SLOW });
    const events = lockLog(ann);
    for (const id of [...PICKS, ann.id]) {
      expect(await sim.settle(ann.room.lock(id)), id).toEqual(locked('best'));
      expect([ann.room.me.lockTarget, ann.onServer.lockTarget]).toEqual(['best', 'best']);
      expect(events.at(-1)).toMatchObject({ target: 'best', reason: 'Substituted' });
      await sim.settle(ann.room.unlock());
    }
  });

  test.each([true, false])('that is invalid gets NoTarget from an empty pool, with checks %s', async (clientChecks) => {
    const { sim, ann } = await stand(field(INVALID), { rules, clientChecks, ...SLOW });
    const [events, rejected] = [lockLog(ann), ann.log('rejected')];
    for (const id of PICKS) {
      expect(await sim.settle(ann.room.lock(id)), id).toEqual(refused('NoTarget'));
      expect([ann.room.me.lockTarget, ann.onServer.lockTarget]).toEqual([null, null]);
    }
    expect(events).toEqual([]);
    expect(rejected).toEqual(PICKS.map((target) => ({ request: 'lock', reason: 'NoTarget', source: null, target })));
  });

  test('of a target that dies on the way is shown, then rolled back', async () => {
    const { sim, ann } = await stand(field({ only: drone(bearing(0)) }), SLOW);
    const answer = ann.room.lock();
    sim.server.objects.get('only').setTargetable(false);
    expect(await shown(sim, 500, () => ann.room.me.lockTarget)).toEqual(['only', null]);
    expect(await answer).toEqual(refused('NoTarget'));
  });

  test('that is refused rolls back to the lock that was held', async () => {
    const { sim, ann } = await stand(field(TRIO), { clientChecks: false, ...SLOW });
    await sim.settle(ann.room.lock('left'));
    face(ann, 180);
    const answer = ann.room.lock('right');
    expect(await shown(sim, 500, () => ann.room.me.lockTarget)).toEqual(['right', 'left']);
    expect(await answer).toEqual(refused('NoTarget'));
  });

  test('is honoured for a target that the player still saw as it flew behind cover', async () => {
    let x = -6;
    const onTick = (room) => room.objects.get('flyer').steer({ position: [x, 1.6, -10] });
    const world = field({ flyer: drone([x, 1.6, -10]), screen: screen(0) });
    const { sim, ann } = await stand(world, { rules: { onTick }, latencyMs: 50 });
    sim.server.stayAwake(5000);
    let answer = null;
    await sim.run(1500, () => {
      x = Math.min(0, x + 0.05);
      if (ann.room.objects.get('flyer').position[0] > -1.2) answer ??= ann.room.lock('flyer');
    });
    expect(await sim.settle(answer)).toEqual(locked('flyer'));
  });

  test('with no id passes over what the rules veto, on every frame', async () => {
    const canLock = (_room, { target }) => target.id !== 'middle';
    const { sim, ann } = await stand(field(TRIO), { rules: { canLock }, ...SLOW });
    await sim.run(1000);
    void ann.room.lock();
    expect(await shown(sim, 400, () => ann.room.me.lockTarget)).toEqual(['right']);
    void ann.room.switchTarget('previous');
    expect(await shown(sim, 400, () => ann.room.me.lockTarget)).toEqual(['left']);
  });

  test('made offline fails and shows nothing', async () => {
    const { sim, ann } = await stand(field(TRIO));
    ann.link.cut();
    await sim.run(50);
    expect([await ann.room.lock('left'), ann.room.me.lockTarget]).toEqual([refused('Disconnected'), null]);
  });

  test('whose listener in the rules throws is refused, and leaves no lock', async () => {
    expectErrors('ruleFailed');
    const onLock = (_room, { target }) => target === 'left' && target.nothing.here;
    const { sim, ann } = await stand(field(TRIO), { rules: { onLock } });
    expect(await sim.settle(ann.room.lock('left'))).toEqual(refused('Unavailable'));
    expect([ann.room.me.lockTarget, ann.onServer.lockTarget]).toEqual([null, null]);
  });
});

describe('switching', () => {
  async function visits(world, first, presses) {
    const { sim, ann } = await stand(world);
    await sim.settle(ann.room.lock(first));
    const answers = [];
    for (const to of presses) {
      const answer = await sim.settle(to === 'again' ? ann.room.lock() : ann.room.switchTarget(to));
      answers.push(answer.target ?? answer.reason);
      expect(ann.room.me.lockTarget).toBe(ann.onServer.lockTarget);
    }
    return answers;
  }
  const thrice = (to) => [to, to, to];

  test.each([
    ['next goes right and wraps', {}, thrice('next'), ['right', 'left', 'middle']],
    ['the default is next', {}, [undefined], ['right']],
    ['previous goes left and wraps', {}, thrice('previous'), ['left', 'right', 'middle']],
    ['other takes the best of the rest', {}, thrice('other'), ['right', 'middle', 'right']],
    ['locking again tries another', {}, thrice('again'), ['right', 'middle', 'right']],
    ['locking again cycles if the world says so', { whenLocked: 'next' }, thrice('again'), ['right', 'left', 'middle']],
  ])('%s', async (_, lock, presses, expected) => {
    expect(await visits(field(TRIO, lock), 'middle', presses)).toEqual(expected);
  });

  test('a stick takes the nearest target that way, and does not wrap', async () => {
    const world = field({ ...TRIO, above: drone(bearing(0, 10, 5)) });
    const [right, left, up, down] = [
      [1, 0],
      [-0.4, 0.05],
      [0, 1],
      [0, -1],
    ];
    expect(await visits(world, 'left', [right, right, right, left, up, down, [0, 0], [Number.NaN, 1]])).toEqual([
      'middle',
      'right',
      'NoTarget',
      'middle',
      'above',
      'middle',
      'NoTarget',
      'NoTarget',
    ]);
  });

  test('with nothing else in view the lock stays', async () => {
    const { sim, ann } = await stand(field({ only: drone(bearing(0)) }));
    expect(await sim.settle(ann.room.switchTarget())).toEqual(locked('only'));
    expect([await ann.room.switchTarget(), await ann.room.lock()]).toEqual([refused('NoTarget'), refused('NoTarget')]);
    expect(await shown(sim, 300, () => ann.room.me.lockTarget)).toEqual(['only']);
  });

  test("reaches a target that has just come into view, before the room's pool has it", async () => {
    const { sim, ann } = await stand(field({ a: drone(bearing(0)), b: drone(bearing(60)) }), SLOW);
    await sim.settle(ann.room.lock('a'));
    face(ann, 30);
    expect(pool(ann)).toEqual(['a']);
    expect(await sim.settle(ann.room.switchTarget())).toEqual(locked('b'));
  });

  test.each([
    ['every frame', 11, 0],
    ['every 50 ms', 50, 0],
    ['every 130 ms', 130, 0],
    ['into a stalled link', 50, 400],
  ])('ten presses %s end on the last, with no snap back on any frame', async (_, gapMs, stallMs) => {
    const ids = ['a', 'b', 'c', 'd'];
    const world = field(Object.fromEntries(ids.map((id, i) => [id, drone(bearing(-30 + 20 * i))])));
    const { sim, ann } = await stand(world, { ...SLOW, jitterMs: 30 });
    const bob = await enter(sim);
    await sim.settle(ann.room.lock('a'));
    if (stallMs) ann.link.stall(stallMs);
    const chosen = Array.from({ length: 10 }, (_, i) => ids[(i + 1) % 4]);
    const answers = [];
    for (const [i, id] of chosen.entries()) {
      answers.push(ann.room.switchTarget('next'));
      expect(await shown(sim, i < 9 ? gapMs : 1000, () => ann.room.me.lockTarget)).toEqual([id]);
    }
    expect(await Promise.all(answers)).toEqual(chosen.map(locked));
    expect([ann.onServer.lockTarget, bob.room.players.get(ann.id).lockTarget]).toEqual(['c', 'c']);
  });

  test('an unlock straight after a lock is never undone by the first answer', async () => {
    const { sim, ann } = await stand(field(TRIO), SLOW);
    void ann.room.lock();
    await sim.run(100);
    void ann.room.unlock();
    expect(await shown(sim, 600, () => ann.room.me.lockTarget)).toEqual([null]);
  });
});
