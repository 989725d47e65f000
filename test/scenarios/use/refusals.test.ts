import { box, defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import type { Outgoing } from '../poses/forge.ts';
import { at, refused } from '../support.ts';
import { bench, benchWorld, coded, OK, SWITCH, timed } from './bench.ts';

const WALL = {
  kinds: { wall: { shape: box(8, 4, 0.1) } },
  objects: { wall: { kind: 'wall', position: [0, 1.5, -0.5] } },
} as const;
/** Turns a use into the announcement of a hold, which a client with its checks off leaves out. */
const asHold = (outgoing: Outgoing) => {
  if (outgoing.request?.type === 'use') outgoing.request = { type: 'hold', object: outgoing.request.object! };
};
const FRONT = { sides: [{ widthDeg: 90, actions: SWITCH }] };

describe('the tolerances', () => {
  const tight = { distanceToleranceScale: 0.1, distanceTolerance: 0.2, angleToleranceDeg: 5 };
  test.each([
    ['BadSide', {}, [1, 74, 0], [1, 76, 0]],
    ['BadSide', {}, [1, -74, 0], [1, -76, 0]],
    ['OutOfRange', {}, [3.69, 0, 0], [3.71, 0, 0]],
    ['BadAngle', {}, [1, 0, 89], [1, 0, 91]],
    ['BadAngle', {}, [1, 0, -89], [1, 0, -91]],
    ['BadSide', tight, [1, 49, 0], [1, 51, 0]],
    ['OutOfRange', tight, [2.17, 0, 0], [2.19, 0, 0]],
    ['BadAngle', tight, [1, 0, 64], [1, 0, 66]],
  ] as const)('the server gives %s with limits %j between %j and %j', async (reason, limits, inside, outside) => {
    const eve = await (await bench(FRONT, { world: { limits } })).cheat();
    await eve.stand(outside[0], outside[1], outside[2]);
    expect(await eve.press()).toEqual(refused(reason));
    await eve.stand(inside[0], inside[1], inside[2]);
    expect(await eve.press()).toEqual(OK);
  });

  test.each([
    ['BadSide', [1, 44, 0], [1, 46, 0]],
    ['OutOfRange', [1.79, 0, 0], [1.81, 0, 0]],
    ['BadAngle', [1, 0, 59], [1, 0, 61]],
  ] as const)('the client gives %s between %j and %j, and sends no request', async (reason, inside, outside) => {
    const { sim, ann } = await bench(FRONT);
    await ann.stand(outside[0], outside[1], outside[2]);
    await sim.run(400);
    const { messagesUp } = ann.link;
    expect(await ann.press()).toEqual(refused(reason));
    expect([ann.link.messagesUp, ann.trace.events]).toEqual([messagesUp, []]);
    await ann.stand(inside[0], inside[1], inside[2]);
    expect(await ann.press()).toEqual(OK);
  });

  test("a kind's facingDeg and the world's holdToleranceMs replace the defaults", async () => {
    const world = { limits: { holdToleranceMs: 100 } };
    const { ann } = await bench({ facingDeg: 40, holdMs: 500 }, { world, latencyMs: 0 });
    await ann.stand(1, 0, 21);
    expect(await ann.press()).toEqual(refused('BadAngle'));
    await ann.stand(1, 0, 19);
    ann.link.stall(130, 'up');
    expect(await ann.press()).toEqual(refused('HoldTooShort'));
    ann.link.stall(90, 'up');
    expect(await ann.press()).toEqual(OK);
  });

  test.each([
    [290, OK],
    [330, refused('HoldTooShort')],
  ])('a hold whose announcement is %i ms late gives %j', async (lateMs, answer) => {
    const { ann } = await bench({ holdMs: 1000 }, { latencyMs: 0 });
    ann.link.stall(lateMs, 'up');
    expect(await ann.press()).toEqual(answer);
  });

  test.each([
    [680, 'up'],
    [720, 'down'],
  ])('a claim to have finished a 1000 ms action after %i ms leaves it %s', async (afterMs, state) => {
    const { sim, ann, onServer } = await bench(coded({ durationMs: 1000 }), { latencyMs: 0 });
    void ann.room.use('thing');
    await sim.run(afterMs);
    ann.trace.contexts.action.finish();
    await sim.run(100);
    expect([onServer().state, ann.thing.state, onServer().usedBy]).toEqual([state, state, null]);
  });

  test.each([
    [70, refused('Cooldown')],
    [90, OK],
  ])('a second use after %i ms gives %j on both sides', async (gapMs, answer) => {
    const { sim, ann, cheat } = await bench();
    for (const player of [ann, await cheat()]) {
      void player.room.use('lever');
      await sim.run(gapMs);
      expect(await player.press()).toEqual(answer);
      await sim.run(100);
    }
  });
});

test('with everything wrong, the reasons come in order as each is put right', async () => {
  const { sim, bob, cheat, onServer } = await bench({
    sides: [{ widthDeg: 90, actions: { up: { code: 'action' }, down: {} } }],
    holdMs: 400,
    usableIf: [({ data }) => data.powered === true],
  });
  const eve = await cheat();
  sim.server.setData({ powered: true });
  await sim.run(50);
  await bob.press();
  sim.server.setData({ powered: false });
  onServer().setUsable(false);
  const reasons: string[] = [];
  const tryWith = async (fields: object) => {
    eve.forge(fields);
    const answer = await eve.press();
    reasons.push(answer.ok ? 'accepted' : answer.reason);
  };

  expect(await eve.press('lever')).toMatchObject({ ok: true });
  await tryWith({ object: 99, side: 7, action: 7 });
  await eve.stand(5, 120, 180);
  await tryWith({ object: 99, side: 7, action: 7 });
  await tryWith({ side: 7, action: 7 });
  await tryWith({ action: 7 });
  // Actions are numbered in the order of their names, so 0 is the one for `down`.
  await tryWith({ action: 0 });
  onServer().setUsable(true);
  await tryWith({ action: 0 });
  bob.room.cancelUse();
  await sim.run(100);
  await tryWith({ action: 0 });
  await tryWith({});
  await eve.stand(5, 0, 180);
  await tryWith({});
  await eve.stand(1, 0, 180);
  await tryWith({});
  await eve.stand(1);
  await tryWith({});
  sim.server.setData({ powered: true });
  await tryWith({});
  expect(reasons).toEqual([
    'Cooldown',
    'ObjectInvalid',
    'BadSide',
    'NoActionForState',
    'NotUsable',
    'Occupied',
    'NoActionForState',
    'BadSide',
    'OutOfRange',
    'BadAngle',
    'ConditionFailed',
    'HoldTooShort',
  ]);
  expect(eve.room.status).toBe('connected');
});

test('a destroyed object is ObjectInvalid, scenery is NotUsable, and a state with no action is NoActionForState', async () => {
  const { sim, ann, cheat, onServer } = await bench({ states: ['jammed'] });
  const eve = await cheat();
  onServer().setState('jammed');
  onServer('lever').destroy();
  await sim.run(100);
  for (const player of [ann, eve]) {
    expect(await player.press('lever')).toEqual(refused('ObjectInvalid'));
    expect(await player.press('floor')).toEqual(refused('NotUsable'));
    expect(await player.press()).toEqual(refused('NoActionForState'));
  }
});

test('a refusal is logged with player, object, reason and key', async () => {
  const { sim, cheat } = await bench({ usable: false });
  const eve = await cheat();
  await eve.press();
  expect(sim.logs.filter(({ event }) => event === 'refused')).toMatchObject([
    { request: 'use', player: eve.id, object: 'thing', reason: 'NotUsable', number: 1 },
  ]);
});

describe('keys', () => {
  test('a stale key is Occupied, and one out of range closes the connection', async () => {
    const { sim, cheat } = await bench();
    const eve = await cheat();
    const closed = eve.log('closed');
    await eve.press();
    await sim.run(100);
    eve.edit = (outgoing) => void Object.assign(outgoing, { number: 1 });
    expect(await eve.press()).toEqual(refused('Occupied'));
    eve.edit = (outgoing) => void Object.assign(outgoing, { number: 2 ** 30 + 1 });
    await eve.press();
    expect(closed).toMatchObject([{ reason: 'Malformed' }]);
  });

  test('they rise across a resume, an eviction, a crash, a reload and a use that the rules start', async () => {
    const ids: number[] = [];
    const { sim, ann, join } = await bench({}, { rules: { onUseStart: (_room, { id }) => void ids.push(id) } });
    for (const upset of [
      () => ann.link.cut(),
      () => sim.evict(),
      () => sim.crash(),
      () => ann.onServer.startUse('thing'),
    ]) {
      expect(await ann.press()).toEqual(OK);
      await sim.run(100);
      await upset();
      await sim.run(3000);
    }
    expect(await ann.press()).toEqual(OK);
    await sim.run(100);
    expect(await (await join({ resumeToken: ann.room.resumeToken })).press()).toEqual(OK);
    expect(ids).toHaveLength(7);
    expect(ids).toEqual([...new Set(ids)].sort((a, b) => a - b));
  });
});

describe('conditions', () => {
  test('the server checks them again, unless they are client-only', async () => {
    for (const list of ['visibleIf', 'usableIf']) {
      for (const [condition, answer] of [
        [() => false, refused('ConditionFailed')],
        [{ clientOnly: () => false }, OK],
      ]) {
        const { ann, cheat } = await bench({ [list]: [condition] });
        expect(await ann.press()).toEqual(refused('ConditionFailed'));
        expect(await (await cheat()).press()).toEqual(answer);
      }
    }
  });

  test('one that throws has failed, and the room logs it', async () => {
    expectErrors('ruleFailed');
    const { sim, cheat } = await bench({ usableIf: [({ held }) => held[0].kind === 'key'] });
    expect(await (await cheat()).press()).toEqual(refused('ConditionFailed'));
    expect(sim.logs).toContainEqual(expect.objectContaining({ event: 'ruleFailed', rule: 'condition' }));
  });

  test('they see what the player holds', async () => {
    const { ann } = await bench(
      { usableIf: [({ held }) => held.some(({ kind }) => kind === 'key')] },
      {
        world: {
          kinds: { key: { shape: sphere(0.05), grab: {} } },
          objects: { key: { kind: 'key', position: [0.3, 1.2, -0.3] } },
        },
      },
    );
    expect(await ann.press()).toEqual(refused('ConditionFailed'));
    await ann.take('key');
    expect(await ann.press()).toEqual(OK);
  });
});

describe('a client with its checks off', () => {
  test('cannot skip a hold, borrow one from another object, or spend one twice', async () => {
    const { sim, cheat } = await bench({ holdMs: 1000 });
    const eve = await cheat();
    expect(await eve.press()).toEqual(refused('HoldTooShort'));
    for (const [id, answer] of [
      ['lever', refused('HoldTooShort')],
      ['thing', OK],
    ] as const) {
      eve.edit = asHold;
      await eve.press(id);
      await sim.run(1000);
      eve.edit = null;
      eve.room.cancelUse();
      expect(await eve.press()).toEqual(answer);
    }
    await sim.run(1000);
    expect(await eve.press()).toEqual(refused('HoldTooShort'));
  });

  test.each(['before', 'during'])('gets no credit for a hold while out of range %s it', async (when) => {
    const { sim, cheat } = await bench({ holdMs: 1000 });
    const eve = await cheat();
    if (when === 'before') await eve.stand(5);
    eve.edit = asHold;
    await eve.press();
    eve.edit = null;
    await sim.run(1000);
    await eve.stand(5);
    await eve.stand(1);
    expect(await eve.press()).toEqual(refused('HoldTooShort'));
    await sim.run(800);
    expect(await eve.press()).toEqual(OK);
  });

  test.each([
    ['a timed action', timed(1000), 'action'],
    ['a timed approach', { approach: { durationMs: 1000 }, ...coded() }, 'approach'],
    ['an approach, by naming the action', { approach: { durationMs: 1000 } }, 'action'],
    ['a server approach', { approach: { code: 'approach', runOn: 'server' } }, 'approach'],
    ['a server action', coded({ runOn: 'server' }), 'action'],
  ] as const)('only interrupts its use by claiming to have finished %s', async (_name, use, ended) => {
    const { sim, server, cheat, onServer } = await bench(use);
    const eve = await cheat();
    await eve.press();
    eve.forge({ ended });
    eve.room.cancelUse();
    await sim.run(1200);
    expect(server.events.at(-1)).toBe('useFinished interrupted');
    expect([onServer().state, onServer().usedBy]).toEqual(['up', null]);
  });

  test("cannot end another player's use", async () => {
    const { sim, ann, cheat, onServer } = await bench(coded());
    const eve = await cheat();
    await ann.press();
    for (const ended of ['action', 'cancel']) {
      eve.forge({ type: 'step', id: onServer().use?.id, ended });
      await eve.press();
    }
    await sim.run(100);
    expect([onServer().state, onServer().usedBy]).toEqual(['up', ann.id]);
  });

  test('cannot use through a wall, even with its head pushed through', async () => {
    const { sim, cheat } = await bench({}, { world: WALL });
    const eve = await cheat();
    expect(await eve.press()).toEqual(refused('ConditionFailed'));
    eve.pose({ head: at([0, 1.6, -0.7]) });
    expect(await eve.press()).toEqual(refused('ConditionFailed'));
    await sim.run(100);
    expect(await (await (await bench({ lineOfSight: false }, { world: WALL })).cheat()).press()).toEqual(OK);
  });

  test('cannot use an object that another holds, or grab one that another uses', async () => {
    const { sim, ann, cheat } = await bench(coded(), { kind: { grab: {} } });
    const eve = await cheat();
    await ann.take('thing');
    expect(await eve.press()).toEqual(refused('Occupied'));
    await ann.press();
    await sim.settle(ann.right.cancel());
    expect(await eve.take('thing')).toEqual(refused('Claimed'));
  });
});

test('with serverValidation off the room warns, and checks only the object, the indexes and Occupied', async () => {
  const { sim, ann, cheat } = await bench(
    {
      sides: [{ widthDeg: 90, actions: { up: { code: 'action' }, down: {} } }],
      usable: false,
      holdMs: 500,
      usableIf: [() => false],
    },
    { world: { limits: { serverValidation: false } } },
  );
  expect(sim.logs).toContainEqual(expect.objectContaining({ level: 'warn', event: 'validationOff' }));
  const eve = await cheat();
  await eve.stand(9, 120, 180);
  for (const [fields, answer] of [
    [{ object: 99 }, refused('ObjectInvalid')],
    [{ side: 1 }, refused('BadSide')],
    [{ action: 2 }, refused('NoActionForState')],
    [{ action: 0 }, OK],
  ]) {
    eve.forge(fields);
    expect(await eve.press()).toEqual(answer);
  }
  eve.edit = null;
  eve.room.cancelUse();
  await sim.run(50);
  expect(ann.onServer.startUse('thing')).toBe(true);
  expect(await eve.press()).toEqual(refused('Occupied'));
});

test('defineWorld refuses a local action with a next state, and an unknown state', () => {
  expect(() => benchWorld(timed(0, { runOn: 'local' }))).toThrow(/next.*local/);
  expect(() => benchWorld({ shapes: { ajar: null } })).toThrow(/ajar/);
  const kinds = { lever: { shape: sphere(1), use: { state: 'up', actions: SWITCH } } };
  expect(() => defineWorld({ kinds, objects: { a: { kind: 'lever', position: [0, 0, 0], state: 'ajar' } } })).toThrow(
    /ajar/,
  );
});
