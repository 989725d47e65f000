import { defineWorld } from 'handhold';
import { describe, expect, test } from 'vitest';
import { internalsOf } from '../../../client-sdk/internals.ts';
import { stepsTo } from '../../../shared/mechanics/pens/grid.ts';
import { expectErrors } from '../../support/room-errors.ts';
import { at, distance, enter, expectNear, plus, refused, yaw } from '../support.ts';
import {
  circle,
  dash,
  furthest,
  KINDS,
  lengthOf,
  listOf,
  OBJECTS,
  putTip,
  studio,
  TIP,
  trace,
  world,
} from './studio.ts';

/** Loops of 2 to 5 cm, five and seven times a second, with a tracker's noise. */
const handwriting = (s: number) => [
  -0.4 + 0.07 * s + 0.02 * Math.sin(2 * Math.PI * 5 * s) + 0.0003 * Math.sin(9999 * s * s),
  1.4 + (0.025 + 0.01 * Math.sin(3 * s)) * Math.sin(2 * Math.PI * 7 * s + Math.sin(s)),
  -0.5 + 0.01 * Math.sin(2 * Math.PI * 2 * s),
];

describe('a stroke in the air', () => {
  test.each([
    [72, 30],
    [120, 30],
    [90, 5],
  ])('of 10 s at %i frames and %i poses a second is within 3 mm, for under 4 kB', async (frameHz, poseHz) => {
    const played = defineWorld({ ...world.definition, limits: { poseHz } });
    const { sim, ann, bob } = await studio({ frameHz }, { latencyMs: 75 }, played);
    const { draw } = ann.room;
    async function bytesOf(isDrawn: boolean) {
      const before = bob.link.bytesDown;
      ann.room.draw = isDrawn ? draw : () => {};
      const tips = await trace(ann, handwriting, 10_000);
      await sim.run(1000);
      return { tips, bytes: bob.link.bytesDown - before };
    }
    const [idle, drawn] = [await bytesOf(false), await bytesOf(true)];
    const [stroke, ...others] = listOf(sim.server);
    expect(others).toEqual([]);
    expect(stroke).toMatchObject({ player: ann.id, object: null, onCanvas: false, color: '#ff0000', width: 0.004 });
    expect(drawn.bytes - idle.bytes).toBeLessThan(4000);
    expect(furthest(drawn.tips, stroke)).toBeLessThan(0.003);
    expect(furthest(stroke.points, { points: drawn.tips })).toBeLessThan(0.003);
    expect([listOf(ann.room), listOf(bob.room)]).toEqual([[stroke], [stroke]]);
  });

  test.each([0, 75])(
    'is at the tip for its author, and grows from the drawn pen for others, %i ms away',
    async (latencyMs) => {
      const { sim, ann, bob } = await studio({ relays: true }, { latencyMs, jitterMs: latencyMs / 5 });
      const watcher = await sim.watch({ latencyMs });
      const lengths = [[], [], []];
      const pens = [[], [], []];
      const look = () => {
        for (const [i, room] of [ann.room, bob.room, watcher].entries()) {
          const [live, ...more] = room.liveStrokes;
          expect(more).toEqual([]);
          const shown = live ?? [...room.strokes.values()][0];
          if (!shown?.points.length && !lengths[i].length) continue;
          lengths[i].push(lengthOf(shown));
          pens[i].push([...room.objects.get('pen').position]);
          if (live?.points.length && (i > 0 || isDown))
            expectNear(live.points.at(-1), plus(room.objects.get('pen').position, TIP), 0.001);
        }
      };
      let isDown = true;
      const path = circle(0.15, 1);
      await trace(ann, path, 1500, look);
      isDown = false;
      // The pen goes on, and the line must not follow it.
      await ann.during(600, (share) => {
        look();
        putTip(ann, path(1.5 + 0.6 * share));
      });
      for (const [viewer, each] of lengths.entries()) {
        const steps = each.slice(1).map((length, i) => length - each[i]);
        expect(each[0]).toBeLessThan(0.03);
        expect(Math.min(...steps)).toBeGreaterThan(-0.003);
        const beyondPen = steps.map((step, i) => step - distance(pens[viewer][i], pens[viewer][i + 1]));
        expect(Math.max(...beyondPen.slice(1))).toBeLessThan(0.003);
        expect(each.at(-1)).toBeCloseTo(2 * Math.PI * 0.15 * 1.5, 1);
      }
      expect([ann.room, bob.room, watcher].flatMap((room) => room.liveStrokes)).toEqual([]);
    },
  );

  test('follows a hand that leaps about, as a mouse does, even when its packets arrive together', async () => {
    const { sim, ann } = await studio({}, { latencyMs: 40 });
    const corners = (s) => [0.8 * Math.cos(200 * s), 1.5 + 0.5 * Math.sin(290 * s), -0.5];
    let frame = 0;
    const tips = await trace(ann, corners, 1000, () => ++frame === 20 && ann.link.stall(400));
    await sim.run(300);
    expect(sim.server.strokes.size).toBe(1);
    expect(furthest(tips, ...listOf(sim.server))).toBeLessThan(0.003);
  });

  test('is simplified, and a tap is a dot', async () => {
    const { sim, ann } = await studio();
    await trace(ann, (s) => [0.3 * s, 1.4, -0.5], 1000);
    ann.room.draw('right', true);
    ann.room.draw('right', false);
    await sim.run(200);
    const [line, dot] = listOf(sim.server);
    expect(line.points.length).toBeLessThan(7);
    expect(dot.points).toEqual([[0.3, 1.4, -0.5]]);
  });

  test('that is very long goes on as another, with no gap', async () => {
    const { sim, ann } = await studio({ frameHz: 120 });
    await trace(ann, circle(0.05, 10), 18_000);
    await sim.run(200);
    const [first, second, ...more] = listOf(sim.server);
    expect(more).toEqual([]);
    expect(first.points.length).toBeLessThanOrEqual(2048);
    expect(second.points[0]).toEqual(first.points.at(-1));
  });

  test('ends as the pen is let go, and at a teleport', async () => {
    const { sim, ann } = await studio({}, { latencyMs: 50 });
    ann.room.draw('right', true);
    await ann.move('right', [0, 1.4, -0.3], 300);
    ann.onServer.teleport([5, 0, 0]);
    await sim.run(400);
    await ann.move('right', plus(ann.where('right'), [0.2, 0, 0]), 300);
    void ann.right.release();
    await sim.run(400);
    const lengths = listOf(sim.server).map(lengthOf);
    expect(lengths.filter((length) => length > 0.01).map((length) => length.toFixed(2))).toEqual(['0.36', '0.20']);
  });

  test('of a rider stays with the deck', async () => {
    const { sim, ann, bob } = await studio({}, { latencyMs: 75 });
    ann.onServer.teleport([0, 0.1, 6]);
    await sim.run(600);
    sim.server.objects.get('lift').setTravel(20, 5000);
    await sim.run(600);
    ann.room.draw('right', true);
    await sim.run(1000, () => ann.pose({ right: at(plus(ann.where('right'), [0, 0.002, 0])) }));
    ann.room.draw('right', false);
    await sim.run(500);
    const [stroke, ...more] = listOf(bob.room);
    expect([stroke.object, stroke.onCanvas, more]).toEqual(['lift', false, []]);
    expect(lengthOf(stroke)).toBeCloseTo(0.18, 1);
  });

  test('held still is stored, and lets the room sleep', async () => {
    const { sim, ann } = await studio({ frameHz: 20 });
    ann.room.draw('right', true);
    await sim.run(80_000);
    expect([sim.server.strokes.size, sim.asleep]).toEqual([1, true]);
  });
});

