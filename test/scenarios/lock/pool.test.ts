import { defineWorld } from 'handhold';
import { describe, expect, test, vi } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { enter, FLOOR, FLOOR_KIND, refused } from '../support.ts';
import { bearing, drone, face, field, locked, pool, screen, shown, stand, TRIO } from './field.ts';

describe('filters', () => {
  test.each([
    ['20 m', {}, bearing(0, 19.9), bearing(5, 20.1)],
    ['a cone of 90 degrees', {}, bearing(44), bearing(-46)],
    ['the same cone upwards', {}, [0, 1.6 + 9.6, -10], [0, 1.6 + 10.4, -10]],
    ['its own distance', { distance: 5 }, bearing(0, 4.9), bearing(5, 5.1)],
    ['its own cone', { coneDeg: 300 }, bearing(149), bearing(-151)],
  ])('a world takes candidates within %s', async (_, lock, inside, outside) => {
    const { ann } = await stand(field({ inside: drone(inside), outside: drone(outside) }, lock));
    expect(pool(ann)).toEqual(['inside']);
  });

  test.each([true, false])('scenery hides a target, with wallChecks %s', async (wallChecks) => {
    const { ann } = await stand(field({ ...TRIO, screen: screen(0) }, {}, { limits: { wallChecks } }));
    expect(pool(ann)).toEqual(['left', 'right']);
  });

  test('sight is judged to the target point, and a solid target does not hide itself', async () => {
    const { ann } = await stand(field({ tower: { kind: 'tower', position: [0, 4, -10] }, screen: screen(0) }));
    expect(pool(ann)).toEqual(['tower']);
  });

  test('the dead leave the pool and the revived return', async () => {
    const { sim, ann } = await stand(field(TRIO));
    sim.server.objects.get('middle').setTargetable(false);
    await sim.run(250);
    expect([pool(ann), ann.room.me.softTarget]).toEqual([['left', 'right'], 'right']);
    sim.server.objects.get('middle').setTargetable(true);
    await sim.run(250);
    expect(pool(ann)).toEqual(['left', 'middle', 'right']);
  });

  test('a spawned target joins the pool and can be locked', async () => {
    const { sim, ann } = await stand(field({}));
    const { id } = sim.server.spawn('drone', { position: bearing(0) });
    await sim.run(250);
    expect(pool(ann)).toEqual([id]);
    expect(await sim.settle(ann.room.lock())).toEqual(locked(id));
  });

  test.each([
    ['hostile', 'drone'],
    ['boss', 'boss'],
  ])('the tag %s admits only the %s', async (tag, id) => {
    const objects = { drone: drone(bearing(0)), boss: { kind: 'boss', position: bearing(10) } };
    expect(pool((await stand(field(objects, { tags: [tag] }))).ann)).toEqual([id]);
  });

  test("a player's own team is left out, and having no team leaves nothing out", async () => {
    const objects = {
      red: drone(bearing(0), { data: { team: 'red' } }),
      blue: drone(bearing(10), { data: { team: 'blue' } }),
      stray: drone(bearing(20)),
    };
    const { sim, ann } = await stand(field(objects, { teamKey: 'team' }));
    expect(pool(ann)).toEqual(['blue', 'red', 'stray']);
    ann.onServer.setData({ team: 'red' });
    await sim.run(250);
    expect(pool(ann)).toEqual(['blue', 'stray']);
  });

  test("the world's conditions follow the room's data, even in a resting room", async () => {
    const targetableIf = [() => true, ({ target, data }) => target.id === data.wanted];
    const { sim, ann } = await stand(field(TRIO, { targetableIf }, { data: { wanted: 'left' } }));
    await sim.run(3000);
    expect([pool(ann), sim.asleep]).toEqual([['left'], true]);
    sim.server.setData({ wanted: 'right' });
    await sim.run(250);
    expect(pool(ann)).toEqual(['right']);
  });

  test.each([
    ['lock.targetableIf', (fail) => [{ targetableIf: [fail] }, {}]],
    ['canLock', (fail) => [{}, { canLock: (_room, event) => fail(event) }]],
  ])('a %s that throws has said no, and is logged', async (rule, arrange) => {
    expectErrors('ruleFailed');
    const [lock, rules] = arrange(({ target }) => target.id !== 'middle' || target.nothing.here);
    const { sim, ann } = await stand(field(TRIO, lock), { rules });
    expect(await sim.settle(ann.room.lock('middle'))).toEqual(locked('right'));
    expect(sim.logs).toContainEqual(expect.objectContaining({ event: 'ruleFailed', rule }));
  });
});

