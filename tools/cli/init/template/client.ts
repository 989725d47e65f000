import { joinRoom } from 'handhold/client';
import { explainError, microphoneButton, showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { VRButton } from 'three/addons/webxr/VRButton.js';
import { world } from './world.ts';

const status = document.querySelector('#status') as HTMLElement;
const renderer = new WebGLRenderer({ antialias: true });
const camera = new PerspectiveCamera(70, 1, 0.05, 200);
const sun = new DirectionalLight('white', 2);
const scene = new Scene().add(new HemisphereLight('white', 'slategray', 2), sun);
sun.position.set(2, 4, 3);
scene.background = new Color('lightskyblue');
document.body.append(renderer.domElement, VRButton.createButton(renderer, { optionalFeatures: ['hand-tracking'] }));

function resize(): void {
  if (renderer.xr.isPresenting) return;
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

// Try /?room=attic&name=Ann
const query = new URLSearchParams(location.search);
const address = `/rooms/${encodeURIComponent(query.get('room') ?? 'lobby')}`;
function onWaiting(): void {
  status.textContent = 'Waiting for the room to be updated…';
}
const name = query.get('name') ?? 'Guest';
// With `remember`, a reload brings this tab back as the same player.
const room = await joinRoom(world, address, { name, remember: true, onWaiting }).catch((error: Error) => {
  status.textContent = explainError(error);
  throw error;
});
// The world has changed since this page was loaded.
room.on('closed', ({ reason }) => reason === 'ClientOutOfDate' && location.reload());

const voice = await connectVoice(room, { muted: true });
const view = showRoom(room, { renderer, scene, camera, voice, hud: true });
const microphone = microphoneButton(room, view, document.querySelector('#microphone') as HTMLElement);
renderer.setAnimationLoop(() => {
  view.update();
  microphone.update();
  renderer.render(scene, camera);
  const here = [...room.players.values()].filter(({ away }) => !away);
  const text = `Score ${room.data.score} · ${here.length} here`;
  if (status.textContent !== text) status.textContent = text;
});
