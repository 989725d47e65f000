import { box, defineWorld } from 'handhold';
import { explainError, hudWords, showRoom } from 'handhold/three';
import { Group, PerspectiveCamera, Scene, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { at, distance, enter, expectNear, FLOOR, FLOOR_KIND, start, yaw } from '../../scenarios/support.ts';

const world = defineWorld({
  kinds: { floor: FLOOR_KIND, wall: { shape: box(0.2, 4, 20) } },
  objects: { floor: FLOOR, wall: { kind: 'wall', position: [1.1, 2, 0] } },
});

async function watch(open = (sim) => sim.watch()) {
  const sim = await start(world);
  const actor = await enter(sim);
  const page = new EventTarget();
  const canvas = Object.assign(new EventTarget(), { style: {}, ownerDocument: { defaultView: page } });
  const inputSources = ['left', 'right'].map((handedness) => ({ handedness, gamepad: { axes: [0, 0, 0, 0] } }));
  const xr = { isPresenting: false, getSession: () => ({ inputSources }) };
  const [camera, head] = [new PerspectiveCamera(), new Group()];
  const renderer = { domElement: canvas, xr } as never;
  const room = await open(sim);
  const view = showRoom(room, { renderer, scene: new Scene(), camera, avatar: () => ({ head }), hud: true });
  const draw = () => view.update(sim.nowMs);
  const run = (ms: number) => sim.run(ms, draw);
  return {
    ...{ sim, actor, room, view, camera, head, xr, inputSources, draw, run },
    eyes: () => camera.getWorldPosition(new Vector3()).toArray(),
    async key(code: string, ms: number) {
      page.dispatchEvent(Object.assign(new Event('keydown'), { code }));
      await run(ms);
      page.dispatchEvent(Object.assign(new Event('keyup'), { code }));
      await run(1000);
    },
  };
}

it('draws a watched room, and flies through walls and upwards', async () => {
  const { view, head, eyes, key } = await watch();
  await key('KeyD', 1000);
  await key('KeyE', 400);
  expectNear(eyes(), [2.5, 2.6, 0], 0.05);
  expectNear(view.meshOf('wall')?.position.toArray(), [1.1, 2, 0]);
  expect(head.visible).toBe(true);
  expectNear(head.position.toArray(), [0, 1.6, 0]);
});

it('follows a player from behind and short of walls, until it is steered or the player leaves', async () => {
  const { actor, view, eyes, key, draw, run } = await watch();
  view.following = actor.id;
  await actor.walk([0, 0, -4], 2000, draw);
  await run(1500);
  expectNear(eyes(), [0.43, 1.86, -1.86], 0.05);
  actor.pose({ head: at(actor.where('head'), yaw(Math.PI / 2)) });
  await run(4000);
  expect(eyes()[0]).toBeGreaterThan(0.7);
  expect(eyes()[0]).toBeLessThan(1);
  await key('KeyW', 100);
  expect(view.following).toBeNull();
  view.following = actor.id;
  actor.room.leave();
  await run(200);
  expect(view.following).toBeNull();
});

it('in a headset flies by stick, turns in steps about the head, and follows by jumps', async () => {
  const { actor, view, camera, xr, inputSources, eyes, draw, run } = await watch();
  xr.isPresenting = true;
  camera.position.set(0.5, 1.2, 0);
  inputSources[0].gamepad.axes[3] = -1;
  await run(1000);
  inputSources[0].gamepad.axes[3] = 0;
  inputSources[1].gamepad.axes[2] = 1;
  await run(500);
  expect(view.rig.rotation.y).toBeCloseTo(-Math.PI / 6);
  expectNear(eyes(), [0.5, 1.2, -2.5], 0.05);

  view.following = actor.id;
  const places = new Set<string>();
  await actor.walk([0, 0, -7], 3500, () => {
    draw();
    places.add(String(eyes()));
  });
  expect(places.size).toBe(3);
  expect(distance(eyes(), actor.where('head'))).toBeLessThan(5);
  expect(view.rig.position.y).toBeCloseTo(0, 2);
});

it("shows a spectator the game's notices, and a lost connection for as long as it lasts", async () => {
  const { sim, room, view, run } = await watch();
  view.hud?.notify('Match point', 500);
  expect(view.hud?.notices).toEqual(['Match point']);
  sim.link(room).cut(2000);
  await run(1000);
  expect(view.hud?.notices).toEqual([hudWords.reconnecting]);
  await run(8000);
  expect(view.hud?.notices).toEqual([]);
});

it('explains whatever a catch clause gives it', () => {
  const caught: unknown[] = [new Error('No WebGL'), 'No WebGL', null];
  expect(caught.map((error) => explainError(error))).toEqual(['No WebGL', 'No WebGL', 'null']);
});

it('shows notices over a replay', async () => {
  const { view, run } = await watch(async (sim) => {
    const id = sim.server.startRecording();
    await sim.run(500);
    sim.server.stopRecording();
    await sim.run(500);
    return sim.replay(id);
  });
  view.hud?.notify('Hole 2');
  await run(100);
  expect(view.hud?.notices).toEqual(['Hole 2']);
});
