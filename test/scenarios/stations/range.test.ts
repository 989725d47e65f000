import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { pointing, ROUND_TRIPS, visit } from './visit.ts';

describe.each(ROUND_TRIPS)('at %i ms round trip', (roundTripMs) => {
  test('a spear sticks in the moving target and rides with it, and the target then rests', async () => {
    const { run, holder, observer, join, server, finish } = await visit(roundTripMs, [3.4, -1.5]);
    const start = [...server('target').position];
    await run(500);
    expect([...server('target').position]).toEqual(start);

    await holder.take('right', 'spear');
    await holder.move('right', [3.7, 1.6, -1.9], pointing([0, 0, 0], [0, 0, -1]));
    await holder.letGo('right', { linear: [0, 1, -16] });
    await run(400);
    expect(server('spear').attachedTo).toBe('target');
    const late = await join();
    for (const { room } of [holder, observer, late]) {
      const gap = () =>
        vec3.subtract([0, 0, 0], room.objects.get('spear').position, room.objects.get('target').position);
      const before = { gap: gap(), x: room.objects.get('target').position[0] };
      await run(300);
      expect(Math.abs(room.objects.get('target').position[0] - before.x)).toBeGreaterThan(0.005);
      expect(vec3.distance(gap(), before.gap)).toBeLessThan(0.002);
    }
    await finish();
    expect(server('target').data).toMatchObject({ hits: 1, moving: false });
  });

  test('a rifle is steered by two hands and fires only for its holder', async () => {
    const { run, holder, observer, join, server, finish } = await visit(roundTripMs, [2.45, -1.6]);
    const shots = [];
    observer.room.on('message', ({ payload }) => shots.push(payload));
    expect(await holder.ask(holder.room.hands.right.interact('rifle'))).toEqual({ ok: false, reason: 'Unavailable' });

    await holder.take('right', 'rifle', [2.51, 0.97, -2.25]);
    await holder.move('right', [2.6, 1.4, -1.8], pointing([0, 0, 0], [0, 0, -1]));
    await holder.take('left', 'rifle', [2.6, 1.41, -2.06]);
    const late = await join();
    expect(late.room.objects.get('rifle')).toMatchObject({ heldBy: holder.id, heldWith: ['right', 'left'] });
    expect(await observer.ask(observer.room.hands.right.interact('rifle'))).toEqual({ ok: false, reason: 'Claimed' });

    // Only the front hand moves, to follow the target.
    await run(600, () => {
      const [x, , z] = holder.room.objects.get('target').position;
      const aim = vec3.normalize([0, 0, 0], [x - 2.6, 0, z + 1.8]);
      vec3.scaleAndAdd(holder.poses.left.position, [2.6, 1.41, -1.8], aim, 0.26);
    });
    expect(await holder.ask(holder.room.hands.right.interact())).toEqual({ ok: true, target: 'rifle' });
    expect(server('target').data.hits).toBe(1);
    expect(shots).toHaveLength(1);
    expect(shots[0].to[0]).toBeGreaterThan(3.3);
    await holder.letGo('left');
    await holder.letGo('right');
    await finish();
  });

  test('a nocked arrow is reserved for the archer, and flies when the string is let go', async () => {
    const { run, holder, observer, join, server, finish } = await visit(roundTripMs, [4.3, -1.5]);
    await holder.take('left', 'bow');
    await holder.move('left', [4.2, 1.5, -2.2], pointing([0, 0, 0], [0, 0.03, -1]));
    await run(roundTripMs);
    expect(server('arrow')).toMatchObject({ heldBy: null, claimedBy: holder.id });
    await observer.move('left', [...server('arrow').position]);
    expect(await observer.ask(observer.room.hands.left.grab('arrow'))).toEqual({ ok: false, reason: 'Claimed' });

    await holder.take('right', 'string');
    const [x, y, z] = holder.poses.right.position;
    await holder.move('right', [x, y, z + 0.4]);
    const late = await join();
    expect(late.room.objects.get('string').travel).toBeCloseTo(0.4, 1);
    expect(late.room.objects.get('arrow')).toMatchObject({ attachedTo: 'string', claimedBy: holder.id });

    for (let i = 0; i < 100 && Math.abs(server('target').position[0] - 4.1) > 0.2; i++) await run(100);
    await holder.letGo('right');
    await run(500);
    expect(server('arrow')).toMatchObject({ attachedTo: 'target', claimedBy: null });
    expect(server('string').travel).toBe(0);
    await run(1000);
    expect(server('arrow2')).toMatchObject({ attachedTo: 'string', claimedBy: holder.id });
    await holder.letGo('left');
    await finish();
    expect(server('arrow2').claimedBy).toBeNull();
  });

  test('a crate survives a short drop, breaks when hurled at the floor, and comes back', async () => {
    const { sim, run, holder, observer, join, server, finish } = await visit(roundTripMs, [0.9, -2.8]);
    const ofKind = (room, kind) => [...room.objects.values()].filter((object) => object.kind === kind);
    const impacts = [];
    observer.room.on('impact', (impact) => impacts.push(impact));
    await holder.take('right', 'crate', [0.9, 0.96, -3.5]);
    await holder.move('right', [0.9, 1.16, -3.5]);
    await holder.letGo('right');
    await run(800);
    expect(server('crate').health).toBe(8);
    expect(impacts[0]).toMatchObject({ object: 'crate', other: 'plinth' });

    await holder.take('right', 'crate', [1.14, 0.8, -3.5]);
    await holder.take('left', 'crate', [0.66, 0.8, -3.5]);
    await run(500, () => {
      for (const { position } of [holder.poses.left, holder.poses.right]) position[1] += 0.015;
    });
    await holder.letGo('left');
    await holder.letGo('right', { linear: [0, -9, -8] });
    await run(500);
    expect(server('crate')).toBeUndefined();
    const late = await join();
    expect(ofKind(late.room, 'plank')).toHaveLength(6);
    await run(5000);
    await finish();
    expect(ofKind(sim.server, 'plank')).toEqual([]);
    expect(ofKind(sim.server, 'crate').map(({ health }) => health)).toEqual([8]);
  });
});
