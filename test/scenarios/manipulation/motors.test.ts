import { box, cylinder, defineWorld, type KindDefinition, type Rules, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, distance, enter, expectNear, FLOOR, FLOOR_KIND, plus, start } from '../support.ts';

const UP = [0, 1, 0];
const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    mill: {
      shape: box(2, 0.3, 0.05),
      handle: { type: 'wheel', axis: UP, motor: { speed: 0.5 } },
      sockets: { tip: { position: [0.9, 1, 0] } },
    },
    ferry: {
      shape: box(2, 0.1, 2),
      carries: true,
      handle: { type: 'slider', axis: [1, 0, 0], range: [0, 8], motor: { speed: 1 } },
    },
    table: { shape: cylinder(2, 0.1), carries: true, handle: { type: 'wheel', axis: UP, motor: { speed: -0.4 } } },
    dock: { shape: box(2, 3, 3), zone: {} },
    ball: { shape: sphere(0.05), body: { mass: 0.1 }, grab: {} },
    crate: { shape: box(0.3, 0.3, 0.3), body: { mass: 2 } },
  },
  objects: {
    floor: FLOOR,
    mill: { kind: 'mill', position: [0, 0.16, -6] },
    prize: { kind: 'ball', parent: 'mill', socket: 'tip' },
    ferry: { kind: 'ferry', position: [10, 0.05, 0] },
    dock: { kind: 'dock', position: [18, 1.5, 0] },
    table: { kind: 'table', position: [-10, 0.05, 0] },
  },
  holsters: { hip: { position: [0.3, -0.6, 0] } },
  messages: { toServer: { fire: { direction: 'vec3' } } },
});
type Yard = typeof world;

async function yard(rules: Rules<Yard> = {}) {
  const sim = await start(world, { rules, frameHz: 30 });
  const ann = await enter(sim, { latencyMs: 75 });
  const object = (id: string) => sim.server.objects.get(id as never) as NonNullable<ReturnType<typeof find>>;
  const find = () => sim.server.objects.get('mill');
  return { sim, ann, object };
}

