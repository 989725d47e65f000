import type { Rules } from 'handhold';
import { expect, test } from 'vitest';
import { seenTime } from '../../../client-sdk/core/state.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { at, copy, enter, expectNear, plus, start } from '../support.ts';
import { BASELINE, ballOf, type Court, court, linkOf, match, TOP } from './court.ts';
import { type Strike, tamper } from './tamper.ts';

/** Where the ball of `block` crosses the baseline, after one bounce. */
const SPOT = [0, 1, BASELINE];

/** A match in which a served ball will meet the near paddle, held still. `heard` is what the rules are told. */
async function block(roundTripMs: number, more: Rules<Court> = {}) {
  const heard: string[] = [];
  const leaving: number[][] = [];
  const game = await match(roundTripMs, {
    rules: {
      onStrike: (_, { bat, linear }) => heard.push(bat.id) && leaving.push(copy(linear)),
      onImpact: (_, { other }) => heard.push(other.id),
      onEnter: () => heard.push('in'),
      onExit: () => heard.push('out'),
      ...more,
    },
  });
  game.near.pose({ right: at(SPOT) });
  await game.sim.run(300);
  const play = (durationMs = 1100, onFrame?: () => void) => {
    game.serve([0, TOP + 0.3, -1.5], [0, 2, 5.2]);
    return game.sim.run(durationMs, onFrame);
  };
  return { ...game, heard, leaving, play };
}

test('a ball that is returned neither scores nor hits what is behind the paddle', async () => {
  const { sim, near, far, heard, play } = await block(200);
  sim.server.spawn('wall', { position: [0, 0.1, BASELINE + 0.35] });
  const [entered, struck] = [far.log('entered'), [near.log('struck'), far.log('struck')]];
  let furthest = 0;
  await play(1200, () => {
    furthest = Math.max(furthest, sim.server.objects.get('ball')?.position[2] ?? 0);
  });
  expect(furthest).toBeGreaterThan(BASELINE + 0.25);
  await sim.run(700);
  expect(heard.slice(0, 2)).toEqual(['table', 'near']);
  expect(heard.filter((name) => ['in', 'out', 'wall'].includes(name))).toEqual([]);
  expect(entered).toEqual([]);
  for (const log of struck)
    expect(log).toMatchObject([{ object: 'ball', bat: 'near', player: near.id, source: 'right' }]);
});

test('a ball that is missed scores once, in order, and sooner if no bat or free hand is near', async () => {
  const { sim, near, heard, play } = await block(200);
  near.pose({ right: at([0.6, 1, BASELINE]) });
  await play(1100);
  expect(heard).toEqual(['table']);
  await sim.run(600);
  expect(heard).toEqual(['table', 'in', 'out', 'floor']);

  await sim.settle(near.right.release());
  for (const hand of ['left', 'right']) near.onServer.setSourceEnabled(hand, false);
  await sim.run(1000);
  heard.length = 0;
  await play(1100);
  expect(heard.filter((name) => name !== 'floor')).toEqual(['table', 'in', 'out']);
});

test.each(['move', 'destroy'] as const)(
  'a goal that is waiting still counts after the rules %s the ball',
  async (act) => {
    const { sim, near, heard, play } = await block(200);
    near.pose({ right: at([0.6, 1, BASELINE]) });
    await play(1050);
    expect(heard).not.toContain('in');
    sim.server.objects.get('ball')?.[act]({ position: [3, 0.02, 0] });
    await sim.run(100);
    expect(heard).toEqual(['table', 'in', 'out']);
  },
);

test('a strike that comes after the goal has counted is refused', async () => {
  const { sim, near, heard, play } = await block(100);
  const rejected = near.log('rejected');
  await play(800);
  near.link.stall(520, 'up');
  await sim.run(1000);
  expect(rejected).toMatchObject([{ request: 'strike', reason: 'NotReachable', target: 'ball' }]);
  expect(heard.slice(0, 3)).toEqual(['table', 'in', 'out']);
});

