import { box, defineWorld } from 'handhold';
import { showRoom } from 'handhold/three';
import { Group, PerspectiveCamera, Scene } from 'three';
import { expect, test } from 'vitest';
import { FLOOR, FLOOR_KIND, start } from '../../scenarios/support.ts';
import { crowd, realHeadset } from '../xr/real-room.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    chair: { shape: box(0.45, 0.45, 0.45), sit: { position: [0, 0.225, 0] } },
    ladder: { shape: box(0.1, 3, 0.6), climb: {} },
  },
  objects: {
    floor: FLOOR,
    chair: { kind: 'chair', position: [0.2, 0.225, -0.8] },
    ladder: { kind: 'ladder', position: [-0.6, 1.5, 0] },
  },
  spawns: [[0, 0, 0]],
});

test.for([
  ['opaque', '[Left stick] gets you up'],
  ['alpha-blend', 'Step away from the chair to get up'],
])('in an %s headset, a player is told how to climb, to sit and, for a while, to get up', async ([blendMode, hint]) => {
  const sim = await start(world);
  const { frames, run, settle } = crowd(sim);
  const headset = realHeadset({ blendMode });
  const domElement = Object.assign(new EventTarget(), { style: {}, ownerDocument: { defaultView: new EventTarget() } });
  const xr = {
    isPresenting: true,
    getSession: () => headset.session,
    getFrame: () => headset.frame(sim.nowMs),
    getReferenceSpace: () => headset.space,
  };
  const room = await sim.join();
  const { hud, update } = showRoom(room, {
    renderer: { domElement, xr } as never,
    scene: new Scene(),
    camera: new PerspectiveCamera(),
    avatar: () => ({ head: new Group() }),
    hud: true,
  });
  frames.add(update);
  await settle();
  headset.hand = [-0.52, 1.5, 0];
  await run(200);
  expect(hud.prompt).toBe('[Grip] climbs the ladder');
  Object.assign(headset, { hand: null, pitch: -1 });
  await run(200);
  expect(hud.prompt).toBe('[Grip] sits on the chair');
  headset.trigger();
  await run(1000);
  expect([room.me.sittingOn, hud.prompt]).toEqual(['chair', hint]);
  await run(8000);
  expect([room.me.sittingOn, hud.prompt]).toEqual(['chair', '']);
});
