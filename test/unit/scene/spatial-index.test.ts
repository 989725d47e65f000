import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import type { Vec3 } from '../../../shared/math/vectors.ts';
import { type Located, SpatialIndex } from '../../../shared/scene/spatial-index.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';

interface Ball {
  index: number;
  position: Vec3;
  scale: number;
  size: number;
  margin: number;
}

function gapToLine({ position, scale, size, margin }: Ball, from: Vec3, direction: Vec3, length: number) {
  const along = Math.min(length, Math.max(0, vec3.dot(vec3.subtract([0, 0, 0], position, from), direction)));
  return vec3.distance(position, vec3.scaleAndAdd([0, 0, 0], from, direction, along)) - size * scale - margin;
}

test.each([0, 0.5, 20, 2000, 400_000])('it agrees with brute force while things change within %d m', (spread) => {
  const random = seededRandom(spread + 1);
  const pick = <T>(from: readonly T[]) => from[Math.floor(random() * from.length)] as T;
  const point = (size: number, around = [0, 0, 0]) => around.map((part) => part + (2 * random() - 1) * size) as Vec3;
  const index = new SpatialIndex<Ball>();
  const balls: Ball[] = [];
  let hits = 0;
  for (let step = 0; step < 3000; step++) {
    const ball = pick(balls);
    const roll = random();
    // It fills, and then empties again.
    if (!ball || roll < (step < 1500 ? 0.35 : 0.02)) {
      const size = pick([0, 0.01, 0.1, 0.1, 1, 30, 5000]) * random();
      const added = { index: step, position: point(spread), scale: 1, size, margin: pick([0, 0, 2]) };
      balls.push(added);
      index.add(added, size, added.margin);
    } else if (roll < 0.38) {
      balls.splice(balls.indexOf(ball), 1);
      index.delete(ball);
    } else {
      ball.position = random() < 0.8 ? point(spread * pick([0.01, 0.2]), ball.position) : point(spread);
      if (random() < 0.2) ball.scale = pick([0.1, 1, 10]);
      index.update(ball);
    }
    const from = point(pick([0.1, 3]), pick(balls)?.position);
    const slanted = vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], point(0.1, pick(balls)?.position), from));
    const direction = pick([slanted, slanted, [0, -1, 0], [1, 0, 0]]) as Vec3;
    const [length, radius] = [pick([0, 1, 100, Infinity]), pick([0, 0.05, 4])];
    const found = length === 0 ? index.near(from, radius) : index.along(from, direction, length, radius);
    const expected = balls.filter((other) => gapToLine(other, from, direction, length) <= radius + 0.001);
    expect(found.map((other) => other.index).join()).toBe(expected.map((other) => other.index).join());
    hits += found.length;
  }
  expect(hits).toBeGreaterThan(1000);
  expect(index.size).toBe(balls.length);
});

test('a query reads few objects, however many there are and whatever is huge', () => {
  let reads = 0;
  const index = new SpatialIndex<Located>();
  for (let i = 0; i < 10_000; i++) {
    const item = {
      index: i,
      scale: 1,
      get position(): Vec3 {
        reads++;
        return [(i % 100) - 50, 0, Math.floor(i / 100) - 50];
      },
    };
    index.add(item, i === 0 ? 3000 : 0.2);
  }
  reads = 0;
  expect(index.near([3, 0, 3], 0.1)).toHaveLength(2);
  expect(reads).toBeLessThan(500);
  reads = 0;
  expect(index.along([-1000, 0, 3], [1, 0, 0], Infinity)).toHaveLength(101);
  expect(reads).toBeLessThan(4000);
});
