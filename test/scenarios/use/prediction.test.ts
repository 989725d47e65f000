import { describe, expect, test } from 'vitest';
import { refused } from '../support.ts';
import { bench, coded, OK, timed } from './bench.ts';

test('a press shows on its own frame, and for the others one trip later', async () => {
  const { sim, ann, bob, onServer } = await bench({}, { latencyMs: 50 });
  const changes = [ann, bob].map((player) => player.log('stateChanged'));
  const answer = ann.room.use('thing');
  expect([ann.thing.state, onServer().state, bob.thing.state]).toEqual(['down', 'up', 'up']);
  await sim.run(110);
  expect([ann.thing.state, onServer().state, bob.thing.state]).toEqual(['down', 'down', 'down']);
  expect(await answer).toEqual(OK);
  await sim.run(500);
  for (const log of changes) expect(log).toEqual([{ object: 'thing', state: 'down', previous: 'up' }]);
  for (const { trace } of [ann, bob]) expect(trace.events).toEqual(['useStarted', 'actionStarted', 'useFinished']);
});

describe('two presses within one tick', () => {
  test.each([0, 10, 30])(
    "run one use, and the loser's copy ends as refused before the winner's shows (%i ms apart)",
    async (gapMs) => {
      const { sim, ann, bob, server } = await bench(coded({ durationMs: 400 }), { latencyMs: 50 });
      const first = ann.room.use('thing');
      await sim.run(gapMs);
      expect(await bob.press()).toEqual(refused('Occupied'));
      expect(await first).toEqual(OK);
      expect(bob.thing.usedBy).toBe(ann.id);
      await sim.run(600);
      const whole = ['useStarted', 'actionStarted', 'action runs', 'action finished', 'useFinished'];
      expect([server.events, ann.trace.events]).toEqual([whole, whole]);
      expect(bob.trace.events).toEqual([
        ...whole.slice(0, 3),
        'action interrupted',
        'useFinished interrupted refused',
        ...whole,
      ]);
      expect([bob.thing.state, bob.thing.usedBy]).toEqual(['down', null]);
    },
  );

  test('throw an instant switch once, and every frame of the loser shows it thrown', async () => {
    const { sim, ann, bob, server } = await bench({}, { latencyMs: 50 });
    const answers = Promise.all([ann.room.use('thing'), bob.room.use('thing')]);
    await sim.run(300, () => expect(bob.thing.state).toBe('down'));
    expect((await answers).map(({ ok }) => ok)).toEqual([true, false]);
    expect(server.events).toEqual(['useStarted', 'actionStarted', 'useFinished']);
  });

  test("do not swing the loser's finished copy back while the winner's use passes by", async () => {
    const { sim, ann, bob } = await bench(timed(50));
    bob.link.latencyMs = 150;
    const changes = bob.log('stateChanged');
    void ann.room.use('thing');
    expect(await bob.press()).toEqual(refused('NoActionForState'));
    await sim.run(200);
    expect(changes.map(({ state }) => state)).toEqual(['down']);
  });

  test("are both run if the first is over in time, and the second still obeys the server's end", async () => {
    const { sim, ann, bob, server } = await bench(coded({ runOn: 'server' }));
    bob.link.latencyMs = 150;
    const answer = bob.room.use('thing');
    await ann.press();
    ann.room.cancelUse();
    expect(await sim.settle(answer)).toEqual(OK);
    server.contexts.action.finish();
    await sim.run(300);
    expect([bob.room.using.phase, bob.thing.state, bob.trace.events.at(-1)]).toEqual(['none', 'down', 'useFinished']);
  });
});