describe('a canvas', () => {
  test('takes the line on its surface however deep the tip goes, until the tip leaves', async () => {
    const { sim, ann } = await studio();
    const depth = (s) => (s > 0.8 && s < 1.2 ? 0.05 : -0.04 * Math.abs(Math.sin(9 * s)));
    await trace(ann, (s) => [-0.3 + 0.3 * s, 1.6, -0.9 + depth(s)], 2000);
    await sim.run(200);
    const strokes = listOf(sim.server);
    expect(strokes.map(({ object, onCanvas }) => `${object} ${onCanvas}`)).toEqual(['board true', 'board true']);
    for (const [, y, z] of strokes.flatMap(({ points }) => points)) expectNear([0, y, z], [0, 0.1, 0.021], 0.0006);
    expect(strokes.map((stroke) => lengthOf(stroke).toFixed(2))).toEqual(['0.24', '0.24']);
  });

  test('is all that chalk marks, with or without the trigger', async () => {
    const { sim, bob } = await studio();
    await bob.take('chalk');
    await dash(bob);
    expect(sim.server.strokes.size).toBe(0);
    await bob.move('right', [0, 1.5, -0.83], 200);
    await bob.move('right', [0.2, 1.5, -0.83], 200);
    await bob.move('right', [0.2, 1.5, -0.5], 200);
    expect(listOf(sim.server).map((stroke) => lengthOf(stroke).toFixed(1))).toEqual(['0.2']);
  });

  test('that another player waves about is drawn on as its author sees it, and takes its strokes when it goes', async () => {
    const { sim, ann, bob } = await studio({}, { latencyMs: 75 });
    await bob.take('slate');
    const rejected = ann.log('rejected');
    const startMs = sim.nowMs;
    const follow = (s) => plus(ann.room.objects.get('slate').position, [0.1 * s, 0, 0.004]);
    await trace(ann, follow, 1500, () => {
      bob.pose({ right: at([0.5 + 0.4 * Math.cos((sim.nowMs - startMs - 200) / 200), 1.5, -0.3]) });
    });
    await sim.run(400);
    expect(rejected).toEqual([]);
    expect(listOf(bob.room)).toMatchObject([{ object: 'slate', onCanvas: true }]);
    const erased = bob.log('erased');
    sim.server.objects.get('slate').destroy();
    await sim.run(300);
    expect([sim.server.strokes.size, bob.room.strokes.size, erased.length]).toEqual([0, 0, 1]);
  });

  test('that is large and turned is drawn on as finely', async () => {
    const { sim, ann } = await studio();
    sim.server.objects.get('board').move({ position: [0, 1.5, -1.1], rotation: yaw(Math.PI), scale: 10 });
    await sim.run(300);
    const tips = await trace(ann, circle(0.05, 1, -0.9), 1000);
    await sim.run(200);
    const [{ points, width }] = listOf(sim.server);
    const inRoom = points.map(([x, y, z]) => [-10 * x, 1.5 + 10 * y, -1.1 - 10 * z]);
    expect(furthest(tips, { points: inRoom })).toBeLessThan(0.003);
    expect(width).toBeCloseTo(0.0004, 6);
  });
});

