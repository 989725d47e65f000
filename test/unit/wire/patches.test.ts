import { expect, test } from 'vitest';
import { MalformedError } from '../../../shared/wire/bits.ts';
import { dataAfter, dataOrPatch } from '../../../shared/wire/patches.ts';
import { Dice } from '../../sim/soak/dice.ts';

const before = { title: 'x'.repeat(50), lines: [[1, 2], [3]], score: 1 };

test('a list that loses its front and grows at its end is sent as just that', () => {
  const log = Array.from({ length: 50 }, (_, i) => i);
  expect(dataOrPatch({ log }, { log: [...log.slice(1), 50] })).toEqual({ patch: '{"log":[1,50,[50]]}' });
});

test('a mutated patch gives data or is malformed', () => {
  const dice = new Dice(1);
  const { patch } = dataOrPatch(before, { title: before.title, lines: [[1, 2], [3, 4], [5]] });
  const outcomes = new Set();
  for (let round = 0; round < 2000; round++) {
    const at = dice.below(patch.length);
    const mutated =
      patch.slice(0, at) + dice.pick(['', '[', '9', 'null', '{}', '[],']) + patch.slice(at + dice.below(3));
    try {
      outcomes.add(Object.isFrozen(dataAfter(before, { patch: mutated })));
    } catch (error) {
      outcomes.add(error.constructor);
    }
  }
  expect(outcomes).toEqual(new Set([true, MalformedError]));
});