describe('at a 300 ms round trip', () => {
  test('an instant action that is refused after it has finished is rolled back', async () => {
    const { ann, bob } = await bench(coded({ durationMs: 0 }), { latencyMs: 150, rules: { canUse: () => false } });
    const changes = ann.log('stateChanged');
    const rejected = ann.log('rejected');
    expect(await ann.press()).toEqual(refused('Unavailable'));
    expect(changes.map(({ state }) => state)).toEqual(['down', 'up']);
    expect(rejected).toEqual([{ request: 'use', reason: 'Unavailable', source: null, target: 'thing' }]);
    expect(ann.trace.contexts.action.refused).toBe(true);
    expect(ann.trace.events.filter((event) => event.startsWith('useFinished'))).toHaveLength(1);
    expect(bob.trace.events).toEqual([]);
  });

  test.each([0, 60])('quick uses of a %i ms action never flicker to an older state', async (durationMs) => {
    const actions = {
      a: { next: 'b', durationMs },
      b: { next: 'c', durationMs },
      c: { next: 'd', durationMs },
      d: { next: 'e', durationMs },
    };
    const { sim, ann, bob } = await bench({ state: 'a', actions }, { latencyMs: 150 });
    ann.link.jitterMs = 40;
    const changes = [ann, bob].map((player) => player.log('stateChanged'));
    const drawn: unknown[] = [];
    const watch = () => void (drawn.at(-1) === ann.thing.state || drawn.push(ann.thing.state));
    watch();
    for (let i = 0; i < 4; i++) {
      void ann.room.use('thing');
      await sim.run(100, watch);
    }
    await sim.run(600, watch);
    expect(drawn).toEqual([...'abcde']);
    for (const log of changes) expect(log.map(({ state }) => state)).toEqual([...'bcde']);
  });

  test('a refusal shows the newest state and flag, not those from before the press', async () => {
    const { sim, ann, onServer } = await bench({ states: ['jammed'] }, { latencyMs: 150 });
    const changes = ann.log('stateChanged');
    const answer = ann.room.use('thing');
    onServer().setState('jammed');
    onServer().setUsable(false);
    expect(await sim.settle(answer)).toEqual(refused('NotUsable'));
    await sim.run(300);
    expect(changes.map(({ state }) => state)).toEqual(['down', 'jammed']);
    expect(ann.thing.usable).toBe(false);
  });

  test('a second use that builds on a refused one is refused too', async () => {
    let asked = 0;
    const { sim, ann } = await bench({}, { latencyMs: 150, rules: { canUse: () => asked++ > 0 } });
    void ann.room.use('thing');
    await sim.run(100);
    expect(await ann.press()).toEqual(refused('NoActionForState'));
    expect([ann.thing.state, ann.thing.usedBy]).toEqual(['up', null]);
  });

  test('a use that the room interrupts after the user has finished it is rolled back', async () => {
    const { sim, ann } = await bench(timed(200), { latencyMs: 150 });
    void ann.room.use('thing');
    await sim.run(250);
    expect(ann.thing.state).toBe('down');
    ann.onServer.cancelUse();
    await sim.run(400);
    expect([ann.thing.state, ann.thing.usedBy, ann.room.using.phase]).toEqual(['up', null, 'none']);
  });

  test.each([
    ['all', ['none', 'holding', 'moving', 'acting', 'ending', 'none']],
    ['server', ['none', 'holding', 'pending', 'moving', 'acting', 'none']],
  ] as const)('steps that run on %s go through the phases %j', async (runOn, expected) => {
    const { sim, ann } = await bench(
      { holdMs: 200, approach: { durationMs: 200, runOn }, ...timed(200, { runOn }) },
      { latencyMs: 150 },
    );
    const phases = [ann.room.using.phase];
    void ann.room.use('thing');
    await sim.run(1200, () => void (phases.at(-1) === ann.room.using.phase || phases.push(ann.room.using.phase)));
    expect(phases).toEqual(expected);
    expect(ann.thing.state).toBe('down');
  });
});

test('change events fire only for a real change', async () => {
  const told: string[] = [];
  const { sim, ann, onServer } = await bench(
    {},
    { rules: { onStateChange: (_room, { previous, state }) => void told.push(`${previous} ${state}`) } },
  );
  const [states, flags] = [ann.log('stateChanged'), ann.log('usableChanged')];
  for (const [state, usable] of [
    ['up', true],
    ['down', false],
    ['down', false],
  ] as const) {
    onServer().setState(state);
    onServer().setUsable(usable);
    await sim.run(100);
  }
  expect(told).toEqual(['up down']);
  expect([states.length, flags]).toEqual([1, [{ object: 'thing', usable: false }]]);
  expect(() => onServer().setState('ajar')).toThrow(/ajar/);
});

test('a late joiner sees the state, the user and the phase, but runs no step', async () => {
  const { sim, ann, join } = await bench({ approach: { code: 'approach' }, ...coded() });
  await ann.press();
  const cat = await join();
  expect([cat.thing.state, cat.thing.usedBy, cat.thing.use?.phase]).toEqual(['up', ann.id, 'moving']);
  ann.trace.contexts.approach.finish();
  await sim.run(100);
  expect(cat.thing.use?.phase).toBe('acting');
  ann.trace.contexts.action.finish();
  await sim.run(100);
  expect([cat.thing.state, cat.thing.usedBy, cat.trace.events]).toEqual(['down', null, []]);
});
