import { box, defineRules, defineWorld, type StateName } from 'handhold';
import { expect, expectTypeOf, test } from 'vitest';
import { enter, start } from '../support.ts';

const shape = box(0.1, 0.3, 0.1);
const world = defineWorld({
  kinds: {
    lever: { shape, use: { state: 'up', holdMs: 0, actions: { up: { next: 'down' }, down: { next: 'up' } } } },
    door: {
      shape,
      use: {
        state: 'shut',
        states: ['broken'],
        // A callback with no annotations must not cost the world its types.
        usableIf: [({ held }) => held.length > 0],
        sides: [{ actions: { shut: { next: 'in' } } }, { directionDeg: 180, actions: { shut: { next: 'out' } } }],
      },
    },
    rock: { shape },
  },
  objects: {
    lever: { kind: 'lever', position: [0, 1, -1] },
    door: { kind: 'door', position: [3, 1, 0] },
    rock: { kind: 'rock', position: [5, 1, 0] },
  },
  messages: { toObject: { digits: { code: 'string' } } },
});
type W = typeof world;

// The compiler checks these; at run time they show that the same mistakes get an error or a refusal.
test('states are inferred for each kind, and typos fail to compile', async () => {
  expectTypeOf<StateName<W, 'lever'>>().toEqualTypeOf<'up' | 'down'>();
  expectTypeOf<StateName<W, 'door'>>().toEqualTypeOf<'shut' | 'in' | 'out' | 'broken'>();
  expectTypeOf<StateName<W, 'rock'>>().toBeNever();

  const rules = defineRules(world, {
    onStateChange: (_room, { state }) => void expectTypeOf(state).toEqualTypeOf<StateName<W>>(),
    steps: {
      lock: () => ({ message: (_step, { payload }) => void expectTypeOf(payload.code).toEqualTypeOf<string>() }),
    },
  });
  const sim = await start(world, { rules });
  const { room } = await enter(sim);
  const lever = room.objects.get('lever')!;
  expectTypeOf(lever.state).toEqualTypeOf<'up' | 'down' | null>();
  expect(await sim.settle(room.use('lever'))).toEqual({ ok: true, target: 'lever' });
  expect(lever.state).toBe('down');

  // @ts-expect-error: no such state
  expect(lever.state === 'dwon').toBe(false);
  // @ts-expect-error: a state of another kind
  expect(() => sim.server.objects.get('lever')?.setState('shut')).toThrow(/shut/);
  // @ts-expect-error: clients have no setter
  expect(() => lever.setState('up')).toThrow(TypeError);
  // @ts-expect-error: no such object
  expect(await room.use('levre')).toMatchObject({ ok: false });
  // @ts-expect-error: no such message
  expect(() => room.tell('lever', 'digit', { code: '1' })).toThrow(/digit/);
  // @ts-expect-error: the code is a string
  expect(() => room.tell('lever', 'digits', { code: 1 })).toThrow(/code/);
});
