import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import type { Room } from 'handhold/client';
import { simulate } from 'handhold/testing';
import { rules } from './rules.ts';
import { world } from './world.ts';

// A room prints an error in a rule, and plays on. This makes it fail the test.
const errors: unknown[] = [];
const print = console.error;
console.error = (...printed) => (printed[0]?.level === 'error' ? errors.push(printed[0]) : print(...printed));
afterEach(() => assert.deepEqual(errors.splice(0), []));

// The simulator runs the real room, physics and client on a virtual clock, so these take no real time.

function reachOut(player: Room<typeof world>): void {
  const [x, y, z] = player.me.head.position;
  const rotation = [0, 0, 0, 1];
  player.setPose({ head: { position: [x, y, z], rotation }, right: { position: [x, 1.2, z / 2], rotation } });
}

test('when two players grab the ball at once, only one gets it', async () => {
  const sim = await simulate(world, { rules });
  const ann = await sim.join({ latencyMs: 20 });
  const bob = await sim.join({ latencyMs: 80 });
  reachOut(ann);
  reachOut(bob);
  await sim.run(300);

  const answers = await sim.settle(Promise.all([ann.hands.right.grab('ball'), bob.hands.right.grab('ball')]));

  assert.deepEqual(
    answers.map(({ ok }) => ok),
    [true, false],
  );
  assert.equal(bob.objects.get('ball')?.heldBy, ann.me.id);
});

test('hitting a target with the ball scores a point', async () => {
  const sim = await simulate(world, { rules });
  const ann = await sim.join();
  reachOut(ann);
  await sim.settle(ann.hands.right.grab('ball'));
  await sim.run(300);

  await sim.settle(ann.hands.right.release({ linear: [3, 2.5, -9] }));
  await sim.run(2000);

  assert.equal(ann.data.score, 1);
});
