import { connectXR } from 'handhold/webxr';
import { onTestFinished } from 'vitest';
import { start } from '../../scenarios/support.ts';
import { openDesks } from '../three/desk.ts';

const pose = ([x, y, z], yaw = 0) => ({
  transform: { position: { x, y, z }, orientation: { x: 0, y: Math.sin(yaw / 2), z: 0, w: Math.cos(yaw / 2) } },
});

/** The headsets in each simulation, which all draw on every frame. */
const worn = new WeakMap();

function watch(sim, room) {
  const corrections = [];
  room.on('corrected', (event) => corrections.push(event));
  return { sim, room, corrections, onServer: sim.server.players.get(room.me.id) };
}

/**
 * A player in a bare stand-in for a headset. `head` is in the play area, and a hand goes with it until it is given a place in
 * `hands`. Pass the `sim` of another to join their room.
 */
export async function walkInHeadset(world, given = {}) {
  const { eyeHeight = 1.6, frameHz = 90, lateMs = 0, link = { latencyMs: 30 }, rules, sim: joined, ...options } = given;
  const sim = joined ?? (await start(world, { frameHz, rules }));
  const room = await sim.join(link);
  if (lateMs) await sim.run(lateMs);
  const xr = connectXR(room, options);
  const inputSources = ['left', 'right'].map((handedness) => ({
    handedness,
    targetRayMode: 'tracked-pointer',
    profiles: [],
    targetRaySpace: handedness,
    gamepad: { mapping: 'xr-standard', axes: [0, 0, 0, 0], buttons: [{}, {}] },
  }));
  const session = Object.assign(new EventTarget(), { visibilityState: 'visible', inputSources });
  const space = new EventTarget();
  const rig = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const head = [0, eyeHeight, 0];
  const hands = { left: null, right: null };
  const frame = {
    session,
    getViewerPose: () => pose(head),
    getPose: (side) => pose(hands[side] ?? [head[0], head[1] - 0.3, head[2] - 0.2]),
  };
  if (!worn.has(sim)) worn.set(sim, new Set());
  const update = (predictedDisplayTime) => xr.update({ ...frame, predictedDisplayTime } as never, space as never, rig);
  worn.get(sim).add(update);
  const run = (ms, each?) =>
    sim.run(ms, (nowMs) => {
      for (const draw of worn.get(sim)) draw(nowMs);
      each?.();
    });
  await run(300);
  return {
    ...watch(sim, room),
    head,
    hands,
    rig,
    run,
    takeOff: () => worn.get(sim).delete(update),
    /** Presses or lifts a grip, or with `select` a trigger. */
    press(side, down, button = 'squeeze') {
      const inputSource = inputSources.find(({ handedness }) => handedness === side);
      for (const type of down ? [`${button}start`] : [button, `${button}end`])
        session.dispatchEvent(Object.assign(new Event(type), { inputSource }));
    },
    /** Moves a hand through the play area at an even pace. */
    async reach(side, to, ms, each?) {
      const from = hands[side] ?? [head[0], head[1] - 0.3, head[2] - 0.2];
      const startMs = sim.nowMs;
      await run(ms, () => {
        const share = Math.min(1, (sim.nowMs - startMs) / (ms - 2000 / frameHz));
        hands[side] = from.map((value, axis) => value + (to[axis] - value) * share);
        each?.();
      });
    },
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