test('a strike that the rules refuse lets the ball fly on, for its player too', async () => {
  const { sim, near, heard, play } = await block(100, { canStrike: () => false });
  const rejected = near.log('rejected');
  await play(1500);
  expect(rejected).toMatchObject([{ request: 'strike', reason: 'Unavailable' }]);
  expect(heard.slice(0, 3)).toEqual(['table', 'in', 'out']);
  expect(ballOf(near).position[2]).toBeGreaterThan(BASELINE + 0.5);
  await sim.run(20_000);
  expectNear(ballOf(near).position, sim.server.objects.get('ball')?.position ?? []);
});

test('of two strikes at one ball, one wins', async () => {
  const { sim, near, far, heard, play } = await block(150);
  await far.walk([1.2, 0, 0], 300);
  await far.walk([0, 0, 4.2], 900);
  far.pose({ right: at(plus(SPOT, [0, 0, 0.01])) });
  await sim.run(600);
  const rejected = [near.log('rejected'), far.log('rejected')];
  await play(800);
  for (const player of [near, far]) player.link.stall(600, 'down');
  await sim.run(1200);
  expect(heard.filter((name) => name === 'near' || name === 'far')).toHaveLength(1);
  expect(rejected.flat()).toMatchObject([{ request: 'strike', reason: 'Claimed' }]);
  await sim.run(20_000);
  for (const player of [near, far]) expectNear(ballOf(player).position, sim.server.objects.get('ball')?.position ?? []);
});

const moved = (strike: Strike, by: number[]): Strike => {
  const { pose } = strike.swing;
  return { ...strike, swing: { ...strike.swing, pose: { ...pose, position: plus(pose.position, by) } } };
};

test.each<[string, (strike: Strike) => Strike[], string[]]>([
  [
    'twice for one contact',
    (strike) => [strike, strike, { ...strike, flight: 0, ageMs: 0 }],
    ['ok', 'Cooldown', 'Cooldown'],
  ],
  ['at a moment when the ball was elsewhere', (strike) => [{ ...strike, ageMs: strike.ageMs - 30 }], ['NotReachable']],
  [
    'with a bat that was elsewhere',
    (strike) => [moved({ ...strike, ageMs: strike.ageMs - 30 }, [0, 0, -0.1])],
    ['InvalidPose'],
  ],
  ['as if the ball were at rest', (strike) => [{ ...strike, flight: null }], ['NotReachable']],
  ['with the empty hand', (strike) => [{ ...strike, source: 0 }], ['InvalidTarget']],
  ['something that its bat does not hit', (strike) => [{ ...strike, object: 2 }], ['InvalidTarget']],
])('a client cannot strike %s', async (_name, change, expected) => {
  const { near, play } = await block(100);
  const answers = tamper(near.room, change);
  await play(1300);
  expect(answers).toEqual(expected);
});

test.each([
  ['in plain reach', 1.3, false, 'ok'],
  ['beyond its reach', 0.6, false, 'NotReachable'],
  ['through a wall', 1.3, true, 'NotReachable'],
])('a made-up swing at a ball %s', async (_name, z, walled, expected) => {
  const sim = await start(court);
  const player = await enter(sim, linkOf(100));
  await player.take('near');
  const hand = [0.3, TOP + 0.05, BASELINE];
  player.pose({ head: at([0, 1.4, 2.2]), right: at(hand) });
  const ball = [0, TOP + 0.02, z];
  sim.server.objects.get('ball')?.move({ position: ball });
  if (walled) sim.server.spawn('wall', { position: [0, 1, 1.5] });
  await sim.run(1500);
  // It comes from the ball's far side, and ends where the hand really is.
  const position = plus(ball, [0, 0.03, -0.026]);
  const swing = { pose: at(position), linear: plus([0, 0, 0], plus(hand, position, -1), 10), angular: [0, 0, 0] };
  const { client } = internalsOf(player.room);
  const object = client.scene.byId.get('ball')?.index;
  const ageMs = seenTime(client);
  const request = { type: 'strike', source: 1, object, flight: null, ageMs, agoMs: 100, swing } as Strike;
  const intent = { type: 'strike', source: client.me.sources[1] ?? null, target: 'ball' } as const;
  const answer = await sim.settle(client.act(() => client.prediction.submit(intent, request)));
  expect(answer.ok ? 'ok' : answer.reason).toBe(expected);
});

