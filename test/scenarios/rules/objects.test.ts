import { defineWorld } from 'handhold';
import { describe, expect, it } from 'vitest';
import { stage } from '../manipulation/stage.ts';
import { expectNear, plus, refused, start, yaw } from '../support.ts';
import { BALL, SEAT, world } from './game.ts';

describe('rules can', () => {
  it('spawn objects that last, under ids that are never used again', async () => {
    const { sim, ann, object, survive } = await stage(world);
    const spawned = ann.log('spawned');
    const options = { position: [1, 1, 1], rotation: yaw(1), scale: 2, data: { colour: 'green' } };
    const { id } = sim.server.spawn('ball', options);
    const drawer = sim.server.spawn('drawer', { position: [3, 1, 0], rotation: yaw(Math.PI / 2) });
    drawer.setTravel(0.2);
    const gone = sim.server.spawn('rock', { position: [5, 1, 5] });
    gone.destroy();
    await survive();
    expect(spawned[0].object).toMatchObject({ id, scale: 2, data: { colour: 'green' } });
    expectNear(object(drawer.id).position, [3.2, 1, 0]);
    expect([id, drawer.id, gone.id]).not.toContain(sim.server.spawn('rock', { position: [5, 1, 5] }).id);
  });

  it('spawn only up to the limit', async () => {
    const sim = await start(defineWorld({ ...world.definition, limits: { maxObjects: 8 } }));
    sim.server.spawn('ball', { position: [0, 3, 0] });
    expect(() => sim.server.spawn('ball', { position: [0, 4, 0] })).toThrow(/TooManyObjects/);
  });

  it('call anything on a destroyed object, to no effect', async () => {
    const { sim, ann, object, survive } = await stage(world);
    await ann.take('other');
    const [ball, drawer, rock, rack] = ['ball', 'drawer', 'rock', 'rack'].map(object);
    for (const each of [ball, drawer, rock, rack]) each.destroy();
    await sim.run(100);
    ball.setData({ colour: 'x' });
    ball.setGrabbable(false);
    ball.move({ position: [0, 0, 0] });
    ball.push({ linear: [1, 0, 0] });
    for (const method of ['detach', 'unlink', 'cancel']) ball[method]();
    drawer.setTravel(0.2, 100);
    rock.damage(1);
    rack.steer({ position: [0, 0, 0] });
    expect([ball.destroyed, ball.attach('other'), ball.link('other')]).toEqual([true, false, false]);
    await sim.settle(ann.right.cancel());
    await survive();
  });

  it('move an object out of a hand or a socket', async () => {
    const { ann, object, survive, expectEverywhere } = await stage(world);
    await ann.take('ball');
    object('other').attach('rack', 'top');
    object('ball').move({ position: [1, 2, 3], scale: 1.5 });
    object('other').move({ rotation: yaw(1) });
    object('drawer').move({ position: [4, 1, 4] });
    await survive();
    expectEverywhere('ball', [1, 2, 3], 0.001);
    expectEverywhere('other', SEAT, 0.001);
    expectEverywhere('drawer', [4, 1, 4], 0.001);
    expect([ann.right.held, object('ball').scale, object('other').attachedTo]).toEqual([null, 1.5, null]);
  });

  it('push a body, which adds to its speed and frees it', async () => {
    const { sim, object } = await stage(world);
    const ball = object('ball');
    ball.attach('rack', 'top');
    ball.push({ linear: [0, 1, 0] });
    await sim.run(200);
    ball.push({ linear: [2, 0, 0] });
    await sim.run(200);
    expect(ball.attachedTo).toBeNull();
    expectNear(ball.velocity.linear, [2, 1, 0], 0.01);
  });

  it('steer scenery, which clients draw smoothly and which lets the room rest once it stops', async () => {
    let x = 0.5;
    const onTick = (room) => {
      x = Math.min(4, x + 0.05);
      room.objects.get('rack').steer({ position: [x, 1.2, -0.5] });
    };
    const { sim, bob, survive, expectEverywhere } = await stage(world, { rules: { onTick } });
    await sim.run(500);
    const xs = [];
    await sim.run(500, () => xs.push(bob.room.objects.get('rack').position[0]));
    for (let i = 1; i < xs.length; i++) expect(xs[i] - xs[i - 1]).toBeCloseTo(0.05 / 3, 2);
    await survive();
    expectEverywhere('rack', [4, 1.2, -0.5], 0.001);
  });

  it('send a handle somewhere over time, ending its grip', async () => {
    const { sim, ann, object, takeAt, survive } = await stage(world);
    await takeAt(ann, 'left', 'drawer', [-0.7, 1, -0.43]);
    object('drawer').setTravel(0.4, 1000);
    await sim.run(500);
    expect([ann.left.held, object('drawer').travel]).toEqual([null, expect.closeTo(0.2, 1)]);
    await survive();
    expect(object('drawer').travel).toBe(0.4);
  });

  it('attach objects to objects and players, but not in a cycle or a socket that does not fit', async () => {
    const { sim, ann, object, survive, expectEverywhere } = await stage(world);
    expect([object('ball').attach(ann.id), object('other').attach('ball')]).toEqual([true, true]);
    expect(object('ball').attached.map(({ id }) => id)).toEqual(['other']);
    const refusals = [
      ['ball', 'other'],
      ['ball', 'ball'],
      ['ball', '@99'],
      ['ball', '#9'],
      ['rock', 'rack', 'top'],
    ];
    for (const [id, ...to] of refusals) expect(object(id).attach(...to)).toBe(false);
    await sim.run(200);
    await ann.walk([0, 0, 1], 300);
    await survive();
    expectEverywhere('other', plus(BALL, [-0.3, 0, 1]), 0.01);
    object('ball').detach();
    await survive();
    expect(object('ball')).toMatchObject({ attachedTo: null, claimedBy: null });
  });

  it('read the ledger, link claims and end them', async () => {
    const { sim, ann, bob, object, agree } = await stage(world, { clientChecks: false });
    expect(object('other').link('ball')).toBe(false);
    await ann.take('ball');
    expect([object('other').link('ball'), object('rock').link('other'), object('ball').link('rock')]).toEqual([
      true,
      true,
      false,
    ]);
    expect(sim.server.claimed.map(({ id }) => id)).toEqual(['ball', 'other', 'rock']);
    expect([ann.onServer.held('right').id, ann.onServer.held('left')]).toEqual(['ball', null]);
    await agree();
    expect(await bob.take('other')).toEqual(refused('Claimed'));
    object('other').unlink();
    expect(sim.server.claimed.map(({ id }) => id)).toEqual(['ball']);
    expect(await bob.take('other')).toMatchObject({ ok: true });
    expect(object('other').link('ball')).toBe(false);
    const released = ann.log('released');
    object('ball').cancel('TargetInvalid');
    object('other').cancel('Released');
    await agree();
    expect(released.map(({ reason }) => reason)).toEqual(['TargetInvalid', 'Cancelled']);
  });

  it('damage and heal, up to full health', async () => {
    const { object, survive } = await stage(world);
    object('rock').damage(-3);
    object('rock').damage(3);
    object('rock').damage(-1);
    await survive();
    expect(object('rock').health).toBe(3);
  });

  it('cast rays, which see changes at once', async () => {
    const sim = await start(world);
    await sim.evict();
    const down = (options) => sim.server.castRay([0, 3, -0.5], [0, -2, 0], options);
    expect(down()).toMatchObject({ object: { id: 'ball' }, distance: expect.closeTo(1.75) });
    expectNear(down().position, [0, 1.25, -0.5]);
    expectNear(down().normal, [0, 1, 0]);
    expect([down({ solid: true }).object.id, down({ ignore: ['ball'] }).object.id]).toEqual(['floor', 'floor']);
    expect(down({ maxDistance: 1 })).toBeNull();
    const { id } = sim.server.spawn('rack', { position: [0, 2, -0.5] });
    expect(down().object.id).toBe(id);
  });

  it('draw the same random numbers from the same seed', async () => {
    const draws = [];
    for (const seed of [1, 1, 2]) draws.push((await start(world, { seed })).server.random());
    expect([draws[0] === draws[1], draws[0] === draws[2], draws.every((n) => n >= 0 && n < 1)]).toEqual([
      true,
      false,
      true,
    ]);
  });
});

