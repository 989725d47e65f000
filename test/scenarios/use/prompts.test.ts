import { box } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, expectNear, refused, yaw } from '../support.ts';
import { bench, coded, OK, SWITCH } from './bench.ts';

describe('the prompt', () => {
  test("names the object nearest the gaze and its action's text, and a press takes it", async () => {
    const { sim, ann } = await bench({ actions: { up: { next: 'down', prompt: 'Pull' }, down: { prompt: 'Push' } } });
    expect(ann.room.prompt).toEqual({ object: 'thing', usable: true, text: 'Pull', holdMs: 0 });
    const prompts = ann.log('promptChanged');
    expect(await sim.settle(ann.room.use())).toEqual(OK);
    await sim.run(100);
    for (const radians of [-0.8, Math.PI]) {
      ann.pose({ head: at([0, 1.6, 0], yaw(radians)) });
      await sim.run(100);
    }
    expect(prompts.map(({ prompt }) => prompt && [prompt.object, prompt.text])).toEqual([
      ['thing', 'Push'],
      ['lever', null],
      null,
    ]);
    expect(await ann.room.use()).toEqual(refused('ObjectInvalid'));
  });

  test.each([
    [{ priority: -1 }, 'lever'],
    [{ priority: 1, usableIf: [() => false] }, 'lever'],
    [{ priority: 1, point: [-0.9, 0, 0] }, 'thing'],
    [{ point: [-0.9, 0, 0] }, 'lever'],
  ] as const)('ranks by being usable, then priority, then angle: %j gives the %s', async (use, object) => {
    expect((await bench(use)).ann.room.prompt?.object).toBe(object);
  });

  test('a press picks afresh if the highlighted object has stopped being usable', async () => {
    const { sim, ann } = await bench();
    ann.pose({ head: at([0, 1.6, 0], yaw(-1.2)) });
    expect(ann.room.prompt?.object).toBe('thing');
    expect(await sim.settle(ann.room.use())).toEqual({ ok: true, target: 'lever' });
  });

  test('leaves an object whose state has no action', async () => {
    const { sim, ann, onServer } = await bench({ actions: { up: { next: 'down' } }, priority: 1 });
    const log = ann.log('visibilityChanged');
    await sim.settle(ann.room.use());
    await sim.run(100);
    expect([ann.room.prompt?.object, log]).toEqual(['lever', [{ object: 'thing', visible: false, usable: false }]]);
    onServer().setState('up');
    await sim.run(100);
    expect(ann.room.prompt?.object).toBe('thing');
  });

  test('never goes to a kind with no actions, whose states only the rules set', async () => {
    const { sim, ann, onServer } = await bench({ actions: undefined, states: ['down'], priority: 1 });
    onServer().setState('down');
    await sim.run(100);
    expect(ann.room.objects.get('thing')).toMatchObject({ state: 'down', usable: false });
    expect(ann.room.prompt?.object).toBe('lever');
    expect(await ann.room.use('thing')).toEqual(refused('NoActionForState'));
  });

  test('objects become and stop being visible and usable', async () => {
    const { sim, ann, bob, onServer } = await bench({
      ...coded(),
      visibleIf: [({ data }) => !data.dark],
      usableIf: [({ data }) => !data.locked],
    });
    const log = ann.log('visibilityChanged');
    for (const [change, expected] of [
      [() => sim.server.setData({ locked: true }), [true, false]],
      [() => sim.server.setData({ dark: true }), [false, false]],
      [() => sim.server.setData({ dark: false, locked: false }), [true, true]],
      [() => bob.room.use('thing'), [false, false]],
      [() => bob.room.cancelUse(), [true, true]],
      [() => onServer().setUsable(false), [false, false]],
      [() => onServer().setUsable(true), [true, true]],
      [() => onServer().destroy(), [false, false]],
    ] as const) {
      void change();
      await sim.run(100);
      expect(log.splice(0)).toEqual([{ object: 'thing', visible: expected[0], usable: expected[1] }]);
    }
  });
});

