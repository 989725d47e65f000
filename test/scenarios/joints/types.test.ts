import { box, type JointDefinition, type ServerObject, sphere, type World, type WorldDefinition } from 'handhold';
import type { Simulation } from 'handhold/testing';
import { expect, it } from 'vitest';
import { pointOn, topSpeed, widestGap } from '../../support/joints.ts';
import { at, distance, enter, expectNear, plus, start } from '../support.ts';
import { worldWith } from './rigs.ts';

type Given = Omit<JointDefinition, 'to'>;
const KINDS = { block: { shape: box(0.2, 0.2, 0.2), body: { mass: 2 }, grab: {} }, post: { shape: sphere(0.05) } };
const OBJECTS = {
  block: { kind: 'block', position: [0.5, 1.5, -0.5] },
  post: { kind: 'post', position: [0, 1.5, -0.5] },
};

/** A 2 kg block, half a metre along X from a post. */
async function tied(
  joint: Given,
  more?: Partial<WorldDefinition>,
): Promise<[Simulation<World>, ServerObject, string[]]> {
  const broken: string[] = [];
  const world = worldWith(
    { kinds: KINDS, objects: OBJECTS, joints: { it: { from: 'post', to: 'block', ...joint } } },
    more,
  );
  const sim = await start(world, { rules: { onJointBreak: (_room, { joint }) => void broken.push(joint.id) } });
  await enter(sim);
  return [sim, sim.server.objects.get('block') as ServerObject, broken];
}

const ARM = { toAnchor: [-0.5, 0, 0] };
const below = (radians: number): number[] => [0.5 * Math.cos(radians), 1.5 - 0.5 * Math.sin(radians), -0.5];

it.each<[string, Given, number[]]>([
  ['a weld holds where it is', { type: 'fixed' }, below(0)],
  ['a joint to the room holds where it is', { type: 'fixed', from: undefined, ...ARM }, below(0)],
  ['a hinge turns only about its axis', { type: 'hinge', axis: [0, 1, 0], ...ARM }, below(0)],
  ['a hinge stops at its range', { type: 'hinge', axis: [0, 0, 1], range: [-0.6, 0.1], ...ARM }, below(0.6)],
  ['a ball stops at its cone', { type: 'ball', axis: [1, 0, 0], cone: 0.4, ...ARM }, below(0.4)],
  [
    'a servo goes to its target',
    { type: 'hinge', axis: [0, 1, 0], motor: { target: Math.PI / 2 }, ...ARM },
    [0, 1.5, -1],
  ],
  ['a slider stops at its range', { type: 'slider', axis: [0, 1, 0], range: [-0.7, 0], ...ARM }, [0.5, 0.8, -0.5]],
  [
    'a motor lifts',
    { type: 'slider', axis: [0, 1, 0], range: [-1, 0.4], motor: { speed: 1 }, ...ARM },
    [0.5, 1.9, -0.5],
  ],
  [
    'a weak motor does not',
    { type: 'slider', axis: [0, 1, 0], range: [-1, 0.4], motor: { speed: 1, maxForce: 10 }, ...ARM },
    [0.5, 0.5, -0.5],
  ],
  ['a rope holds at its length', { type: 'rope', fromAnchor: [0.5, 0, 0], length: 0.8 }, [0.5, 0.7, -0.5]],
  [
    'a spring gives by its stiffness',
    { type: 'spring', fromAnchor: [0.5, 0.3, 0], stiffness: 50, damping: 10 },
    [0.5, 1.5 - (2 * 9.81) / 50, -0.5],
  ],
])('%s', async (_name, joint, position) => {
  const [sim, block] = await tied(joint);
  await sim.run(4000);
  expectNear(block.position, position, 0.012);
});

it('turns a body to the rotation that a joint gives, from any start', async () => {
  const [sim, block] = await tied({ type: 'fixed', fromAnchor: [0, 0, -2], rotation: [0, 1, 0, 0.1] });
  await sim.run(3000, () => expect(topSpeed(sim.server)).toBeLessThan(4));
  expectNear(block.position, [0, 1.5, -2.5]);
  expectNear(pointOn(block, [1, 0, 0]), [-0.98, 1.5, -2.698], 0.01);
});

