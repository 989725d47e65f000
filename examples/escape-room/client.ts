import { joinRoom } from 'handhold/client';
import { explainError, showRoom } from 'handhold/three';
import { Color, DirectionalLight, Group, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { VRButton } from 'three/addons/webxr/VRButton.js';
import { createDial } from './dial.ts';
import { world } from './world.ts';

const renderer = new WebGLRenderer({ antialias: true });
const camera = new PerspectiveCamera(70, 1, 0.05, 50);
const sun = new DirectionalLight('white', 1.5);
const scene = new Scene().add(new HemisphereLight('white', 'slategray', 2), sun);
sun.position.set(2, 4, 3);
scene.background = new Color('lightskyblue');
document.body.append(renderer.domElement, VRButton.createButton(renderer));

function resize(): void {
  if (renderer.xr.isPresenting) return;
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

const query = new URLSearchParams(location.search);
const roomName = encodeURIComponent(query.get('room') ?? 'cells');

async function ticket(): Promise<string> {
  const response = await fetch(`/tickets/${roomName}?${query}`, { method: 'POST' });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

const room = await joinRoom(world, `/rooms/${roomName}`, { ticket }).catch((error: Error) => {
  document.body.textContent = explainError(error);
  throw error;
});

const dial = createDial(room);
const view = showRoom(room, {
  renderer,
  scene,
  camera,
  onButton: dial.onButton,
  hud: {
    words: { ConditionFailed: ({ object }) => (object?.id === 'door' ? 'The door needs a key.' : undefined) },
    prompt: (usual) => dial.text() ?? usual,
  },
});

const { scene: model } = await new GLTFLoader().loadAsync('/cells.gltf');
const key = model.getObjectByName('key')!;
key.position.set(0, 0, 0);
view.bind('key', new Group().add(key));
view.bind('scenery', model);

let clue = '';
room.on('message', ({ payload }) => {
  clue = `The note says ${payload.code}`;
});

renderer.setAnimationLoop(() => {
  view.hud!.caption = [`Score ${room.data.score}`, clue].filter(Boolean).join(' · ');
  view.update();
  renderer.render(scene, camera);
});
