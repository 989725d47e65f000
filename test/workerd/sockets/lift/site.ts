import { defineWorld } from 'handhold';
import { plus, start } from '../../../scenarios/support.ts';
import { DECK, RISE } from './game.ts';

const HEADROOM = 2.2;
const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const AROUND = [
  [0, 0, -1],
  [0, 0, 1],
  [1, 0, 0],
  [-1, 0, 0],
];
const steps = (length: number, count: number) => Array.from({ length: count + 1 }, (_, i) => (length * i) / count);

/** Finds open, gentle ground near the spawn point for throws to land on, and a clear shaft for a lift beside it. */
export async function findSite(level) {
  const player = await (await start(defineWorld(level))).join();
  const cast = (from, direction, maxDistance) => player.castRay(from, direction, { solid: true, maxDistance });

  function isClear(base, width, height) {
    const [corner, size] = [plus(base, [-0.5, 0, -0.5], width), [width, height, width]];
    return AXES.every((along, axis) => {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      return steps(size[u], 16).every((a) =>
        steps(size[v], 16).every((b) => !cast(plus(plus(corner, AXES[u], a), AXES[v], b), along, size[axis])),
      );
    });
  }

  const groundAt = (point) => cast(plus(point, [0, 1, 0]), [0, -1, 0], 4)?.position;
  const spawn = level.spawns[0].position ?? level.spawns[0];
  for (let i = 0; i < 4000; i++) {
    // The golden angle spreads a spiral evenly. It climbs, since the ground may.
    const landing = groundAt(plus(spawn, [Math.cos(2.4 * i), 0.2, Math.sin(2.4 * i)], 0.25 * Math.sqrt(i)));
    if (!landing || !AROUND.every((way) => Math.abs(groundAt(plus(landing, way, 0.7))?.[1] - landing[1]) < 0.2))
      continue;
    for (const height of [0.4, 1, 2]) {
      if (!isClear(plus(landing, [0, 0.3, 0]), 1.4, height + RISE + HEADROOM)) break;
      const deck = AROUND.map((way) => plus(plus(landing, [0, height, 0]), way, DECK / 2 + 0.9)).find((middle) =>
        isClear(plus(middle, [0, -0.15, 0]), DECK + 0.4, RISE + HEADROOM),
      );
      if (deck) return { deck, landing: [...landing] };
    }
  }
  throw new Error('The level has no room for a lift');
}
