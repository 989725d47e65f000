import { quat, vec3 } from 'gl-matrix';
import { box, compound, cylinder, defineWorld, type Rules, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { type Actor, at, copy, distance, enter, expectNear, plus, start, yaw } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: { shape: box(2000, 0.2, 60) },
    cart: { shape: box(8, 0.2, 4), carries: true },
    rail: { shape: box(0.05, 2.2, 4) },
    tunnel: { shape: box(0.1, 3, 4) },
    lift: {
      shape: box(2, 0.1, 2),
      carries: true,
      grab: {},
      handle: { type: 'slider', axis: [0, 1, 0], range: [0, 20] },
    },
    plate: { shape: compound([{ shape: box(1, 0.01, 1) }]), carries: true },
    puck: { shape: cylinder(0.04, 0.008), body: { mass: 0.05 } },
    ball: { shape: sphere(0.06), body: { mass: 0.2 }, grab: {} },
    torch: { shape: box(0.1, 0.1, 0.1), grab: {} },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    cart: { kind: 'cart', position: [0, 0.15, 0] },
    back: { kind: 'rail', parent: 'cart', position: [-3.9, 1.2, 0] },
    tunnel: { kind: 'tunnel', position: [0, 2, 20] },
    lift: { kind: 'lift', position: [0, 0.05, -10] },
    plate: { kind: 'plate', position: [0, 1, 10] },
    puck: { kind: 'puck', position: [0.1, 1.009, 10] },
    ball: { kind: 'ball', position: [-1.3, 0.31, 0] },
    torch: { kind: 'torch', parent: 'cart', position: [1.5, 1.1, -0.5] },
  },
  spawns: [
    [-1.5, 0.25, 0],
    [1.5, 0.25, 0],
    [0, 0, 6],
  ],
  playerBody: {},
  messages: { toServer: { fire: { direction: 'vec3' } } },
  limits: { maxMoveSpeed: 4, maxThrowSpeed: 7 },
});
type Rider = Actor<typeof world>;
const LINK = { latencyMs: 75, jitterMs: 20 };

async function line(rules: Rules<typeof world> = {}) {
  const drive = { speed: 0, wanted: 0, turn: 0, angle: 0 };
  const sim = await start(world, {
    rules: {
      ...rules,
      onTick(room, { deltaMs }) {
        const cart = room.objects.get('cart');
        drive.speed += Math.max(-0.15, Math.min(0.15, drive.wanted - drive.speed));
        drive.angle += (drive.turn * deltaMs) / 1000;
        if (!cart || (drive.speed === 0 && drive.turn === 0)) return;
        cart.steer({ position: plus(cart.position, [drive.speed, 0, 0], deltaMs / 1000), rotation: yaw(drive.angle) });
        room.stayAwake(100);
      },
    },
  });
  const [ann, bob, cat] = [await enter(sim, LINK), await enter(sim, LINK), await enter(sim, LINK)];
  const corrections = [ann, bob, cat].map((actor) => actor.log('corrected'));
  async function go(wanted: number, turn = 0) {
    Object.assign(drive, { wanted, turn });
    sim.server.stayAwake(100);
    await sim.run(2500);
  }
  return { sim, ann, bob, cat, go, corrections };
}

/** A point in the cart's frame, as a room has the cart. */
function onCart(room: Pick<Rider['room'], 'objects'> | Rider['sim']['server'], point: ArrayLike<number> = []) {
  const cart = room.objects.get('cart');
  const back = quat.conjugate([0, 0, 0, 1], [...(cart?.rotation ?? [])]);
  return copy(vec3.transformQuat([0, 0, 0], plus(point, cart?.position ?? [], -1), back));
}

