import { box, compound, sphere } from 'handhold';
import { expect, it } from 'vitest';
import { degreesBetween, onFloor, turn } from '../manipulation/stage.ts';
import { expectNear, start, UPRIGHT } from '../support.ts';

async function play(kinds, objects) {
  const sim = await start(onFloor({ kinds, objects }), { frameHz: 30 });
  await sim.join();
  return { sim, get: (id) => sim.server.objects.get(id) };
}

it.each([1, 2])('a plank at scale %d hangs over an edge only if its centre of mass is behind that', async (scale) => {
  const shape = compound([{ shape: box(0.2, 0.05, 1), position: [0.1, 0, 0], rotation: turn([0, 1, 0], Math.PI / 2) }]);
  const kinds = {
    table: { shape: box(2, 1, 4) },
    plain: { shape, body: { mass: 1 } },
    loaded: { shape, body: { mass: 1, centerOfMass: [-0.3, 0, 0] } },
  };
  const over = (kind, z) => ({ kind, position: [3 + 0.2 * scale, 1 + 0.025 * scale, z], scale });
  const { sim, get } = await play(kinds, {
    table: { kind: 'table', position: [2, 0.5, 0] },
    plain: over('plain', -1),
    loaded: over('loaded', 1),
  });
  await sim.run(2500);
  expect(get('plain').position[1]).toBeLessThan(0.95);
  expectNear(get('loaded').position, over('loaded', 1).position);
});

it('nothing turns a body about an axis that has no inertia', async () => {
  const crate = (inertia) => ({ shape: box(0.4, 0.4, 0.4), body: { mass: 1, inertia } });
  const kinds = {
    table: { shape: box(2, 1, 4) },
    locked: crate([0, 0, 0]),
    aboutZ: crate([0.03, 0.03, 0]),
    aboutX: crate([0, 0.03, 0.03]),
  };
  const ids = ['locked', 'aboutZ', 'aboutX'];
  const objects = Object.fromEntries(ids.map((kind, i) => [kind, { kind, position: [3.1, 1.4, i - 1] }]));
  const { sim, get } = await play(kinds, { ...objects, table: { kind: 'table', position: [2, 0.5, 0] } });
  await sim.run(2000);
  expect(ids.map((id) => degreesBetween(get(id).rotation, UPRIGHT) > 1)).toEqual([false, false, true]);
});

it('a gondola with no inertia swings level on its joints, beside a heavy load', async () => {
  const kinds = {
    gondola: { shape: box(0.2, 0.2, 0.2), body: { mass: 0.1, inertia: [0, 0, 0] } },
    load: { shape: sphere(0.1), body: { mass: 20 } },
  };
  const objects = { gondola: { kind: 'gondola', position: [0, 3, 0] }, load: { kind: 'load', position: [0.5, 3, 0] } };
  const joints = {
    top: { type: 'rope', to: 'gondola', fromAnchor: [-1, 3, 0], toAnchor: [-0.1, 0, 0] },
    under: { type: 'ball', from: 'gondola', to: 'load', fromAnchor: [0.1, 0, 0], toAnchor: [-0.4, 0, 0] },
  };
  const sim = await start(onFloor({ kinds, objects, joints }), { frameHz: 30 });
  await sim.join();
  await sim.run(2000);
  const { position, rotation } = sim.server.objects.get('gondola');
  expect(position[1]).toBeLessThan(2.9);
  expect(degreesBetween(rotation, UPRIGHT)).toBeLessThan(1);
});

it.each([0, 0.001])('restitutions combine as the kinds say, with a drag of %f', async (drag) => {
  const ways = { average: 0.6, min: 0.4, multiply: 0.32, max: 0.8 };
  const kinds = { pad: { shape: box(8, 1, 2), surface: { restitution: 0.4, restitutionCombine: 'average' } } };
  const objects = { pad: { kind: 'pad', position: [0, 0, -3] } };
  for (const [x, way] of Object.keys(ways).entries()) {
    kinds[way] = { shape: sphere(0.1), body: { mass: 1, restitution: 0.8, restitutionCombine: way, damping: 0, drag } };
    objects[way] = { kind: way, position: [x, 2.6, -3] };
  }
  const { sim, get } = await play(kinds, objects);
  const peaks = Object.fromEntries(Object.keys(ways).map((way) => [way, 0]));
  await sim.run(1500, () => {
    for (const way in ways)
      if (get(way).velocity.linear[1] > 0) peaks[way] = Math.max(peaks[way], get(way).position[1] - 0.6);
  });
  for (const way in ways) expect(Math.sqrt(peaks[way] / 2), way).toBeCloseTo(ways[way], 1);
});

it('an object starts with its velocities, again after a reset, and not again after a restart', async () => {
  const kinds = { rock: { shape: box(0.2, 0.2, 0.2), body: { mass: 1, gravityScale: 0, damping: 0 } } };
  const { sim, get } = await play(kinds, {
    rock: { kind: 'rock', position: [0, 3, 0], linear: [0.5, 0, 0], angular: [0, 1, 0] },
  });
  await sim.run(8000);
  expectNear(get('rock').velocity.linear, [0.5, 0, 0]);
  expectNear(get('rock').velocity.angular, [0, 1, 0]);
  sim.server.reset();
  await sim.run(1000);
  expectNear(get('rock').position, [0.5, 3, 0], 0.05);
  await sim.run(59_000);
  expect(sim.asleep).toBe(true);
  sim.crash();
  await sim.run(5000);
  expectNear(get('rock').velocity.linear, [0, 0, 0]);
  expect(get('rock').position[0]).toBeGreaterThan(10);
});

it.each([
  [{ body: { mass: 1, inertia: [1, -1, 1] } }, {}, 'kinds.a.body.inertia: expected three numbers from 0'],
  [{ body: { mass: 1, frictionCombine: 'minimum' } }, {}, 'frictionCombine: expected one of "average", "min"'],
  [{}, { linear: [1, 0, 0] }, 'objects.a.linear: expected nothing, since only a body'],
  [{ body: { mass: 1 } }, { angular: [0, 500, 0] }, 'objects.a.angular: expected a length of at most 100'],
  [
    { body: { mass: 1, centerOfMass: [0, 0.1, 0] }, grab: {}, strike: { hits: ['a'] } },
    {},
    'no kind with a centerOfMass',
  ],
])('%j with %j is refused', (kind, object, message) => {
  const parts = {
    kinds: { a: { shape: sphere(1), ...kind } },
    objects: { a: { kind: 'a', position: [0, 0, 0], ...object } },
  };
  expect(() => onFloor(parts)).toThrow(message);
});

it.each([0, 1, 2])('a body that cannot turn about axis %d alone lands as any other does', async (axis) => {
  const body = { mass: 1, restitution: 0.6, inertia: [0.02, 0.03].toSpliced(axis, 0, 0) };
  const { sim, get } = await play(
    { brick: { shape: box(0.11, 0.07, 0.31), body } },
    { brick: { kind: 'brick', position: [3, 1, -3], rotation: turn([0.6, 0, 0.8], 0.7) } },
  );
  await sim.run(3000, () => expect(Math.hypot(...get('brick').velocity.linear)).toBeLessThan(6));
  expectNear(get('brick').position, [3, 0, -3], 1.5);
});
