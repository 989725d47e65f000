import { box, chain, type JointDefinition, type ServerObject, sphere } from 'handhold';
import { expect, it } from 'vitest';
import { topSpeed } from '../../support/joints.ts';
import { distance, enter, start } from '../support.ts';
import { type Rig, worldWith } from './rigs.ts';

const G = 9.81;
const ball = (mass: number) => ({ shape: sphere(0.05), body: { mass }, grab: {} });

async function play(rig: Omit<Rig, 'handle'>) {
  const broken: string[] = [];
  const sim = await start(worldWith(rig), {
    rules: { onJointBreak: (_room, { joint }) => void broken.push(joint.id) },
  });
  const ann = await enter(sim);
  const rate = (breakForce: number, only?: string): void => {
    for (const joint of sim.server.joints.values()) if (!only || joint.id === only) joint.set({ breakForce });
  };
  return { sim, ann, broken, rate };
}

function hanging(links: number, mass: number, breakForce: number): Omit<Rig, 'handle'> {
  const ends = { start: [0, 2.2, -0.5], end: [0, 1.2, -0.5], from: null, to: 'ball', toAnchor: [0, 0.05, 0] };
  const { kinds, objects, joints } = chain('link', { ...ends, links, breakForce });
  return {
    kinds: { ...kinds, ball: ball(mass) },
    objects: { ...objects, ball: { kind: 'ball', position: [0, 1.15, -0.5] } },
    joints,
  };
}

it.each([
  [10, 1],
  [20, 5],
])('%i links with %i kg hold 10% under their rating, and part in one place 10% over it', async (links, mass) => {
  const weight = (mass + 0.05 * links) * G;
  const { sim, broken, rate } = await play(hanging(links, mass, 1.1 * weight));
  await sim.run(2000);
  expect(broken).toEqual([]);
  rate(weight / 1.1);
  await sim.run(650);
  expect(broken).toEqual(['link0']);
});

it('a chain holds while a hand waves its weight about, and parts when the hand hauls on it', async () => {
  const { sim, ann, broken } = await play(hanging(10, 1, 100));
  await ann.take('ball');
  await ann.move('right', [0, 1.5, -0.5], 400);
  for (const x of [0.3, -0.3, 0.3, 0]) await ann.move('right', [x, 1.5, -0.5], 250);
  expect(broken).toEqual([]);
  await ann.move('right', [0, 0.9, -0.5], 1000);
  await sim.run(600);
  expect(broken).toHaveLength(1);
});

it('a swinging chain bears three times its weight at the bottom', async () => {
  for (const [times, first] of [
    [4.5, []],
    [1.5, ['link0']],
  ] as const) {
    const ends = { start: [0, 2, -2], end: [1, 2, -2], from: null, to: 'ball', toAnchor: [-0.05, 0, 0] };
    const { kinds, objects, joints } = chain('link', { ...ends, links: 10, breakForce: times * 2.5 * G });
    const { sim, broken } = await play({
      kinds: { ...kinds, ball: ball(2) },
      objects: { ...objects, ball: { kind: 'ball', position: [1.05, 2, -2] } },
      joints,
    });
    await sim.run(2500);
    expect(broken.slice(0, 1)).toEqual(first);
  }
});

it('a shelf bears what is put on it', async () => {
  const { sim, broken, rate } = await play({
    kinds: {
      shelf: { shape: box(1, 0.1, 1), body: { mass: 2 } },
      crate: { shape: box(0.3, 0.3, 0.3), body: { mass: 8 } },
    },
    objects: { shelf: { kind: 'shelf', position: [0, 1, -2] }, crate: { kind: 'crate', position: [0, 1.2, -2] } },
    joints: { weld: { type: 'fixed', from: null, to: 'shelf', breakForce: 12 * G } },
  });
  await sim.run(1500);
  expect(broken).toEqual([]);
  rate(8 * G);
  await sim.run(1000);
  expect(broken).toEqual(['weld']);
});

it('a slack chain bears neither the weight nor the friction of a crate on the floor', async () => {
  const ends = { start: [0, 0.1, -2], end: [1, 0.1, -2], from: null, to: 'crate', toAnchor: [-0.1, 0, 0] };
  const { kinds, objects, joints } = chain('link', { ...ends, links: 8, breakForce: 60 });
  const { sim, broken } = await play({
    kinds: { ...kinds, crate: { shape: box(0.2, 0.2, 0.2), body: { mass: 40 } } },
    objects: { ...objects, crate: { kind: 'crate', position: [1.1, 0.1, -2] } },
    joints,
  });
  const crate = sim.server.objects.get('crate') as ServerObject;
  crate.push({ linear: [-1.5, 0, 0] });
  await sim.run(1500);
  expect(broken).toEqual([]);
  crate.push({ linear: [5, 0, 0] });
  await sim.run(1000);
  expect(broken).toHaveLength(1);
});

it('two ropes share a load by their angles', async () => {
  const rope = (x: number): JointDefinition => ({ type: 'rope', fromAnchor: [x, 2, -2], to: 'ball' });
  const { sim, broken, rate } = await play({
    kinds: { ball: ball(4) },
    objects: { ball: { kind: 'ball', position: [0, 1.75, -2] } },
    joints: { left: rope(-1), right: rope(1) },
  });
  const tension = (2 * G * Math.hypot(1, 0.25)) / 0.25;
  rate(1.15 * tension, 'left');
  await sim.run(1000);
  expect(broken).toEqual([]);
  rate(0.85 * tension, 'left');
  await sim.run(1000);
  expect(broken).toEqual(['left']);
});

it('two supports that are drawn apart break what ties them', async () => {
  const { sim, broken } = await play({
    kinds: { ball: ball(1), post: { shape: sphere(0.02) } },
    objects: { ball: { kind: 'ball', position: [0, 2, -2] }, post: { kind: 'post', position: [1, 2, -2] } },
    joints: { weld: { type: 'fixed', to: 'ball' }, cord: { type: 'rope', from: 'post', to: 'ball', breakForce: 5000 } },
  });
  for (let tick = 0; tick < 30; tick++) {
    sim.server.objects.get('post')?.steer({ position: [1 + tick / 200, 2, -2] });
    await sim.run(1000 / 30);
  }
  expect(broken).toEqual(['cord']);
});

it('a reset in an awake room closes a joint that the world starts a little open, without a jerk', async () => {
  const ends = { start: [0, 0.03, -2], end: [0.4, 0.03, -2], to: 'ball', toAnchor: [-0.05, 0, 0] };
  const { kinds, objects, joints } = chain('link', { ...ends, links: 4, breakForce: 100 });
  const { sim, broken } = await play({
    kinds: { ...kinds, ball: ball(1) },
    objects: { ...objects, ball: { kind: 'ball', position: [0.45, 0.05, -2] } },
    joints,
  });
  sim.server.stayAwake(10_000);
  await sim.run(3000);
  const first = sim.server.objects.get('link1') as ServerObject;
  const before = [...first.position];
  sim.server.reset();
  await sim.run(1500, () => expect(topSpeed(sim.server)).toBeLessThan(0.6));
  expect(distance(first.position, before)).toBeLessThan(0.01);
  expect(broken).toEqual([]);
});
