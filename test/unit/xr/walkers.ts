import { connectXR } from 'handhold/webxr';
import { onTestFinished } from 'vitest';
import { start } from '../../scenarios/support.ts';
import { openDesks } from '../three/desk.ts';

const pose = ([x, y, z], yaw = 0) => ({
  transform: { position: { x, y, z }, orientation: { x: 0, y: Math.sin(yaw / 2), z: 0, w: Math.cos(yaw / 2) } },
});

function watch(sim, room) {
  const corrections = [];
  room.on('corrected', (event) => corrections.push(event));
  return { sim, room, corrections, onServer: sim.server.players.get(room.me.id) };
}

/** A player in a bare stand-in for a headset. `head` is in the play area, and the right hand goes with it. */
export async function walkInHeadset(world, { eyeHeight = 1.6, frameHz = 90, lateMs = 0, ...options } = {}) {
  const sim = await start(world, { frameHz });
  const room = await sim.join({ latencyMs: 30 });
  if (lateMs) await sim.run(lateMs);
  const xr = connectXR(room, options);
  const inputSources = ['left', 'right'].map((handedness) => ({
    handedness,
    targetRayMode: 'tracked-pointer',
    profiles: [],
    targetRaySpace: {},
    gamepad: { mapping: 'xr-standard', axes: [0, 0, 0, 0], buttons: [] },
  }));
  const session = Object.assign(new EventTarget(), { visibilityState: 'visible', inputSources });
  const space = new EventTarget();
  const rig = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const head = [0, eyeHeight, 0];
  const frame = {
    session,
    getViewerPose: () => pose(head),
    getPose: () => pose([head[0], head[1] - 0.3, head[2] - 0.2]),
  };
  const run = (ms, each?) =>
    sim.run(ms, (predictedDisplayTime) => {
      xr.update({ ...frame, predictedDisplayTime } as never, space as never, rig);
      each?.();
    });
  await run(300);
  return {
    ...watch(sim, room),
    head,
    rig,
    run,
    feet: () => [room.me.head.position[0], rig[13], room.me.head.position[2]],
    /** At 2 m/s. The direction's length is the stick's tilt. */
    async walk([x, z], ms, each?) {
      inputSources[0].gamepad.axes = [0, 0, x, z];
      await run(ms, each);
      inputSources[0].gamepad.axes = [0, 0, 0, 0];
    },
  };
}

/** The same player at a keyboard, who walks in one of eight directions. */
export async function walkAtDesk(world, { frameHz = 90 } = {}) {
  const { sim, run, sit } = await openDesks(30, frameHz, { world, rules: undefined });
  onTestFinished(() => sim.dispose());
  const { room, press } = await sit(null, { moveSpeed: 2 });
  return {
    ...watch(sim, room),
    run,
    feet: () => [...room.me.head.position].map((value, axis) => (axis === 1 ? value - 1.6 : value)),
    async walk([x, z], ms, each?) {
      const keys = [x < -0.38 && 'KeyA', x > 0.38 && 'KeyD', z < -0.38 && 'KeyW', z > 0.38 && 'KeyS'].filter(Boolean);
      for (const code of keys) press(code, true);
      await run(ms, each);
      for (const code of keys) press(code, false);
    },
  };
}