describe('a motor', () => {
  test('is drawn smoothly by players and spectators, while the room sleeps and sends nothing', async () => {
    const { sim, ann, object } = await yard();
    const watcher = await sim.watch({ latencyMs: 75 });
    await sim.run(7000);
    const before = { ...sim.totals, bytes: ann.link.bytesDown };
    let last = ann.room.objects.get('ferry')?.travel ?? 0;
    let fullSteps = 0;
    await sim.run(2000, () => {
      const travel = ann.room.objects.get('ferry')?.travel ?? 0;
      if (Math.abs(Math.abs(travel - last) - 1 / 30) < 1e-4) fullSteps++;
      last = travel;
    });
    expect(fullSteps).toBeGreaterThanOrEqual(58);
    expect([sim.asleep, sim.totals.calls, sim.totals.rowsWritten]).toEqual([true, before.calls, before.rowsWritten]);

    await sim.evict();
    await sim.run(70_000);
    for (const room of [ann.room, watcher]) {
      // They are drawn 75 ms and a tick late.
      for (const id of ['ferry', 'prize'] as const)
        expectNear(room.objects.get(id)?.position, object(id).position, 0.13);
      expect(distance(room.objects.get('ferry')?.position ?? [], object('ferry').position)).toBeGreaterThan(0.08);
    }
    const { position } = object('prize');
    expect(sim.server.castRay(plus(position, UP), [0, -1, 0])?.object.id).toBe('prize');
  });

  test('is shot where it is drawn, however long the room has been silent', async () => {
    const hits: unknown[] = [];
    const { sim, ann } = await yard({
      messages: {
        fire: (room, { player, payload }) =>
          hits.push(room.castShot(player, player.head.position, payload.direction)?.object?.id),
      },
    });
    for (const waitMs of [3000, 5000, 40_000]) {
      await sim.run(waitMs);
      await sim.evict();
      const drawn = ann.room.objects.get('prize')?.position ?? [];
      ann.room.send('fire', { direction: plus(drawn, ann.where('head'), -1) });
      await sim.run(200);
    }
    expect(hits).toEqual(['prize', 'prize', 'prize']);
  });

  test('wakes the room to hit a ball in its way, is drawn in step with it, and lets the room sleep again', async () => {
    const { sim, ann, object } = await yard();
    await sim.run(2000);
    // Just behind a blade, so the other is six seconds away.
    const angle = object('mill').travel - 0.3;
    const place = [0.7 * Math.cos(angle), 0.05, -6 - 0.7 * Math.sin(angle)];
    const { id } = sim.server.spawn('ball', { position: place });
    await sim.run(4000);
    expect(sim.asleep).toBe(true);
    await sim.evict();
    let nearest = Infinity;
    await sim.run(3500, () => {
      const [x = 0, , z = 0] = ann.room.objects.get(id)?.position ?? [];
      const travel = ann.room.objects.get('mill')?.travel ?? 0;
      const along = x * Math.cos(travel) - (z + 6) * Math.sin(travel);
      if (Math.abs(along) < 1) nearest = Math.min(nearest, Math.abs(x * Math.sin(travel) + (z + 6) * Math.cos(travel)));
    });
    expect(nearest).toBeCloseTo(0.075, 2);
    expect(distance(object(id).position, place)).toBeGreaterThan(0.2);
    await sim.run(30_000);
    const { calls } = sim.totals;
    await sim.run(14_000);
    expect(sim.totals.calls).toBe(calls);
  });

  test('carries riders through a sleep, an eviction and a crash, at no cost', async () => {
    const { sim, ann, object } = await yard();
    const bob = await enter(sim, { latencyMs: 20 });
    ann.onServer.teleport([-8.7, 0.1, 0]);
    sim.server.spawn('ball', { position: [0, 1, 0] }).attach(ann.id, 'hip');
    await sim.run(8000);
    const bearing = () => {
      const [x, , z] = ann.onServer.head.position;
      const angle = Math.atan2(-z, x + 10) - object('table').travel;
      return [Math.cos(angle), Math.sin(angle), Math.hypot(x + 10, z)];
    };
    const { calls } = sim.totals;
    await sim.run(12_000);
    expect(sim.totals.calls).toBe(calls);
    const first = bearing();
    for (const upset of [() => sim.evict(), () => sim.crash()]) {
      await sim.run(3000);
      await upset();
      await sim.run(5000);
      expectNear(bearing(), first, 0.02);
      expect(ann.onServer.standingOn).toBe('table');
      expectNear(bob.room.players.get(ann.id)?.head.position, ann.where('head'), 0.08);
    }
    await sim.run(8000);
    const later = sim.totals.calls;
    await sim.run(12_000);
    expect(sim.totals.calls).toBe(later);
  });

  test('takes a rider who keeps still into a zone and out of it, on time', async () => {
    const crossings: number[] = [];
    const note: Rules<Yard>['onEnter'] = (_room, { player }) => crossings.push(player?.head.position[0] ?? 0);
    const { sim, ann, object } = await yard({ onEnter: note, onExit: note });
    while (object('ferry').travel > 1) await sim.run(500);
    ann.onServer.teleport(plus(object('ferry').position, [0, 0.05, 0]));
    await sim.run(3000);
    let asleep = 0;
    await sim.run(13_000, () => void (sim.asleep && asleep++));
    expect(crossings).toEqual([expect.closeTo(17, 1), expect.closeTo(17, 0.9)]);
    expect(asleep / 30).toBeGreaterThan(9);
  });

  test('stops with its load while the room is empty, and has it aboard when someone comes', async () => {
    const { sim, ann, object } = await yard();
    const { id } = sim.server.spawn('crate', { position: [-9, 0.26, 0] });
    await sim.run(2000);
    const radius = () => Math.hypot(object(id).position[0] + 10, object(id).position[2]);
    const bearing = () =>
      Math.cos(Math.atan2(-object(id).position[2], object(id).position[0] + 10) - object('table').travel);
    const first = bearing();
    expect(distance(object(id).position, [-9, 0.25, 0])).toBeGreaterThan(0.5);
    ann.room.leave();
    await sim.run(10_000);
    expect(sim.asleep).toBe(true);
    await sim.crash();
    await enter(sim);
    await sim.run(1000);
    expect(radius()).toBeCloseTo(1, 1);
    expect(bearing()).toBeCloseTo(first, 1);
  });

  test('gives up what is in its socket, and keeps to the clock when it is spawned or the room is reset', async () => {
    const { sim, ann, object } = await yard();
    ann.onServer.teleport([0, 0, -6.2]);
    await sim.run(2000);
    ann.pose({ right: at(ann.room.objects.get('prize')?.position ?? []) });
    expect(await sim.settle(ann.right.grab('prize'))).toMatchObject({ ok: true });
    const { id, travel } = sim.server.spawn('mill', { position: [5, 1, 5] });
    expect(travel).toBe(object('mill').travel);
    await sim.run(200);
    expect(ann.room.objects.get(id)?.travel).toBe(ann.room.objects.get('mill')?.travel);
    sim.server.reset();
    await sim.run(500);
    expectNear(ann.room.objects.get('prize')?.position, object('prize').position, 0.08);
    expect(() => object('mill').setTravel(1)).toThrow('setTravel: mill has a motor');
  });

  test('starts with the cargo that the world puts on it, also after a reset', async () => {
    const objects = { ...world.definition.objects, cargo: { kind: 'crate', position: [10, 0.25, 0] } } as const;
    const sim = await start(defineWorld({ ...world.definition, objects }), { frameHz: 30 });
    await enter(sim);
    for (let round = 0; round < 2; round++) {
      await sim.run(1500);
      const [cargo, ferry] = [sim.server.objects.get('cargo'), sim.server.objects.get('ferry')];
      expect(ferry?.travel).toBeGreaterThan(1.2);
      expectNear(cargo?.position, plus(ferry?.position ?? [], [0, 0.2, 0]), 0.05);
      sim.server.reset();
    }
  });

  test('keeps a gondola upright on its wheel, and its rider in a zone, through evictions', async () => {
    const turning = (speed: number) => ({ type: 'wheel', axis: [0, 0, 1], motor: { speed } }) as const;
    const fair = defineWorld({
      kinds: {
        floor: FLOOR_KIND,
        hub: { shape: box(0.2, 0.2, 0.2), handle: turning(0.5) },
        car: { shape: box(1.6, 0.1, 1.6), carries: true, handle: turning(-0.5) },
        cabin: { shape: box(1, 1, 1), zone: {} },
      },
      objects: {
        floor: FLOOR,
        hub: { kind: 'hub', position: [5, 6, 0] },
        car: { kind: 'car', parent: 'hub', position: [0, -5, 1.5] },
        cabin: { kind: 'cabin', parent: 'car', position: [0, 1.5, 0] },
      },
    });
    const heard: string[] = [];
    const sim = await start(fair, {
      frameHz: 30,
      rules: { onEnter: () => heard.push('in'), onExit: () => heard.push('out') },
    });
    const ann = await enter(sim, { latencyMs: 75 });
    const car = () => sim.server.objects.get('car')?.position ?? [];
    ann.onServer.teleport(plus(car(), [0, 0.05, 0]));
    for (let round = 0; round < 4; round++) {
      await sim.run(3500);
      await sim.evict();
      expectNear(ann.onServer.head.position, plus(car(), [0, 1.65, 0]), 0.02);
    }
    expect(heard).toEqual(['in']);
  });

  test('wakes the room to push a player who stands still in its way', async () => {
    const { kinds } = world.definition;
    const ram = { shape: box(0.1, 3, 2), handle: kinds.ferry.handle };
    const objects = { floor: FLOOR, ram: { kind: 'ram', position: [10, 1.5, 0] } } as const;
    const sim = await start(defineWorld({ kinds: { floor: FLOOR_KIND, ram }, objects }), { frameHz: 30 });
    const ann = await enter(sim);
    while ((sim.server.objects.get('ram')?.travel ?? 0) > 0.3) await sim.run(500);
    ann.onServer.teleport([17, 0, 0]);
    await sim.run(4000);
    expect(sim.asleep).toBe(true);
    await sim.evict();
    await sim.run(3400);
    const [ramX = 0] = sim.server.objects.get('ram')?.position ?? [];
    expect(ramX).toBeGreaterThan(17.05);
    expect(ann.onServer.head.position[0]).toBeGreaterThan(ramX);
  });

  const wheel = { type: 'wheel', axis: UP } as const;
  test.each<[Partial<KindDefinition>, string]>([
    [{ handle: { ...wheel, motor: { speed: 0 } } }, 'motor.speed: expected at least 0.001'],
    [{ handle: { ...wheel, motor: { speed: 21 } } }, 'motor.speed: expected a number from -20 to 20'],
    [{ handle: { ...wheel, motor: { speed: 1 } }, grab: {} }, 'grab: expected nothing, since only its motor'],
    [{ handle: { ...wheel, motor: { speed: 1 }, spring: true } }, 'spring: expected nothing, since only its motor'],
    [{ handle: { ...wheel, spring: { durationMs: 0 } } }, 'spring.durationMs: expected a number from 1'],
  ])('refuses %j', (keys, message) => {
    expect(() => defineWorld({ kinds: { it: { shape: box(1, 1, 1), ...keys } }, objects: {} })).toThrow(message);
  });
});

