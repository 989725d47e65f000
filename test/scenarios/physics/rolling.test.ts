import { box, capsule, compound, cylinder, defineWorld, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { turn } from '../manipulation/stage.ts';
import { copy, distance, start } from '../support.ts';
import { grid, soup } from './floors.ts';

const RADIUS = 0.02;
const putter = { shape: box(0.1, 0.03, 0.03), grab: {}, strike: { hits: ['ball'] } };
const forms = {
  box: () => compound([{ shape: box(16, 0.2, 16), position: [0, -0.1, 0] }]),
  mesh: () => soup(grid([-8, -8, 8, 8], 12)),
};

/** A green through the origin that falls towards +X. */
async function green({
  form = 'box',
  flown = false,
  slope = 0,
  rolling,
  shape = sphere(RADIUS),
  kinds = {},
  objects = {},
}) {
  const sim = await start(
    defineWorld({
      kinds: {
        green: { shape: forms[form](), surface: { rolling } },
        ball: { shape, body: { mass: 0.05 } },
        ...(flown && { putter }),
        ...kinds,
      },
      objects: {
        green: { kind: 'green', position: [0, 0, 0], rotation: turn([0, 0, 1], -Math.atan(slope)) },
        ...objects,
      },
    }),
    { frameHz: 30 },
  );
  const player = await sim.join();
  const put = (place = {}) => sim.server.spawn('ball', { position: [0, RADIUS * Math.hypot(1, slope), 0], ...place });
  return { sim, player, put };
}

describe.each([
  ['box', false],
  ['mesh', false],
  ['box', true],
  ['mesh', true],
])('on a %s, flown by its own path: %s', (form, flown) => {
  it('a ball stays on a slope a little gentler than `rolling`, and leaves one a little steeper', async () => {
    const travels = [];
    for (const slope of [0.09, 0.115]) {
      const { sim, put } = await green({ form, flown, slope, rolling: 0.1 });
      const ball = put();
      await sim.run(4000);
      travels.push(Math.abs(ball.position[0]));
    }
    expect(travels[0]).toBeLessThan(0.005);
    expect(travels[1]).toBeGreaterThan(0.3);
  });

  it('a putt across a slope breaks, and stops for good where its player sees it', async () => {
    const { sim, player, put } = await green({ form, flown, slope: 0.04, rolling: 0.08 });
    const { id } = put({ linear: [0, 0, -1.5] });
    await sim.run(4000);
    const stopped = copy(sim.server.objects.get(id).position);
    await sim.run(6000);
    expect(stopped[0]).toBeGreaterThan(0.1);
    expect(distance(player.objects.get(id).position, stopped)).toBeLessThan(0.003);
    expect(sim.asleep).toBe(true);
  });

  it.each([0.06, 0.3])('a level putt goes as far as a resistance of %f says', async (rolling) => {
    // The engine turns nothing faster than 47 radians a second.
    const speed = flown ? 2 : 0.9;
    const { sim, put } = await green({ form, flown, rolling });
    const ball = put({ linear: [0, 0, -speed], angular: [-speed / RADIUS, 0, 0] });
    await sim.run(4000);
    // It slows by `braking + damping * speed`.
    const [braking, damping] = [(rolling * 9.81) / 1.4, 0.25];
    const far = (speed - (braking / damping) * Math.log(1 + (damping * speed) / braking)) / damping;
    expect(-ball.position[2] / far).toBeGreaterThan(0.9);
    expect(-ball.position[2] / far).toBeLessThan(1.15);
  });
});

it.each([false, true])(
  'sand that lies flush in a green stops a putt that runs along a wall; flown: %s',
  async (flown) => {
    const kinds = { sand: { shape: box(2, 0.2, 4), surface: { rolling: 0.5 } }, wall: { shape: box(0.2, 1, 16) } };
    const objects = {
      sand: { kind: 'sand', position: [0, -0.1, -2.5] },
      wall: { kind: 'wall', position: [0.1 + RADIUS, 0, 0] },
    };
    const { sim, put } = await green({ flown, slope: 0, rolling: 0.02, kinds, objects });
    const ball = put({ linear: [0.05, 0, -1.5], angular: [-1.5 / RADIUS, 0, 0] });
    await sim.run(3000);
    expect(-ball.position[2]).toBeGreaterThan(0.5);
    expect(-ball.position[2]).toBeLessThan(0.95);
  },
);

it.each([
  ['box', cylinder(RADIUS, 0.2)],
  ['mesh', cylinder(RADIUS, 0.2)],
  ['mesh', capsule(RADIUS, 0.2)],
])('on a %s it holds a lying %j too', async (form, shape) => {
  const { sim, put } = await green({ form, slope: 0.08, rolling: 0.12, shape });
  const log = put({ rotation: turn([1, 0, 0], Math.PI / 2) });
  await sim.run(5000);
  expect(Math.abs(log.position[0])).toBeLessThan(0.01);
});

it('a green that slides and sinks keeps a ball in its place on the slope', async () => {
  const { sim, put } = await green({ slope: 0.05, rolling: 0.1 });
  const [ball, deck] = [put(), sim.server.objects.get('green')];
  await sim.run(500);
  for (let tick = 1; tick <= 120; tick++) {
    deck.steer({ position: [0, -(tick ** 2) / 20_000, tick / 60], rotation: deck.rotation });
    await sim.run(1000 / 30);
  }
  expect(distance(ball.position, deck.position)).toBeLessThan(RADIUS + 0.03);
});

it('a ball whose tee is destroyed falls to the green and stays there', async () => {
  const { sim, put } = await green({
    slope: 0.02,
    rolling: 0.2,
    kinds: { tee: { shape: box(0.2, 0.1, 0.2), body: { mass: 1 } } },
  });
  const tee = sim.server.spawn('tee', { position: [0, 0.05, 0] });
  const ball = put({ position: [0, 0.1 + RADIUS, 0] });
  await sim.run(200);
  tee.destroy();
  await sim.run(2000);
  expect(distance(ball.position, [0, RADIUS, 0])).toBeLessThan(0.03);
});

it('the engine spins nothing faster than the manual says', async () => {
  const { sim, put } = await green({ rolling: 0 });
  const ball = put({ position: [0, 2, 0], angular: [90, 0, 0] });
  await sim.run(200);
  expect(ball.velocity.angular[0]).toBeCloseTo(47, 0);
});

it('a ball that spins on the spot stops', async () => {
  const { sim, put } = await green({ rolling: 0.06 });
  put({ angular: [0, 40, 0] });
  await sim.run(8000);
  expect(sim.asleep).toBe(true);
});

it('refuses a resistance that is out of range', () => {
  const kinds = { green: { shape: box(1, 1, 1), surface: { rolling: 6 } } };
  expect(() => defineWorld({ kinds, objects: {} })).toThrow(
    'kinds.green.surface.rolling: expected a number from 0 to 1',
  );
});
