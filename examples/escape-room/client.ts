import { joinRoom } from 'handhold/client';
import { explainError, showRoom } from 'handhold/three';
import { Color, DirectionalLight, Group, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { VRButton } from 'three/addons/webxr/VRButton.js';
import { createDial, type Dial } from './dial.ts';
import { createStory, words } from './story.ts';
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
if (!query.get('name')) {
  query.set('name', prompt('What is your name?') || 'Guest');
  history.replaceState(null, '', `?${query}`);
}

async function ticket(): Promise<string> {
  const response = await fetch(`/tickets/${roomName}?${query}`, { method: 'POST' });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

const room = await joinRoom(world, `/rooms/${roomName}`, { ticket }).catch((error: Error) => {
  document.body.textContent = explainError(error);
  throw error;
});

const dial: Dial = createDial(room, () => view.hud!.input);
const view = showRoom(room, {
  renderer,
  scene,
  camera,
  onButton: dial.onButton,
  hud: { words, prompt: (usual) => dial.text() ?? usual },
});
const story = createStory(room, view.hud!);
addEventListener('keydown', ({ key, repeat }) => repeat || dial.type(key));

const { scene: model } = await new GLTFLoader().loadAsync('/cells.gltf');
const key = model.getObjectByName('key')!;
key.position.set(0, 0, 0);
view.bind('key', new Group().add(key));
view.bind('scenery', model);

renderer.setAnimationLoop(() => {
  story.update();
  view.update();
  renderer.render(scene, camera);
});