describe('the rules', () => {
  test('can refuse a stroke, once for each press, and hear of the others', async () => {
    const heard = [];
    const rules = {
      canDraw: (_room, { canvas }) => !!canvas || 'Use the board.',
      onStroke: (room, { stroke, player }) => void heard.push([room.strokes.get(stroke.id) === stroke, player.id]),
    };
    const { ann, bob } = await studio({ rules }, { latencyMs: 40 });
    const rejected = ann.log('rejected');
    await trace(ann, circle(0.1, 1), 1000, () => expect(bob.room.liveStrokes).toEqual([]));
    expect(rejected).toMatchObject([{ request: 'draw', reason: 'Unavailable', message: 'Use the board.' }]);
    expect(ann.room.liveStrokes).toEqual([]);
    await dash(ann, [0, 1.5, -0.9]);
    expect(heard).toEqual([[true, ann.id]]);
  });

  test('and holders set the ink of one pen, which is stored', async () => {
    const { sim, ann, bob } = await studio({ rules: { canSetInk: (_room, { ink }) => ink.width < 0.05 } });
    expect(await sim.settle(bob.room.setInk('pen', { width: 0.01 }))).toEqual(refused('NotOwner'));
    expect(await sim.settle(ann.room.setInk('pen', { width: 0.1 }))).toEqual(refused('Unavailable'));
    expect(() => ann.room.setInk('pen', { color: 'red' })).toThrow('setInk.color: expected a colour');
    void ann.room.setInk('pen', { width: 0.01 });
    expect(ann.room.objects.get('pen').ink).toEqual({ color: '#ff0000', width: 0.01 });
    await sim.run(100);
    sim.server.objects.get('pen').setInk({ color: '#0000ff' });
    await dash(ann);
    await sim.crash();
    expect(listOf(sim.server)).toMatchObject([{ color: '#0000ff', width: 0.01 }]);
    expect(['pen', 'pen2', 'board'].map((id) => sim.server.objects.get(id).ink?.color)).toEqual([
      '#0000ff',
      '#ff0000',
      undefined,
    ]);
  });

  test('that throw have drawn and erased nothing', async () => {
    expectErrors('ruleFailed');
    const spoil = (room) => {
      room.erase('s1');
      room.addStroke({ points: [[0, 0, 0]] });
      room.objects.get('board').destroy();
      room.reset();
      throw new Error('on purpose');
    };
    const { sim, ann, bob } = await studio({ rules: { calls: { spoil }, onStroke: spoil } });
    await dash(ann);
    await dash(ann, [0, 1.5, -0.9]);
    let frame = 0;
    await trace(ann, circle(0.1, 1), 500, () => ++frame === 20 && sim.call('spoil').catch(() => {}));
    await sim.run(200);
    const strokes = listOf(sim.server);
    expect(strokes.map(({ id }) => id)).toEqual(['s1', 's2', 's3']);
    await sim.crash();
    expect([listOf(sim.server), listOf(bob.room)]).toEqual([strokes, strokes]);
  });
});

