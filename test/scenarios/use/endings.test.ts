import type { Rules } from 'handhold';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { Actor, refused } from '../support.ts';
import { bench, coded, OK, timed, traced } from './bench.ts';

const STARTED = ['useStarted', 'actionStarted', 'action runs'];
const INTERRUPTED = [...STARTED, 'action interrupted', 'useFinished interrupted'];
const FINISHED = [...STARTED, 'action finished', 'useFinished'];
const fail = () => {
  throw new Error('a bug in the game');
};

describe('the object is freed, with no change of state,', () => {
  type Bench = Awaited<ReturnType<typeof bench>>;
  test.each<[string, (room: Bench) => unknown, number]>([
    ['its user leaves', ({ ann }) => ann.room.leave(), 100],
    ['its user is kicked', ({ ann }) => ann.onServer.kick(), 100],
    ['its user drops and resumes', ({ ann }) => ann.link.cut(), 3000],
    ['the rules cancel its claim', ({ onServer }) => onServer().cancel(), 100],
    ['server code interrupts', ({ server }) => server.contexts.action.interrupt(), 100],
    ['the room crashes', ({ sim }) => sim.crash(), 3000],
  ])('when %s', async (name, end, waitMs) => {
    const room = await bench({ ...coded(), interruptible: false });
    const { sim, ann, bob, server, onServer } = room;
    await ann.press();
    await sim.run(50);
    await end(room);
    await sim.run(waitMs);
    expect([ann.trace.events, bob.trace.events]).toEqual([INTERRUPTED, INTERRUPTED]);
    if (name !== 'the room crashes') expect(server.events).toEqual(INTERRUPTED);
    for (const thing of [onServer(), bob.thing])
      expect([thing.state, thing.usedBy, thing.claimedBy, thing.ownedBy]).toEqual(['up', null, null, null]);
    expect(await bob.press()).toEqual(OK);
  });

  test('after 10 s of silence, but not of standing still', async () => {
    const { sim, ann, onServer } = await bench(coded());
    await ann.press();
    await sim.run(12_100);
    expect(onServer().usedBy).toBe(ann.id);
    void ann.room.tell('thing', 'digits', { code: '' });
    sim.setFrames(ann.room, false);
    await sim.run(9900);
    expect(onServer().usedBy).toBe(ann.id);
    await sim.run(300);
    expect([onServer().usedBy, onServer().state, ann.trace.events]).toEqual([null, 'up', INTERRUPTED]);
  });

  test('when its user has been idle for idleTimeoutMs, so that the room sleeps', async () => {
    const { sim, ann, onServer } = await bench(coded(), { world: { limits: { idleTimeoutMs: 3000 } } });
    await ann.press();
    await sim.run(2800);
    expect(onServer().usedBy).toBe(ann.id);
    await sim.run(2000);
    expect([onServer().usedBy, onServer().state, ann.trace.events, sim.asleep]).toEqual([
      null,
      'up',
      INTERRUPTED,
      true,
    ]);
  });

  test('when maxDurationMs has passed since the hold, even if the use is uninterruptible', async () => {
    const { sim, ann, onServer } = await bench({ ...coded(), holdMs: 500, maxDurationMs: 1000, interruptible: false });
    await ann.press();
    await sim.run(930);
    expect(onServer().usedBy).toBe(ann.id);
    await sim.run(150);
    expect([onServer().usedBy, onServer().state, ann.trace.events]).toEqual([null, 'up', INTERRUPTED]);
  });

  test('when the same player starts another use', async () => {
    const { sim, ann, bob, server, onServer } = await bench(coded());
    await ann.press();
    await sim.run(100);
    await ann.press('lever');
    await sim.run(100);
    for (const { events } of [ann.trace, server, bob.trace])
      expect(events).toEqual([...INTERRUPTED, 'useStarted', 'actionStarted', 'useFinished']);
    expect([onServer().usedBy, onServer().state, onServer('lever').state]).toEqual([null, 'up', 'down']);
  });

  test.each(['interruptible', 'uninterruptible'])("when the user's step code interrupts an %s use", async (kind) => {
    const { sim, ann, server, onServer } = await bench({ ...coded(), interruptible: kind === 'interruptible' });
    await ann.press();
    ann.trace.contexts.action.interrupt();
    await sim.run(100);
    expect([ann.trace.events, server.events, onServer().usedBy]).toEqual([INTERRUPTED, INTERRUPTED, null]);
  });
});

