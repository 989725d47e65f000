import { hostRoom } from 'handhold/local';
import { simulate } from 'handhold/testing';
import { expect, onTestFinished, test } from 'vitest';
import { world } from '../../../demo/world.ts';
import { box, defineWorld } from '../../../shared/page.ts';

test("a production page's world has the room's hash, and is the same once the page has joined", async () => {
  const ours = defineWorld(world.definition);
  expect([ours.hash, ours.limits]).toEqual([world.hash, world.limits]);
  const sim = await simulate(world);
  onTestFinished(sim.dispose);
  await sim.join({ world: ours });
  const text = (value) => JSON.stringify(value, (key, part) => (key === 'strikes' ? part?.length : part));
  expect(text(ours)).toBe(text(world));
});

test('a room finds the mistakes that a production page does not look for', async () => {
  const mistaken = defineWorld({ kinds: { crate: { shape: box(1, 1, 1), body: { mass: -1 } } }, objects: {} });
  await expect(hostRoom(mistaken)).rejects.toThrow('kinds.crate.body.mass');
  await expect(simulate(mistaken).then((sim) => sim.join())).rejects.toThrow('kinds.crate.body.mass');
});
