import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import type { RoomObject } from 'handhold';
import type { Room } from 'handhold/client';
import { simulate } from 'handhold/testing';
import { Quaternion, Vector3 } from 'three';
import { rules } from './rules.ts';
import { type End, PLACES, WAIT_SECONDS, world } from './world.ts';

// A room prints an error in a rule, and plays on. This makes it fail the test.
const errors: unknown[] = [];
const print = console.error;
console.error = (...printed) => (printed[0]?.level === 'error' ? errors.push(printed[0]) : print(...printed));
afterEach(() => assert.deepEqual(errors.splice(0), []));

const LEAD_SECONDS = 0.06;

/** A player who goes by what their own client draws, and sends every ball back along the same arc. */
function bot(room: Room<typeof world>, end: End) {
  const side = end === 'red' ? 1 : -1;
  const head = { position: [0, 1.6, 2.1 * side], rotation: PLACES[end].stand.rotation };
  const [contact, velocity, turn] = [new Vector3(), new Vector3(), new Quaternion()];
  let contactMs = -Infinity;

  function plan(ball: RoomObject, nowMs: number): void {
    const coming = new Vector3(...ball.velocity.linear);
    const meeting = new Vector3(...ball.position).addScaledVector(coming, LEAD_SECONDS);
    if (meeting.z * side < 1.45 || (room.data.tossed ? coming.y > -1 : coming.z * side <= 0)) return;
    coming.y -= 9.81 * LEAD_SECONDS;
    const change = new Vector3(0, 2.2, -4.8 * side).sub(coming);
    const normal = change.clone().normalize();
    // The blade slides along with the ball's skin, so friction does not spoil the aim.
    velocity.fromArray(ball.velocity.angular).cross(normal).multiplyScalar(-0.02);
    velocity.add(coming).addScaledVector(change, 1 / (1 + 0.9));
    turn.setFromUnitVectors(new Vector3(1, 0, 0), normal);
    // The hand is on the handle, 13 cm from the middle of the blade.
    contact.set(-0.026, 0, 0.13).applyQuaternion(turn).add(meeting);
    contactMs = nowMs + LEAD_SECONDS * 1000;
  }

  function move(nowMs: number, swings: boolean): void {
    const ball = room.objects.get('ball');
    if (ball && swings && nowMs > contactMs + 400) plan(ball, nowMs);
    const seconds = (nowMs - contactMs) / 1000;
    const position =
      seconds < 0.1 ? contact.clone().addScaledVector(velocity, seconds).toArray() : [0.7, 1.2, 2 * side];
    room.setPose({ head, right: { position, rotation: turn.toArray() } });
  }
  return { room, head, move };
}

async function start() {
  // This stands in for D1.
  const matches: { winner: string; loser: string }[] = [];
  const sim = await simulate(world, {
    rules,
    tasks: {
      recordMatch: (match) => {
        matches.push(match);
        return null;
      },
    },
  });
  const players = {
    red: bot(await sim.join({ name: 'Ann', latencyMs: 20 }), 'red'),
    blue: bot(await sim.join({ name: 'Bob', latencyMs: 60 }), 'blue'),
  };
  const spectator = await sim.watch();
  const calls: string[] = [];
  spectator.on('message', ({ payload }) => calls.push(payload.text));
  await sim.run(300);

  async function takePaddle(end: End): Promise<void> {
    const { room, head } = players[end];
    room.setPose({ head, right: { ...PLACES[end].rack } });
    await sim.run(300);
    assert.equal((await sim.settle(room.hands.right.grab(end))).ok, true);
  }
  await takePaddle('red');
  await takePaddle('blue');

  /** Has the server toss the ball, and plays until the point is called. Bob lets it go by after this many strokes. */
  async function playPoint(strokes: number): Promise<void> {
    function move(nowMs: number): void {
      players.red.move(nowMs, true);
      players.blue.move(nowMs, (sim.server.data.rally?.strokes ?? 0) < strokes);
    }
    await sim.run(200, move);
    const called = new Promise((resolve) => spectator.on('message', resolve));
    void players[sim.server.data.server].room.hands.right.interact();
    await sim.settle(called, move);
  }

  /** Ann tosses the ball and swings at it, and Bob stands still. */
  async function serve(durationMs: number): Promise<void> {
    await sim.run(200, (nowMs) => players.red.move(nowMs, true));
    void players.red.room.hands.right.interact();
    await sim.run(durationMs, (nowMs) => players.red.move(nowMs, true));
  }
  const [ann, bob] = [players.red.room, players.blue.room];
  return { sim, ann, bob, players, spectator, calls, matches, takePaddle, playPoint, serve };
}

