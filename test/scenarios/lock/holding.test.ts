import { describe, expect, test } from 'vitest';
import { enter, refused } from '../support.ts';
import { bearing, drone, face, field, locked, lockLog, PARKED, pool, screen, shown, stand, TRIO } from './field.ts';

/** Ann has locked the middle drone, and Bob watches over a slower link. */
async function holding(lock = {}, objects = TRIO, options = {}) {
  const world = field({ ...objects, screen: { kind: 'screen', position: PARKED } }, lock);
  const { sim, ann, move } = await stand(world, { latencyMs: 20, ...options });
  const bob = await enter(sim, { latencyMs: 80, jitterMs: 20 });
  await sim.settle(ann.room.lock('middle'));
  await sim.run(200);
  const logs = [lockLog(ann), lockLog(bob)];
  const expectEverywhere = (target, ...events) => {
    const views = [ann.onServer, ann.room.me, bob.room.players.get(ann.id)];
    expect(views.map((view) => view.lockTarget)).toEqual([target, target, target]);
    for (const log of logs) expect(log).toEqual(events.map((event) => ({ player: ann.id, ...event })));
  };
  return { sim, ann, bob, move, expectEverywhere };
}
const lost = (reason) => ({ name: 'unlocked', previous: 'middle', reason });
const changed = (target, reason) => ({ name: 'targetSwitched', target, previous: 'middle', reason });

const LAPSES = [
  ['OutOfSight', 'screen', screen(0).position, PARKED],
  ['OutOfRange', 'middle', bearing(0, 21), bearing(0)],
];

describe('the grace', () => {
  test.each(LAPSES)('forgives being %s for just under a second, again and again', async (_, id, away, back) => {
    const { sim, move, expectEverywhere } = await holding();
    for (let round = 0; round < 4; round++) {
      move(id, away);
      await sim.run(970);
      move(id, back);
      await sim.run(280);
    }
    expectEverywhere('middle');
  });

  test.each(LAPSES)('runs out for a target that stays %s, alike on every client', async (reason, id, away) => {
    const { sim, ann, move, expectEverywhere } = await holding();
    move(id, away);
    await sim.run(1250);
    expect(ann.onServer.lockTarget).toBe(null);
    await sim.run(150);
    expectEverywhere(null, lost(reason));
  });

  test("is the world's to set", async () => {
    const { sim, move, expectEverywhere } = await holding({ graceMs: 3000 });
    move('screen', screen(0).position);
    await sim.run(2950);
    expectEverywhere('middle');
    await sim.run(450);
    expectEverywhere(null, lost('OutOfSight'));
  });

  test('starts afresh for a new target', async () => {
    const { sim, ann, move } = await holding();
    move('screen', screen(0).position);
    await sim.run(800);
    await sim.settle(ann.room.lock('right'));
    move('screen', screen(20).position);
    expect(await shown(sim, 900, () => ann.room.me.lockTarget)).toEqual(['right']);
  });

  test.each([
    ['TargetInvalid', (object) => object.setTargetable(false)],
    ['Destroyed', (object) => object.destroy()],
  ])('is not given to a target that is %s', async (reason, kill) => {
    const { sim, ann, expectEverywhere } = await holding();
    kill(sim.server.objects.get('middle'));
    await sim.run(50);
    expect(ann.onServer.lockTarget).toBe(null);
    await sim.run(150);
    expectEverywhere(null, lost(reason));
  });

  test('is not given once the rules veto the target', async () => {
    let allowed = true;
    const { sim, expectEverywhere } = await holding({}, TRIO, { rules: { canLock: () => allowed } });
    allowed = false;
    await sim.run(350);
    expectEverywhere(null, lost('TargetInvalid'));
  });

  test('is not needed for looking away', async () => {
    const { sim, ann, expectEverywhere } = await holding();
    face(ann, 180);
    await sim.run(2000);
    expectEverywhere('middle');
  });
});

