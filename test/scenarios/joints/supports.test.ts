import { box, type ServerObject, sphere, type WorldDefinition } from 'handhold';
import { expect, it } from 'vitest';
import { widestGap } from '../../support/joints.ts';
import { at, copy, distance, enter, start } from '../support.ts';
import { worldWith } from './rigs.ts';

it('an empty room sleeps with a body roped to a motor, which goes on when someone comes', async () => {
  const sim = await start(
    worldWith({
      kinds: {
        arm: { shape: box(2, 0.1, 0.1), handle: { type: 'wheel', axis: [0, 1, 0], motor: { speed: 0.5 } } },
        seat: { shape: sphere(0.1), body: { mass: 1 } },
      },
      objects: { arm: { kind: 'arm', position: [0, 2.5, -3] }, seat: { kind: 'seat', position: [1, 1.5, -3] } },
      joints: { cord: { type: 'rope', from: 'arm', fromAnchor: [1, 0, 0], to: 'seat' } },
    }),
  );
  const ann = await enter(sim);
  await sim.run(2000);
  ann.room.leave();
  await sim.run(60_000);
  const { rowsWritten } = sim.totals;
  await sim.run(60_000);
  expect([sim.asleep, sim.totals.rowsWritten]).toEqual([true, rowsWritten]);
  await enter(sim);
  const seat = sim.server.objects.get('seat') as ServerObject;
  const before = copy(seat.position);
  await sim.run(2000, () => expect(widestGap(sim.server)).toBeLessThan(0.02));
  expect(distance(seat.position, before)).toBeGreaterThan(0.5);
});

it.each(['held', 'worn'])(
  'the ball of a flail that is %s hits others in its bearer’s name, and never the bearer',
  async (how) => {
    const hits: string[] = [];
    const world = worldWith(
      {
        kinds: {
          stick: { shape: box(0.1, 0.04, 0.04), body: { mass: 0.4 }, grab: {} },
          ball: { shape: sphere(0.05), body: { mass: 1 } },
          shelf: { shape: box(0.3, 0.02, 0.3) },
        },
        objects: {
          shelf: { kind: 'shelf', position: [0.3, 0.97, -0.6] },
          stick: { kind: 'stick', position: [0.3, 1, -0.5] },
          ball: { kind: 'ball', position: [0.3, 1.03, -0.65] },
        },
        joints: { cord: { type: 'rope', from: 'stick', to: 'ball', length: 0.3 } },
      },
      {
        playerBody: { minSpeed: 0.5 },
        holsters: how === 'worn' ? { chest: { position: [0.25, -0.2, 0] } } : {},
      } as Partial<WorldDefinition>,
    );
    const sim = await start(world, {
      rules: {
        onHit: (_room, { object, player, by }) => void (object.id === 'ball' && hits.push(`${by?.id} ${player.id}`)),
      },
    });
    const [ann, bob] = [await enter(sim, { latencyMs: 75 }), await enter(sim)];
    await bob.walk([1.5, 0, 0], 1000);
    await ann.take('stick');
    await ann.move('right', [0.3, 1.5, -0.5], 600);
    await ann.move('right', [0.25, 1.4, 0], 600);
    ann.pose({ left: at([-0.25, 1.2, 0]) });
    if (how === 'worn') await sim.settle(ann.right.release());
    await sim.run(500);
    expect(sim.server.objects.get('stick')?.attachedTo).toBe(how === 'worn' ? ann.id : null);
    for (const x of [1.1, -1.1, 1.1, -1.1]) {
      await ann.walk([x, 0, 0], 600);
      await sim.run(400);
    }
    expect(new Set(hits)).toEqual(new Set([`${ann.id} ${bob.id}`]));
  },
);
