import { box, defineRules, defineWorld, mesh, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter, FLOOR, FLOOR_KIND, start } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    wall: { shape: box(2, 2, 0.2) },
    ball: { shape: sphere(0.05), body: { mass: 0.2, gravityScale: 0, restitution: 1 }, grab: {} },
    cube: { shape: box(0.1, 0.1, 0.1), grab: {} },
    gate: { shape: box(2, 2, 0.2), zone: {} },
    goal: { shape: box(2, 2, 0.2), zone: { tags: ['ball'], players: false } },
    plate: { shape: box(1, 0.02, 1), zone: { tags: [] } },
    net: { shape: sphere(0.2), zone: { players: false } },
  },
  objects: {
    floor: FLOOR,
    ball: { kind: 'ball', position: [0, 1, -1] },
    cube: { kind: 'cube', position: [0.3, 1.2, -0.4] },
    net: { kind: 'net', parent: 'cube', position: [0, 0.3, 0] },
    near: { kind: 'gate', position: [0, 1, -3] },
    far: { kind: 'gate', position: [0, 1, -3.3] },
    goal: { kind: 'goal', position: [5, 1, -3] },
    back: { kind: 'wall', position: [5, 1, -3.25] },
    plate: { kind: 'plate', position: [-4, 0.01, 0] },
  },
});

async function stage(link = {}) {
  const heard = [];
  const rules = defineRules(world, {
    onEnter: (_room, { zone, player, object }) => heard.push(`${(player ?? object).id} into ${zone.id}`),
    onExit: (_room, { zone, player, object }) => heard.push(`${(player ?? object).id} out of ${zone.id}`),
  });
  const sim = await start(world, { rules });
  const ann = await enter(sim, link);
  const told = [];
  ann.room.on('entered', ({ zone, player, object }) => told.push(`${player ?? object} into ${zone}`));
  ann.room.on('exited', ({ zone, player, object }) => told.push(`${player ?? object} out of ${zone}`));
  const object = (id) => sim.server.objects.get(id);
  async function expectEvents(...events) {
    await sim.run(500);
    expect(heard.splice(0)).toEqual(events);
    expect(told.splice(0)).toEqual(events);
  }
  return { sim, ann, heard, object, expectEvents };
}

const ids = (room, zone) => Object.values(room.inside(zone)).flatMap((list) => list.map(({ id }) => id));
const through = (id) => [`${id} into near`, `${id} out of near`, `${id} into far`, `${id} out of far`];

describe('an object', () => {
  test.each([2, 13, 25])('at %i m/s crosses two thin zones once each, in order', async (speed) => {
    const { sim, object, expectEvents } = await stage();
    object('ball').push({ linear: [0, 0, -speed] });
    await sim.run(1000);
    await expectEvents(...through('ball'));
  });

  test.each([0, 0.2, 0.4, 0.6])(
    'is noticed when it bounces back out within a tick, from %d m further off',
    async (off) => {
      const { object, expectEvents } = await stage();
      object('ball').move({ position: [5, 1, off - 1] });
      object('ball').push({ linear: [0, 0, -25] });
      await expectEvents('ball into goal', 'ball out of goal');
    },
  );

  test('is noticed only by zones whose filters it passes', async () => {
    const { ann, object, expectEvents } = await stage();
    object('cube').move({ position: [5, 1, -3] });
    ann.onServer.teleport([5, 0, -3]);
    object('ball').move({ position: [-4, 0.01, 0] });
    await expectEvents();
  });

  test('enters by being spawned, and exits by being destroyed', async () => {
    const { sim, expectEvents } = await stage();
    const { id } = sim.server.spawn('ball', { position: [0, 1, -3] });
    await expectEvents(`${id} into near`);
    sim.server.objects.get(id).destroy();
    await expectEvents(`${id} out of near`);
  });

  test("crosses nothing on the way of a move, or of its holder's teleport", async () => {
    const { ann, object, expectEvents } = await stage();
    object('ball').move({ position: [0, 1, -5] });
    await expectEvents();
    object('ball').move({ position: [0, 1, -0.5] });
    await expectEvents();
    await ann.take('ball');
    ann.onServer.teleport([0, 0, -6]);
    await expectEvents();
  });
});

