import { joinRoom, type Room } from 'handhold/client';
import { explainError, type Hud, microphoneButton, type RoomView, showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { holsterLoop } from '../stations/holster/look.ts';
import { workKeypad } from '../stations/safe/keypad.ts';
import { type DemoWorld, world } from '../world.ts';
import { offerOverlay } from './debug.ts';
import { dressing } from './dressing.ts';
import { offerVR } from './enter-vr.ts';
import { demoPrompt, showNews } from './hud.ts';
import {
  findSeat,
  offerRooms,
  offline,
  playerName,
  roomProblem,
  roomUrl,
  showSeat,
  wanted,
  watching,
} from './lobby.ts';
import { element, showFailure, showStatus } from './page.ts';
import { offerPassthrough, TABLE_TOP } from './passthrough.ts';
import { playSounds } from './sounds.ts';
import { type Stage, setStage } from './stage.ts';
import { showTracers } from './tracers.ts';
import { watch } from './watch.ts';
import { demoWords } from './words.ts';

function play(room: Room<DemoWorld>, stage: Stage): void {
  const { renderer, scene, camera } = stage;
  const myHolster = holsterLoop();
  const tracers = showTracers(room, scene);
  const view: RoomView<DemoWorld> = showRoom(room, {
    ...stage,
    ...dressing(room),
    hud: { words: demoWords(room), prompt: (usual) => demoPrompt(room, view.hud as Hud, usual) },
    guns: ['rifle'],
    align: { place: TABLE_TOP },
    voice: () => connectVoice(room, { muted: true }),
    onButton(button, down, hand): boolean {
      if (down && (passthrough.press(button) || keypad.press(button, hand))) return true;
      if (down && button === 'interact' && hand.held === 'rifle') tracers.fire();
      return false;
    },
  });
  function lookDown(radians: number): void {
    if (!view.xr) camera.rotation.x = -radians;
  }
  const keypad = workKeypad(room, view);
  const passthrough = offerPassthrough(view, stage);
  scene.add(myHolster);
  lookDown(0.16);
  // A sitter's cards would be under the edge of the screen.
  room.on('sat', ({ player }) => player === room.me.id && lookDown(0.54));
  room.on('stood', ({ player }) => player === room.me.id && lookDown(0.16));
  playSounds(room);
  const steps = [
    showNews(room, view),
    tracers.update,
    keypad.update,
    passthrough.update,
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
  showSeat(seat, name);
  if (offline) return (await import('./offline.ts')).hostOffline(name);
  return joinRoom(world, roomUrl(seat), {
    name,
    remember: true,
    onWaiting: () => showStatus('connecting', 'Waiting for the room to be updated…'),
  });
}

async function start(): Promise<void> {
  const name = playerName();
  offerRooms();
  showSeat(wanted, name);
  const problem = offline ? '' : roomProblem(wanted);
  if (problem) throw new Error(problem);
  const stage = setStage(element<HTMLCanvasElement>('picture'));
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  if (watching) await watch(stage);
  else play(await enter(name), stage);
  await offerVR(stage.renderer);
}

element('retry').addEventListener('click', () => location.reload());
// On a small screen the card of controls would cover the game.
element<HTMLDetailsElement>('help').open = matchMedia('(width >= 1080px) and (height >= 600px)').matches;
start().catch((error: Error) => showFailure(explainError(error)));
