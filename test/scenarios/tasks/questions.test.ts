import { box, combineRules, defineRules, defineWorld } from 'handhold';
import { hostRoom } from 'handhold/local';
import * as v from 'valibot';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { expectErrors } from '../../support/room-errors.ts';
import { enter, FLOOR, FLOOR_KIND, refused, start } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    till: { shape: box(0.2, 0.2, 0.2), use: { state: 'idle', actions: { idle: { durationMs: 5000 } } } },
  },
  objects: { floor: FLOOR, till: { kind: 'till', position: [0, 1.4, -0.8] } },
  data: { sold: 0, said: '', starts: 0 },
  messages: {
    toServer: { say: { text: 'string' } },
    toObject: { key: { text: 'string' } },
    questions: { buy: { price: 'number' }, echo: { value: 'json' }, unheard: {} },
  },
});
type World = typeof world;

const shop = defineRules(world, {
  onStart: (room) => room.setData({ starts: room.data.starts + 1 }),
  onTell: (room, { message }) => room.setData({ said: message.payload.text }),
  messages: { say: (room, { payload }) => room.setData({ said: payload.text }) },
  answers: {
    buy(room, { player, payload }) {
      room.setData({ sold: room.data.sold + payload.price });
      return { to: player.id, sold: room.data.sold };
    },
    echo: (_room, { payload }) => payload.value,
  },
  calls: {
    sell(room, { payload }: { payload: { price: number } }) {
      room.setData({ sold: room.data.sold + payload.price });
      return [room.name, room.data.sold];
    },
  },
});

const failures: [string, () => unknown, string][] = [
  ['throws', () => JSON.parse('{'), 'JSON'],
  ['is asynchronous', async () => 1, 'must be synchronous'],
  ['returns what is not JSON', () => new Date(), 'the reply: expected JSON'],
  ['returns too much', () => 'x'.repeat(20_000), 'DataTooLarge'],
];

describe('a question', () => {
  it('is answered together with what it changed', async () => {
    const sim = await start(world, { rules: shop });
    const a = await enter(sim, { latencyMs: 50 });
    const seen = a.room.ask('buy', { price: 3 }).then((answer) => [answer, a.room.data.sold]);
    expect(await sim.settle(seen)).toEqual([{ ok: true, reply: { to: a.id, sold: 3 } }, 3]);
  });

  it('gets its own reply, among others that are answered in one frame', async () => {
    const sim = await start(world, { rules: shop });
    const { room } = await enter(sim, { latencyMs: 20 });
    const values = [false, null, 'x'.repeat(15_000), [1, { a: 'é' }]];
    const asked = [...values.map((value) => room.ask('echo', { value })), room.ask('unheard', {})];
    const replies = values.map((reply) => ({ ok: true, reply }));
    expect(await sim.settle(Promise.all(asked))).toEqual([...replies, refused('Unavailable')]);
  });

  it.each(failures)('is refused if its handler %s', async (_name, buy, error) => {
    expectErrors('ruleFailed');
    const sim = await start(world, { rules: { answers: { buy } } });
    const { room } = await enter(sim);
    expect(await sim.settle(room.ask('buy', { price: 1 }))).toEqual(refused('Unavailable'));
    expect(sim.logs).toContainEqual(
      expect.objectContaining({ rule: 'answers.buy', error: expect.stringContaining(error) }),
    );
  });

  it('is refused when the connection goes, and throws for a payload that the world does not declare', async () => {
    const sim = await start(world, { rules: shop });
    const a = await enter(sim, { latencyMs: 50 });
    const asked = a.room.ask('buy', { price: 1 });
    a.link.cut();
    expect(await sim.settle(asked)).toEqual(refused('Disconnected'));
    expect(await a.room.ask('buy', { price: 1 })).toEqual(refused('Disconnected'));
    expect(() => a.room.ask('buy', { price: '1' })).toThrow('buy.price: expected a finite number');
  });
});

describe('a validator', () => {
  const zodText = z.object({ text: z.string().trim().max(5) });
  const valibotText = v.object({ text: v.pipe(v.string(), v.trim(), v.maxLength(5)) });

  it.each([
    ['zod', { say: zodText, key: zodText, buy: z.object({ price: z.number().positive() }) }],
    ['valibot', { say: valibotText, key: valibotText, buy: v.object({ price: v.pipe(v.number(), v.minValue(1)) }) }],
  ])("of %s's keeps bad values from the rules, and hands on its own", async (_name, validators) => {
    const sim = await start(world, { rules: combineRules<World>(shop, { validators }) });
    const { room } = await enter(sim);
    for (const text of ['  hello ', 'far too long']) room.send('say', { text });
    expect(await sim.settle(room.ask('buy', { price: -5 }))).toEqual(refused('ConditionFailed'));
    expect(await sim.settle(room.ask('buy', { price: 2 }))).toMatchObject({ ok: true });
    expect(room.data).toMatchObject({ said: 'hello', sold: 2 });
    await sim.settle(room.use('till'));
    await sim.settle(room.tell('till', 'key', { text: ' 1234 ' }));
    expect(await sim.settle(room.tell('till', 'key', { text: '123456' }))).toEqual(refused('ConditionFailed'));
    expect(room.data.said).toBe('1234');
    const problems = sim.logs.flatMap(({ problem }) => (problem ? String(problem).split(':')[0] : []));
    expect(problems).toEqual(['say.text', 'buy.price', 'key.text']);
  });

  it('refuses everything if it is asynchronous', async () => {
    expectErrors('ruleFailed');
    const buy = z.object({ price: z.number().refine(async () => true) });
    const sim = await start(world, { rules: { ...shop, validators: { buy } } });
    const { room } = await enter(sim);
    expect(await sim.settle(room.ask('buy', { price: 2 }))).toEqual(refused('ConditionFailed'));
    expect(sim.logs).toContainEqual(expect.objectContaining({ event: 'ruleFailed', rule: 'validators.buy' }));
  });

  it('is checked when the room opens, as answers are', async () => {
    const opening = (rules) => expect(start(world, { rules })).rejects;
    await opening({ validators: { sey: zodText } }).toThrow('rules.validators: expected one of');
    await opening({ validators: { say: () => true } }).toThrow('rules.validators.say: expected a Standard Schema');
    await opening({ answers: { by() {} } }).toThrow('rules.answers: expected one of');
    expect(() => combineRules(shop, shop)).toThrow('two sets of rules have an answer called buy');
  });
});

describe('a call', () => {
  it('wakes the room, and returns once its change is stored and sent', async () => {
    const sim = await start(world, { rules: shop, roomName: 'lobby' });
    const a = await enter(sim);
    await sim.evict();
    expect(await sim.call('sell', { price: 4 })).toEqual(['lobby', 4]);
    await sim.run(20);
    await sim.crash();
    expect([a.room.data.sold, sim.server.data.sold, sim.server.data.starts]).toEqual([4, 4, 1]);
  });

  it.each(failures)('rejects if its handler %s', async (_name, fail, error) => {
    expectErrors('ruleFailed');
    const sim = await start(world, { rules: { calls: { fail } } });
    await expect(sim.call('fail')).rejects.toThrow(new RegExp(`^rules.calls.fail failed: .*${error}`));
    await expect(sim.call('toString')).rejects.toThrow('rules.calls has no handler called "toString"');
  });

  it('reaches a local room', async () => {
    const room = await hostRoom(world, { rules: shop });
    onTestFinished(() => room.leave());
    expect(await room.call('sell', { price: 1 })).toEqual(['room', 1]);
    expect(await room.ask('buy', { price: 1 })).toMatchObject({ reply: { sold: 2 } });
  });
});