test('a rally ends in a point when the ball is not returned', async () => {
  const { spectator, calls, playPoint } = await start();
  const bats: string[] = [];
  spectator.on('struck', ({ bat }) => bats.push(bat));

  await playPoint(4);

  assert.deepEqual(bats, ['red', 'blue', 'red', 'blue', 'red']);
  assert.deepEqual(calls, ['Not returned. Point to Ann.']);
  assert.deepEqual(spectator.data.score, { red: 1, blue: 0 });
});

test('the serve changes every two points, and eleven win the match and a place on the leaderboard', async () => {
  const { sim, bob, spectator, calls, matches, playPoint } = await start();
  const servers: End[] = [];

  for (let point = 0; point < 11; point++) {
    servers.push(spectator.data.server);
    await playPoint(1);
  }
  // Leaving a match that is over forfeits nothing.
  bob.leave();
  await sim.run(300);

  assert.deepEqual(servers.slice(0, 5), ['red', 'red', 'blue', 'blue', 'red']);
  assert.equal(calls.at(-1), 'Not returned. Match to Ann.');
  assert.deepEqual(matches, [{ winner: 'Ann', loser: 'Bob' }]);
  assert.deepEqual([spectator.data.result, spectator.data.recorded], ['Ann beat Bob 11–0', 1]);
});

test('a drop in mid-rally pauses the match, and it goes on after a reload', async () => {
  const { sim, bob, players, spectator, calls, takePaddle, playPoint, serve } = await start();
  await playPoint(1);
  await serve(700);
  assert.equal(sim.server.data.rally?.hitter, 'red');

  sim.link(bob).cut(60_000);
  await sim.run(200);
  assert.match(calls.at(-1) ?? '', /^Bob has dropped out/);
  assert.equal(spectator.objects.get('blue')?.heldBy, null);
  await serve(5000);
  assert.deepEqual(spectator.data.score, { red: 1, blue: 0 });

  players.blue = bot(await sim.join({ resumeToken: bob.resumeToken }), 'blue');
  // Nor does a point count until he has his paddle again.
  await serve(4000);
  await takePaddle('blue');
  await playPoint(1);
  assert.deepEqual(spectator.data.score, { red: 2, blue: 0 });
});

for (const how of ['leaves', 'stays away']) {
  test(`a player who ${how} forfeits, though ahead, and the seat is free for a new match`, async () => {
    const { sim, ann, spectator, calls, matches, playPoint } = await start();
    await playPoint(1);

    if (how === 'leaves') ann.leave();
    else sim.link(ann).cut(60_000);
    await sim.run(how === 'leaves' ? 300 : WAIT_SECONDS * 1000 + 300);

    assert.equal(calls.at(-1), 'Ann forfeits. Match to Bob.');
    assert.deepEqual([spectator.data.winner, spectator.data.score], ['blue', { red: 1, blue: 0 }]);
    assert.deepEqual(matches, [{ winner: 'Bob', loser: 'Ann' }]);

    const cy = await sim.join({ name: 'Cy' });
    await sim.run(300);
    assert.deepEqual([cy.me.data.end, cy.data.winner, cy.data.score], ['red', null, { red: 0, blue: 0 }]);
    assert.equal(cy.data.result, 'Bob won: Ann left at 1–0');
  });
}

test('nobody wins a match that both have left', async () => {
  const { sim, ann, bob, spectator, matches, playPoint } = await start();
  await playPoint(1);

  for (const room of [ann, bob]) sim.link(room).cut(60_000);
  await sim.run(WAIT_SECONDS * 1000 + 1000);

  assert.deepEqual([spectator.players.size, spectator.data.result, matches], [0, 'Abandoned at 1–0', []]);
});

test('nobody wins a match in which no point was played', async () => {
  const { sim, bob, spectator, matches } = await start();

  bob.leave();
  await sim.run(300);

  assert.deepEqual([spectator.players.size, spectator.data.winner, matches], [1, null, []]);
});

for (const how of ['lets go', 'leaves']) {
  test(`the paddle of a player who ${how} goes back to the table`, async () => {
    const { sim, ann, players, spectator } = await start();
    const offRack = () =>
      new Vector3(...PLACES.red.rack.position).distanceTo(
        new Vector3(...(spectator.objects.get('red')?.position ?? [])),
      );
    await sim.run(500, (nowMs) => players.red.move(nowMs, false));
    assert.ok(offRack() > 0.5);

    if (how === 'leaves') ann.leave();
    else void ann.hands.right.release();
    await sim.run(1000);

    assert.ok(offRack() < 0.01);
  });
}