describe("a motor is drawn where the room's clock has it", () => {
  type Scene = Awaited<ReturnType<typeof yard>>;
  const stir = ({ ann }: Scene) => ann.walk([0.3, 0, 0], 300);
  const jump = (byMs: number, asleep: boolean) => async (scene: Scene) => {
    if (!asleep) await stir(scene);
    expect(scene.sim.asleep).toBe(asleep);
    scene.sim.jumpClock(byMs);
    await stir(scene);
  };

  test.each<[string, (scene: Scene) => Promise<void>]>([
    ['after it jumps forwards', jump(70_000, false)],
    ['after it jumps back', jump(-3_600_000, false)],
    ['after it jumps forwards in a sleep', jump(3_600_000, true)],
    ['after it jumps back in a sleep', jump(-2000, true)],
    [
      'when the last frames before a sleep were held up',
      async ({ sim, ann }) => {
        ann.link.stall(6000, 'down');
        sim.server.spawn('ball', { position: [0, 0.3, 2] });
      },
    ],
    [
      'when every frame since the snapshot has waited in a queue',
      async ({ sim, ann }) => {
        sim.server.setData({ text: 'x'.repeat(2000) } as never);
        ann.link.downBytesPerSecond = 400;
        ann.link.cut(100);
      },
    ],
  ])('%s', async (_, upset) => {
    const sim = await start(world, { frameHz: 30, relays: true });
    const ann = await enter(sim, { latencyMs: 75 });
    const watcher = await sim.watch();
    await sim.run(6000);
    await upset({ sim, ann } as Scene);
    await sim.run(20_000);
    await sim.evict();
    const expectInStep = (rooms: (typeof ann.room | typeof watcher)[], most: number): void => {
      for (const { objects } of rooms)
        expectNear(objects.get('prize')?.position, sim.server.objects.get('prize')?.position ?? [], most);
    };
    expectInStep([ann.room, watcher], 0.1);
    // A relay errs on the early side when it guesses the time of a still room.
    expectInStep([await sim.watch()], 0.15);
  });
});

