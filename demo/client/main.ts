import { joinRoom, type Room } from 'handhold/client';
import { microphoneButton, showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { showMarkers } from '../stations/drones/markers.ts';
import { holsterLoop } from '../stations/holster/look.ts';
import { workKeypad } from '../stations/safe/keypad.ts';
import { type DemoWorld, world } from '../world.ts';
import { offerOverlay } from './debug.ts';
import { dressing } from './dressing.ts';
import { offerVR } from './enter-vr.ts';
import { showHud } from './hud.ts';
import { findSeat, offerRooms, offline, playerName, roomUrl, wanted, watching } from './lobby.ts';
import { element, showFailure, showStatus } from './page.ts';
import { playSounds } from './sounds.ts';
import { type Stage, setStage } from './stage.ts';
import { showTracers } from './tracers.ts';
import { watch } from './watch.ts';

function play(room: Room<DemoWorld>, stage: Stage): void {
  const { renderer, scene, camera } = stage;
  const myHolster = holsterLoop();
  const tracers = showTracers(room, scene);
  const view = showRoom(room, {
    ...stage,
    ...dressing(room),
    voice: () => connectVoice(room, { muted: true }),
    onButton(button, down, hand): boolean {
      if (down && keypad.press(button, hand)) return true;
      if (down && button === 'interact' && hand.held === 'rifle') tracers.fire();
      return false;
    },
  });
  const keypad = workKeypad(room, view);
  scene.add(myHolster);
  camera.rotation.x = -0.16;
  playSounds(room);
  const steps = [
    showHud(room, view, camera),
    tracers.update,
    showMarkers(room, scene),
    keypad.update,
    microphoneButton(room, view, element('microphone')).update,
    offerOverlay(room, stage),
  ];
  let lastMs = performance.now();

  renderer.setAnimationLoop(() => {
    const timeMs = performance.now();
    const seconds = (timeMs - lastMs) / 1000;
    lastMs = timeMs;
    view.update(timeMs);
    for (const id of room.objects.keys()) view.meshOf(id)?.userData.animate?.(seconds);
    for (const step of steps) step(timeMs);
    myHolster.position.fromArray(room.me.head.position);
    myHolster.rotation.y = room.me.heading;
    renderer.render(scene, camera);
  });
  // To try the API from the browser's console.
  Object.assign(globalThis, { room, view, stage });
}

async function enter(name: string): Promise<Room<DemoWorld>> {
  const seat = await findSeat();
  offerRooms(seat, name);
  if (offline) return (await import('./offline.ts')).hostOffline(name);
  return joinRoom(world, roomUrl(seat), {
    name,
    onWaiting: () => showStatus('connecting', 'Waiting for the room to be updated…'),
  });
}

async function start(): Promise<void> {
  const stage = setStage(element<HTMLCanvasElement>('picture'));
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  if (watching) {
    offerRooms(wanted, playerName());
    await watch(stage);
  } else {
    const room = await enter(playerName());
    addEventListener('pagehide', () => room.leave());
    play(room, stage);
  }
  await offerVR(stage.renderer);
}

element('retry').addEventListener('click', () => location.reload());
start().catch((error: Error) => showFailure(error.message));
