import { box, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { expectNear, plus, yaw } from '../support.ts';
import { onFloor, stage } from './stage.ts';

const world = onFloor({
  kinds: {
    ball: { shape: sphere(0.05), body: { mass: 0.2, gravityScale: 0, restitution: 0 }, grab: {} },
    bat: { shape: box(0.1, 0.1, 0.1), body: { mass: 1, gravityScale: 0 }, grab: {} },
    vase: { shape: box(0.3, 0.3, 0.3), damage: { health: 10, minSpeed: 2, perSpeed: 2 } },
    crate: { shape: box(0.4, 0.4, 0.4), body: { mass: 4 }, damage: { health: 3 } },
    spear: {
      shape: box(0.03, 0.03, 1),
      body: { mass: 1 },
      grab: {},
      embed: { tip: [0, 0, -0.5], into: ['wood', 'log'] },
    },
    board: { shape: box(2, 2, 0.04), tags: ['wood'] },
    steel: { shape: box(2, 2, 0.04) },
    log: { shape: box(0.6, 1.5, 0.6), body: { mass: 30 } },
  },
  objects: {
    vase: { kind: 'vase', position: [3, 1, 0] },
    board: { kind: 'board', position: [0, 1.2, -2] },
    steel: { kind: 'steel', position: [-4, 1.2, -2] },
    log: { kind: 'log', position: [8, 0.75, -2] },
  },
});

describe('an impact', () => {
  it('reaches the rules and every client once, with its place and speed, when the picture shows it', async () => {
    const heard = [];
    const rules = { onImpact: (_, { object, other, speed }) => void heard.push([object.id, other.id, speed]) };
    const { sim, ann, bob } = await stage(world, { rules });
    const logs = [ann.log('impact'), bob.log('impact')];
    let shownAt = 0;
    bob.room.on('impact', () => {
      shownAt = bob.room.objects.get('#1').position[2];
    });
    sim.server.spawn('ball', { position: [0, 1, 0], linear: [0, 0, -4] });
    await sim.run(1200);
    expect(heard).toEqual([['#1', 'board', expect.closeTo(4, 1)]]);
    for (const log of logs) {
      expect(log).toMatchObject([{ object: '#1', other: 'board', speed: expect.closeTo(4, 1) }]);
      expectNear(log[0].position, [0, 1, -1.98], 0.07);
    }
    expect(shownAt).toBeCloseTo(-1.93, 1);
  });

  it('is not reported for things that lie still when the physics is rebuilt', async () => {
    const { sim, ann, rest } = await stage(world);
    await rest();
    const impacts = ann.log('impact');
    sim.server.spawn('ball', { position: [0, 5, 5] });
    await rest();
    expect(impacts).toEqual([]);
  });

  it('takes health by its speed, and destroys at none', async () => {
    const causes = [];
    const rules = { onDestroy: (_, { object, cause }) => void causes.push([object.id, cause]) };
    const { sim, ann, object, survive } = await stage(world, { rules });
    const destroyed = ann.log('destroyed');
    async function hit(speed) {
      const ball = sim.server.spawn('ball', { position: [3, 1, 1], linear: [0, 0, -speed] });
      await sim.run(800);
      ball.destroy();
      causes.pop();
    }
    await hit(1.5);
    expect(object('vase').health).toBe(10);
    await hit(5);
    await survive();
    expect(object('vase').health).toBeCloseTo(4, 1);
    await hit(5);
    await survive();
    expect(object('vase')).toBeUndefined();
    expect(destroyed.map(({ object }) => object.id)).toContain('vase');
  });

  it('comes from a swung object too', async () => {
    const { sim, ann, object } = await stage(world);
    await ann.walk([3, 0, 1], 500);
    const bat = sim.server.spawn('bat', { position: [3, 1, 1] });
    await sim.run(300);
    await ann.take(bat.id);
    const impacts = ann.log('impact');
    await ann.move('right', [3, 1, 0.1], 225);
    await sim.run(400);
    expect(impacts).toMatchObject([{ object: bat.id, other: 'vase' }]);
    expect(impacts[0].speed).toBeGreaterThan(2.5);
    expect(impacts[0].speed).toBeLessThan(5);
    expect(object('vase').health).toBeLessThan(10);
  });

  it('breaks a crate that falls far, but not one that is set down', async () => {
    const { sim, rest } = await stage(world);
    const [high, low] = [4, 0.3].map((y) => sim.server.spawn('crate', { position: [y, y, 4] }));
    await rest();
    expect([high.destroyed, low.health]).toEqual([true, 3]);
  });

  it('that the rules refuse still bounces, but does no damage and is not reported', async () => {
    const { sim, ann, object } = await stage(world, { rules: { canImpact: () => false } });
    const impacts = ann.log('impact');
    const ball = sim.server.spawn('ball', { position: [3, 1, 1], linear: [0, 0, -9] });
    const spear = sim.server.spawn('spear', { position: [0, 1.5, 0], linear: [0, 0, -9] });
    await sim.run(800);
    expect([impacts, object('vase').health, spear.attachedTo]).toEqual([[], 10, null]);
    expect(ball.position[2]).toBeGreaterThan(0.15);
  });
});

describe('a spear', () => {
  it.each([5, 12, 25])('thrown point first at %i m/s sticks, stays, and can be pulled out', async (speed) => {
    const { sim, ann, bob, object, letGo, survive, agree } = await stage(world);
    const { id } = sim.server.spawn('spear', { position: [0, 1.6, -0.3] });
    await sim.run(100);
    await ann.take(id);
    const impacts = bob.log('impact');
    await letGo(ann, 'right', { linear: [0, 0.5, -speed] });
    await survive();
    expect(object(id).attachedTo).toBe('board');
    expect(object(id).position[2]).toBeCloseTo(-1.53, 1);
    expect(impacts).toMatchObject([{ object: id, other: 'board' }]);
    await bob.walk([0, 0, -1], 300);
    expect(await bob.take(id)).toMatchObject({ ok: true });
    await bob.move('right', plus(bob.where('right'), [0, 0, 0.5]), 200);
    expect(object(id).attachedTo).toBeNull();
    await agree();
  });

  it.each([
    ['slowly', { position: [0, 1.5, -1.4], linear: [0, 0, -2] }],
    ['sideways', { position: [0, 1.5, -1], linear: [0, 0, -9], rotation: yaw(Math.PI / 2) }],
    ['butt first', { position: [0, 1.5, -1], linear: [0, 0, -9], rotation: yaw(Math.PI) }],
    ['what it cannot pierce', { position: [-4, 1.5, -1], linear: [0, 0, -9] }],
  ])('that hits %s falls', async (_, options) => {
    const { sim, rest } = await stage(world);
    const spear = sim.server.spawn('spear', options);
    await rest();
    expect(spear.attachedTo).toBeNull();
    expect(spear.position[2]).toBeGreaterThan(-2);
  });

  it('sticks in a moving target, moves with it, and falls when that is destroyed', async () => {
    let x = 0;
    const onTick = (room) => {
      x = Math.min(1, x + 0.02);
      room.objects.get('board')?.steer({ position: [x, 1.2, -2] });
    };
    const { sim, bob, object, survive } = await stage(world, { rules: { onTick } });
    const { id } = sim.server.spawn('spear', { position: [x, 1.5, 0], linear: [0, 0, -12] });
    await sim.run(500);
    const offset = () => bob.room.objects.get(id).position[0] - bob.room.objects.get('board').position[0];
    const first = object(id).position[0] - object('board').position[0];
    await sim.run(500, () => expect(offset()).toBeCloseTo(first, 2));
    await survive();
    expect(object(id).position[0]).toBeCloseTo(x + first, 2);
    object('board').destroy();
    await survive();
    expect(object(id).position[1]).toBeLessThan(0.05);
  });

  it('sticks in a loose object and goes where that goes', async () => {
    const { sim, object, survive } = await stage(world);
    const { id } = sim.server.spawn('spear', { position: [8, 1, 0], linear: [0, 0, -10] });
    await survive();
    expect(object(id).attachedTo).toBe('log');
    const before = plus(object(id).position, object('log').position, -1);
    object('log').move({ position: plus(object('log').position, [2, 0, 0]) });
    await survive();
    expectNear(plus(object(id).position, object('log').position, -1), before, 0.01);
  });
});
