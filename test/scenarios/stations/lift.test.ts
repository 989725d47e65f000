import { describe, expect, test } from 'vitest';
import { rules } from '../../../demo/rules.ts';
import { world } from '../../../demo/world.ts';
import { at, enter, expectNear, start } from '../support.ts';
import { pointing, visit } from './visit.ts';

describe('at a 150 ms round trip', () => {
  test('the lift takes its rider up, comes back by itself, and lets the room sleep', async () => {
    const sim = await start(world, { rules });
    const [ann, bob] = [await enter(sim, { latencyMs: 75 }), await enter(sim, { latencyMs: 75 })];
    await sim.settle(ann.room.teleport([0, 0.04, -5.6]));
    ann.pose({ right: at([0.6, 1.16, -6.2]) });
    expect(await sim.settle(ann.right.interact('liftButton'))).toMatchObject({ ok: true });
    await sim.run(3000);
    expectNear(bob.room.players.get(ann.id)?.head.position, [0, 3.64, -5.6]);
    await sim.run(13_000);
    expectNear(ann.where('head'), [0, 1.64, -5.6]);
    expect(sim.asleep).toBe(true);
  });

  test('the rifle hits another player', async () => {
    const { run, holder, observer, join } = await visit(150, [2.45, -1.6]);
    const shots = [];
    observer.room.on('message', ({ payload }) => shots.push(payload));
    const target = await join([2.6, -4]);
    await holder.take('right', 'rifle', [2.51, 0.97, -2.25]);
    await holder.move('right', [2.6, 1.2, -1.8], pointing([0, 0, 0], [0, 0, -1]));
    await holder.ask(holder.room.hands.right.interact());
    await run(100);
    expect(shots).toMatchObject([{ by: holder.id, hit: target.id }]);
  });
});