describe('erasing', () => {
  test('undo takes the newest stroke of that player alone', async () => {
    const { sim, ann, bob } = await studio({}, { latencyMs: 40 });
    await bob.take('pen2');
    for (const actor of [ann, ann, bob]) await dash(actor);
    expect(await sim.settle(ann.room.erase('s3'))).toEqual(refused('NotOwner'));
    for (const left of [['s1', 's3'], ['s3']]) {
      expect((await sim.settle(ann.room.erase())).ok).toBe(true);
      expect([...ann.room.strokes.keys()]).toEqual(left);
    }
    expect(await sim.settle(ann.room.erase())).toEqual(refused('InvalidTarget'));
  });

  test.each([
    ['rubber', undefined, ['s1', 's2', 's4']],
    ['sponge', undefined, ['s2', 's4']],
    ['sponge', (_room, { stroke, eraser }) => stroke.id !== 's3' && eraser.id === 'sponge', ['s2', 's3', 's4']],
  ])('a %s takes what it passes over and may', async (tool, canErase, left) => {
    const { sim, ann, bob } = await studio({ rules: { canErase } });
    await bob.take('pen2');
    for (const actor of [ann, bob]) for (const y of [1.4, 1.6]) await dash(actor, [0, y, -0.9]);
    await sim.settle(bob.right.release());
    await bob.take(tool as 'rubber');
    await trace(bob, (s) => [0.1, 1.2 + 3 * s, -0.9], 100);
    await sim.run(200);
    expect([...ann.room.strokes.keys()]).toEqual(left);
  });
});

describe('a modified client', () => {
  async function cheat() {
    const { sim, ann, bob } = await studio();
    const ask = async ({ room }, request) => {
      const { prediction } = internalsOf(room).client;
      const intent = { type: request.type, source: null, target: null };
      const answer = await sim.settle(internalsOf(room).client.act(() => prediction.submit(intent, request)));
      return answer.ok ? 'ok' : answer.reason;
    };
    const indexOf = (id) => internalsOf(ann.room).client.scene.byId.get(id).index;
    const draw = (actor, points, start = {}) =>
      ask(actor, {
        ...{ type: 'draw', hand: 1, key: 1, from: 0, agoMs: 0, ends: true },
        steps: stepsTo(points.map((point) => point.map((part) => Math.round(2000 * part)))),
        start: { pen: indexOf('pen'), object: null, onCanvas: false, scale: 1, isResent: false, ...start },
      });
    return { sim, ann, bob, ask, draw, indexOf };
  }
  const tip = [0.3, 1.2, -0.37];

  test('draws only where its pen is', async () => {
    const { sim, ann, bob, draw, indexOf } = await cheat();
    expect(await draw(ann, [tip, [0.3, 1.2, -1.2]])).toBe('NotReachable');
    expect(await draw(ann, [tip, [9, 1, 0]], { isResent: true })).toBe('NotReachable');
    expect(await draw(bob, [tip])).toBe('NotOwner');
    expect(await draw(bob, [tip], { isResent: true })).toBe('NotOwner');
    expect(await draw(ann, [tip], { object: indexOf('floor'), onCanvas: true })).toBe('InvalidTarget');
    expect(await draw(ann, [[0.3, -0.3, 0.55]], { object: indexOf('board'), onCanvas: true })).toBe('NotReachable');
    expect(await draw(ann, [tip], { scale: 0.01 })).toBe('InvalidTarget');
    await sim.run(15_000);
    expect(await draw(bob, [tip], { pen: indexOf('pen2'), isResent: true })).toBe('NotOwner');
    expect([sim.server.strokes.size, await draw(ann, [tip])]).toEqual([0, 'ok']);
  });

  test('erases only where its eraser is', async () => {
    const { sim, bob, ask } = await cheat();
    sim.server.addStroke({ points: [[3, 1, 0]] });
    await bob.take('sponge');
    expect(await ask(bob, { type: 'erase', stroke: 1, hand: 1 })).toBe('NotReachable');
    expect(await ask(bob, { type: 'erase', stroke: 1, hand: 0 })).toBe('NotOwner');
  });
});

test('one who joins in mid-stroke sees all of it so far', async () => {
  const { sim, ann } = await studio({ relays: true });
  await sim.watch();
  ann.room.draw('right', true);
  await ann.move('right', [-0.2, 1.2, -0.3], 1000);
  for (const room of [(await enter(sim)).room, await sim.watch()]) {
    await sim.run(100);
    expect(distance(room.liveStrokes[0].points[0], room.liveStrokes[0].points.at(-1))).toBeCloseTo(0.5, 2);
  }
});

test('mistakes in a kind are named', () => {
  const define = (pen) => () => defineWorld({ kinds: { ...KINDS, pen: { ...KINDS.pen, ...pen } }, objects: OBJECTS });
  expect(define({ pen: {} })).toThrow('kinds.pen.pen.tip');
  expect(define({ pen: { tip: TIP, width: 1 } })).toThrow('kinds.pen.pen.width');
  expect(define({ grab: undefined })).toThrow('kinds.pen.grab');
});
