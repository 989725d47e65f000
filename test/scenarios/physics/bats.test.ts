import { box, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage, turn } from '../manipulation/stage.ts';
import { tamper } from '../strikes/tamper.ts';
import { at, copy, distance } from '../support.ts';
import { block, soup } from './floors.ts';

const tables = { box: box(4, 0.2, 4), mesh: soup(block([-2, -0.1, -2], [2, 0.1, 2])) };
const BALL = [0, 0.82, -0.4];

describe.each(Object.keys(tables))('a ball that lies on a %s table', (table) => {
  const world = onFloor({
    kinds: {
      table: { shape: tables[table] },
      bat: { shape: box(0.15, 0.02, 0.15), grab: {}, strike: { hits: ['ball'] } },
      ball: { shape: sphere(0.02), body: { mass: 0.05, restitution: 0.5 } },
      pebble: { shape: sphere(0.02), body: { mass: 0.05 } },
    },
    objects: {
      table: { kind: 'table', position: [0, 0.7, -2.2] },
      bat: { kind: 'bat', position: [0.3, 0.82, -0.4] },
      ball: { kind: 'ball', position: BALL },
      pebble: { kind: 'pebble', position: [-0.2, 0.82, -0.4] },
    },
  });

  async function swing({ allowed = true, silent = false, ms = 600, y = 0.82, tilt = 0 }) {
    const { sim, ann, object, takeAt } = await stage(world, { rules: { canStrike: () => allowed } });
    if (silent) tamper(ann.room, () => []);
    await takeAt(ann, 'right', 'bat', [0.3, 0.82, -0.4]);
    const before = copy(object('ball').position);
    await ann.during(ms, (t) => ann.pose({ right: at([0.3 - 0.6 * t, y, -0.4], turn([0, 0, 1], tilt)) }));
    await sim.run(1000);
    return { ball: distance(object('ball').position, before), pebble: -0.2 - object('pebble').position[0] };
  }

  it('is moved by a strike that is allowed', async () => {
    expect((await swing({})).ball).toBeGreaterThan(0.1);
  });

  it.each([
    ['a refused push', { allowed: false, ms: 2000 }],
    ['a refused swing', { allowed: false, ms: 100 }],
    ['a refused scoop', { allowed: false, ms: 1500, y: 0.81, tilt: 0.5 }],
    ['a push for which the client sends no strike', { silent: true }],
  ])('is not moved by %s', async (_name, how) => {
    expect((await swing(how)).ball).toBeLessThan(0.002);
  });

  it('does not keep the bat from pushing what it does not strike', async () => {
    expect((await swing({ allowed: false })).pebble).toBeGreaterThan(0.1);
  });

  it('is carried once it is laid on the bat, with no strike', async () => {
    const { sim, ann, object, takeAt } = await stage(world, { rules: { canStrike: () => false } });
    await takeAt(ann, 'right', 'bat', [0.3, 0.82, -0.4]);
    await ann.move('right', [0.3, 1, -0.4], 300);
    await sim.run(300);
    object('ball').move({ position: [0.3, 1.035, -0.4] });
    await sim.run(1000);
    await ann.move('right', [0.1, 1.1, -0.4], 1500);
    await sim.run(300);
    expect(distance(object('ball').position, [0.1, 1.13, -0.4])).toBeLessThan(0.03);
  });
});
