import { box, sphere } from 'handhold';
import { expect, it } from 'vitest';
import { onFloor } from '../manipulation/stage.ts';
import { start } from '../support.ts';

const shapes = { balls: sphere(0.02), tiles: box(0.01, 0.1, 0.1) };

it.each([
  ['balls', 5],
  ['balls', 25],
  ['tiles', 5],
  ['tiles', 25],
])('%s that meet head on at %i m/s bounce back', async (name, speed) => {
  const shot = { shape: shapes[name], body: { mass: 0.1, gravityScale: 0, restitution: 0.8 } };
  const sim = await start(onFloor({ kinds: { shot }, objects: {} }));
  const pairs = Array.from({ length: 10 }, (_, lane) =>
    [-1, 1].map((side) =>
      sim.server.spawn('shot', { position: [side * (0.7 + 0.023 * lane), 2, lane], linear: [-side * speed, 0, 0] }),
    ),
  );
  await sim.run(400);
  const bounced = pairs.filter(([left, right]) => right.position[0] - left.position[0] > 0.3);
  expect(bounced).toHaveLength(pairs.length);
});
