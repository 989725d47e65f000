import { expect, test } from 'vitest';
import { motionsFor } from '../../../tools/cli/bots/motion.ts';
import { figuresOf } from '../../bench/report/figures.ts';
import { avatars } from '../../bench/sections/avatars.ts';

test('the benchmark solves 32 bodies that are walking, and holds them to a tenth of a frame', async () => {
  const result = await avatars({ seconds: 0.2, warmUpSeconds: 0.4, motions: (count) => motionsFor(count, [], 1) });
  expect(result.bodies).toBe(32);
  expect(result.steppingShare).toBeGreaterThan(0.5);
  const [solving] = figuresOf({ avatars: result });
  expect(solving).toMatchObject({ name: 'Solving 32 walking bodies', target: { under: 10 } });
  expect(solving.value).toBeGreaterThan(0);
});
