import { box, cylinder, defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { at, enter, plus, start } from '../support.ts';

const COIN = [0, 1.202, -0.5];
const world = defineWorld({
  kinds: { crate: { shape: box(0.4, 0.4, 0.4), grab: {} }, coin: { shape: cylinder(0.012, 0.004), grab: {} } },
  objects: { crate: { kind: 'crate', position: [0, 1, -0.5] }, coin: { kind: 'coin', position: COIN } },
});

test.for([
  ['coin', [0, 0.08, 0]],
  ['coin', [0.03, 0, 0]],
  ['coin', [0, -0.03, 0]],
  ['coin', [0.02, -0.02, 0.01]],
  ['crate', [0.08, 0, 0]],
  ['crate', [0, -0.08, 0]],
] as const)('a hand gets the %s from %j off a coin that lies on a crate', async ([id, offset]) => {
  const sim = await start(world);
  const ann = await enter(sim);
  ann.pose({ right: at(plus(COIN, offset)) });
  await sim.run(100);
  expect(await sim.settle(ann.right.grab())).toEqual({ ok: true, target: id });
});
