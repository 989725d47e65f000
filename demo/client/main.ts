import { joinRoom, type Room } from 'handhold/client';
import { type Avatar, showRoom } from 'handhold/three';
import type { Object3D } from 'three';
import { holsterLoop } from '../stations/holster/look.ts';
import { type DemoWorld, world } from '../world.ts';
import { batched } from './batch.ts';
import { offerVR } from './enter-vr.ts';
import { showHud } from './hud.ts';
import { findSeat, offerRooms, playerName } from './lobby.ts';
import { looks } from './looks.ts';
import { element, showFailure } from './page.ts';
import { playSounds } from './sounds.ts';
import { type Stage, setStage } from './stage.ts';
import { showTracers } from './tracers.ts';

function play(room: Room<DemoWorld>, stage: Stage): void {
  const { renderer, scene, camera } = stage;
  const myHolster = holsterLoop();
  const view = showRoom(room, {
    ...stage,
    mesh: (object): Object3D | undefined => {
      const mesh = looks[object.kind]?.(object as never, room);
      return mesh && batched(mesh);
    },
    avatar(_player, plain): Avatar {
      const avatar = plain();
      avatar.body?.add(holsterLoop());
      return avatar;
    },
  });
  scene.add(myHolster);
  // Everyone starts facing the table, and so one another.
  view.rig.rotation.y = Math.atan2(view.rig.position.x, view.rig.position.z);
  camera.rotation.x = -0.16;
  playSounds(room);
  const steps = [showHud(room, view, camera), showTracers(room, scene)];

  renderer.setAnimationLoop(() => {
    const timeMs = performance.now();
    view.update(timeMs);
    for (const id of room.objects.keys()) view.meshOf(id)?.userData.animate?.();
    for (const step of steps) step(timeMs);
    const { position, rotation } = room.me.head;
    myHolster.position.fromArray(position);
    myHolster.quaternion.set(0, rotation[1], 0, rotation[3]).normalize();
    renderer.render(scene, camera);
  });
  // To try the API from the browser's console.
  Object.assign(globalThis, { room, view, stage });
}

async function start(): Promise<void> {
  const stage = setStage(element<HTMLCanvasElement>('picture'));
  const name = playerName();
  const seat = await findSeat();
  offerRooms(seat, name);
  const url = `${location.origin.replace(/^http/, 'ws')}/rooms/${encodeURIComponent(seat)}`;
  const room = await joinRoom(world, url, { name });
  addEventListener('pagehide', () => room.leave());
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  play(room, stage);
  await offerVR(stage.renderer);
}

element('retry').addEventListener('click', () => location.reload());
start().catch((error: Error) => showFailure(error.message));
