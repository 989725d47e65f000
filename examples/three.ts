import { joinRoom } from 'handhold/client';
import { showOverlay } from 'handhold/debug/three';
import { showRoom } from 'handhold/three';
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { VRButton } from 'three/addons/webxr/VRButton.js';
import { world } from './world.ts';

const renderer = new WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement, VRButton.createButton(renderer));
const scene = new Scene().add(new HemisphereLight('white', 'gray', 2), new DirectionalLight('white', 1));
scene.background = new Color('#bcd6ee');
const camera = new PerspectiveCamera(75, innerWidth / innerHeight, 0.05, 100);

const room = await joinRoom(world, '/rooms/lobby', { name: 'three.js', remember: true });
const view = showRoom(room, { renderer, scene, camera });
const overlay = showOverlay(room, { renderer, scene, camera });
renderer.setAnimationLoop(() => {
  view.update();
  overlay.update();
  renderer.render(scene, camera);
});

// For the console.
Object.assign(globalThis, { room, view, overlay, scene, camera });
