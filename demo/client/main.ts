import type { World } from 'handhold';
import { joinRoom, type Room } from 'handhold/client';
import { explainError, microphoneButton, type RoomView, vrButton } from 'handhold/three';
import { garden } from '../garden/world.ts';
import { isGarden } from '../stations/doorway/world.ts';
import { type DemoWorld, world } from '../world.ts';
import { showCourtyard } from './courtyard.ts';
import { offerOverlay } from './debug.ts';
import { showGarden } from './garden.ts';
import { showLink } from './hud.ts';
import {
  findSeat,
  offerRooms,
  offline,
  playerName,
  roomProblem,
  roomUrl,
  showPlace,
  showSeat,
  wanted,
  watching,
} from './lobby.ts';
import { element, showFailure, showStatus } from './page.ts';
import { playSounds } from './sounds.ts';
import { type Stage, setStage } from './stage.ts';
import { watch } from './watch.ts';

/** Shows a room, and then each one that its doorway leads to. */
function play(first: Room, firstName: string, stage: Stage): void {
  const { renderer, scene, camera } = stage;
  let frame: (timeMs: number, seconds: number) => void;

  function arrive(room: Room, name: string, from?: RoomView): void {
    const leaving = new AbortController();
    const arrival = { from, signal: leaving.signal };
    const { view, steps } = isGarden(name)
      ? showGarden(room as never, stage, arrival)
      : showCourtyard(room as never, stage, arrival);
    const microphone = microphoneButton(room, view, element('microphone'));
    const all = [...steps, showLink(room), microphone.update, offerOverlay(room, stage, leaving.signal)];
    playSounds(room as never);
    showPlace(isGarden(name) ? 'the garden' : name, playerName());
    frame = (timeMs, seconds): void => {
      view.update(timeMs);
      for (const id of room.objects.keys()) view.meshOf(id)?.userData.animate?.(seconds);
      for (const step of all) step(timeMs);
    };
    room.on('transferred', async ({ name: next, join }) => {
      try {
        const joined = await join<World>(isGarden(next) ? garden : world);
        leaving.abort();
        microphone.dispose();
        arrive(joined, next, view);
      } catch (error) {
        showFailure(explainError(error));
      }
    });
    // To try the API from the browser's console.
    Object.assign(globalThis, { room, view, stage });
  }

  arrive(first, firstName);
  let lastMs = performance.now();
  renderer.setAnimationLoop(() => {
    const timeMs = performance.now();
    frame(timeMs, (timeMs - lastMs) / 1000);
    lastMs = timeMs;
    renderer.render(scene, camera);
  });
}

async function enter(seat: string, name: string): Promise<Room<DemoWorld>> {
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
  const problem = offline && !isGarden(wanted) ? '' : roomProblem(wanted);
  if (problem) throw new Error(problem);
  const stage = setStage(element<HTMLCanvasElement>('picture'));
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  if (watching) await watch(stage);
  else {
    const seat = await findSeat();
    play((await enter(seat, name)) as never, seat, stage);
  }
  element('sessions').append(Object.assign(vrButton(stage.renderer), { id: 'enter-vr' }));
}

element('retry').addEventListener('click', () => location.reload());
// On a small screen the card of controls would cover the game.
element<HTMLDetailsElement>('help').open = matchMedia('(width >= 1080px) and (height >= 600px)').matches;
start().catch((error: Error) => showFailure(explainError(error)));