describe('sides', () => {
  const door = {
    sides: [{ actions: { up: { next: 'in' } } }, { directionDeg: 180, actions: { up: { next: 'out' } } }],
  };

  test.each([
    [0, 'in'],
    [89, 'in'],
    [91, 'out'],
    [180, 'out'],
    [-91, 'out'],
    [-89, 'in'],
  ])('two halves, used from %i degrees, lead to %s', async (roundDeg, state) => {
    const { sim, ann, onServer } = await bench(door);
    await ann.stand(1.5, roundDeg);
    await ann.press();
    await sim.run(100);
    expect(onServer().state).toBe(state);
  });

  test('they turn with the object', async () => {
    const { sim, ann, onServer } = await bench(door);
    onServer().move({ rotation: yaw(Math.PI) });
    await sim.run(400);
    await ann.press();
    expect(onServer().state).toBe('out');
  });

  test('two with equal angles are told apart by index', async () => {
    const { sim, ann, bob } = await bench({
      sides: [{ actions: { up: SWITCH.up } }, { actions: { down: SWITCH.down } }],
    });
    const started = bob.log('useStarted');
    for (let i = 0; i < 2; i++) {
      await ann.press();
      await sim.run(100);
    }
    expect(started).toMatchObject([
      { side: 0, action: 'up', player: ann.id },
      { side: 1, action: 'down' },
    ]);
  });

  test('side and action stay as they were when the use started', async () => {
    const { sim, ann, onServer } = await bench({ sides: [coded(), door.sides[1]] });
    await ann.press();
    onServer().setState('out');
    await ann.stand(1, 180);
    expect(onServer().use).toMatchObject({ side: 0, action: 'up' });
    ann.trace.contexts.action.finish();
    await sim.run(100);
    expect([onServer().state, ann.thing.state]).toEqual(['down', 'down']);
  });

  test('only the user hears of the approach, with its place in room space', async () => {
    const { sim, ann, bob } = await bench({ approach: { to: [0.2, -1.6, 0.5], durationMs: 200 } });
    const [started, ended, others] = [ann.log('approachStarted'), ann.log('approachEnded'), bob.log('approachStarted')];
    await ann.press();
    expect([started.length, ended.length]).toEqual([1, 0]);
    await sim.run(300);
    expectNear(started[0].place!, [0.2, 0, -0.5]);
    expect([started[0].durationMs, ended.length, others]).toEqual([200, 1, []]);
  });
});

describe('a hold', () => {
  test('shows its progress, claims nothing, and then starts the use', async () => {
    const { sim, ann, onServer } = await bench({ holdMs: 1000 });
    const answer = ann.room.use('thing');
    await sim.run(500);
    expect(ann.room.using).toMatchObject({ phase: 'holding', object: 'thing' });
    expect(ann.room.using.progress).toBeCloseTo(0.5, 1);
    expect([onServer().claimedBy, ann.trace.events]).toEqual([null, []]);
    expect(await sim.settle(answer)).toEqual(OK);
    expect([onServer().state, ann.room.using.progress]).toEqual(['down', 0]);
  });

  type Bench = Awaited<ReturnType<typeof bench>>;
  test.each<[string, (room: Bench) => unknown]>([
    ['HoldTooShort', ({ ann }) => ann.room.cancelUse()],
    ['OutOfRange', ({ ann }) => ann.walk([0, 0, 1], 150).then(() => ann.walk([0, 0, -1], 150))],
    ['NotUsable', ({ onServer }) => onServer().setUsable(false)],
    ['ObjectInvalid', ({ onServer }) => onServer().destroy()],
    ['Occupied', ({ bob }) => bob.onServer.startUse('thing')],
    ['Disconnected', ({ ann }) => ann.link.cut()],
  ])('that is cleared with %s leaves the player free', async (reason, upset) => {
    const room = await bench({ ...coded(), holdMs: 1000, interruptible: false });
    const { sim, ann } = room;
    const cleared = ann.log('holdCleared');
    const answer = ann.room.use('thing');
    await sim.run(200);
    await upset(room);
    expect(await sim.settle(answer)).toEqual(refused(reason));
    await sim.run(3000);
    expect([cleared, ann.room.using.phase]).toEqual([[{ object: 'thing', reason }], 'none']);
    expect(await ann.press('lever')).toMatchObject({ ok: true });
  });

  test('keeps the room from hibernating under it, however long it is', async () => {
    const { sim, ann } = await bench({ holdMs: 12_000 });
    const answer = ann.room.use('thing');
    await sim.run(100);
    await sim.evict();
    expect(await sim.settle(answer)).toEqual(OK);
  });
});

test('an open door stops blocking sight, reach and movement', async () => {
  const { sim, ann, cheat, onServer } = await bench(
    { shapes: { down: null } },
    {
      kind: { shape: box(8, 3.2, 0.1) },
      world: {
        kinds: { cup: { shape: box(0.1, 0.1, 0.1), grab: {} }, ball: { shape: box(0.2, 0.2, 0.2), body: { mass: 1 } } },
        objects: {
          lever: { kind: 'lever', position: [0.3, 1.6, -1.5] },
          cup: { kind: 'cup', position: [-0.2, 1.5, -1.3] },
          ball: { kind: 'ball', position: [2, 0.1, -0.5] },
        },
      },
    },
  );
  const eve = await cheat();
  const passes = async () => {
    const results = [(await eve.press('lever')).ok, (await eve.take('cup')).ok];
    onServer('ball').move({ position: [2, 0.5, -0.5] });
    onServer('ball').push({ linear: [0, 0, -4] });
    await eve.walk([0, 0, -1.2], 500);
    await sim.run(100);
    results.push(eve.onServer.head.position[2] < -1, onServer('ball').position[2] < -1);
    await eve.walk([0, 0, 1.2], 500);
    return results;
  };
  expect(await passes()).toEqual([false, false, false, false]);
  void ann.room.use('thing');
  expect(ann.room.castRay([0, 1.6, 0], [0, 0, -1]), 'predicted').toBeNull();
  await sim.run(100);
  expect(await passes()).toEqual([true, true, true, true]);
  expect(await ann.press(), 'with no shape it can still be shut').toEqual(OK);
  await sim.run(100);
  expect(sim.server.castRay([0, 1.6, 0], [0, 0, -1])?.object.id).toBe('thing');
});
