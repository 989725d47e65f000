import { mat4 } from 'gl-matrix';
import { box, defineRules, defineWorld, sphere } from 'handhold';
import { simulate } from 'handhold/testing';
import { connectXR } from 'handhold/webxr';
import { besideShutRoom } from '../../support/shut-room.ts';
import { putOnHeadset } from './headset.ts';

export const world = defineWorld({
  kinds: {
    floor: { shape: box(40, 0.2, 40) },
    table: { shape: box(1.6, 1, 0.5) },
    wall: { shape: box(0.2, 3, 6) },
    ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
    torch: { shape: box(0.1, 0.1, 0.1), body: { mass: 0.2 }, grab: {}, interact: true },
    bell: { shape: sphere(0.1), interact: true },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [2, 0.5, 2.4] },
    wall: { kind: 'wall', position: [4, 1.5, 3] },
    ball: { kind: 'ball', position: [2.25, 1.05, 2.5] },
    torch: { kind: 'torch', position: [1.75, 1.05, 2.5] },
    bell: { kind: 'bell', position: [2.25, 1.8, 1] },
  },
  // Away from the origin, so that a pose which missed the rig shows.
  spawns: [
    [2, 0, 3],
    [2, 0, 1.6],
  ],
});

/** A player in a headset, and another who watches. Positions given to the device are in its reference space. */
export async function wearHeadset({
  endEvents = true,
  linked = false,
  world: chosen = world as unknown,
  ...options
} = {}) {
  const releases = [];
  const interactions = [];
  const rules = defineRules(world, {
    onRelease: (_room, { object, reason, linear }) => releases.push({ object: object.id, reason, linear: [...linear] }),
    onInteract: (_room, { object }) => interactions.push(object.id),
  });
  const sim = linked ? await besideShutRoom(world, rules) : await simulate(chosen as typeof world, { rules, seed: 1 });
  const room = await sim.join({ latencyMs: 20 });
  const watcher = await sim.join({ latencyMs: 20 });
  const headset = await putOnHeadset({ endEvents });
  const xr = connectXR(room, options);
  const rig = mat4.create() as Float32Array;
  const refusals = [];
  room.on('rejected', ({ reason }) => refusals.push(reason));

  /** `each` is given the seconds since this call. */
  function run(ms, each?) {
    let startMs: number;
    return sim.run(ms, (nowMs) => {
      startMs ??= nowMs;
      each?.((nowMs - startMs) / 1000);
      headset.step(nowMs, (frame, space) => xr.update(frame, space, rig));
    });
  }

  const { left, right } = headset.device.controllers;
  right.position.set(0.25, 1.13, -0.53);
  left.position.set(-0.25, 1.13, -0.53);
  await run(300);

  /** Squeezes, and raises what it got clear of the table. */
  async function lift(controller = right) {
    controller.updateButtonValue('squeeze', 1);
    await run(150);
    await run(200, () => (controller.position.y += 0.015));
    await run(100);
  }

  const ball = sim.server.objects.get('ball');
  return { sim, room, watcher, headset, xr, rig, run, lift, left, right, ball, releases, interactions, refusals };
}