describe('a player', () => {
  test.each([1, 5])('who walks alone at %i m/s is noticed, with no ticks', async (speed) => {
    const { sim, ann, expectEvents } = await stage({ latencyMs: 40 });
    await sim.run(3000);
    let awake = false;
    await ann.walk([0, 0, -4], 4000 / speed, () => {
      awake ||= !sim.asleep;
    });
    await expectEvents(...through(ann.id));
    expect(awake).toBe(false);
  });

  test('who stops just inside is noticed, and swaying on the edge crosses nothing', async () => {
    const { ann, expectEvents } = await stage();
    await ann.walk([0, 0, -2.905], 2000);
    await expectEvents(`${ann.id} into near`);
    for (let sway = 0; sway < 6; sway++) await ann.walk([0, 0, sway % 2 ? -0.018 : 0.018], 150);
    await expectEvents();
  });

  test.each([1, 1.6, 2])('with eyes %d m high stands on a plate', async (height) => {
    const { ann, expectEvents } = await stage();
    await ann.move('head', [0, height, 0], 300);
    await ann.walk([-4, 0, 0], 2000);
    await expectEvents(`${ann.id} into plate`);
  });

  test('cannot skip a zone by claiming to have jumped', async () => {
    const { ann, expectEvents } = await stage();
    await ann.walk([0, 0, -2.5], 2000);
    ann.shift([0, 0, -1.2], { jumped: true });
    await expectEvents(...through(ann.id));
  });

  test('exits before entering in a teleport, and exits on leaving', async () => {
    const { sim, ann, heard, expectEvents } = await stage();
    await sim.settle(ann.room.teleport([-4, 0, 0]));
    await expectEvents(`${ann.id} into plate`);
    await sim.settle(ann.room.teleport([0, 0, -3.3]));
    await expectEvents(`${ann.id} out of plate`, `${ann.id} into far`);
    const { id } = ann;
    ann.room.leave();
    await sim.run(100);
    expect(heard).toEqual([`${id} out of far`]);
  });

  test('that is an NPC is noticed where it is added', async () => {
    const { sim, expectEvents } = await stage();
    const { id } = sim.server.addNpc('guard', { place: [-4, 0, 0] });
    await expectEvents(`${id} into plate`);
  });
});

describe('a zone', () => {
  test('moves with its parent, and sweeps what it passes', async () => {
    const { ann, object, expectEvents } = await stage();
    object('ball').move({ position: [-0.2, 1.5, -0.4] });
    await ann.take('cube');
    await ann.move('right', [-0.2, 1.2, -0.4], 300);
    await expectEvents('ball into net');
    await ann.move('right', [-0.5, 1.2, -0.4], 300);
    await expectEvents('ball out of net');
    ann.pose({ right: at([0.1, 1.2, -0.4]) });
    await expectEvents('ball into net', 'ball out of net');
  });

  test('empties when it is destroyed', async () => {
    const { sim, object, expectEvents } = await stage();
    object('ball').move({ position: [0, 1, -3] });
    await expectEvents('ball into near');
    object('near').destroy();
    await expectEvents('ball out of near');
    expect(ids(sim.server, 'near')).toEqual([]);
  });

  test('is listed alike by the rules, a client and a late joiner, through sleep and restarts that repeat nothing', async () => {
    const { sim, ann, object, expectEvents } = await stage();
    object('ball').move({ position: [0, 1, -3] });
    await ann.walk([0, 0, -3], 1500);
    await expectEvents('ball into near', `${ann.id} into near`);
    for (const fault of ['crash', 'evict', 'crash']) {
      await sim[fault]();
      await sim.run(2000);
      await expectEvents();
    }
    const bob = await enter(sim);
    for (const room of [sim.server, ann.room, bob.room]) expect(ids(room, 'near')).toEqual([ann.id, 'ball']);
    await sim.evict();
    await ann.walk([0, 0, 1], 500);
    await expectEvents(`${ann.id} out of near`);
  });

  test('that a ball has passed is not passed again after a crash', async () => {
    const { sim, object, expectEvents } = await stage();
    object('ball').push({ linear: [0, 0, -6] });
    await expectEvents(...through('ball'));
    await sim.crash();
    await sim.run(2000);
    await expectEvents();
    expect(object('ball').position[2]).toBeLessThan(-3.4);
  });

  test('costs nothing while idle, and stops no ray', async () => {
    const { sim, ann, object } = await stage();
    object('ball').move({ position: [0.5, 1, -3] });
    await sim.run(20_000);
    const before = { ...sim.totals };
    await sim.run(60_000);
    expect(sim.totals).toMatchObject({ calls: before.calls, rowsWritten: before.rowsWritten });
    expect(ann.room.castRay([0, 1, -2], [0, 0, -1])).toBeNull();
  });

  test('refuses settings and ids that make no sense', async () => {
    const define = (kind) => () =>
      defineWorld({ kinds: { kind: { shape: sphere(1), zone: {}, ...kind } }, objects: {} });
    expect(define({ body: { mass: 1 } })).toThrow('kinds.kind.body: expected nothing, since a zone blocks nothing');
    expect(define({ shape: mesh([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 2]) })).toThrow('a mesh has no inside');
    const { sim } = await stage();
    expect(() => sim.server.inside('ball')).toThrow('inside: expected the id of a zone, got "ball"');
  });
});
