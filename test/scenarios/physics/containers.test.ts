import { box, compound } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { at, distance, expectNear, plus } from '../support.ts';

const openBox = compound([
  { shape: box(0.3, 0.01, 0.3), position: [0, 0.005, 0] },
  ...[-0.15, 0.15].flatMap((side) => [
    { shape: box(0.01, 0.15, 0.3), position: [side, 0.075, 0] },
    { shape: box(0.3, 0.15, 0.01), position: [0, 0.075, side] },
  ]),
]);
const tray = compound([{ shape: box(0.3, 0.01, 0.3), position: [0, 0.005, 0] }]);
const GRIP = [0, 0.9, -0.35];

/** A carrier on a table, with two cubes stacked in it. */
async function loaded(kind) {
  const staged = await stage(
    onFloor({
      kinds: {
        table: { shape: box(1, 0.9, 0.3) },
        carrier: kind,
        cube: { shape: box(0.05, 0.05, 0.05), body: { mass: 0.1 }, grab: {} },
      },
      objects: {
        table: { kind: 'table', position: [0, 0.449, -0.55] },
        carrier: { kind: 'carrier', position: [0, 0.9, -0.5] },
        lower: { kind: 'cube', position: [0, 0.935, -0.5] },
        upper: { kind: 'cube', position: [0, 0.985, -0.5] },
      },
    }),
    { latencyMs: 75 },
  );
  const { sim, ann, bob } = staged;
  await sim.run(1500);
  await staged.takeAt(ann, 'right', 'carrier', GRIP);
  /** How far the upper cube is from its place on the carrier, in one picture of the room. */
  const slip = ({ objects }) =>
    distance(objects.get('upper').position, plus(objects.get('carrier').position, [0, 0.085, 0]));
  let worst = 0;
  const watch = () => {
    worst = Math.max(worst, slip(ann.room), slip(bob.room));
  };
  return { ...staged, slip, watch, worst: () => worst };
}

describe.each([
  ['a basket', { shape: openBox, body: { mass: 0.5 }, grab: {} }],
  ['a tray', { shape: tray, body: { mass: 0.5 }, grab: {} }],
  ['a basket in a physics grip', { shape: openBox, body: { mass: 0.5 }, grab: { mode: 'physics' } }],
])('a stack in %s', (_name, kind) => {
  // A physics grip lets the basket sway, and the stack really slides.
  const slack = kind.grab.mode ? 0.06 : 0.03;

  async function lifted() {
    const staged = await loaded(kind);
    await staged.ann.move('right', plus(GRIP, [0, 0.2, 0]), 1000);
    await staged.sim.run(800);
    return staged;
  }

  it('is drawn in its place for everyone while the holder walks', async () => {
    const { sim, ann, watch, worst, letGo, survive } = await lifted();
    await ann.walk([4, 0, 0], 2000, watch);
    await sim.run(1000, watch);
    expect(worst()).toBeLessThan(slack);
    await letGo();
    await survive();
  });

  it('comes along in a teleport', async () => {
    const { sim, ann, slip, watch, worst, object } = await lifted();
    ann.onServer.teleport({ position: [5, 0, 3] });
    await sim.run(1500, watch);
    expect(object('upper').position[0]).toBeCloseTo(5, 1);
    expect(slip(sim.server)).toBeLessThan(slack);
    expect(worst()).toBeLessThan(slack);
  });

  it('can be taken from where it is drawn while the holder walks', async () => {
    const { sim, ann } = await lifted();
    await ann.walk([2, 0, 0], 1000);
    const answer = ann.walk([1, 0, 0], 500);
    ann.pose({ left: at(ann.room.objects.get('upper').position) });
    const grab = ann.left.grab('upper');
    await answer;
    expect(await sim.settle(grab)).toMatchObject({ ok: true });
  });
});

it('keeps a stack in a drawer that is slammed, and draws it there', async () => {
  const { sim, ann, slip, watch, letGo, agree } = await loaded({
    shape: openBox,
    handle: { type: 'slider', axis: [0, 0, 1], range: [0, 0.5] },
    grab: {},
  });
  await ann.move('right', plus(GRIP, [0, 0, 0.45]), 800);
  await sim.run(500);
  await ann.move('right', GRIP, 60, () => expect(slip(ann.room)).toBeLessThan(0.1));
  await sim.run(500, watch);
  await letGo();
  await sim.run(2000);
  expectNear(sim.server.objects.get('lower').position, [0, 0.935, -0.5], 0.13);
  await agree();
});

it('writes few rows for a loaded tray whose holder claims a jump on every frame', async () => {
  const { sim, ann } = await loaded({ shape: tray, body: { mass: 0.5 }, grab: { mode: 'physics' } });
  const before = sim.totals.rowsWritten;
  await sim.run(5000, (nowMs) => ann.pose({ head: at([0.05 * Math.sin(nowMs / 500), 1.6, 0]) }, { jumped: true }));
  expect(ann.right.held).not.toBeNull();
  expect(sim.totals.rowsWritten - before).toBeLessThan(10);
});
