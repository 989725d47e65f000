import { describe, expect, test } from 'vitest';
import { bench, coded, OK } from './bench.ts';

const MACHINES = ['user', 'server', 'observer'] as const;
type Machine = (typeof MACHINES)[number];
const POLICIES = ['all', 'predicted', 'server', 'local'] as const;
type Policy = (typeof POLICIES)[number];
const RUNS_ON: Record<Policy, Machine[]> = {
  all: ['user', 'server', 'observer'],
  predicted: ['user', 'server'],
  server: ['server'],
  local: ['user'],
};
const ENDED_BY: Record<Policy, Machine[]> = {
  all: ['user'],
  predicted: ['user', 'server'],
  server: ['server'],
  local: ['user'],
};

const IN_SEQUENCE = {
  normal: ['approach runs', 'approach finished', 'actionStarted', 'action runs', 'action finished'],
  early: ['approach runs', 'approach aborted'],
  late: ['approach runs', 'approach finished', 'actionStarted', 'action runs', 'action interrupted'],
};
const IN_PARALLEL = {
  normal: ['approach runs', 'actionStarted', 'action runs', 'approach finished', 'action finished'],
  early: ['approach runs', 'actionStarted', 'action runs', 'approach aborted', 'action interrupted'],
  late: ['approach runs', 'actionStarted', 'action runs', 'approach finished', 'action interrupted'],
};

const cases = POLICIES.flatMap((approach) =>
  POLICIES.flatMap((action) => [false, true].map((parallel) => ({ approach, action, parallel }))),
);

test.each(cases)(
  'events come in order with a $approach approach and a $action action, parallel: $parallel',
  async ({ approach, action, parallel }) => {
    let allowed = true;
    const { sim, ann, bob, server, onServer } = await bench(
      {
        approach: { code: 'approach', durationMs: 200, runOn: approach, parallel },
        actions: {
          up: { code: 'action', durationMs: 500, runOn: action, ...(action === 'local' ? {} : { next: 'down' }) },
        },
      },
      { rules: { canUse: () => allowed } },
    );
    const order = parallel ? IN_PARALLEL : IN_SEQUENCE;
    const seen = () => ({
      user: ann.trace.events.splice(0),
      server: server.events.splice(0),
      observer: bob.trace.events.splice(0),
    });
    const on = (machine: Machine, events: string[], end: string) => [
      'useStarted',
      ...events.filter(
        (event) =>
          event === 'actionStarted' || RUNS_ON[event.startsWith('approach') ? approach : action].includes(machine),
      ),
      end,
    ];
    const everywhere = (events: string[], end: string) =>
      Object.fromEntries(MACHINES.map((machine) => [machine, on(machine, events, end)]));
    const states = () => [ann.thing, onServer(), bob.thing].map(({ state, usedBy }) => [state, usedBy]);

    allowed = false;
    await ann.press();
    await sim.run(100);
    expect(seen(), 'refused').toEqual({
      user: on('user', order.early, 'useFinished interrupted refused'),
      server: [],
      observer: [],
    });

    allowed = true;
    for (const [when, afterMs] of [
      ['early', 50],
      ['late', 300],
    ] as const) {
      for (const [who, interrupt] of Object.entries({
        user: () => ann.room.cancelUse(),
        rules: () => ann.onServer.cancelUse(),
      })) {
        expect(await ann.press()).toEqual(OK);
        await sim.run(afterMs);
        interrupt();
        await sim.run(100);
        expect(seen(), `interrupted ${when} by the ${who}`).toEqual(everywhere(order[when], 'useFinished interrupted'));
        expect(states()).toEqual(Array(3).fill(['up', null]));
      }
    }

    await ann.press();
    await sim.run(900);
    expect(seen(), 'normal').toEqual(everywhere(order.normal, 'useFinished'));
    expect(states()).toEqual(Array(3).fill([action === 'local' ? 'up' : 'down', null]));
  },
);

describe.each(POLICIES.flatMap((runOn) => RUNS_ON[runOn].map((machine) => ({ runOn, machine }))))(
  'with runOn $runOn, finish() on the $machine',
  ({ runOn, machine }) => {
    const leads = ENDED_BY[runOn].includes(machine);

    test.each(['approach', 'action'])(`${leads ? 'ends' : 'ends only its own copy of'} the %s`, async (step) => {
      const { sim, ann, bob, server, onServer } = await bench(
        step === 'action'
          ? { actions: { up: { code: 'action', runOn } } }
          : { approach: { code: 'approach', runOn }, ...coded() },
      );
      const traces = { user: ann.trace, server, observer: bob.trace };
      await ann.press();
      await sim.run(100);
      traces[machine].contexts[step].finish();
      traces[machine].contexts[step].finish();
      await sim.run(100);
      const [before, after] = step === 'action' ? ['acting', undefined] : ['moving', 'acting'];
      for (const thing of [ann.thing, onServer(), bob.thing]) expect(thing.use?.phase).toBe(leads ? after : before);

      traces[ENDED_BY[runOn][0]].contexts[step].finish();
      await sim.run(100);
      for (const where of RUNS_ON[runOn]) {
        expect(traces[where].events.filter((event) => event.startsWith(`${step} `))).toEqual([
          `${step} runs`,
          `${step} finished`,
        ]);
      }
    });
  },
);

