import { box, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { at, copy, distance, expectNear, plus } from '../support.ts';

const LEVELS = [0, 1, 2, 3, 4];
const kinds = {
  block: { shape: box(0.1, 0.1, 0.1), body: { mass: 0.3 }, grab: {} },
  ball: { shape: sphere(0.04), body: { mass: 0.5 }, grab: {} },
  table: { shape: box(0.6, 0.04, 0.6), grab: {}, solid: false },
  hook: { shape: sphere(0.01), sockets: { seat: {} } },
};
const world = onFloor({
  kinds,
  objects: {
    table: { kind: 'table', position: [0, 0.98, -0.6] },
    hook: { kind: 'hook', position: [5, 1, 0] },
    ...Object.fromEntries(LEVELS.map((i) => [`b${i}`, { kind: 'block', position: [0, 1.05 + 0.1 * i, -0.6] }])),
  },
});

async function stacked(options) {
  const scene = await stage(world, options);
  await scene.rest();
  const positions = () => LEVELS.map((i) => copy(scene.object(`b${i}`).position));
  return { ...scene, positions, top: () => scene.object('b4').position[1] };
}

describe('a stack', () => {
  it('stays exactly where it is through sleeps, evictions and play nearby', async () => {
    const { sim, rest, positions, agree } = await stacked();
    const before = positions();
    for (const [i, position] of before.entries()) expectNear(position, [0, 1.05 + 0.1 * i, -0.6], 0.003);
    for (let round = 0; round < 8; round++) {
      if (round % 2) await sim.evict();
      const block = sim.server.spawn('block', { position: [2, 0.3, 0] });
      await rest();
      block.destroy();
    }
    expect(positions()).toEqual(before);
    await agree();
  });

  it('does not creep when it is woken again and again', async () => {
    const { object, rest, positions } = await stacked();
    const before = positions();
    for (let round = 0; round < 15; round++) {
      object('b4').push({ linear: [0, 0, 0] });
      await rest();
    }
    for (const [i, position] of positions().entries()) expectNear(position, before[i], 0.005);
  });

  it('topples when it is hit after an eviction', async () => {
    const { sim, top, survive } = await stacked();
    await sim.evict();
    sim.server.spawn('ball', { position: [1, 1.4, -0.6], linear: [-6, 0, 0] });
    await survive();
    expect(top()).toBeLessThan(1.3);
  });

  it('is knocked over by a held object', async () => {
    const { sim, ann, top, letGo, rest } = await stacked();
    const { id } = sim.server.spawn('block', { position: [0.25, 1.05, -0.6] });
    await rest();
    await ann.take(id);
    await ann.move('right', [0.25, 1.25, -0.6], 200);
    await sim.run(3000);
    await ann.move('right', [-0.5, 1.25, -0.6], 300);
    await letGo();
    await rest();
    expect(top()).toBeLessThan(1.3);
  });

  const removals = {
    destroyed: (object) => object.destroy(),
    moved: (object) => object.move({ position: [3, 0.5, 3] }),
    'seated elsewhere': (object) => object.attach('hook', 'seat'),
  };
  describe.each(['b0', 'table'])('whose support %s', (id) => {
    it.each(Object.keys(removals))('is %s falls, even if the room crashes at once', async (how) => {
      for (const crashes of [false, true]) {
        const { sim, object, top, rest, agree } = await stacked();
        await sim.evict();
        removals[how](object(id));
        await sim.run(20);
        if (crashes) await sim.crash();
        await sim.run(1500);
        await rest();
        expect(top(), crashes ? 'after a crash' : 'with no crash').toBeLessThan(id === 'b0' ? 1.36 : 0.5);
        await agree();
      }
    });

    it('is snatched away falls', async () => {
      const { sim, ann, top, agree } = await stacked();
      await sim.evict();
      await ann.take(id);
      ann.pose({ right: at(plus(ann.where('right'), [0.8, 0, 0])) });
      await sim.run(3000);
      expect(top()).toBeLessThan(id === 'b0' ? 1.36 : 0.5);
      await agree();
    });
  });

  it('rides on a tray that is carried, paused and lowered', async () => {
    const { sim, ann, object, takeAt } = await stacked();
    await takeAt(ann, 'right', 'table', [0, 0.98, -0.3]);
    const eased = (by) => {
      const from = ann.where('right');
      return ann.during(2000, (t) => ann.pose({ right: at(plus(from, by, (1 - Math.cos(Math.PI * t)) / 2)) }));
    };
    await eased([0.2, 0.2, 0]);
    await sim.run(4000);
    await eased([0, -0.4, 0]);
    await sim.run(500);
    expectNear(object('b4').position, [0.2, 1.25, -0.6], 0.04);
  });
});

describe('a heap', () => {
  it('of 80 things comes to rest by itself, and stays so', async () => {
    const { sim, survive } = await stage(world);
    for (let i = 0; i < 80; i++) {
      const position = [
        4 + (i % 3) * 0.11 + 0.02 * Math.sin(i),
        0.1 + Math.floor(i / 9) * 0.13,
        4 + (Math.floor(i / 3) % 3) * 0.11,
      ];
      sim.server.spawn(i % 4 ? 'block' : 'ball', { position });
    }
    await survive();
  });

  it('outlives bodies being made and destroyed in contact, and from an impact handler', async () => {
    let left = 40;
    const onImpact = (room, { object, other, position }) => {
      if (left-- <= 0) return;
      for (const body of [object, other]) if (body.kind !== 'floor') body.destroy();
      for (const dx of [0, 0.05]) room.spawn('block', { position: plus(position, [dx, 0.3, 0]), linear: [0, -2, 0] });
    };
    const { sim, survive } = await stage(world, { rules: { onImpact } });
    for (let i = 0; i < 6; i++) sim.server.spawn('block', { position: [4, 0.3 + i * 0.09, 4] });
    await survive();
    expect(left).toBeLessThan(0);
    for (const { kind, position } of sim.server.objects.values())
      if (kind === 'block') expect(position[1]).toBeGreaterThan(0.04);
  });
});

describe('an object that leaves the world', () => {
  const bounds = { min: [-6, -2, -6], max: [6, 10, 6] };

  it('returns to its starting place each time, and is not drawn flying back', async () => {
    const home = [1, 0.04, 1];
    const { sim, ann, object, survive } = await stage(
      onFloor({ kinds, objects: { ball: { kind: 'ball', position: home } }, bounds }),
    );
    for (let round = 0; round < 2; round++) {
      object('ball').push({ linear: [12, 4, 0] });
      const xs = [];
      await sim.run(1500, () => xs.push(ann.room.objects.get('ball').position[0]));
      const back = xs.findIndex((x, i) => x < xs[i - 1] - 0.01);
      expect([xs[back - 1] > 5, xs[back]]).toEqual([true, expect.closeTo(1, 2)]);
      await survive();
      expectNear(object('ball').position, home);
    }
  });

  it('returns to the socket that it started in', async () => {
    const objects = {
      hook: { kind: 'hook', position: [1, 1, 0] },
      ball: { kind: 'ball', parent: 'hook', socket: 'seat' },
    };
    const { object, survive } = await stage(onFloor({ kinds, objects, bounds }));
    object('ball').push({ linear: [12, 4, 0] });
    await survive();
    expect(object('ball')).toMatchObject({ attachedTo: 'hook', socket: 'seat' });
  });

  it('with nothing under its starting place does not keep the room awake', async () => {
    const { sim, survive, object } = await stage(onFloor({ kinds, objects: {} }));
    const { id } = sim.server.spawn('ball', { position: [40, 1, 0] });
    await survive();
    expect(distance(object(id).position, [40, 1, 0])).toBeLessThan(0.001);
  });
});
