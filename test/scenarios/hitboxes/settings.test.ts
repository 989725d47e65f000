import { box, defineWorld, sphere } from 'handhold';
import { simulate } from 'handhold/testing';
import { expect, it } from 'vitest';
import { enter, FLOOR, FLOOR_KIND, start } from '../support.ts';

it('refuses an onTouch that could never run', async () => {
  const world = defineWorld({ kinds: {}, objects: {}, playerBody: {} });
  await expect(simulate(world, { rules: { onTouch() {} } })).rejects.toThrow(/onTouch.*playerBody\.hands/);
});

it('blocks a throw in a world with no playerBody', async () => {
  const causes: string[] = [];
  const world = defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      shield: { shape: box(0.6, 0.6, 0.05), grab: {}, blocks: true },
      ball: { shape: sphere(0.05), body: { mass: 0.2 } },
    },
    objects: { floor: FLOOR, shield: { kind: 'shield', position: [0, 1.3, -0.5] } },
  });
  const sim = await start(world, { rules: { onBlock: (_room, { cause }) => void causes.push(cause) } });
  await (await enter(sim)).take('shield');
  sim.server.spawn('ball', { position: [0, 1.5, -2], linear: [0, 0, 8] });
  await sim.run(1000);
  expect(causes).toEqual(['throw']);
});
