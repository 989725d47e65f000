import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import type { Room } from 'handhold/client';
import { type Simulation, simulate } from 'handhold/testing';
import { rules } from './rules.ts';
import { world } from './world.ts';

// A room prints an error in a rule, and plays on. This makes it fail the test.
const errors: unknown[] = [];
const print = console.error;
console.error = (...printed) => (printed[0]?.level === 'error' ? errors.push(printed[0]) : print(...printed));
afterEach(() => assert.deepEqual(errors.splice(0), []));

type Sim = Simulation<typeof world>;
type Client = Room<typeof world>;

async function start(): Promise<{ sim: Sim; ann: Client; bob: Client }> {
  const sim = await simulate(world, { rules });
  const ann = await sim.join({ ticket: { account: 'Ann' }, latencyMs: 30 });
  const bob = await sim.join({ ticket: { account: 'Bob' }, latencyMs: 80, clientChecks: false });
  return { sim, ann, bob };
}

/** Faces -Z. */
function pose(player: Client, [x, z]: [number, number], right?: number[], left?: number[]): void {
  const rotation = [0, 0, 0, 1];
  player.setPose({
    head: { position: [x, 1.6, z], rotation },
    right: right && { position: right, rotation },
    left: left && { position: left, rotation },
  });
}

/** Walks there in a straight line, which walls can block. */
async function walk(sim: Sim, player: Client, to: [number, number], right?: number[], left?: number[]): Promise<void> {
  pose(player, to, right, left);
  await sim.run(1000);
}

/** Takes Bob to the hall, for the tests that do not need the door. */
async function startInHall(): ReturnType<typeof start> {
  const game = await start();
  game.sim.server.players.get(game.bob.me.id)?.teleport([0, 0, -0.8]);
  await game.sim.run(300);
  return game;
}

test('the key changes hands only when it is offered, and opens the door', async () => {
  const { sim, ann, bob } = await start();
  await walk(sim, bob, [2, 1]);
  assert.deepEqual(await sim.settle(bob.use('door')), { ok: false, reason: 'ConditionFailed' });

  await walk(sim, ann, [-1, 1.7], [-1, 0.95, 1.2]);
  await sim.settle(ann.hands.right.grab('key'));
  await walk(sim, ann, [-0.6, 2], [0, 1.3, 2]);
  await walk(sim, bob, [0.6, 2], [0.05, 1.3, 2]);
  assert.deepEqual(await sim.settle(bob.hands.right.grab('key')), { ok: false, reason: 'Claimed' });

  await sim.settle(ann.hands.right.offer(bob.me.id));
  await sim.settle(bob.hands.right.grab('key'));
  await walk(sim, bob, [2, 1], [2, 1.2, 0.6]);
  await sim.settle(bob.use('door'));
  await sim.run(1000);
  assert.equal(ann.objects.get('door')?.state, 'open');
  assert.equal(ann.data.score, 100);
});

test('the valve raises the gate, but only under two hands', async () => {
  const { sim, ann, bob } = await startInHall();
  const end = (angle: number): number[] => [0.25 * Math.cos(angle), 1.2 + 0.25 * Math.sin(angle), -0.3];
  async function halfTurn(): Promise<void> {
    const startMs = sim.nowMs;
    await sim.run(1000, (nowMs) => {
      const angle = (Math.PI * (nowMs - startMs)) / 1000;
      pose(bob, [0, -0.8], end(angle), end(angle + Math.PI));
    });
    await walk(sim, bob, [0, -0.8], end(Math.PI), end(0));
  }

  await walk(sim, bob, [0, -0.8], end(0), end(Math.PI));
  assert.ok((await sim.settle(bob.hands.right.grab('valve'))).ok);
  await halfTurn();
  assert.equal(ann.objects.get('gate')?.travel, 0);

  await walk(sim, bob, [0, -0.8], end(0), end(Math.PI));
  await sim.settle(bob.hands.left.grab('valve'));
  await halfTurn();
  await walk(sim, ann, [-2, 1]);
  await walk(sim, ann, [-2, -1]);
  assert.ok(sim.server.players.get(ann.me.id)!.head.position[2] < -0.9);
  assert.deepEqual(ann.data, { score: 100, solved: ['valve'], escaped: false });
});

test('the code on the note opens the exit for good, and a wrong one costs points', async () => {
  const { sim, ann, bob } = await startInHall();
  await walk(sim, ann, [-1, 1.6]);
  await sim.settle(ann.use('note'));
  await walk(sim, bob, [1, -3]);
  assert.deepEqual([ann.me.private?.code, bob.me.private?.code], [sim.server.secrets.code, '']);

  await sim.settle(bob.use('keypad'));
  for (const code of ['0000', ann.me.private!.code]) {
    await sim.settle(bob.tell('keypad', 'digits', { code }));
    await sim.run(300);
  }
  sim.crash();
  await sim.run(5000);
  assert.equal(sim.server.objects.get('exit')?.travel.toFixed(1), '1.2');
  assert.deepEqual(sim.server.data, { score: 90, solved: ['keypad'], escaped: false });
});

