import { defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, distance, enter, expectNear, refused, start, yaw } from '../support.ts';
import { enterForger, type Outgoing } from './forge.ts';
import { yard } from './yard.ts';

describe('a sample', () => {
  test('is accepted up to 1.5 m from the eyes', async () => {
    const sim = await start(yard());
    const [ann] = [await enter(sim), await enter(sim)];
    for (const [x, accepted, valid] of [
      [1.49, 1.49, true],
      [1.52, 1.49, false],
      [1.2, 1.2, true],
    ] as const) {
      ann.pose({ right: at([x, 1.6, 0]) });
      await sim.run(100);
      expectNear(ann.onServer.right?.position, [accepted, 1.6, 0], 0.001);
      expect(ann.right.valid).toBe(valid);
    }
  });

  test('that sinks up to 0.1 m into a table rests on it, and a deeper one is refused', async () => {
    const sim = await start(yard());
    const [ann, bob] = [await enter(sim), await enter(sim)];
    ann.pose({ left: at([-0.8, 0.71, 0.2]) });
    await sim.run(400);
    expectNear(bob.room.players.get(ann.id)?.left?.position, [-0.8, 0.8, 0.2], 0.02);
    expect(ann.onServer.left?.position[1]).toBeGreaterThanOrEqual(0.8);
    expectNear(ann.room.me.left?.position, [-0.8, 0.71, 0.2], 0);
    ann.pose({ left: at([-0.8, 0.68, -0.2]) });
    await sim.run(100);
    expect(ann.left.valid).toBe(false);
    expectNear(ann.onServer.left?.position, [-0.8, 0.8, 0.2], 0.02);
  });

  test('is not blocked by a loose object, or by one that the player holds', async () => {
    const sim = await start(yard());
    const ann = await enter(sim);
    await ann.take('orb');
    ann.pose({ left: at([0.6, 0.8, -0.8]) });
    await sim.run(100);
    expectNear(ann.onServer.left?.position, [0.6, 0.8, -0.8]);
    ann.pose({ left: at([-0.6, 0.8, -0.8]) });
    await sim.run(100);
    expectNear(ann.onServer.left?.position, [-0.6, 0.8, -0.8]);
  });

  test('that is refused taints its own source alone, keeps the grip, and counts as contact', async () => {
    const sim = await start(yard());
    const eve = await enterForger(sim);
    await eve.take('orb');
    eve.pose({ right: at([9, 1, 0]) });
    await sim.run(2000);
    expect(sim.server.objects.get('orb')?.heldBy).toBe(eve.id);
    expectNear(sim.server.objects.get('orb')?.position, [0.3, 1.2, -0.4]);
    expect(await sim.settle(eve.right.interact())).toEqual(refused('InvalidPose'));
    expect((await eve.take('spare', 'left')).ok).toBe(true);
    eve.pose({ right: at([0.3, 1.2, 0]) });
    expect((await sim.settle(eve.right.interact())).ok).toBe(true);
  });

  test('is never refused for its speed', async () => {
    const sim = await start(yard());
    const ann = await enter(sim);
    await ann.take('orb');
    for (const z of [0.3, -0.4, 0.9, -0.9]) {
      ann.pose({ right: at([0.3, 1.2, z]) });
      await sim.run(45);
      expectNear(sim.server.objects.get('orb')?.position, [0.3, 1.2, z]);
    }
  });

  test.each([
    ['null', null],
    ['zeros', at([0, 0, 0], [0, 0, 0, 0])],
    ['NaN', at([Number.NaN, 1, 0])],
    ['an infinite rotation', at([0, 1, 0], [Infinity, 0, 0, 1])],
  ])('of %s counts as untracked, and leaves the other hand alone', async (_name, lost) => {
    const sim = await start(yard());
    const [ann, bob] = [await enter(sim), await enter(sim)];
    await ann.take('orb');
    ann.pose({ left: lost });
    await ann.move('right', [0.5, 1.5, 0], 700);
    await sim.run(300);
    expect(bob.room.players.get(ann.id)?.left).toBeNull();
    expectNear(bob.room.objects.get('orb')?.position, [0.5, 1.5, 0]);
    expect(await sim.settle(ann.left.grab('spare'))).toEqual(refused('InvalidPose'));
  });

  test('may flip its quaternion, repeat its time stamp or come 260 ms late', async () => {
    const sim = await start(yard());
    const [ann, bob] = [await enter(sim), await enter(sim)];
    await ann.take('orb');
    const turned = yaw(1);
    ann.pose({ right: at([0.3, 1.2, -0.4], turned) });
    await sim.run(400);
    let sign = 1;
    for (let round = 0; round < 3; round++) {
      await sim.run(200, () => {
        sign = -sign;
        ann.pose(
          {
            right: at(
              [0.3, 1.2, -0.4],
              turned.map((part) => part * sign),
            ),
          },
          { timeMs: 5 },
        );
        expect(Math.abs(bob.room.objects.get('orb')?.rotation[1] ?? 0)).toBeCloseTo(Math.sin(0.5), 2);
      });
      sim.setFrames(ann.room, false);
      await sim.run(260);
      sim.setFrames(ann.room, true);
    }
    expect(ann.right.held).toBe('orb');
  });

  test('at an absurd distance harms nobody', async () => {
    const sim = await start(yard());
    const [eve, bob] = [await enter(sim), await enter(sim)];
    await sim.run(300, (nowMs) => {
      const far = Math.sin(nowMs) * 1e200;
      eve.pose({ head: at([far, 1.6, 0]), left: at([0, -far, 1e9]) });
    });
    eve.pose({ head: at([0, 1.6, 0]), left: at([0, 1, 0]) });
    await sim.run(2000);
    expect([eve.room.status, bob.room.status]).toEqual(['connected', 'connected']);
    expectNear(bob.room.players.get(eve.id)?.left?.position, [0, 1, 0]);
  });
});