it('a call with a bad argument names it and changes nothing', async () => {
  const { sim, ann, object, rest, agree } = await stage(world);
  await rest();
  const before = new Map(sim.storage);
  const calls = [
    [() => sim.server.spawn('bal', { position: BALL }), /bal/],
    [() => sim.server.spawn('ball', { position: [0, Number.NaN, 0] }), /position/],
    [() => sim.server.spawn('ball', { position: BALL, scale: 0 }), /scale/],
    [() => object('ball').move({ position: BALL, rotation: [0, 0, 0, 0] }), /rotation/],
    [() => object('ball').push({ linear: [Infinity, 0, 0] }), /linear/],
    [() => object('ball').steer({ position: BALL }), /body/],
    [() => object('ball').setTravel(1), /handle/],
    [() => object('ball').damage(1), /damage/],
    [() => object('ball').setGripPointEnabled('hilt', false), /hilt/],
    [() => object('ball').attach('rack', 'side'), /side/],
    [() => object('rack').push({ linear: [1, 0, 0] }), /body/],
    [() => object('ball').setData({ colour: 'x'.repeat(20_000) }), /data/],
    [() => sim.server.setData({ score: 1, when: new Date(0) }), /when/],
    [() => sim.server.setSecret('code', () => 1), /secret/],
    [() => sim.server.setTimer('late', Number.NaN), /delayMs/],
    [() => sim.server.castRay(BALL, [0, 0, 0]), /direction/],
    [() => ann.onServer.setLimits('right', { maxThrowSpeed: -1 }), /maxThrowSpeed/],
    [() => ann.onServer.setLimits('foot', {}), /foot/],
    [() => ann.onServer.teleport([0, 0]), /teleport/],
  ];
  for (const [call, message] of calls) expect(call).toThrow(message);
  await sim.run(100);
  expect(new Map(sim.storage)).toEqual(before);
  await agree();
});