test('walking away closes the keypad', async () => {
  const { sim, bob } = await startInHall();
  await walk(sim, bob, [1, -3]);
  await sim.settle(bob.use('keypad'));
  await walk(sim, bob, [1, -2]);
  assert.equal(bob.using.object, 'keypad');
  await walk(sim, bob, [1, -1]);
  assert.equal(bob.using.object, null);
});

/** Opens everything as the puzzles would, and walks Bob and then Ann out to the bell. */
async function escapeBoth({ sim, ann, bob }: Awaited<ReturnType<typeof start>>): Promise<void> {
  const { objects, players } = sim.server;
  objects.get('door')?.setState('open');
  objects.get('keypad')?.setState('open');
  objects.get('valve')?.setTravel(Math.PI);
  objects.get('key')?.move({ position: [2, 0.1, -2] });
  for (const player of [bob, ann]) {
    assert.equal(ann.data.escaped, false);
    players.get(player.me.id)?.teleport([0, 0, -3]);
    await sim.run(1500);
    await walk(sim, player, [0, -6.5]);
  }
}

test('the game ends when both are out, and the bell starts it again with the cells swapped', async () => {
  const game = await start();
  const { sim, ann, bob } = game;
  const { code } = sim.server.secrets;
  await escapeBoth(game);
  for (const { data } of [ann, bob]) assert.deepEqual([data.escaped, data.score], [true, 300]);

  await sim.settle(ann.use('bell'));
  await sim.run(1000);
  const { data, objects, players, secrets } = sim.server;
  assert.deepEqual(data, { score: 0, solved: [], escaped: false });
  assert.notEqual(secrets.code, code);
  for (const id of ['door', 'keypad'] as const) assert.equal(objects.get(id)?.state, 'locked');
  for (const id of ['valve', 'gate', 'exit'] as const) assert.equal(objects.get(id)?.travel, 0);
  assert.equal(objects.get('key')?.position[1].toFixed(1), '0.9');
  assert.ok(players.get(ann.me.id)!.head.position[0] > 0 && players.get(bob.me.id)!.head.position[0] < 0);
});

test('whoever joins after an ending gets a new game', async () => {
  const game = await start();
  await escapeBoth(game);
  game.bob.leave();
  await game.sim.run(300);
  const cy = await game.sim.join({ ticket: { account: 'Cy' } });
  await game.sim.run(300);
  assert.deepEqual(cy.data, { score: 0, solved: [], escaped: false });
  assert.deepEqual([cy.me.data.cell, game.ann.me.data.cell], [0, 1]);
});

test('a newcomer to an abandoned game gets a new one, and the note of the last is forgotten', async () => {
  const { sim, ann, bob } = await start();
  await walk(sim, ann, [-1, 1.6]);
  await sim.settle(ann.use('note'));
  sim.server.objects.get('door')?.setState('open');
  await sim.run(300);
  for (const player of [ann, bob]) player.leave();
  await sim.run(300);
  const cy = await sim.join({ ticket: { account: 'Cy' } });
  const annAgain = await sim.join({ ticket: { account: 'Ann' } });
  await sim.run(300);
  assert.deepEqual([cy.data.score, cy.objects.get('door')?.state], [0, 'locked']);
  assert.deepEqual([cy.me.data.cell, annAgain.me.data.cell, annAgain.me.private?.code], [0, 1, '']);
});

test('a player who comes back carries on, in their own cell and with the note', async () => {
  const { sim, ann } = await start();
  await walk(sim, ann, [-1, 1.6]);
  await sim.settle(ann.use('note'));
  sim.server.objects.get('door')?.setState('open');
  await sim.run(300);
  ann.leave();
  await sim.run(60_000);
  const back = await sim.join({ ticket: { account: 'Ann' } });
  await sim.run(300);
  assert.deepEqual([back.data.score, back.me.data.cell, back.me.private?.code], [100, 0, sim.server.secrets.code]);
});

test('nobody teleports through the hatch', async () => {
  const { sim, ann } = await start();
  await walk(sim, ann, [-0.4, 2]);
  assert.deepEqual(await sim.settle(ann.teleport([3, 0, 2])), { ok: false, reason: 'Unavailable' });
  assert.ok((await sim.settle(ann.teleport([-3, 0, 2]))).ok);
});

test('a newcomer gets the empty cell', async () => {
  const { sim, bob } = await start();
  bob.leave();
  await sim.run(300);
  const cy = await sim.join({ ticket: { account: 'Cy' } });
  await sim.run(300);
  assert.ok(sim.server.players.get(cy.me.id)!.head.position[0] > 0);
});
