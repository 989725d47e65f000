import { defineWorld } from 'handhold';
import { simulate } from 'handhold/testing';
import { expect, onTestFinished, test } from 'vitest';
import { Actor, at, FLOOR, FLOOR_KIND } from '../support.ts';

const world = defineWorld({ kinds: { floor: FLOOR_KIND }, objects: { floor: FLOOR } });

/** Ann has been moving, so Bob has settled on a delay. `seen` gives the x of her head and right hand as he draws them. */
async function watched() {
  const sim = await simulate(world);
  onTestFinished(sim.dispose);
  const [ann, bob] = [new Actor(sim, await sim.join()), await sim.join()];
  await sim.run(100);
  await ann.walk([0, 0, 1], 3000);
  const seen = () => {
    const { head, right } = bob.players.get(ann.id);
    return { head: head.position[0], hand: right.position[0] };
  };
  return { sim, ann, seen };
}

test('a hand is drawn 16 ms sooner than its head, at an even pace', async () => {
  const { ann, seen } = await watched();
  const frames = [];
  await ann.walk([2, 0, 0], 2000, () => frames.push(seen()));
  const reach = ann.where('right')[0] - ann.where('head')[0];
  for (let i = 30; i < frames.length; i++) {
    expect(frames[i].hand - frames[i].head - reach).toBeCloseTo(0.016, 2);
    expect(frames[i].hand - frames[i - 1].hand).toBeCloseTo(1 / 90, 2);
  }
});

test('a hand that stops dead goes on by at most 16 ms, and ends exactly where it stopped', async () => {
  const { sim, ann, seen } = await watched();
  await ann.walk([1, 0, 0], 1000);
  let most = -Infinity;
  await sim.run(200, () => {
    most = Math.max(most, seen().hand);
  });
  expect(most - ann.where('right')[0]).toBeLessThan(0.017);
  expect(seen().hand).toBeCloseTo(ann.where('right')[0], 3);
});

test('a hand that is put somewhere in one step is not drawn past it', async () => {
  const { sim, ann, seen } = await watched();
  await sim.run(500);
  const [x, y, z] = ann.where('right');
  ann.pose({ right: at([x + 0.5, y, z]) });
  await sim.run(300, () => expect(seen().hand).toBeLessThan(x + 0.501));
  expect(seen().hand).toBeCloseTo(x + 0.5, 3);
});

test('a hand jumps on the same frame as its head', async () => {
  const { ann, seen } = await watched();
  const from = seen().head;
  ann.shift([2, 0, 0], { jumped: true });
  await ann.walk([0, 0, 0.1], 300, () => expect(Math.abs(seen().hand - seen().head)).toBeLessThan(0.3));
  expect(seen().head).toBeCloseTo(from + 2, 2);
});
