import { expect, test } from 'vitest';
import { ROUND_TRIPS, visit } from './visit.ts';

const AHEAD = [0, 0, 0, 1];

test.each(ROUND_TRIPS)('at %i ms, a hand wheels the cart by its bar', async (roundTripMs) => {
  const { holder, join, server, run, finish } = await visit(roundTripMs, [1.75, -3.8]);
  await holder.take('right', 'cart', [1.75, 0.97, -4.265]);
  await holder.walk([1.75, -2.6], AHEAD);
  await run(500);
  expect(server('cart').position[2]).toBeCloseTo(-3.5, 1);
  expect(server('cart').position[1]).toBeCloseTo(0.22, 1);
  await holder.letGo('right');
  await join();
  await finish();
});

test.each(ROUND_TRIPS)('at %i ms, two lift the sofa and put it down again', async (roundTripMs) => {
  const { holder, observer, join, server, run, finish } = await visit(roundTripMs, [2.8, 3.4]);
  await observer.walk([3.9, 3.4], AHEAD);
  const ends = [
    [holder, 2.31],
    [observer, 4.09],
  ] as const;
  for (const [visitor, x] of ends) await visitor.take('right', 'sofa', [x, 0.65, 4.05]);
  for (const [visitor, x] of ends) await visitor.move('right', [x, 1.05, 4]);
  await run(1000);
  expect(server('sofa').position[1]).toBeCloseTo(0.75, 1);
  for (const [visitor] of ends) await visitor.letGo('right');
  await join();
  await finish();
});
