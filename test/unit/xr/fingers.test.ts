import { vec3 } from 'gl-matrix';
import { defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { wearHeadset, world } from './wearer.ts';

const [THUMB_TIP, INDEX_TIP] = [4, 9];
const joint = (joints, index) => joints.slice(3 * index, 3 * index + 3);

test('another player sees a tracked hand pinch, in room space, and no fingers on a controller', async () => {
  const { room, watcher, headset, run } = await wearHeadset({
    world: defineWorld({ ...world.definition, fingers: true }),
  });
  const seen = () => watcher.joints(room.me.id, 'right');
  const gap = () => vec3.distance(joint(seen(), THUMB_TIP), joint(seen(), INDEX_TIP));
  const { device } = headset;
  expect(seen()).toBeNull();

  device.primaryInputMode = 'hand';
  device.hands.right.position.set(0.6, 1.6, -0.2);
  await run(500);
  expect(vec3.distance(joint(seen(), INDEX_TIP), [2.6, 1.6, 2.8])).toBeLessThan(0.2);
  expect(gap()).toBeGreaterThan(0.04);
  device.hands.right.updatePinchValue(1);
  await run(500);
  expect(gap()).toBeLessThan(0.02);

  device.primaryInputMode = 'controller';
  await run(500);
  expect(seen()).toBeNull();
});
