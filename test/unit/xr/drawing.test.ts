import { box, defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { world as usual, wearHeadset } from './wearer.ts';

test('the trigger draws with a held pen and uses nothing, and the stick undoes', async () => {
  const { kinds, spawns, objects } = usual.definition;
  const world = defineWorld({
    kinds: {
      ...kinds,
      pen: { shape: box(0.9, 0.9, 0.9), grab: {}, pen: { tip: [0, 0, -0.1] } },
      lever: { shape: box(0.1, 0.3, 0.1), use: { state: 'up', actions: { up: { next: 'down' } } } },
    },
    objects: {
      floor: objects.floor,
      pen: { kind: 'pen', position: [2.3, 1.4, 2.6] },
      lever: { kind: 'lever', position: [2, 1.5, 1.8] },
    },
    spawns,
  });
  const { run, right, room, watcher, refusals } = await wearHeadset({ world });
  async function set(button, value) {
    right.updateButtonValue(button, value);
    await run(200);
  }
  await set('squeeze', 1);
  await set('trigger', 1);
  right.position.x += 0.1;
  await run(12);
  expect(room.liveStrokes.map(({ points }) => points.length)).toEqual([2]);
  await set('trigger', 0);
  const [{ points }] = watcher.strokes.values();
  expect(points.at(-1)[0] - points[0][0]).toBeCloseTo(0.1, 2);
  await set('thumbstick', 1);
  expect([watcher.strokes.size, watcher.objects.get('lever').state, refusals]).toEqual([0, 'up', []]);
});
