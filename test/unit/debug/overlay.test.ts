import { defineRules } from 'handhold';
import { openOverlay } from 'handhold/debug';
import { expect, test } from 'vitest';
import { at, debugged, head, world } from './debugged.ts';

const near = (point, digits = 2) => point.map((value) => expect.closeTo(value, digits));

test('added latency shows in the round trip, and goes when it is turned off', async () => {
  const { overlay, texts, run } = await debugged();
  overlay.network.latencyMs = 100;
  await run(4000);
  expect(overlay.report.roundTripMs).toBeGreaterThan(225);
  expect(overlay.report.roundTripMs).toBeLessThan(270);
  expect(texts).toContain(overlay.report.roundTripMs.toFixed(0));
  overlay.network.latencyMs = 0;
  await run(4000);
  expect(overlay.report.roundTripMs).toBeCloseTo(40, 0);
});

test('jitter lengthens the interpolation delay, and never reorders the coded poses', async () => {
  const { sim, ann, bob, overlay, run } = await debugged();
  bob.hands.right.grab('ball');
  await run(200);
  const wave = (nowMs) => {
    for (const room of [ann, bob]) room.setPose({ head, right: at(0.2 * Math.sin(nowMs / 300), 1.4, -0.4) });
  };
  await run(1000, wave);
  const calmMs = overlay.report.interpolationDelayMs;
  overlay.network.jitterMs = 150;
  await run(3000, wave);
  expect(overlay.report.interpolationDelayMs).toBeGreaterThan(calmMs + 30);
  for (const room of [ann, bob]) room.setPose({ head, right: at(0.1, 1.3, -0.3) });
  await run(1500);
  expect([...ann.players.get(bob.me.id).right.position]).toEqual(near([0.1, 1.3, -0.3]));
  expect([...sim.server.players.get(ann.me.id).right.position]).toEqual(near([0.1, 1.3, -0.3]));
});

test('bandwidth agrees with what crossed the link', async () => {
  const { sim, ann, bob, overlay, run } = await debugged();
  const wave = (nowMs) => {
    for (const room of [ann, bob]) room.setPose({ head, right: at(0.2 * Math.sin(nowMs / 100), 1.4, -0.4) });
  };
  await run(1000, wave);
  const { bytesUp, bytesDown } = sim.link(ann);
  await run(2000, wave);
  expect(overlay.report.bytesUpPerSecond / ((sim.link(ann).bytesUp - bytesUp) / 2)).toBeCloseTo(1, 0.6);
  expect(overlay.report.bytesDownPerSecond / ((sim.link(ann).bytesDown - bytesDown) / 2)).toBeCloseTo(1, 0.6);
});

test('a stall keeps a grab pending, with a ghost on the table, until it ends', async () => {
  const { sim, ann, overlay, texts, run } = await debugged();
  overlay.network.stall(450);
  ann.hands.right.grab('ball');
  ann.setPose({ head, right: at(0, 1.4, -0.5) });
  await run(400);
  expect(sim.server.objects.get('ball').heldBy).toBeNull();
  expect(overlay.report.claims).toEqual([{ object: 'ball', player: 'Ann', own: true, by: 'right', pending: 'taking' }]);
  expect(texts).toContain('right, taking');
  expect(overlay.ghosts.map(({ id, position }) => [id, [...position]])).toEqual([['ball', near([0, 1.05, -0.5])]]);
  await run(500);
  expect(sim.server.objects.get('ball').heldBy).toBe(ann.me.id);
  expect(overlay.report.claims[0].pending).toBeNull();
  expect(overlay.ghosts).toEqual([]);
});

test("ghosts of another player's hand, and of what it holds, run ahead of the picture", async () => {
  const { sim, ann, bob, overlay, run } = await debugged();
  bob.hands.right.grab('ball');
  await run(200);
  let frame = 0;
  const raise = () => bob.setPose({ head, right: at(0, 1.12 + 0.012 * frame++, -0.5) });
  await run(550, raise);
  // A hand is drawn so soon that it has all but reached its newest sample by the time the next one comes.
  for (const { bytesDown } = ann.stats; ann.stats.bytesDown === bytesDown; ) await run(1000 / 90, raise);
  overlay.update();
  const heightOf = (id) => overlay.ghosts.find((ghost) => ghost.id === id).position[1];
  expect(heightOf('ball')).toBeGreaterThan(ann.objects.get('ball').position[1] + 0.01);
  expect(heightOf('ball')).toBeLessThan(sim.server.objects.get('ball').position[1] + 0.002);
  expect(heightOf(bob.me.id) - heightOf('ball')).toBeCloseTo(0.07, 2);

  bob.hands.right.cancel();
  await run(350);
  overlay.update();
  expect(heightOf('ball')).toBeLessThan(ann.objects.get('ball').position[1] - 0.01);
  overlay.showGhosts = false;
  overlay.update();
  expect(overlay.ghosts).toEqual([]);
});

test('a hand that has sunk into the table has a ghost on top of it', async () => {
  const { ann, overlay, run } = await debugged();
  ann.setPose({ head, left: at(0.3, 0.95, -0.6) });
  await run(100);
  expect(overlay.ghosts.map(({ part, position }) => [part, [...position]])).toEqual([
    ['left', near([0.3, 1.01, -0.6])],
  ]);
});

test.each([
  ['valid', at(0.2, 1.3, -0.2)],
  ['untracked', null],
  ['out of reach', at(5, 1.3, 0)],
  ['behind a wall', at(-0.9, 1.5, 0)],
])('a source is reported as %s', async (validity, left) => {
  const { ann, overlay, texts, run } = await debugged();
  ann.setPose({ head, left });
  ann.hands.right.enabled = false;
  await run(300);
  expect(overlay.report.sources.map((source) => source.validity)).toEqual([validity, 'turned off']);
  expect(texts).toContain(validity);
});

test("the rules' limits, others' claims and refusals are shown", async () => {
  const rules = defineRules(world, { onJoin: (_room, { player }) => player.setLimits('left', { maxThrowSpeed: 3 }) });
  const { ann, bob, overlay, texts, run } = await debugged(rules);
  bob.hands.right.grab('ball');
  await run(200);
  ann.hands.right.grab('ball');
  await run(1300);
  expect(overlay.report.sources.map(({ limits }) => limits.maxThrowSpeed)).toEqual([3, world.limits.maxThrowSpeed]);
  expect(overlay.report.claims).toMatchObject([{ object: 'ball', player: 'Bob', own: false }]);
  expect(texts).toEqual(expect.arrayContaining(['3 m/s', 'Bob', 'Claimed', 'grab ball, right', '1 s']));
});

test('disposing delivers what was held back, and lets another overlay open', async () => {
  const { sim, ann, overlay, run } = await debugged();
  expect(() => openOverlay(ann)).toThrow('already has an overlay');
  overlay.network.stall(10_000);
  ann.hands.right.grab('ball');
  overlay.dispose();
  await run(100);
  expect(sim.server.objects.get('ball').heldBy).toBe(ann.me.id);
  expect(openOverlay(ann).report.claims).toMatchObject([{ pending: null }]);
});

test('a delay that is not a duration is refused by name', async () => {
  const { overlay } = await debugged();
  expect(() => (overlay.network.latencyMs = Number.NaN)).toThrow(/^latencyMs: .* got NaN/);
  expect(() => overlay.network.stall(-1)).toThrow(/^stall: /);
  expect(() => openOverlay({} as never)).toThrow('expected a room');
});
