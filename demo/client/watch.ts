import { watchRoom } from 'handhold/client';
import { explainError, showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { world } from '../world.ts';
import { dressing } from './dressing.ts';
import { roomUrl, wanted } from './lobby.ts';
import { element, showFailure, showStatus } from './page.ts';
import type { Stage } from './stage.ts';
import { showTracers } from './tracers.ts';

/** Shows the room in `?room=` to a spectator. */
export async function watch(stage: Stage): Promise<void> {
  const { renderer, scene, camera } = stage;
  document.body.classList.add('watching');
  const room = await watchRoom(world, roomUrl(wanted), {
    onWaiting: () => showStatus('connecting', 'Waiting for the room to be updated…'),
  });
  const view = showRoom(room, { ...stage, ...dressing(room), voice: connectVoice });
  const tracers = showTracers(room, scene);
  view.rig.translateZ(2.5).translateY(1.2);
  camera.rotation.x = -0.35;
  addEventListener('pagehide', () => room.leave());
  room.on('closed', (closing) => closing.reason === 'Left' || showFailure(explainError(closing)));

  // After the last player, the camera is free again.
  function followNext(): void {
    const ids = [...room.players.values()].filter(({ away }) => !away).map(({ id }) => id);
    view.following = ids[view.following === null ? 0 : ids.indexOf(view.following) + 1] ?? null;
  }
  element('follow').addEventListener('click', followNext);
  renderer.xr.addEventListener('sessionstart', () => renderer.xr.getSession()?.addEventListener('select', followNext));

  let lastMs = performance.now();
  renderer.setAnimationLoop(() => {
    const timeMs = performance.now();
    view.update(timeMs);
    for (const id of room.objects.keys()) view.meshOf(id)?.userData.animate?.((timeMs - lastMs) / 1000);
    lastMs = timeMs;
    tracers.update(timeMs);
    const followed = view.following && room.players.get(view.following);
    const label = followed ? `Following ${followed.name}` : 'Follow a player';
    if (element('follow').textContent !== label) element('follow').textContent = label;
    const players = [...room.players.values()].filter(({ npc }) => !npc).length;
    if (room.status === 'connected')
      showStatus('connected', `Watching ${players} ${players === 1 ? 'player' : 'players'}`);
    else if (room.status === 'reconnecting') showStatus('reconnecting', 'Reconnecting…');
    renderer.render(scene, camera);
  });
  // To try the API from the browser's console.
  Object.assign(globalThis, { room, view, stage });
}