describe('on a cart at 8 m/s, at 150 ms', () => {
  test.each([0, 0.6])('everyone draws the riders, and what they hold, in place, turning at %f rad/s', async (turn) => {
    const { sim, ann, bob, cat, go, corrections } = await line();
    await bob.take('torch');
    await sim.run(500);
    const places = () =>
      [ann, bob, cat].flatMap(({ room }) => [
        onCart(room, room.players.get(ann.id)?.head.position),
        onCart(room, room.players.get(bob.id)?.head.position),
        onCart(room, room.objects.get('torch')?.position),
      ]);
    const before = places();
    let worst = 0;
    const watch = () => (worst = Math.max(worst, ...places().map((place, i) => distance(place, before[i]))));
    await go(8, turn);
    await sim.run(3000, watch);
    if (process.env.FIGURES) console.log('worst', turn, worst);
    expect(worst).toBeLessThan(0.01);
    expect(sim.server.objects.get('cart')?.position[0]).toBeGreaterThan(30);
    expectNear(onCart(sim.server, ann.onServer.head.position), before[0]);
    expect([ann, bob, cat].map(({ id }) => cat.room.players.get(id)?.standingOn)).toEqual(['cart', 'cart', null]);
    const late = await sim.join(LINK);
    expectNear(onCart(late, late.players.get(ann.id)?.head.position), before[0], 0.01);
    expect(corrections.flat()).toEqual([]);
  });

  test('a still rider sends nothing but echoes, and the room sleeps once the cart stops', async () => {
    const { sim, ann, go } = await line();
    await go(8);
    const { messagesUp } = ann.link;
    await sim.run(10_000, () => ann.pose({}));
    expect(ann.link.messagesUp - messagesUp).toBeLessThanOrEqual(5);
    await go(0);
    await sim.run(5000);
    expect(sim.asleep).toBe(true);
    await sim.evict();
    await go(8);
    expectNear(onCart(sim.server, ann.onServer.head.position), [-1.5, 1.7, 0]);
  });

  test('riders pass a ball to and fro with their hands, and catch it as they see it', async () => {
    const hits: string[] = [];
    const { sim, ann, bob, cat, go } = await line({ onHit: (_room, { player }) => hits.push(player.id) });
    await go(8);
    await ann.walk([0, -0.7, 0], 400);
    expect(await ann.take('ball')).toMatchObject({ ok: true });
    await ann.walk([0, 0.7, 0], 400);
    let worst = 0;
    for (let pass = 0; pass < 10; pass++) {
      const [from, to, way] = pass % 2 === 0 ? [ann, bob, 1] : [bob, ann, -1];
      const hand = (actor: Rider, offset: number[]) => actor.pose({ right: at(plus(actor.where('head'), offset)) });
      await from.during(300, () => hand(from, [0, -0.5, 0.4]));
      await from.during(100, (share) => hand(from, [0.45 * way * share, -0.5 + 0.28 * share, 0.4]));
      const thrown = from.right.release();
      let caught: Promise<unknown> | undefined;
      await sim.run(1500, () => {
        if (caught) return;
        for (const { room } of [from, to, cat])
          worst = Math.max(worst, Math.abs(onCart(room, room.objects.get('ball')?.position)[0]));
        const ball = to.room.objects.get('ball')?.position ?? [];
        if (distance(ball, to.where('head')) > 0.8) return;
        to.pose({ right: at(ball) });
        caught = to.right.grab('ball');
      });
      expect([await thrown, await caught]).toMatchObject([{ ok: true }, { ok: true }]);
    }
    expect(worst).toBeLessThan(1.6);
    expect(hits).toEqual([]);
  });

  test('a rider takes by pointing, drops at their own feet, and teleports along the deck', async () => {
    const { sim, ann, go } = await line();
    await go(8);
    const origin = ann.where('right');
    const direction = plus(ann.room.objects.get('ball')?.position ?? [], origin, -1);
    ann.pose({ right: { ...at(origin), aim: { origin, direction } } });
    expect(await sim.settle(ann.right.grab('ball'))).toMatchObject({ ok: true });
    await sim.run(300);
    const [x] = onCart(sim.server, sim.server.objects.get('ball')?.position);
    void ann.right.cancel();
    await sim.run(2000, () => expect(onCart(ann.room, ann.room.objects.get('ball')?.position)[0]).toBeCloseTo(x, 0.7));
    await sim.settle(ann.room.teleport(plus(ann.room.objects.get('cart')?.position ?? [], [3, 0.1, 1])));
    await sim.run(1000, () => ann.pose({}));
    expectNear(onCart(sim.server, ann.onServer.head.position), [3, 1.7, 1], 0.02);
  });

  test('the speed limit counts from the deck, whose walls still stop the eyes', async () => {
    const { sim, ann, bob, go, corrections } = await line();
    await go(8);
    await ann.walk([5, 0, 0], 1500);
    await sim.run(300);
    expectNear(onCart(sim.server, ann.onServer.head.position), [3.5, 1.7, 0]);
    expect(corrections[0]).toEqual([]);
    await ann.walk([-7, 0, 0], 350);
    expect(onCart(sim.server, ann.onServer.head.position)[0]).toBeGreaterThan(0);
    await bob.walk([-5.55, 0, 0], 2000);
    await sim.run(300);
    expect(onCart(sim.server, bob.onServer.head.position)[0]).toBeGreaterThan(-3.9);
  });

  test('a player steps on as it passes, and off again', async () => {
    const { sim, cat, go, corrections } = await line();
    cat.onServer.teleport([30, 0, 2.2]);
    await go(8);
    while ((cat.room.objects.get('cart')?.position[0] ?? 0) < 28) await sim.run(10);
    await cat.walk([0, 0.25, -1], 400);
    await sim.run(500);
    expect(cat.onServer.standingOn).toBe('cart');
    expectNear(onCart(sim.server, cat.onServer.head.position), onCart(cat.room, cat.where('head')));
    await cat.walk([0, 0, 1.5], 600);
    await sim.run(1500);
    expect(cat.onServer.standingOn).toBeNull();
    expectNear(cat.onServer.head.position, cat.where('head'));
    expect(corrections[2]).toEqual([]);
  });

  test('a rider whose link drops is carried on, and resumes in place', async () => {
    const { sim, ann, go } = await line();
    await go(8);
    ann.link.cut(2000);
    await sim.run(8000, () => ann.pose({}));
    expect(ann.room.status).toBe('connected');
    expectNear(onCart(ann.room, ann.where('head')), [-1.5, 1.7, 0], 0.02);
    expectNear(onCart(sim.server, ann.onServer.head.position), [-1.5, 1.7, 0], 0.02);
  });

  test('shots and throws hit riders, from the deck and from the ground', async () => {
    const parts: (string | null | undefined)[] = [];
    const { sim, ann, bob, cat, go } = await line({
      onHit: (_room, { player, part }) => parts.push(player.id + part),
      messages: {
        fire(room, { player, payload }) {
          const hit = room.castShot(player, player.head.position, payload.direction, { ignore: ['back'] });
          parts.push(`${hit?.player?.id}${hit?.part}`);
        },
      },
    });
    await ann.walk([0, -0.7, 0], 400);
    await ann.take('ball');
    await ann.walk([0, 0.7, 0], 400);
    await go(8);
    for (const shooter of [ann, cat]) {
      const head = shooter.room.players.get(bob.id)?.head.position ?? [];
      shooter.room.send('fire', { direction: plus(head, shooter.where('head'), -1) });
      await sim.run(200);
    }
    await ann.during(300, () => ann.pose({ right: at(plus(ann.where('head'), [0.5, 0, 0])) }));
    void ann.right.release({ linear: [6.5, 0.5, 0] });
    await sim.run(2000);
    expect(parts).toEqual(['@2head', '@2head', '@2torso']);
    expect(Math.abs(onCart(sim.server, sim.server.objects.get('ball')?.position)[0])).toBeLessThan(1.5);
  });
});