describe('a world that switches', () => {
  const lock = { whenLost: 'switch' };

  test('moves the lock to the best candidate once the grace is over', async () => {
    const { sim, move, expectEverywhere } = await holding(lock);
    move('screen', screen(0).position);
    await sim.run(950);
    expectEverywhere('middle');
    await sim.run(450);
    expectEverywhere('right', changed('right', 'OutOfSight'));
  });

  test('never lands on a target that was hidden a moment before', async () => {
    const { sim, move, expectEverywhere } = await holding(lock);
    move('screen', screen(20).position);
    sim.server.objects.get('middle').destroy();
    await sim.run(200);
    expectEverywhere('left', changed('left', 'Destroyed'));
  });

  test('releases when the rest are hidden, far or behind', async () => {
    const others = { hidden: drone(bearing(1, 12)), far: drone(bearing(20, 25)), behind: drone(bearing(170)) };
    const { sim, move, expectEverywhere } = await holding(lock, { middle: TRIO.middle, ...others });
    move('screen', screen(0).position);
    await sim.run(1400);
    expectEverywhere(null, lost('OutOfSight'));
  });
});

describe('a held lock', () => {
  test('gives the rules and every client the same events', async () => {
    const heard = [];
    const note = (name) => [name, (_room, { player, ...event }) => heard.push([name, player.id, event])];
    const rules = Object.fromEntries(['onLock', 'onTargetSwitch', 'onUnlock'].map(note));
    const { sim, ann, expectEverywhere } = await holding({}, TRIO, { rules });
    await sim.settle(ann.room.lock('middle'));
    await sim.settle(ann.room.switchTarget());
    await sim.settle(ann.room.unlock());
    await sim.settle(ann.room.unlock());
    await sim.run(200);
    expectEverywhere(null, changed('right', 'Chosen'), { name: 'unlocked', previous: 'right', reason: 'Unlocked' });
    expect(heard).toEqual([
      ['onLock', ann.id, { target: 'middle', reason: 'Chosen' }],
      ['onTargetSwitch', ann.id, { target: 'right', previous: 'middle', reason: 'Chosen' }],
      ['onUnlock', ann.id, { previous: 'right', reason: 'Unlocked' }],
    ]);
  });

  test('can be moved and ended by the rules', async () => {
    const { sim, ann, expectEverywhere } = await holding();
    ann.onServer.setLock('left');
    await sim.run(400);
    expectEverywhere('left', changed('left', 'Chosen'));
    expect(() => ann.onServer.setLock('nonesuch')).toThrow(/setLock.*nonesuch/);
    expect(() => ann.onServer.setLock('floor')).toThrow(/setLock.*floor/);
    ann.onServer.setLock(null);
    await sim.run(200);
    expectEverywhere(null, changed('left', 'Chosen'), { name: 'unlocked', previous: 'left', reason: 'Cancelled' });
  });

  test('is seen by a late joiner from the first frame', async () => {
    const { sim, ann } = await holding();
    const late = await sim.join({ latencyMs: 100 });
    expect(late.players.get(ann.id)).toMatchObject({ lockTarget: 'middle', softTarget: 'middle' });
  });

  test('never names a destroyed object on any frame, nor does the pool or the soft lock', async () => {
    const { sim, ann } = await holding();
    await sim.run(5);
    sim.server.objects.get('middle').destroy();
    await sim.run(400, () => {
      const { me, objects } = ann.room;
      expect([me.lockTarget, me.softTarget, ...pool(ann)].filter((id) => id && !objects.has(id))).toEqual([]);
    });
    expect(ann.room.objects.has('middle')).toBe(false);
  });

  test.each([
    ['a dropped connection', ({ ann }) => ann.link.cut()],
    ['a crash', ({ sim }) => sim.crash()],
  ])('ends with %s, and even the clients that were offline hear so', async (_, fail) => {
    const scene = await holding();
    await fail(scene);
    await scene.sim.run(4000);
    scene.expectEverywhere(null, lost('Cancelled'));
    expect(pool(scene.ann)).toEqual(['left', 'middle', 'right']);
    expect(await scene.sim.settle(scene.ann.room.lock())).toEqual(locked('middle'));
  });

  test('is cancelled when its player is idle, so that the room sleeps', async () => {
    const { sim, ann } = await stand(field(TRIO, {}, { limits: { idleTimeoutMs: 3000 } }));
    await sim.settle(ann.room.lock());
    const events = lockLog(ann);
    await sim.run(2900);
    expect([ann.room.me.lockTarget, sim.asleep]).toEqual(['middle', false]);
    await sim.run(2000);
    expect([events, sim.asleep]).toEqual([[{ player: ann.id, ...lost('Cancelled') }], true]);
  });

  test('excludes nobody: two players lock what a third grabs, or uses', async () => {
    const objects = {
      prize: { kind: 'prize', position: [0, 1.4, -0.6] },
      bell: { kind: 'bell', position: [0.3, 1.5, -1] },
    };
    const { sim, ann } = await stand(field(objects));
    const [bob, cat] = [await enter(sim), await enter(sim)];
    expect(await sim.settle(ann.room.lock('prize'))).toEqual(locked('prize'));
    expect(await cat.take('prize')).toEqual({ ok: true, target: 'prize' });
    expect(await sim.settle(bob.room.lock('prize'))).toEqual(locked('prize'));
    await cat.move('right', [0.3, 1.2, -0.5], 1500);
    for (const { room } of [ann, bob, cat]) {
      expect([...room.players.values()].map((player) => player.lockTarget)).toEqual(['prize', 'prize', null]);
      expect(room.objects.get('prize').heldBy).toBe(cat.id);
    }
    await sim.settle(ann.room.lock('bell'));
    expect(await sim.settle(bob.room.use('bell'))).toEqual({ ok: true, target: 'bell' });
  });
});

