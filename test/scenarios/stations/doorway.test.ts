import { simulateRooms } from 'handhold/testing';
import { expect, onTestFinished, test } from 'vitest';
import { gardenRules } from '../../../demo/garden/rules.ts';
import { garden } from '../../../demo/garden/world.ts';
import { rules } from '../../../demo/rules.ts';
import { world } from '../../../demo/world.ts';

async function start() {
  const sim = await simulateRooms({ yard: { world, rules }, 'garden:yard': { world: garden, rules: gardenRules } });
  onTestFinished(sim.dispose);
  return { sim, yard: sim.rooms.yard, lawn: sim.rooms['garden:yard'] };
}

test('the well counts a ball and tosses it out, and a ball that is left in the garden goes home', async () => {
  const { sim, yard, lawn } = await start();
  const [ann] = [await lawn.join(), await yard.join()];
  yard.server.transfer([yard.server.objects.get('ball')], 'garden:yard');
  await sim.run(500);
  const ball = [...lawn.server.objects.values()].find(({ kind }) => kind === 'ball');
  ball.move({ position: [0, 1.5, -0.8] });
  await sim.run(4000);
  expect(ann.data.wishes).toBe(1);
  expect(Math.hypot(ball.position[0], ball.position[2] + 0.8)).toBeGreaterThan(0.7);

  expect(yard.server.objects.has('ball')).toBe(false);
  ann.leave();
  await sim.run(22_000);
  expect(yard.server.objects.get('ball').position[1]).toBeGreaterThan(0.9);
});

test('the doorway turns back a player who wears what the garden lacks', async () => {
  const { sim, yard } = await start();
  const ann = await yard.join();
  const told = [];
  ann.on('message', ({ payload }) => told.push(payload));
  yard.server.objects.get('mallet').attach(ann.me.id, 'hip');
  yard.server.players.get(ann.me.id).teleport([5.7, 0, -1]);
  await sim.run(1000);
  expect([ann.status, told]).toEqual(['connected', [{ reason: 'UnknownKind' }]]);
});