describe('a deck', () => {
  test('does not carry eyes through a wall', async () => {
    const { sim, ann, go } = await line();
    ann.room.on('corrected', ({ position }) => ann.shift(plus(position, ann.where('head'), -1)));
    sim.server.objects.get('tunnel')?.move({ position: [20, 2, 0] });
    await go(8);
    await sim.run(3000, () => ann.pose({}));
    expect(ann.onServer.head.position[0]).toBeLessThan(20);
    expect(ann.onServer.standingOn).toBeNull();
    expectNear(ann.where('head'), ann.onServer.head.position, 0.2);
  });

  test('that is a handle lifts a rider and an NPC, but not whoever holds it', async () => {
    const { sim, ann, bob } = await line();
    ann.onServer.teleport([0.5, 0.1, -10]);
    const npc = sim.server.addNpc('porter', { place: [-0.5, 0.1, -10] });
    await sim.run(500);
    sim.server.objects.get('lift')?.setTravel(12, 2000);
    await sim.run(3000, () => {
      const height = bob.room.objects.get('lift')?.position[1] ?? 0;
      for (const id of [ann.id, npc.id])
        expect(bob.room.players.get(id)?.head.position[1]).toBeCloseTo(height + 1.65, 2);
    });
    expectNear(ann.where('head'), [0.5, 13.7, -10]);
    await ann.walk([0, -0.8, 0], 400);
    expect(await ann.take('lift')).toMatchObject({ ok: true });
    await ann.move('right', plus(ann.where('right'), [0, 0.2, 0]), 200);
    await sim.run(2000);
    expect(sim.server.objects.get('lift')?.travel).toBeCloseTo(12.2, 1);
  });

  test('takes its riders along when it is moved at once, and lets them go when it is destroyed', async () => {
    const { sim, ann, bob } = await line();
    sim.server.objects.get('cart')?.move({ position: [100, 0.15, 0] });
    await sim.run(1000, () => ann.pose({}));
    expectNear(ann.where('head'), [98.5, 1.85, 0]);
    sim.server.objects.get('cart')?.destroy();
    await ann.walk([0, 0, 1], 1000);
    await sim.run(500);
    expectNear(bob.room.players.get(ann.id)?.head.position, [98.5, 1.85, 1]);
    expect(ann.onServer.standingOn).toBeNull();
  });

  test('must be solid', () => {
    const define = (more: object) =>
      defineWorld({ kinds: { raft: { shape: box(1, 1, 1), carries: true, ...more } }, objects: {} });
    expect(() => define({ body: { mass: 1 } })).toThrow(/kinds.raft.body/);
    expect(() => define({ solid: false })).toThrow(/kinds.raft.solid/);
  });
});

