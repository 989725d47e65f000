import { box, mesh, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at } from '../support.ts';
import { onFloor, stage } from './stage.ts';

const STICK = box(0.04, 0.04, 1.2);
const FLOATS = { mass: 1, gravityScale: 0 };
const walls = {
  'a box wall': box(20, 20, 0.1),
  'a mesh wall': mesh([-9, -9, 0, 9, -9, 0, 9, 9, 0, -9, 9, 0], [0, 1, 2, 0, 2, 3]),
  'no wall': null,
};

/** The stick's far end is half a metre past z = -1, where the wall stands. */
async function yard(wall, stick, target, position = [0, 1.3, -1.35]) {
  const hit = new Set();
  const world = onFloor({
    kinds: { wall: { shape: walls[wall] ?? sphere(0.1) }, stick: { shape: STICK, ...stick }, target },
    objects: {
      ...(walls[wall] && { wall: { kind: 'wall', position: [0, 0, -1] } }),
      stick: { kind: 'stick', position: [-0.6, 1.3, -0.3] },
      target: { kind: 'target', position },
    },
  });
  const set = await stage(world, {
    rules: { onImpact: (_, { object, other }) => void hit.add(object.id).add(other.id) },
  });
  await set.takeAt(set.ann, 'right', 'stick', [-0.6, 1.3, 0.2]);
  if (!stick.grab.mode) await set.ann.move('right', [-0.6, 1.3, -0.4], 300);
  return { ...set, hit };
}

describe.each(Object.keys(walls))('across %s, a stick', (wall) => {
  const open = wall === 'no wall';
  const damage = { health: 1, minSpeed: 1, perSpeed: 10 };
  const vase = { shape: box(0.2, 0.4, 0.2), damage };

  it.each([
    ['a solid', vase, undefined],
    ['a loose body', { ...vase, body: FLOATS }, undefined],
    ['what leans on the far side', { ...vase, solid: false }, [0, 1.3, -1.1 - (walls[wall]?.depth ?? 0) / 2]],
  ])(`that is swung ${open ? 'breaks' : 'does not hit'} %s`, async (_, target, position) => {
    const { sim, ann, bob, object, hit } = await yard(wall, { grab: {} }, target, position);
    const heard = bob.log('impact');
    await ann.move('right', [0.6, 1.3, -0.4], 300);
    await sim.run(400);
    expect(hit.has('target')).toBe(open);
    expect(heard.some(({ object, other }) => [object, other].includes('target'))).toBe(open);
    expect(object('target')?.health).toBe(open ? undefined : 1);
  });

  it(`in a physics grip ${open ? 'breaks' : 'breaks nothing'}`, async () => {
    const stick = { grab: { mode: 'physics' }, body: FLOATS };
    const { sim, ann, object, hit } = await yard(wall, stick, vase);
    // Only a jump gets a physics grip into a wall.
    await ann.move('right', [-0.16, 1.3, 0.2], 500);
    ann.pose({ right: at([-0.16, 1.3, -0.4]) }, { jumped: true });
    await ann.move('right', [0.6, 1.3, -0.4], 150);
    await sim.run(400);
    expect([hit.has('target'), object('target')?.health]).toEqual(open ? [true, undefined] : [false, 1]);
  });

  it(`that is thrown from there ${open ? 'sticks in' : 'does not stick in'} what is ahead`, async () => {
    const stick = { grab: {}, body: FLOATS, embed: { tip: [0, 0, -0.6], into: ['target'] } };
    const { sim, ann, object, letGo, hit } = await yard(wall, stick, { shape: vase.shape }, [-0.6, 1.3, -1.7]);
    await letGo(ann, 'right', { linear: [0, 0, -6] });
    await sim.run(500);
    expect([hit.has('target'), object('stick').attachedTo]).toEqual(open ? [true, 'target'] : [false, null]);
  });
});

it.each([
  ['a partition that meets the wall', { shape: box(0.1, 3, 1) }, [0, 1.3, -1.1]],
  ['a plate that is flush with the wall', { shape: box(0.3, 0.3, 0.2) }, [0, 1.3, -0.95]],
])('a stick still hits %s', async (_, target, position) => {
  const { sim, ann, hit } = await yard('a box wall', { grab: {} }, target, position);
  await ann.move('right', [-0.05, 1.3, -0.4], 150);
  await sim.run(400);
  expect(hit.has('target')).toBe(true);
});