test('destroying an object ends its use everywhere and frees the player', async () => {
  const { sim, ann, bob, server, onServer } = await bench({ ...coded(), interruptible: false });
  await ann.press();
  onServer().destroy();
  await sim.run(100);
  for (const { events } of [ann.trace, server, bob.trace]) expect(events).toEqual(INTERRUPTED);
  expect(await ann.press('lever')).toMatchObject({ ok: true });
});

test("neither walking away, an observer's interrupt(), the usable flag nor a stall of the room ends a use", async () => {
  const { sim, ann, bob, onServer } = await bench(coded());
  await ann.press();
  await ann.walk([0, 0, 6], 1000);
  bob.trace.contexts.action.interrupt();
  onServer().setUsable(false);
  await sim.run(500);
  sim.stallServer(10_500);
  await sim.run(11_000);
  ann.trace.contexts.action.finish();
  await sim.run(100);
  expect([onServer().state, bob.trace.events]).toEqual(['down', FINISHED]);
});

test('cancelling answers with the object of a hold or a use, and tells nobody if there was neither', async () => {
  const { sim, ann, onServer } = await bench({ ...timed(1000), holdMs: 200 });
  expect(await ann.room.cancelUse()).toEqual(refused('ObjectInvalid'));
  const rejections = ann.log('rejected');
  void ann.room.use('thing');
  expect(await ann.room.cancelUse()).toEqual({ ok: true, target: 'thing' });
  await sim.settle(ann.room.use('thing'));
  expect(await sim.settle(ann.room.cancelUse())).toEqual({ ok: true, target: 'thing' });
  expect(onServer().usedBy).toBeNull();
  expect(await ann.room.cancelUse()).toEqual(refused('ObjectInvalid'));
  expect(rejections).toMatchObject([{ request: 'use', reason: 'HoldTooShort' }]);
});

test('an uninterruptible use cannot be cancelled or replaced', async () => {
  const { sim, cheat, onServer } = await bench({ ...timed(1000), interruptible: false });
  const eve = await cheat();
  await eve.press();
  await sim.run(100);
  const rejections = eve.log('rejected');
  expect(await eve.room.cancelUse()).toEqual(refused('Occupied'));
  expect(rejections).toEqual([{ request: 'cancelUse', reason: 'Occupied', source: null, target: 'thing' }]);
  expect(await eve.press('lever')).toEqual(refused('Occupied'));
  eve.forge({ type: 'step', id: onServer().use?.id, ended: 'cancel' });
  expect(await eve.press('lever')).toEqual(refused('Occupied'));
  eve.edit = null;
  await sim.run(1000);
  expect(onServer().state).toBe('down');
});

describe('a listener on the client', () => {
  test.each([
    ['useStarted', ['useStarted', 'useFinished interrupted']],
    ['approachStarted', ['useStarted', 'useFinished interrupted']],
    ['approachEnded', ['useStarted', 'approach runs', 'approach finished', 'useFinished interrupted']],
    ['actionStarted', ['useStarted', 'approach runs', 'approach finished', 'actionStarted', 'useFinished interrupted']],
  ] as const)('that cancels on %s leaves no further step to run', async (event, expected) => {
    const { sim, ann, server, onServer } = await bench({
      approach: { code: 'approach', durationMs: 50 },
      ...coded({ durationMs: 0 }),
    });
    ann.room.on(event, () => ann.room.cancelUse());
    ann.room.on('useFinished', () => ann.room.cancelUse());
    await ann.press();
    await sim.run(200);
    expect(ann.trace.events).toEqual(expected);
    expect([server.events.at(-1), onServer().state, ann.room.using.phase]).toEqual([
      'useFinished interrupted',
      'up',
      'none',
    ]);
  });

  test('that ends a use does not let later listeners hear of the end before the start', async () => {
    const { ann } = await bench(coded());
    const heard: string[] = [];
    ann.room.on('useStarted', () => ann.room.cancelUse());
    for (const name of ['useStarted', 'useFinished'] as const) ann.room.on(name, () => heard.push(name));
    await ann.press();
    expect(heard).toEqual(['useStarted', 'useFinished']);
  });

  test('can start the next use, which follows the end of the last', async () => {
    const { sim, ann, onServer } = await bench({ ...timed(200), interruptible: false });
    ann.room.on('useFinished', ({ object }) => object === 'thing' && ann.room.use('lever'));
    await ann.press();
    await sim.run(400);
    expect([onServer().state, onServer('lever').state]).toEqual(['down', 'down']);
  });

  test('that restarts a use whenever it ends wins over the press that ended it', async () => {
    const { sim, ann, onServer } = await bench(coded(), { world: { limits: { minActionIntervalMs: 0 } } });
    let restarts = 0;
    ann.room.on('useFinished', () => ++restarts < 50 && ann.room.use('thing'));
    await ann.press();
    expect(await ann.press('lever')).toEqual(refused('Occupied'));
    await sim.run(100);
    expect([restarts, onServer().usedBy]).toEqual([1, ann.id]);
  });
});