test.each([
  [[0, 0.5, 0], 0.005],
  [[0, 3, 0], 0.005],
  [[2, 0, 0], 0.005],
  [[2, 2, 0], 0.005],
  // From rest to this speed in one tick is 24 g.
  [[0, 8, 0], 0.02],
])('a thin puck on a thin plate is carried from the first steer, at %j m/s', async (velocity, tolerance) => {
  for (const restMs of [0, 5000]) {
    let ticks = -1;
    let worst = 0;
    const sim = await start(world, {
      rules: {
        onTick(room, { deltaMs }) {
          const [plate, puck] = [room.objects.get('plate'), room.objects.get('puck')];
          if (ticks < 0 || !plate || !puck) return;
          worst = Math.max(worst, distance(plus(puck.position, plate.position, -1), [0.1, 0.009, 0]));
          plate.steer({ position: plus(plate.position, velocity, deltaMs / 1000) });
          ticks++;
          room.stayAwake(100);
        },
      },
    });
    await sim.join();
    await sim.run(restMs);
    if (restMs > 0) await sim.evict();
    ticks = 0;
    sim.server.stayAwake(100);
    await sim.run(1000);
    expect(ticks).toBeGreaterThan(25);
    expect(worst).toBeLessThan(tolerance);
  }
});

test.each([0, 250])('cargo that has never moved rides from the first tick, among %d other objects', async (others) => {
  const crate = { shape: box(0.3, 0.2, 0.3), body: { mass: 2, friction: 1 } };
  const cart = { shape: box(2.4, 0.1, 2.4), handle: { type: 'slider', axis: [1, 0, 0], range: [0, 3] }, carries: true };
  const far = Array.from({ length: others }, (_, i) => [`post${i}`, { kind: 'post', position: [100 + i, 0, 0] }]);
  const objects = {
    cart: { kind: 'cart', position: [-4, 0.05, -13] },
    crate: { kind: 'crate', position: [-3.4, 0.2, -12.4] },
    ...Object.fromEntries(far),
  };
  const sim = await start(defineWorld({ kinds: { crate, cart, post: { shape: box(0.1, 1, 0.1) } }, objects }));
  await sim.join();
  sim.server.objects.get('cart').setTravel(3, 2500);
  await sim.run(4000);
  expectNear(sim.server.objects.get('crate').position, [-0.4, 0.2, -12.4]);
});
