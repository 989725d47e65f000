import { JoinError, joinRoom, type Room } from 'handhold/client';
import { createStage, explainError, type RoomView, showRoom, vrButton } from 'handhold/three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { createKeypad } from './keypad.ts';
import { createLooks } from './looks.ts';
import { createSounds } from './sounds.ts';
import { caption, words } from './story.ts';
import { world } from './world.ts';

const RETRY_MS = 4000;
const status = document.querySelector('#status') as HTMLElement;
const ownRoom = document.querySelector('#own-room') as HTMLAnchorElement;
const query = new URLSearchParams(location.search);
const roomName = encodeURIComponent(query.get('room') || 'cells');
const name = query.get('name') || 'Guest';
// Each tab is one player, whatever their name, and stays so through a reload.
sessionStorage.account ??= crypto.getRandomValues(new Uint32Array(4)).join('-');

async function ticket(): Promise<string> {
  const who = new URLSearchParams({ name, account: sessionStorage.account });
  const response = await fetch(`/tickets/${roomName}?${who}`, { method: 'POST' });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

function fail(error: unknown): never {
  status.textContent = explainError(error, words);
  throw error;
}

async function takeSeat(): Promise<Room<typeof world>> {
  try {
    return await joinRoom(world, `/rooms/${roomName}`, { ticket });
  } catch (error) {
    if (!(error instanceof JoinError && error.reason === 'RoomFull')) throw error;
    status.textContent = explainError(error, words);
    ownRoom.search = String(new URLSearchParams({ name, room: Math.random().toString(36).slice(2, 8) }));
    ownRoom.hidden = false;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return takeSeat();
  }
}

const { scene: model } = await new GLTFLoader().loadAsync('/cells.gltf').catch(fail);
const room = await takeSeat().catch(fail);
const { renderer, scene, camera } = createStage({ sky: ['#3f8fe8', '#fff1dc'], shadowRadius: 9 });
document.querySelector('main')?.replaceWith(vrButton(renderer));

const sounds = createSounds(room, camera);
const keypad = createKeypad(room, () => view, sounds.beep);
const looks = createLooks(room, model, keypad);
const view: RoomView<typeof world> = showRoom(room, {
  renderer,
  scene,
  camera,
  mesh: looks.mesh,
  onButton: keypad.onButton,
  hud: { words, prompt: (usual) => keypad.text() ?? usual },
});
// At a screen, this lifts the key into view, and clear of a phone's stick.
camera.rotation.x = -0.25;
addEventListener('keydown', ({ key, repeat }) => repeat || keypad.type(key));
room.on('message', ({ payload }) => view.hud!.notify(`Wrong code. That cost ${payload.cost} points.`));

renderer.setAnimationLoop((timeMs) => {
  view.hud!.caption = caption(room);
  view.update();
  looks.update(timeMs);
  sounds.update();
  renderer.render(scene, camera);
});