test.each([0, 100])(
  'a timed spring takes its time, and is never drawn going back, at %i ms each way',
  async (latencyMs) => {
    const handle = { type: 'slider', axis: [1, 0, 0], range: [0, 0.5], spring: { durationMs: 1500 } } as const;
    const sim = await start(
      defineWorld({
        kinds: { bolt: { shape: box(0.1, 0.1, 0.1), grab: {}, handle } },
        objects: { bolt: { kind: 'bolt', position: [0, 1.2, -0.5] } },
      }),
    );
    const ann = await enter(sim, { latencyMs });
    ann.pose({ right: at([0, 1.2, -0.43]) });
    await sim.settle(ann.right.grab('bolt'));
    await ann.move('right', [0.6, 1.2, -0.43], 400);
    await sim.run(300);
    void ann.right.release();
    const drawn: number[] = [];
    await sim.run(2500, () => drawn.push(ann.room.objects.get('bolt')?.travel ?? 0));
    expect(drawn[0]).toBeCloseTo(0.5, 1);
    expect(drawn.findIndex((travel) => travel < 0.001) / 0.09 - 2 * latencyMs).toBeCloseTo(1530, -2.2);
    expect(Math.max(...drawn.slice(1).map((travel, i) => travel - (drawn[i] as number)))).toBeLessThan(1e-4);
  },
);
