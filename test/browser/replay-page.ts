// A local room that records, and the same page showing a replay.
import { box, defineWorld, sphere } from 'handhold';
import { hostRoom } from 'handhold/local';
import { replayRoom } from 'handhold/replay';
import { showRoom } from 'handhold/three';
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';

const renderer = new WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const scene = new Scene().add(new HemisphereLight('white', 'gray', 2), new DirectionalLight('white', 1));
scene.background = new Color('#bcd6ee');
const camera = new PerspectiveCamera(75, innerWidth / innerHeight, 0.05, 100);
const stage = { renderer, scene, camera };

const page = Object.assign(globalThis, stage, {
  frameCount: 0,
  drawing: false,
  room: null,
  view: null,
  async host() {
    const kinds = { floor: { shape: box(9, 0.2, 9) }, ball: { shape: sphere(0.1) } };
    page.room = await hostRoom(defineWorld({ kinds, objects: { floor: { kind: 'floor', position: [0, -0.1, 0] } } }));
    page.view = showRoom(page.room, stage);
  },
  async play(from) {
    const replay = await from;
    page.view?.dispose();
    page.room?.leave();
    Object.assign(page, { room: replay, view: showRoom(replay, stage) });
  },
  replayRoom,
  enterVR: async () =>
    renderer.xr.setSession(await navigator.xr.requestSession('immersive-vr', { requiredFeatures: ['local-floor'] })),
});

renderer.setAnimationLoop(() => {
  page.view?.update();
  page.frameCount++;
  if (page.drawing) renderer.render(scene, camera);
  else if (renderer.xr.isPresenting) renderer.xr.updateCamera(camera);
  scene.updateMatrixWorld();
});