it('keeps a motor turning while a player is active, and then lets the room sleep', async () => {
  const [sim, block] = await tied({ type: 'hinge', axis: [0, 1, 0], motor: { speed: 0.3 }, ...ARM });
  await sim.run(20_000);
  expect(block.velocity.angular[1]).toBeCloseTo(0.3, 2);
  await sim.run(35_000);
  expect(sim.asleep).toBe(true);
  await sim.evict();
  await enter(sim);
  await sim.run(1000);
  expect(sim.server.objects.get('block')?.velocity.angular[1]).toBeCloseTo(0.3, 2);
});

it('stops a motor although an idle player holds something in a trembling hand', async () => {
  const [sim, block] = await tied(
    { type: 'hinge', axis: [0, 1, 0], motor: { speed: 0.3 }, ...ARM },
    {
      kinds: { cup: { shape: sphere(0.05), grab: {} } },
      objects: { cup: { kind: 'cup', position: [-0.8, 1.2, 0.6] } },
    },
  );
  const ann = await enter(sim);
  await ann.move('left', [-0.8, 1.2, 0.6], 300);
  expect(await sim.settle(ann.left.grab('cup'))).toMatchObject({ ok: true });
  for (let turn = 0; turn < 13; turn++) {
    ann.pose({ left: at([-0.8 + 0.004 * (turn % 2), 1.2, 0.6]) });
    await sim.run(10_000);
  }
  expect(ann.left.held).toBe('cup');
  expect([sim.asleep, block.velocity.angular[1]]).toEqual([true, 0]);
});

it.each<Given>([
  { type: 'fixed' },
  { type: 'ball' },
  { type: 'hinge', axis: [0, 0, 1] },
  { type: 'slider', axis: [1, 0, 0] },
  { type: 'rope', fromAnchor: [0.5, 0.5, 0] },
  { type: 'spring', fromAnchor: [0.5, 0.5, 0], stiffness: 500, damping: 60 },
])('a $type holds a little under its breakForce, and breaks a little over it', async (given) => {
  const joint = { fromAnchor: [0.5, 0, 0], ...given };
  const weight = 2 * 9.81;
  const [sim, block, broken] = await tied({ ...joint, breakForce: 1.25 * weight });
  await sim.run(3000);
  expect(broken).toEqual([]);
  expect(widestGap(sim.server)).toBeLessThan(0.01);
  block.joints[0]?.set({ breakForce: 0.8 * weight });
  await sim.run(2000);
  expect(broken).toEqual(['it']);
  expect(block.joints).toEqual([]);
  expect(block.position[1]).toBeLessThan(0.2);
});

it('lets a hand tear off what it then holds directly', async () => {
  const [sim, block, broken] = await tied({ type: 'rope', fromAnchor: [0.5, 0.3, 0], breakForce: 300 });
  const ann = await enter(sim, { latencyMs: 50 });
  await ann.take('block');
  await ann.move('right', [0.5, 1.6, -0.5], 200);
  expect(broken).toEqual([]);
  await ann.move('right', [0.5, 1.2, -0.5], 600);
  await sim.run(500);
  expect(broken).toEqual(['it']);
  ann.pose({ right: at([0.2, 1.2, -0.5]) });
  await sim.run(20);
  expectNear(ann.room.objects.get('block')?.position, [0.2, 1.2, -0.5]);
  await sim.run(200);
  expectNear(block.position, [0.2, 1.2, -0.5]);
});

it('lets jointed objects pass through each other unless they collide', async () => {
  const kinds = { post: { shape: box(2, 0.1, 1) } };
  const objects = { post: { kind: 'post', position: [0, 1, -0.5] } };
  for (const collide of [false, true]) {
    const [sim, block] = await tied({ type: 'slider', axis: [0, 1, 0], collide, ...ARM }, { kinds, objects });
    await sim.run(2000);
    expect(block.position[1]).toBeCloseTo(collide ? 1.15 : 0.1, 1);
  }
});

it.each([0.12, 0.5, 3])('settles joints that contradict one another by %s m', async (apart) => {
  const [sim, block] = await tied({ type: 'fixed' });
  sim.server.addJoint({ type: 'hinge', to: 'block', axis: [0, 0, 1], fromAnchor: plus(block.position, [apart, 0, 0]) });
  const startMs = sim.nowMs;
  while (!sim.asleep || sim.nowMs === startMs) {
    await sim.run(100);
    expect(topSpeed(sim.server)).toBeLessThan(10);
    expect(sim.nowMs - startMs).toBeLessThan(60_000);
  }
  expect(distance(block.position, [0.5, 1.5, -0.5])).toBeLessThan(apart + 0.01);
});
