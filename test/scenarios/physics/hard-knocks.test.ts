import { box, mesh, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { copy, expectNear, start } from '../support.ts';

const CORNERS = [-2, -2, 0, 2, -2, 0, 2, 2, 0, -2, 2, 0];
const ball = { shape: sphere(0.03), body: { mass: 0.1 }, grab: {} };
const WALLS = {
  'a thin box': { shape: box(4, 4, 0.01) },
  'a mesh': { shape: mesh(CORNERS, [0, 1, 2, 0, 2, 3]) },
  'a mesh wound the other way': { shape: mesh(CORNERS, [2, 1, 0, 3, 2, 0]) },
  'a sliding door': { shape: box(4, 4, 0.01), handle: { type: 'slider', axis: [1, 0, 0], range: [0, 1] } },
  'a door that is closing in': { shape: box(4, 4, 0.01), handle: { type: 'slider', axis: [0, 0, 1], range: [0, 0.3] } },
  'a loose sheet': { shape: box(4, 4, 0.01), body: { mass: 500, gravityScale: 0 } },
};

describe.each(Object.entries(WALLS))('against %s', (_, wall) => {
  const world = onFloor({ kinds: { ball, wall }, objects: { wall: { kind: 'wall', position: [0, 2.1, -2] } } });

  it.each([4, 25])('balls at %i m/s stay on their side, and each makes one impact at that speed', async (speed) => {
    const hits = [];
    const onImpact = (_room, { other, speed }) => void (other.id === 'wall' && hits.push(speed));
    const sim = await start(world, { rules: { onImpact } });
    if (wall.handle) sim.server.objects.get('wall').setTravel(0.3, 1000);
    const balls = Array.from({ length: 12 }, (_, i) =>
      sim.server.spawn('ball', { position: [i * 0.2 - 1.1, 3, -1 + i * 0.07], linear: [0, 0, -speed] }),
    );
    await sim.run(600);
    const { position } = sim.server.objects.get('wall');
    expect(balls.filter((each) => each.position[2] < position[2]).length).toBe(0);
    expect(hits.map((hit) => Math.abs(hit - speed) < 0.5).join(), `${hits}`).toBe(balls.map(() => true).join());
  });
});

describe.each([
  ['box', box(1, 0.01, 1)],
  ['mesh', mesh([-0.5, 0, -0.5, 0.5, 0, -0.5, 0.5, 0, 0.5, -0.5, 0, 0.5], [0, 1, 2, 0, 2, 3])],
])('on a thin %s table', (_, shape) => {
  const world = onFloor({
    kinds: { ball, table: { shape }, block: { shape: box(0.3, 0.3, 0.3), body: { mass: 2 }, grab: {} } },
    objects: {
      table: { kind: 'table', position: [0, 1, -0.6] },
      ball: { kind: 'ball', position: [0.3, 1.035, -0.4] },
      block: { kind: 'block', position: [-0.2, 1.155, -0.5] },
    },
  });

  it('a block that is let go half sunk comes up gently', async () => {
    const { sim, ann, object, letGo, rest } = await stage(world);
    await ann.take('block');
    await ann.move('right', [-0.2, 0.95, -0.5], 300);
    await letGo();
    let highest = 0;
    await sim.run(1000, () => {
      highest = Math.max(highest, object('block').position[1]);
    });
    await rest();
    expect(highest).toBeLessThan(1.2);
    expectNear(object('block').position, [-0.2, 1.153, -0.5], 0.05);
  });

  it('a ball cannot be squeezed through by a held block', async () => {
    const { sim, ann, object, letGo, rest } = await stage(world);
    await ann.take('block');
    await ann.move('right', [-0.2, 1.4, -0.5], 200);
    await ann.move('right', [0.3, 1.4, -0.4], 200);
    const trail = [];
    const note = () => trail.push(copy(object('ball').position));
    await ann.move('right', [0.3, 1, -0.4], 400, note);
    await sim.run(1000, note);
    await ann.move('right', [-0.2, 1.4, -0.5], 200, note);
    await letGo();
    await rest();
    const under = ([x, y, z]) => y < 1 && y > 0.9 && Math.abs(x) < 0.48 && Math.abs(z + 0.6) < 0.48;
    expect(trail.filter(under).length).toBe(0);
  });
});

describe.each([
  ['ball', ball.shape],
  ['thin plate', box(0.3, 0.3, 0.01)],
])('a ball and a %s that fly at each other', (_, shape) => {
  const weightless = { mass: 0.1, gravityScale: 0 };
  const world = onFloor({
    kinds: { ball: { ...ball, body: weightless }, other: { shape, body: weightless } },
    objects: {},
  });

  it.each([4, 25])('at %i m/s each do not pass, and make one impact at twice that', async (speed) => {
    const hits = [];
    const sim = await start(world, { rules: { onImpact: (_room, impact) => void hits.push(impact.speed) } });
    const pairs = Array.from({ length: 12 }, (_, i) => [
      sim.server.spawn('ball', { position: [i - 6, 3, 1 + i * 0.07], linear: [0, 0, -speed] }),
      sim.server.spawn('other', { position: [i - 6, 3, -1], linear: [0, 0, speed] }),
    ]);
    await sim.run(500);
    expect(pairs.filter(([near, far]) => near.position[2] < far.position[2]).length).toBe(0);
    expect(hits.map(Math.round)).toEqual(pairs.map(() => 2 * speed));
  });
});
