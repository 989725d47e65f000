import { box, combineRules, defineRules, defineWorld, type Json, type Rules, type ServerRoom } from 'handhold';
import type { Room } from 'handhold/client';
import { simulate } from 'handhold/testing';
import { expectTypeOf, it } from 'vitest';
import { z } from 'zod';

const world = defineWorld({
  kinds: { floor: { shape: box(9, 1, 9) }, card: { shape: box(1, 1, 1), private: { face: '', worth: 0 } } },
  objects: { floor: { kind: 'floor', position: [0, -1, 0] }, card: { kind: 'card', position: [0, 1, -3] } },
  playerPrivate: { role: 'none' },
  messages: { questions: { buy: { price: 'number' } } },
});
type World = typeof world;

it('types tasks by name', async () => {
  const tasks = { reply: async (input: { prompt: string }) => input.prompt.length, ping: async () => {} };
  const typed = defineRules<World, typeof tasks>(world, {
    onTimer(room) {
      // @ts-expect-error There is no such task.
      room.startTask('replay', { prompt: '' });
      // @ts-expect-error A prompt is a string.
      room.startTask('reply', { prompt: 1 });
      room.startTask('ping', null);
      room satisfies ServerRoom<World>;
      room satisfies ServerRoom;
    },
    onTaskDone(_room, done) {
      if (done.name === 'reply' && done.error === null) expectTypeOf(done.result).toEqualTypeOf<number>();
      if (done.name === 'ping') expectTypeOf(done.result).toEqualTypeOf<null>();
    },
  });
  const untyped: Rules<World> = { onTaskDone: (room, { result }) => room.setData({ result }) };
  const sims = await Promise.all([
    simulate(world, { rules: typed, tasks }),
    simulate(world, { rules: typed, tasks: { reply: async ({ prompt }) => prompt.length, ping() {} } }),
    // @ts-expect-error The rules expect a number.
    simulate(world, { rules: typed, tasks: { ...tasks, reply: async ({ prompt }) => prompt } }),
    simulate(world, { rules: untyped, tasks }),
    simulate(world, { rules: combineRules(typed, untyped), tasks }),
    simulate(world, {
      rules: { onTimer: (room) => void room.startTask('echo', 1) },
      tasks: { echo: async (input, { id, signal }) => [input, id, signal.aborted] },
    }),
  ]);
  for (const sim of sims) sim.dispose();
});

it('types questions, validators and private data by the world', () => {
  defineRules(world, {
    answers: { buy: (_room, { payload }) => expectTypeOf(payload.price).toEqualTypeOf<number>() },
    validators: { buy: z.object({ price: z.number() }) },
    onJoin(room, { player }) {
      expectTypeOf(player.private.role).toEqualTypeOf<string>();
      expectTypeOf(room.objects.get('card')!.private.worth).toEqualTypeOf<number>();
      expectTypeOf(room.objects.get('floor')!.private).toEqualTypeOf<null>();
      // @ts-expect-error A face is a string.
      room.objects.get('card')?.setPrivate({ face: 1 });
    },
  });
  // @ts-expect-error It would drop `price`.
  defineRules(world, { validators: { buy: z.object({}) } });
  expectTypeOf(async (room: Room<World>) => {
    // @ts-expect-error It may not be shown.
    room.objects.get('card')!.private.face;
    // @ts-expect-error A price is a number.
    void room.ask('buy', { price: '1' });
    const answer = await room.ask('buy', { price: 1 });
    if (answer.ok) expectTypeOf(answer.reply).toEqualTypeOf<Json>();
  }).toBeFunction();
});