describe('players as targets', () => {
  async function duel(lock = {}) {
    const spawns = [
      [0, 0, 0],
      [0, 0, -5],
    ];
    const { sim, ann } = await stand(field({}, { players: undefined, ...lock }, { spawns }));
    const bob = await enter(sim);
    await sim.run(400);
    return { sim, ann, bob, events: lockLog(ann) };
  }

  test('two can lock each other, and neither is their own candidate', async () => {
    const { sim, ann, bob } = await duel();
    face(bob, 180);
    expect(await sim.settle(ann.room.lock())).toEqual(locked(bob.id));
    expect(await sim.settle(bob.room.lock(ann.id))).toEqual(locked(ann.id));
    await sim.run(250);
    expect([pool(ann), pool(bob)]).toEqual([[bob.id], [ann.id]]);
  });

  test.each([
    ['dies', 'TargetInvalid', (bob) => bob.onServer.setTargetable(false)],
    ['drops', 'TargetInvalid', (bob) => bob.link.cut(5000)],
    ['leaves', 'Destroyed', (bob) => bob.room.leave()],
  ])('the lock ends with no grace when its target %s', async (_, reason, end) => {
    const { sim, ann, bob, events } = await duel();
    const previous = bob.id;
    await sim.settle(ann.room.lock());
    end(bob);
    await sim.run(250);
    expect(events.slice(1)).toEqual([{ name: 'unlocked', player: ann.id, previous, reason }]);
    expect([pool(ann), await ann.room.lock(previous)]).toEqual([[], refused('NoTarget')]);
  });

  test('a team mate is not one, and nobody is if the world says so', async () => {
    const { sim, ann, bob } = await duel({ teamKey: 'team' });
    expect(pool(ann)).toEqual([bob.id]);
    for (const actor of [ann, bob]) actor.onServer.setData({ team: 0 });
    await sim.run(250);
    expect(pool(ann)).toEqual([]);
    expect(pool((await duel({ players: false })).ann)).toEqual([]);
  });
});
