import { expect, test } from 'vitest';
import { rules } from '../../../tools/cli/init/template/rules.ts';
import { world } from '../../../tools/cli/init/template/world.ts';
import { openDesks } from './desk.ts';

test('with a mouse, each player can hit the target that they face, and a miss comes back', async () => {
  const { sit, run, server } = await openDesks(40, 30, { world, rules } as never);
  const [ann, bob] = [await sit(null), await sit(null)];
  for (const [desk, aim, score, waitMs] of [
    [ann, 'northTarget', 1, 1500],
    [bob, 'southTarget', 2, 1500],
    [ann, [-2, 1, -3], 2, 15_000],
  ] as const) {
    await desk.click('ball');
    expect(desk.room.hands.right.held).toBe('ball');
    await desk.click(aim, 900);
    await run(waitMs);
    expect(desk.room.data.score).toBe(score);
    expect([...server('ball').position]).toEqual([0, 0.98, 0].map((at) => expect.closeTo(at, 1)));
  }
});
