import { box, capsule, cylinder, defineWorld, type ObjectDefinition, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../tools/simulator/clock.ts';
import { at, copy, enter, FLOOR, FLOOR_KIND, plus, start, yaw } from '../support.ts';

const kinds = {
  floor: FLOOR_KIND,
  wall: { shape: box(1.5, 3, 0.05) },
  pillar: { shape: cylinder(0.25, 3) },
  orb: { shape: sphere(0.06), interact: true },
  rod: { shape: capsule(0.02, 0.5), interact: true },
};

test.each([
  [1, true],
  [2, false],
  [3, true],
  [4, false],
])('among walls and pillars, the room accepts what an honest client does (seed %i, alone: %s)', async (seed, alone) => {
  const random = seededRandom(seed);
  const within = (size: number) => (2 * random() - 1) * size;
  const objects: Record<string, ObjectDefinition<keyof typeof kinds>> = { floor: FLOOR };
  for (let i = 0; i < 60; i++) {
    const kind = i < 16 ? (i % 3 ? 'wall' : 'pillar') : i % 2 ? 'orb' : 'rod';
    // Solids stand on a grid, so that every gap is wide enough for a head.
    const [x, z] = i < 16 ? [1.8 * ((i % 4) - 1.5), 1.8 * ((i >> 2) - 1.5)] : [within(4), within(4)];
    objects[`o${i}`] = { kind, position: [x, 1.3, z], rotation: yaw(within(3)) };
  }
  const sim = await start(defineWorld({ kinds, objects, spawns: [[5, 0, 0]] }), { seed });
  const ann = await enter(sim, { latencyMs: 60, jitterMs: 30 });
  if (!alone) await enter(sim);
  const corrections = ann.log('corrected');
  const answers = [];
  for (let leg = 0; leg < 80; leg++) {
    const from = ann.where('head');
    const way = plus([within(4), 1.6, within(4)], from, -1);
    const length = Math.hypot(...way);
    // She stops short of what is in her way, but passes edges as closely as chance has it.
    const free = ann.room.castRay(from, way, { solid: true, maxDistance: 1.7 })?.distance ?? 1.7;
    await ann.walk(plus([0, 0, 0], way, Math.max(0, free - 0.2) / length), 300);
    if (leg % 10 === 0) ann.link.stall(1200);
    ann.pose({ right: at(plus(ann.where('head'), [within(0.6), -0.3, within(0.6)])) });
    const target = ann.room.objects.get(`o${16 + Math.floor(random() * 44)}`);
    const sent = ann.link.messagesUp;
    const answer = ann.right.interact(target?.id);
    if (ann.link.messagesUp > sent) answers.push(answer.then((result) => ({ ...result, leg, from: copy(from) })));
  }
  expect(answers.length).toBeGreaterThan(5);
  expect((await sim.settle(Promise.all(answers))).filter(({ ok }) => !ok)).toEqual([]);
  expect(corrections).toEqual([]);
});
