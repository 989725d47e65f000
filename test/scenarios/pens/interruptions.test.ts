import { box, defineWorld } from 'handhold';
import { hostRoom } from 'handhold/local';
import { simulateRooms } from 'handhold/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { at, enter } from '../support.ts';
import { circle, dash, KINDS, lengthOf, listOf, OBJECTS, studio, trace, world } from './studio.ts';

const LINK = { latencyMs: 75 };

describe('a stroke whose author never heard that it was stored', () => {
  test.each([
    ['a cut', false, (_sim, ann) => ann.link.cut(500)],
    ['a cut', true, (_sim, ann) => ann.link.cut(500)],
    ['a crash', true, (sim) => sim.crash()],
  ])('is not stored again after %s (erased: %s)', async (_name, isErased, fault) => {
    const onStroke = vi.fn();
    const { sim, ann, bob } = await studio({ rules: { onStroke } }, LINK);
    const rejected = ann.log('rejected');
    ann.link.stall(5000, 'down');
    await dash(ann);
    if (isErased) sim.server.erase('s1');
    await fault(sim, ann);
    await sim.run(9000);
    expect([bob.room.strokes.size, onStroke.mock.calls.length]).toEqual([isErased ? 0 : 1, 1]);
    expect([ann.room.status, ann.room.liveStrokes, rejected]).toEqual(['connected', [], []]);
  });

  test('stays erased if it was cut off, and the room has restarted since', async () => {
    const { sim, ann } = await studio({}, LINK);
    let frame = 0;
    await trace(ann, circle(0.1, 1), 1000, () => ++frame === 60 && ann.link.cut(5000));
    await sim.run(2000);
    expect(sim.server.strokes.size).toBe(1);
    sim.server.clearStrokes();
    await sim.crash();
    await sim.run(12_000);
    expect([ann.room.status, ann.room.liveStrokes, listOf(sim.server)]).toEqual(['connected', [], []]);
  });
});

describe('a stroke that is under way', () => {
  const rightwards = (s) => [-0.4 + 0.4 * s, 1.5 + 0.02 * Math.sin(20 * s), -0.9];
  async function interrupted(call) {
    const { sim, ann, bob } = await studio({}, LINK);
    let frame = 0;
    await trace(ann, rightwards, 2000, () => ++frame === 90 && call(sim.server));
    await sim.run(1000);
    expect([...ann.room.liveStrokes, ...bob.room.liveStrokes]).toEqual([]);
    return listOf(bob.room).map(({ points }) => points[0][0]);
  }

  test('goes with a reset', async () => {
    expect(await interrupted((room) => room.reset())).toEqual([]);
  });

  test.each([undefined, ({ object }) => object === 'board'])('is cleared, and the pen draws on', async (filter) => {
    expect(await interrupted((room) => room.clearStrokes(filter))).toEqual([expect.closeTo(0.04, 1)]);
  });

  test('is left whole by a filter that spares it', async () => {
    expect(await interrupted((room) => room.clearStrokes(({ object }) => object === null))).toEqual([-0.4]);
  });

  test('goes with its canvas to another room', async () => {
    // The pen would knock a loose slate away.
    const fixed = defineWorld({ kinds: { ...KINDS, slate: { ...KINDS.slate, body: undefined } }, objects: OBJECTS });
    const sim = await simulateRooms({ here: { world: fixed }, there: { world: fixed } });
    onTestFinished(() => sim.dispose());
    const { here, there } = sim.rooms;
    const ann = await enter(here, LINK);
    await there.join();
    await ann.take('pen');
    await trace(ann, (s) => [0.8 + 0.2 * s, 1.5 + 0.02 * Math.sin(20 * s), -0.295], 1000);
    here.server.transfer([here.server.objects.get('slate')], 'there');
    await sim.run(3000);
    expect([listOf(here.server), ann.room.liveStrokes, there.server.strokes.size]).toEqual([[], [], 1]);
    const [{ points }] = listOf(there.server);
    expect(points[0][0]).toBeCloseTo(-0.1, 2);
    // The last 0.3 s had yet to arrive.
    expect(points.at(-1)[0]).toBeGreaterThan(0.03);
  });
});

test('a refusal in the air does not stop the same press from marking a canvas', async () => {
  const { sim, ann } = await studio({ rules: { canDraw: (_room, { canvas }) => !!canvas } }, LINK);
  const rejected = ann.log('rejected');
  await trace(ann, (s) => [0.2 * s, 1.5, s < 0.5 ? -0.87 : -0.9], 1000);
  await sim.run(400);
  expect([rejected.length, listOf(sim.server).map(({ object }) => object)]).toEqual([1, ['board']]);
});

describe('offline ink', () => {
  test('past 32 strokes is too many', async () => {
    const { sim, ann } = await studio();
    const rejected = ann.log('rejected');
    ann.link.cut(1000);
    await sim.run(50);
    for (let tap = 0; tap < 68; tap++) ann.room.draw('right', tap % 2 === 0);
    await sim.run(5000);
    expect(sim.server.strokes.size).toBe(32);
    expect(rejected.map(({ reason }) => reason)).toEqual(['TooManyStrokes', 'TooManyStrokes']);
  });

  test.each([
    [0, ['NotReachable'], 0],
    [5, [], 1],
  ])('is refused on a canvas behind a wall (at x = %i)', async (x, reasons, kept) => {
    const walled = defineWorld({
      kinds: { ...KINDS, wall: { shape: box(4, 3, 0.05) } },
      objects: { ...OBJECTS, wall: { kind: 'wall', position: [x, 1.5, -0.6] } },
    });
    const { sim, ann } = await studio({}, {}, walled);
    const rejected = ann.log('rejected');
    ann.link.cut(1000);
    await sim.run(50);
    await trace(ann, (s) => [s, 1.5, -0.9], 200);
    ann.pose({ right: at([0.3, 1.2, -0.3]) });
    await sim.run(5000);
    expect([rejected.map(({ reason }) => reason), sim.server.strokes.size]).toEqual([reasons, kept]);
  });
});

test.each([-0.88, -0.9, -0.93])('a sponge at z = %f takes only the side of the board that it is on', async (z) => {
  const kinds = { ...KINDS, sponge: { ...KINDS.sponge, eraser: { ...KINDS.sponge.eraser, radius: 0.08 } } };
  const { sim, bob } = await studio({}, {}, defineWorld({ kinds, objects: OBJECTS }));
  for (const side of [0.021, -0.021])
    sim.server.addStroke({ object: 'board', points: [-0.2, 0.2].map((x) => [x, 0, side]) });
  await bob.take('sponge');
  await dash(bob, [-0.1, 1.5, z]);
  expect([...sim.server.strokes.keys()]).toEqual(['s2']);
});

test('a local room keeps what is drawn in it', async () => {
  const storage = new Map();
  const room = await hostRoom(world, { storage });
  onTestFinished(() => room.leave());
  const hold = (x) => room.setPose({ head: at([0, 1.6, 0]), right: at([x, 1.2, -0.3]) });
  hold(0.3);
  room.update();
  expect((await room.hands.right.grab('pen')).ok).toBe(true);
  room.draw('right', true);
  hold(0.25);
  room.update();
  room.draw('right', false);
  await vi.waitFor(() => expect(room.strokes.size).toBe(1));
  const drawn = listOf(room);
  expect(lengthOf(drawn[0])).toBeGreaterThan(0.04);
  const again = await hostRoom(world, { storage: new Map(storage) });
  onTestFinished(() => again.leave());
  expect(listOf(again)).toEqual(drawn);
});