test("step code that throws interrupts the user's own use, but not one that is only shown", async () => {
  const { sim, ann, bob, onServer } = await bench({ ...coded({ durationMs: 200 }), interruptible: false });
  // The client reports what game code throws as an unhandled rejection.
  const reported = vi.spyOn(Promise, 'reject').mockResolvedValue(undefined as never);
  onTestFinished(() => reported.mockRestore());
  bob.room.addStep('action', fail);
  for (const [player, state] of [
    [bob, 'up'],
    [ann, 'down'],
  ] as const) {
    await player.press();
    await sim.run(400);
    expect([onServer().state, onServer().usedBy]).toEqual([state, null]);
  }
  expect(bob.trace.events.filter((event) => event.startsWith('useFinished'))).toEqual([
    'useFinished interrupted',
    'useFinished',
  ]);
  expect(reported).toHaveBeenCalledTimes(2);
});

describe('code on the server', () => {
  const steps = {
    approach: { code: 'approach', durationMs: 0, runOn: 'server' },
    ...coded({ durationMs: 0, runOn: 'server' }),
  } as const;

  test.each([
    ['onUseStart', ['useStarted', 'useFinished interrupted']],
    ['onActionStart', ['useStarted', 'approach runs', 'approach finished', 'actionStarted', 'useFinished interrupted']],
  ] as const)('that destroys the object in %s leaves no further step to run', async (rule, expected) => {
    const rules: Rules = { [rule]: ((_room, { object }) => object.destroy()) satisfies Rules['onUseStart'] };
    const { sim, ann, server } = await bench(steps, { rules });
    await ann.press();
    await sim.run(100);
    expect(server.events).toEqual(expected);
    expect([ann.room.using.phase, ann.trace.events.at(-1)]).toEqual(['none', 'useFinished interrupted']);
  });

  test('that ends the use from inside a step aborts that step and starts no other', async () => {
    const outcomes: string[] = [];
    const { ann, server } = await bench(steps, {
      rules: {
        steps: {
          approach: () => ({
            start: ({ player }) => player.cancelUse(),
            end: (_context, outcome) => void outcomes.push(outcome),
          }),
        },
      },
    });
    await ann.press();
    expect([outcomes, server.events]).toEqual([['aborted'], ['useStarted', 'useFinished interrupted']]);
  });

  test('that starts the next use as an action ends does not undo that action', async () => {
    const { sim, ann, bob, onServer } = await bench(coded(), {
      rules: { steps: { action: () => ({ end: ({ player }) => void player.startUse('lever') }) } },
    });
    await ann.press();
    ann.trace.contexts.action.finish();
    await sim.run(200);
    expect([onServer().state, onServer('lever').state]).toEqual(['down', 'down']);
    expect(bob.trace.events).toEqual([...FINISHED, 'useStarted', 'actionStarted', 'useFinished']);
  });

  test('can destroy a pick-up when its use finishes, and only one player gets it', async () => {
    const takers: string[] = [];
    const { sim, ann, bob } = await bench(
      {},
      {
        rules: {
          onUseFinish(_room, { object, player }) {
            takers.push(player.id);
            object.destroy();
          },
        },
      },
    );
    await sim.settle(Promise.all([ann.room.use('thing'), bob.room.use('thing')]));
    await sim.run(100);
    expect([takers, bob.room.objects.has('thing')]).toEqual([[ann.id], false]);
  });

  test.each<[string, Rules]>([
    ['canUse', { canUse: fail }],
    ['onUseStart', { onUseStart: fail }],
    ['onActionStart', { onActionStart: fail }],
    ['a step', { steps: { action: () => ({ start: fail }) } }],
  ])('that throws in %s refuses the use and is logged', async (_name, rules) => {
    expectErrors('ruleFailed');
    const { sim, ann, onServer } = await bench(coded({ durationMs: 200 }), { rules });
    expect(await ann.press()).toEqual(refused('Unavailable'));
    await sim.run(300);
    expect([onServer().state, onServer().usedBy, ann.thing.state, ann.trace.events.at(-1)]).toEqual([
      'up',
      null,
      'up',
      'useFinished interrupted refused',
    ]);
    expect(sim.logs).toContainEqual(expect.objectContaining({ event: 'ruleFailed', error: 'a bug in the game' }));
  });

  test('that throws at the end of an instant use takes all of it back', async () => {
    expectErrors('ruleFailed');
    const { ann } = await bench(steps, { rules: { onUseFinish: fail } });
    expect(await ann.press()).toEqual({ ok: false, reason: 'Unavailable' });
    expect(ann.thing.state).toBe('up');
  });

  test('that is missing for a server step opens nothing', async () => {
    expectErrors('ruleFailed');
    const { sim, ann } = await bench(coded({ code: 'forgotten', runOn: 'server' }));
    expect(await ann.press()).toEqual(refused('Unavailable'));
    expect(ann.thing.state).toBe('up');
    expect(sim.logs).toContainEqual(expect.objectContaining({ event: 'ruleFailed', rule: 'steps.forgotten' }));
  });
});