describe('a packet that makes no sense', () => {
  const faults: Record<string, (outgoing: Outgoing) => void> = {
    'lacks the acting source': ({ packet }) => {
      packet.active &= ~2;
      packet.tracked &= ~2;
    },
    'names a source that the player does not have': ({ packet }) => {
      packet.active |= 1 << 5;
    },
    'holds no source': ({ packet }) => {
      packet.active = 0;
      packet.tracked = 0;
    },
    'has a sample of a source that it says is off': ({ packet }) => {
      packet.active &= ~1;
    },
  };
  test.each(Object.entries(faults))('is thrown out if it %s', async (_name, fault) => {
    const sim = await start(yard());
    const eve = await enterForger(sim);
    await eve.take('spare', 'left');
    eve.edit = fault;
    eve.pose({ left: at([0, 1, 0]) });
    const answer = eve.right.grab('orb');
    eve.edit = null;
    eve.pose({ left: at([-0.3, 1.2, -0.4]) });
    sim.setFrames(eve.room, false);
    expect(await sim.settle(answer)).toEqual(refused('InvalidPose'));
    expectNear(eve.onServer.left?.position, [-0.3, 1.2, -0.4]);
    expect(eve.onServer.held('left')?.id).toBe('spare');
    expect((await eve.take('orb')).ok).toBe(true);
  });

  test('with a zero quaternion is refused for that source only', async () => {
    const sim = await start(yard());
    const eve = await enterForger(sim);
    eve.edit = ({ packet }) => void packet.poses[1]?.rotation.fill(0);
    expect(await eve.take('orb')).toEqual(refused('InvalidPose'));
    expect((await eve.take('spare', 'left')).ok).toBe(true);
  });
});

