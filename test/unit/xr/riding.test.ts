import { quat, vec3 } from 'gl-matrix';
import { box, defineWorld } from 'handhold';
import { afterEach, expect, test, vi } from 'vitest';
import { expectNear, plus, yaw } from '../../scenarios/support.ts';
import { openDesks } from '../three/desk.ts';
import { wearHeadset } from './wearer.ts';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

const world = defineWorld({
  kinds: { floor: { shape: box(200, 0.2, 200) }, raft: { shape: box(6, 0.2, 6), carries: true } },
  objects: { floor: { kind: 'floor', position: [0, -0.1, 0] }, raft: { kind: 'raft', position: [0, 0.1, 0] } },
  spawns: [[1, 0.2, 2]],
});

function onRaft(room, point) {
  const { position, rotation } = room.objects.get('raft');
  return vec3.transformQuat([], plus(point, position, -1), quat.conjugate([], rotation));
}

/** The raft rises, travels at 8 m/s and turns. Returns what to call on each frame. */
function sail(sim) {
  const startMs = sim.nowMs;
  return () => {
    const seconds = (sim.nowMs - startMs) / 1000;
    sim.server.objects.get('raft').steer({ position: [8 * seconds, 0.1 + seconds, 0], rotation: yaw(seconds) });
    sim.server.stayAwake(100);
  };
}

test('a headset rig rides a deck on every frame, and walks on it', async () => {
  const { sim, room, rig, run, left } = await wearHeadset({ world });
  sim.server.players.get(room.me.id).teleport([1, 0.2, 2]);
  await run(300);
  const steer = sail(sim);
  await run(2000, () => {
    steer();
    expectNear(onRaft(room, rig.slice(12, 15)), [1, 0.1, 2]);
  });
  expect(room.objects.get('raft').position[0]).toBeGreaterThan(15);
  left.updateAxes('thumbstick', 0, -1);
  await run(1000, steer);
  left.updateAxes('thumbstick', 0, 0);
  await run(300, steer);
  expectNear(onRaft(sim.server, sim.server.players.get(room.me.id).head.position), [1, 1.7, 0], 0.05);
});

test('so does a player at a desk', async () => {
  const { sim, run, sit } = await openDesks(75, 90, { world, rules: {} } as never);
  const { room, view, press } = await sit(null);
  const steer = sail(sim);
  await run(2000, () => {
    steer();
    expectNear(onRaft(room, view.rig.position.toArray()), [1, 0.1, 2]);
  });
  press('KeyW', true);
  await run(600, steer);
  press('KeyW', false);
  await run(1000, steer);
  const [x, y, z] = onRaft(sim.server, sim.server.players.get(room.me.id).head.position);
  expectNear([x, y, 0], [1, 1.7, 0], 0.02);
  expect(z).toBeLessThan(1);
});
