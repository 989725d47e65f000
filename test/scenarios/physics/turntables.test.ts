import { box, compound, cylinder, hull } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, turn } from '../manipulation/stage.ts';
import { distance, start } from '../support.ts';
import { block, soup } from './floors.ts';

const corners = block([-0.15, -0.1, -0.1], [0.15, 0.1, 0.1]).flat();
const cargo = {
  crate: { shape: box(0.3, 0.2, 0.3), body: { mass: 2 } },
  drum: { shape: cylinder(0.15, 0.2), body: { mass: 2 } },
  brick: { shape: hull(corners), body: { mass: 2 } },
};
const slab = box(6, 0.2, 6);
const decks = {
  box: slab,
  compound: compound([-1.5, 1.5].map((x) => ({ shape: box(3, 0.2, 6), position: [x + 0.5, 0, 0] }))),
  mesh: soup(block([-3, -0.1, -3], [3, 0.1, 3])),
};

function rotate([x, y, z], [a, b, c, w]) {
  const [tx, ty, tz] = [2 * (b * z - c * y), 2 * (c * x - a * z), 2 * (a * y - b * x)];
  return [x + w * tx + b * tz - c * ty, y + w * ty + c * tx - a * tz, z + w * tz + a * ty - b * tx];
}

/** The furthest that any of a deck's cargo moves over it, while `poseAt` steers it for 20 s. */
async function creep(shape, poseAt) {
  let seconds = 0;
  let running = false;
  const first = poseAt(0);
  const onTick = (room) => {
    if (running) seconds += 1 / 30;
    room.objects.get('deck').steer(poseAt(seconds));
  };
  const world = onFloor({ kinds: { deck: { shape }, ...cargo }, objects: { deck: { kind: 'deck', ...first } } });
  const sim = await start(world, { rules: { onTick } });
  await sim.join();
  const put = (kind, at) => {
    const position = rotate(at, first.rotation).map((part, i) => part + first.position[i]);
    return sim.server.spawn(kind, { position, rotation: first.rotation });
  };
  const things = [
    put('drum', [0, 0.2, 2]),
    put('brick', [2, 0.2, 0]),
    ...[0.2, 0.4, 0.6].map((y) => put('crate', [-2, y, 0])),
  ];
  const places = () => {
    const { position, rotation } = sim.server.objects.get('deck');
    const back = [-rotation[0], -rotation[1], -rotation[2], rotation[3]];
    return things.map((thing) =>
      rotate(
        thing.position.map((part, i) => part - position[i]),
        back,
      ),
    );
  };
  sim.server.stayAwake(30_000);
  await sim.run(1000);
  running = true;
  await sim.run(2000);
  const before = places();
  await sim.run(18_000);
  expect(seconds).toBeGreaterThan(19);
  return Math.max(...places().map((place, i) => distance(place, before[i])));
}

/** Speeds up for a second. */
const eased = (seconds) => (seconds < 1 ? (seconds * seconds) / 2 : seconds - 0.5);
const spin = (radians) => turn([0, 1, 0], radians);

describe.each(Object.keys(decks))('a stack, a drum and a hull on a %s deck', (name) => {
  it.each([0.1, 0.8])('stay put while it turns at %f rad/s', async (speed) => {
    const poseAt = (seconds) => ({ position: [0, 5, 0], rotation: spin(speed * eased(seconds)) });
    expect(await creep(decks[name], poseAt)).toBeLessThan(0.02);
  });
});

describe('cargo stays put on a deck that', () => {
  const motions = {
    rocks: (t) => ({ position: [0, 5, 0], rotation: turn([1, 0, 0], 0.15 * Math.sin(t)) }),
    'turns about a point off its middle': (t) => {
      const rotation = spin(0.5 * t);
      return { position: rotate([1.5, 5, 0], rotation), rotation };
    },
    'turns about a tilted axis': (t) => {
      const [[, , z, v], [, y, , w]] = [turn([0, 0, 1], 0.1), spin(0.4 * t)];
      return { position: [0, 5, 0], rotation: [-z * y, v * y, z * w, v * w] };
    },
    'turns as it rises': (t) => ({ position: [0, 5 + 0.5 * t, 0], rotation: spin(0.4 * t) }),
    'sinks along a slope': (t) => ({ position: [0.3 * t, 12 - 0.4 * t, 0], rotation: turn([0, 0, 1], 0.1) }),
  };
  it.each(Object.keys(motions))('%s', async (name) => {
    expect(await creep(slab, (seconds) => motions[name](eased(seconds)))).toBeLessThan(0.02);
  });
});