describe('sources', () => {
  test('a further source grabs like a hand, and others see it', async () => {
    const sim = await start(yard());
    const [ann, bob] = [await enter(sim), await enter(sim)];
    ann.pose({ gaze: at([0.3, 1.2, 0.5]) });
    expect(await sim.settle(ann.room.hands.gaze.grab())).toEqual({ ok: true, target: 'orb' });
    await sim.run(300);
    expect(bob.room.objects.get('orb')?.heldWith).toEqual(['gaze']);
    expectNear(bob.room.players.get(ann.id)?.pose('gaze')?.position, [0.3, 1.2, 0.5]);
  });

  test('number eight at most, and all can hold at once, through an eviction and for a late joiner', async () => {
    const names = ['left', 'right', 's2', 's3', 's4', 's5', 's6', 's7'];
    const place = (index: number, y: number) => [index * 0.25 - 0.9, y, -0.4];
    const definition = {
      kinds: { orb: { shape: sphere(0.05), grab: {} } },
      objects: Object.fromEntries(names.map((name, index) => [name, { kind: 'orb', position: place(index, 1.2) }])),
      sources: names.slice(2),
    };
    expect(() => defineWorld({ ...definition, sources: [...definition.sources, 's8'] })).toThrow(/^sources: .* to 6/);
    const sim = await start(defineWorld(definition));
    const ann = await enter(sim);
    const raise = (y: number) => ann.pose(Object.fromEntries(names.map((name, index) => [name, at(place(index, y))])));
    raise(1.2);
    await enter(sim);
    await sim.evict();
    const answers = await sim.settle(Promise.all(names.map((name) => ann.room.hands[name].grab(name))));
    expect(answers).toEqual(names.map((target) => ({ ok: true, target })));
    const late = await enter(sim);
    raise(1.5);
    await sim.run(400);
    for (const [index, name] of names.entries()) {
      expect(late.room.objects.get(name)?.heldWith).toEqual([name]);
      expectNear(late.room.objects.get(name)?.position, place(index, 1.5));
    }
  });

  test('turning one off and on does not disturb another', async () => {
    const sim = await start(yard());
    const [ann, bob] = [await enter(sim), await enter(sim)];
    await ann.take('orb');
    ann.left.enabled = false;
    await ann.move('right', [0.6, 1.4, 0], 300);
    await sim.run(300);
    expect(bob.room.players.get(ann.id)?.left).toBeNull();
    expectNear(bob.room.objects.get('orb')?.position, [0.6, 1.4, 0]);
    ann.left.enabled = true;
    expect((await ann.take('spare', 'left')).ok).toBe(true);
    expect(ann.right.held).toBe('orb');
  });

  test("the rules override one source's limits, the client reads them, and they last through a sleep", async () => {
    const sim = await start(yard());
    const ann = await enter(sim);
    ann.onServer.setLimits('right', { maxOriginDistance: 5 });
    await sim.run(50);
    await sim.evict();
    expect([ann.left.limits.maxOriginDistance, ann.right.limits.maxOriginDistance]).toEqual([1.5, 5]);
    ann.pose({ left: at([0, 1.6, 4]), right: at([0, 1.6, 4]) });
    await enter(sim);
    expectNear(ann.onServer.right?.position, [0, 1.6, 4]);
    expect(distance(ann.onServer.left?.position ?? [0, 0, 0], [0, 1.6, 4])).toBeGreaterThan(2);
  });

  test.each([10, 30, 60])('packets go at a poseHz of %i, while what is held moves every frame', async (poseHz) => {
    const sim = await start(yard({ poseHz, focusHz: 5 }));
    const ann = await enter(sim);
    await ann.take('orb');
    const before = ann.link.messagesUp;
    await ann.during(2000, (share) => {
      expectNear(ann.room.objects.get('orb')?.position, ann.where('right'), 1e-6);
      ann.pose({ right: at([0.3, 1.2, share - 0.4]) });
    });
    expect(Math.abs(ann.link.messagesUp - before - 2 * poseHz)).toBeLessThanOrEqual(2);
  });
});
