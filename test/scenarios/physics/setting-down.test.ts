import { box, cylinder } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage, turn } from '../manipulation/stage.ts';
import { at, copy, distance } from '../support.ts';
import { block, soup } from './floors.ts';

const TOP = 0.8;
const Z = -0.4;
const tables = { box: box(1.2, 0.2, 1.2), mesh: soup(block([-0.6, -0.1, -0.6], [0.6, 0.1, 0.6])) };
const things = {
  plates: { shape: cylinder(0.11, 0.012), mass: 0.3, thickness: 0.012, count: 5 },
  cards: { shape: box(0.063, 0.001, 0.088), mass: 0.002, thickness: 0.001, count: 40 },
  blocks: { shape: box(0.06, 0.06, 0.06), mass: 0.1, thickness: 0.06, count: 3 },
};

/** Ann holds one more of the things, by its middle, over a stack of them. */
async function overStack(table, { shape, mass, thickness, count }) {
  const scene = await stage(
    onFloor({
      kinds: { table: { shape: tables[table] }, thing: { shape, body: { mass }, grab: {} } },
      objects: { table: { kind: 'table', position: [0, TOP - 0.1, Z] } },
    }),
  );
  const { sim, ann, takeAt } = scene;
  const heightOf = (level) => TOP + (level + 0.5) * thickness;
  const spawn = (x, level) =>
    sim.server.spawn('thing', { position: [x, heightOf(level) + (level * thickness) / 20, Z] });
  const stack = Array.from({ length: count }, (_, level) => spawn(0, level));
  const held = spawn(0.3, 0);
  await sim.run(2000);
  await takeAt(ann, 'right', held.id, copy(held.position));
  await ann.move('right', [0.3, heightOf(count) + 0.15, Z], 300);
  await ann.move('right', [0, heightOf(count) + 0.15, Z], 300);
  const before = stack.map(({ position }) => copy(position));
  const shift = () => Math.max(...stack.map(({ position }, i) => distance(position, before[i])));
  return { ...scene, stack, held, shift, onTop: heightOf(count) };
}

describe.each(Object.keys(tables))('on a %s table', (table) => {
  describe.each(Object.keys(things))('a stack of %s', (name) => {
    it.each([
      ['level', 0],
      ['tilted', 0.08],
    ])('takes one more from a %s, trembling hand that is 3 cm too low', async (_how, tilt) => {
      const { sim, ann, held, stack, shift, onTop, letGo, rest } = await overStack(table, things[name]);
      const rotation = turn([0, 0, 1], tilt);
      await ann.during(600, (t) => ann.pose({ right: at([0, onTop + 0.15 - 0.18 * t, Z], rotation) }));
      await ann.during(1000, (t) => {
        const tremble = 0.003 * Math.sin(25 * t);
        ann.pose({ right: at([tremble, onTop - 0.03 + tremble, Z], rotation) });
      });
      await sim.run(300);
      expect(shift()).toBeLessThan(0.005);
      await letGo(ann, 'right', { linear: [0, 0, 0], angular: [0, 0, 0] });
      await rest();
      expect(shift()).toBeLessThan(0.005);
      expect(distance(held.position, [0, onTop, Z])).toBeLessThan(0.015);
      expect(held.position[1]).toBeGreaterThan(stack.at(-1).position[1]);
    });
  });
});

it('leaves a stack alone when the hand that was too low lifts its thing off again', async () => {
  const { sim, ann, shift, onTop } = await overStack('box', things.cards);
  await ann.move('right', [0, onTop - 0.03, Z], 400);
  await ann.move('right', [0, onTop + 0.15, Z], 400);
  await sim.run(1000);
  expect(shift()).toBeLessThan(0.002);
});

it('still lets a held thing push the top off a stack from the side', async () => {
  const { sim, ann, stack, onTop } = await overStack('box', things.blocks);
  await ann.move('right', [0.2, onTop + 0.15, Z], 300);
  await ann.move('right', [0.2, onTop - 0.03, Z], 300);
  await ann.move('right', [-0.1, onTop - 0.03, Z], 600);
  await sim.run(1000);
  expect(stack.at(-1).position[0]).toBeLessThan(-0.1);
});

it.each(Object.keys(tables))('still lets a held thing tip a plank that overhangs a %s table', async (table) => {
  const { sim, ann, takeAt } = await stage(
    onFloor({
      kinds: {
        table: { shape: tables[table] },
        plank: { shape: box(0.6, 0.02, 0.1), body: { mass: 1 } },
        block: { shape: box(0.05, 0.05, 0.05), grab: {} },
      },
      objects: {
        table: { kind: 'table', position: [-0.6, TOP - 0.1, Z] },
        plank: { kind: 'plank', position: [-0.05, TOP + 0.01, Z] },
        block: { kind: 'block', position: [0.2, TOP + 0.1, Z] },
      },
    }),
  );
  await takeAt(ann, 'right', 'block', [0.2, TOP + 0.1, Z]);
  await ann.move('right', [0.2, TOP, Z], 500);
  await sim.run(200);
  expect(sim.server.objects.get('plank').rotation[2]).toBeLessThan(-0.05);
});