test('both ends finishing a predicted step at once commit it once', async () => {
  const { sim, ann, server, onServer } = await bench({
    approach: { code: 'approach', runOn: 'predicted' },
    ...coded({ runOn: 'predicted' }),
  });
  await ann.press();
  for (const step of ['approach', 'action']) {
    expect(onServer().usedBy).toBe(ann.id);
    ann.trace.contexts[step].finish();
    server.contexts[step].finish();
    await sim.run(100);
  }
  expect(server.events).toEqual(['useStarted', ...IN_SEQUENCE.normal, 'useFinished']);
  expect(ann.trace.events).toEqual(server.events);
  expect([ann.thing.state, onServer().state]).toEqual(['down', 'down']);
});

test('a parallel approach that outlasts the action is finished with it', async () => {
  const { sim, ann, bob, server } = await bench({
    approach: { code: 'approach', parallel: true },
    ...coded(),
  });
  await ann.press();
  ann.trace.contexts.action.finish();
  await sim.run(300);
  for (const { events } of [ann.trace, server, bob.trace])
    expect(events).toEqual(['useStarted', ...IN_PARALLEL.normal, 'useFinished']);
});

test.each(POLICIES)(
  'the server leads %s steps for a player that lives on it, and moves them into place',
  async (runOn) => {
    const { sim, bob, onServer } = await bench({
      approach: { durationMs: 100, runOn, to: [0, -1.6, 0.5] },
      actions: { up: { durationMs: 100, runOn } },
      holdMs: 1000,
    });
    const robot = sim.server.addNpc('robot', { place: [5, 0, -5] });
    expect(robot.use('thing')).toEqual(OK);
    await sim.run(400);
    expect(bob.trace.events).toEqual(['useStarted', 'actionStarted', 'useFinished']);
    expect(onServer().usedBy).toBeNull();
    expect(robot.head.position[2]).toBeCloseTo(-0.5);
  },
);

test('step code is told about its use, and which machine it is on', async () => {
  const side = { actions: { up: { next: 'down', code: 'action' } }, approach: { to: [0, -1.6, 0.5] } } as const;
  const { sim, ann, bob, server } = await bench({ sides: [{ ...side, directionDeg: 180 }, side] });
  await ann.press();
  await sim.run(200);
  const id = ann.thing.use?.id;
  expect(id).toBeGreaterThan(0);
  for (const [role, { contexts }] of Object.entries({ predicting: ann.trace, server, showing: bob.trace })) {
    const { object, player, place, elapsedMs } = contexts.action;
    expect(contexts.action).toMatchObject({ role, id, side: 1, action: 'up', next: 'down', refused: false });
    expect([object.id, player.id, place?.[2]]).toEqual(['thing', ann.id, -0.5]);
    expect(elapsedMs).toBeGreaterThan(150);
  }
});

test.each([
  ['use', [1, 1, 1]],
  ['object', [1, 2, 1]],
] as const)('step code with an instance per %s counts %j over two objects', async (instance, expected) => {
  const counts: Record<string, number[]> = { user: [], server: [], observer: [] };
  const counter = (machine: string) => () => {
    let count = 0;
    return { start: () => void counts[machine].push(++count) };
  };
  const { sim, ann, bob } = await bench(
    { actions: { up: { code: 'action', durationMs: 0, instance } } },
    {
      rules: { steps: { action: counter('server') } },
      world: { objects: { twin: { kind: 'thing', position: [-0.5, 1.6, -1] } } },
    },
  );
  ann.room.addStep('action', counter('user'));
  bob.room.addStep('action', counter('observer'));
  for (const id of ['thing', 'thing', 'twin']) {
    await ann.press(id);
    await sim.run(100);
  }
  expect(counts).toEqual({ user: expected, server: expected, observer: expected });
});

test.each(['use', 'object'])(
  'a late finish() or interrupt() from an ended use does nothing, with an instance per %s',
  async (instance) => {
    const { sim, ann, server, onServer } = await bench(coded({ runOn: 'predicted', instance }));
    await ann.press();
    const stale = [ann.trace.contexts.action, server.contexts.action];
    ann.room.cancelUse();
    await sim.run(100);
    await ann.press();
    for (const context of stale) {
      context.finish();
      context.interrupt();
    }
    await sim.run(100);
    expect([onServer().usedBy, onServer().state, ann.room.using.phase]).toEqual([ann.id, 'up', 'acting']);
  },
);
