import { box, defineWorld } from 'handhold';
import type { Mesh, MeshStandardMaterial } from 'three';
import { expect, test } from 'vitest';
import { openDesks } from './desk.ts';

const shape = box(0.1, 0.1, 0.1);
const actions = { off: { next: 'dim' }, dim: { next: 'on' }, on: { next: 'off' } } as const;
const world = defineWorld({
  kinds: {
    floor: { shape: box(9, 0.2, 9) },
    cup: { shape, grab: {} },
    coin: { shape, grab: {} },
    lamp: { shape, use: { state: 'off', actions } },
  },
  objects: { floor: { kind: 'floor', position: [0, -0.1, 0] }, lamp: { kind: 'lamp', position: [0, 1, -1] } },
});

const colorOf = ({ view }, id) => (view.meshOf(id) as Mesh<never, MeshStandardMaterial>).material.color;

test('an early and a late player see the same colours, which tell kinds and states apart', async () => {
  const { sim, sit, run, server } = await openDesks(40, 30, { world } as never);
  const ann = await sit(null);
  const states = new Set();
  for (const state of ['off', 'on', 'dim']) {
    server('lamp').setState(state);
    await run(200);
    states.add(colorOf(ann, 'lamp').getHex());
  }
  const spawned = ['coin', 'cup'].map((kind) => sim.server.spawn(kind as never, { position: [1, 1, 1] }).id);
  const bob = await sit(null);
  const [early, late] = [ann, bob].map((desk) => ['floor', 'lamp', ...spawned].map((id) => colorOf(desk, id)));
  expect(late).toEqual(early);
  expect([states.size, new Set(early.map((color) => color.getHex())).size]).toEqual([3, 4]);
  const isBright = early.map(({ r, g, b }) => Math.max(r, g, b) > 3 * Math.min(r, g, b));
  expect(isBright).toEqual([false, true, true, true]);
});