describe('a use that the rules start', () => {
  test('runs everywhere from any distance, and the player can neither end nor replace it', async () => {
    const { sim, ann, bob, server, onServer } = await bench({
      ...coded({ durationMs: 500 }),
      distance: 0.1,
      holdMs: 1000,
    });
    expect(ann.onServer.startUse('thing')).toBe(true);
    expect(bob.onServer.startUse('thing')).toBe(false);
    await sim.run(100);
    expect(await ann.room.cancelUse()).toEqual(refused('Occupied'));
    expect(await ann.press('lever')).toEqual(refused('Occupied'));
    await sim.run(600);
    for (const { events } of [ann.trace, server, bob.trace]) expect(events).toEqual(FINISHED);
    expect(onServer().state).toBe('down');
    expect(ann.onServer.startUse('thing'), 'no action for this state').toBe(false);
  });

  test("is not ended by the player's own use that crosses it on the wire", async () => {
    const { sim, ann, onServer } = await bench(timed(1000), { latencyMs: 100 });
    const answer = ann.room.use('lever');
    ann.onServer.startUse('thing');
    expect(await sim.settle(answer)).toEqual(refused('Occupied'));
    await sim.run(1300);
    expect([onServer().state, ann.room.objects.get('lever')?.state]).toEqual(['down', 'up']);
    expect(await ann.press('lever')).toMatchObject({ ok: true });
  });

  test('as the player joins runs on their machine too', async () => {
    const { sim, onServer } = await bench(coded({ durationMs: 100 }), {
      rules: { onJoin: (_room, { player }) => void (player.name === 'Cat' && player.startUse('thing')) },
    });
    const cat = traced(new Actor(sim, await sim.join({ name: 'Cat' })));
    await sim.run(300);
    expect([cat.trace.events, onServer().state]).toEqual([FINISHED, 'down']);
    expect(await cat.press('lever')).toMatchObject({ ok: true });
  });

  test('and end at once still starts before it finishes', async () => {
    const { sim, ann, server } = await bench(coded());
    const player = ann.onServer;
    player.startUse('thing');
    player.cancelUse();
    await sim.run(100);
    expect([server.events, ann.trace.events]).toEqual([['useStarted', 'useFinished interrupted'], INTERRUPTED]);
  });
});