describe('the soft lock', () => {
  const objects = {
    central: drone(bearing(0, 15)),
    near: drone(bearing(30, 3)),
    boss: { kind: 'boss', position: bearing(-30, 18) },
  };

  test.each([
    ['central', { angle: 1, distance: 0, priority: 0 }],
    ['near', { angle: 0, distance: 1, priority: 0 }],
    ['boss', { angle: 0, distance: 0, priority: 1 }],
  ])('is the %s one when only that is weighed', async (id, weights) => {
    const { sim, ann } = await stand(field(objects, { weights }));
    expect(ann.room.me.softTarget).toBe(id);
    expect(await sim.settle(ann.room.lock())).toEqual(locked(id));
  });

  test('does not flicker as the head wavers between two, but yields to a clear turn', async () => {
    const { sim, ann } = await stand(field({ a: drone(bearing(-10)), b: drone(bearing(10)) }));
    await enter(sim);
    face(ann, -10);
    await sim.run(500);
    const seen = new Set();
    await sim.run(3000, (nowMs) => {
      face(ann, 1.5 * Math.sin(nowMs / 170));
      seen.add(ann.room.me.softTarget);
    });
    expect([...seen]).toEqual(['a']);
    face(ann, 8);
    expect(await shown(sim, 500, () => ann.room.me.softTarget)).toEqual(['a', 'b']);
  });

  test('reaches every client, while the pool reaches only its player', async () => {
    const { sim, ann } = await stand(field({ ...TRIO, behind: drone(bearing(180)) }));
    const bob = await enter(sim);
    face(bob, 180);
    await sim.run(500);
    expect(bob.room.players.get(ann.id).softTarget).toBe('middle');
    expect(ann.room.players.get(bob.id).softTarget).toBe('behind');
    expect([pool(ann), pool(bob)]).toEqual([['left', 'middle', 'right'], ['behind']]);
  });

  test('follows the head of a lone player, for a few messages and with the room asleep', async () => {
    const { sim, ann } = await stand(field(TRIO));
    await sim.run(3000);
    const before = ann.link.messagesUp;
    await ann.during(2000, (share) => face(ann, 60 * share));
    await sim.run(500);
    expect([ann.room.me.softTarget, pool(ann), sim.asleep]).toEqual(['right', ['right'], true]);
    expect(ann.link.messagesUp - before).toBeLessThan(20);
  });

  test.each([
    ['where they now look', 90, ['roamer']],
    ['where they used to look', 0, []],
  ])('is right for a lone player who turned from nothing to nothing, when a target comes %s', async (_, to, ids) => {
    const { sim, ann, move } = await stand(field({ roamer: drone(bearing(200)) }));
    await ann.during(500, (share) => face(ann, 90 * share));
    await sim.run(2000);
    move('roamer', bearing(to));
    await sim.run(700);
    expect([pool(ann), ann.room.me.softTarget]).toEqual([ids, ids[0] ?? null]);
  });
});

describe('cost', () => {
  test('pools and soft locks let the room sleep, and cost no bytes while nothing changes', async () => {
    const { sim, ann } = await stand(field(TRIO));
    await sim.run(3000);
    const [bytes, calls] = [ann.link.bytesDown + ann.link.bytesUp, sim.totals.calls];
    await sim.run(3000);
    expect([sim.asleep, ann.link.bytesDown + ann.link.bytesUp, sim.totals.calls]).toEqual([true, bytes, calls]);
  });

  test('an eviction changes neither the pool nor a soft lock that hysteresis was holding', async () => {
    const { sim, ann } = await stand(field({ a: drone(bearing(-10)), b: drone(bearing(10)) }));
    const bob = await enter(sim);
    for (const degrees of [-10, 1.5]) {
      face(ann, degrees);
      await sim.run(600);
    }
    await sim.evict();
    face(bob, 90);
    expect(await shown(sim, 800, () => bob.room.players.get(ann.id).softTarget)).toEqual(['a']);
    expect([pool(ann), pool(bob)]).toEqual([['a', 'b'], []]);
    expect(await sim.settle(ann.room.lock())).toEqual(locked('a'));
  });

  test('a world without targets asks no rule, sends nothing for a turn and refuses a lock unsent', async () => {
    const canLock = vi.fn(() => true);
    const world = defineWorld({
      kinds: { floor: FLOOR_KIND },
      objects: { floor: FLOOR },
      spawns: [
        [0, 0, 0],
        [0, 0, -3],
      ],
    });
    const { sim, ann } = await stand(world, { rules: { canLock } });
    const before = [ann.link.bytesUp, ann.link.bytesDown];
    await ann.during(1000, (share) => face(ann, 360 * share));
    expect(await ann.room.lock()).toEqual(refused('NoTarget'));
    expect([ann.link.bytesUp, ann.link.bytesDown]).toEqual(before);

    const eve = await enter(sim, { clientChecks: false });
    face(eve, 180);
    expect(await sim.settle(eve.room.lock(ann.id))).toEqual(refused('NoTarget'));
    expect([ann.room.me.softTarget, pool(ann), canLock.mock.calls]).toEqual([null, [], []]);
  });
});