test('a client cannot strike harder than its limits', async () => {
  const { near, leaving, play } = await block(100);
  near.onServer.setLimits('right', { maxThrowSpeed: 2 });
  tamper(near.room, (strike) => [{ ...strike, agoMs: 0, swing: { ...strike.swing, linear: [0, 0, -39] } }]);
  await play(1300);
  expect(leaving).toHaveLength(1);
  expect(-(leaving[0]?.[2] as number)).toBeGreaterThan(1.9 * 2);
  expect(-(leaving[0]?.[2] as number)).toBeLessThan(1.9 * 2 + 0.9 * 3.5);
});

test('a player keeps a ball up, faster than the room can answer, and can then carry it', async () => {
  const { sim, near, serve, heard } = await block(200);
  const upturned = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  near.pose({ right: at([0, 1, 1.7], upturned) });
  const rejected = near.log('rejected');
  await sim.run(300);
  serve([0, 1.3, 1.7], [0, 0, 0]);
  await sim.run(250);
  let lowest = Infinity;
  await sim.run(8000, () => {
    lowest = Math.min(lowest, ballOf(near).position[1]);
  });
  expect(heard.filter((name) => name === 'near').length).toBeGreaterThan(10);
  expect(rejected).toEqual([]);
  expect(lowest).toBeGreaterThan(1);
  expectNear(sim.server.objects.get('ball')?.position, [0, 1.026, 1.7], 0.02);
});

test('a ball that the engine moves is struck where it was seen too', async () => {
  const { sim, near, heard, leaving } = await block(200);
  const flights: unknown[] = [];
  const answers = tamper(near.room, (strike) => (flights.push(strike.flight) ? [strike, strike] : []));
  near.pose({ right: at([0.6, 1.6, 1.9]) });
  await sim.run(300);
  // Two balls that fall side by side could meet at any moment, so neither has a flight.
  const [ball] = [0, 0.045].map((x) => sim.server.spawn('ball', { position: [0.6 + x, 3, 1.7] }));
  let z = 1.9;
  await sim.run(900, () => {
    const y = near.room.objects.get(ball.id)?.position[1] ?? 3;
    if (y < 1.8) z = Math.max(1.65, z - 0.06);
    near.pose({ right: at([0.53, Math.min(1.8, Math.max(1.2, y - 0.04)), z]) });
  });
  expect([flights[0], ...answers.slice(0, 2)]).toEqual([null, 'ok', 'Cooldown']);
  expect(heard[0]).toBe('near');
  expect(leaving[0]?.[2]).toBeLessThan(-5);
});

test("an NPC's bat strikes too, and a client sees the ball turn at it", async () => {
  const heard: string[] = [];
  const sim = await start(court, {
    rules: { onStrike: (_, { player }) => heard.push(player.name), onEnter: () => heard.push('in') },
  });
  const observer = await enter(sim, linkOf(200));
  const robot = sim.server.addNpc('robot', { place: [0, 0, 2.2] });
  robot.setPose({ right: at([0.3, 1.1, BASELINE]) });
  robot.hands.right.grab('near');
  robot.setPose({ right: at(SPOT) });
  await sim.run(300);
  sim.server.objects.get('ball')?.move({ position: [0, TOP + 0.3, -1.5] });
  sim.server.objects.get('ball')?.push({ linear: [0, 2, 5.2] });
  let furthest = 0;
  await sim.run(1400, () => {
    furthest = Math.max(furthest, ballOf(observer).position[2]);
  });
  expect(heard).toEqual(['robot']);
  expect(furthest).toBeCloseTo(BASELINE - 0.04, 1);
});
