import { joinRoom } from 'handhold/client';
import { createStage, explainError, microphoneButton, showRoom, soundPlayer, vrButton } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { mesh, scoreboard } from './looks.ts';
import { world } from './world.ts';

const status = document.querySelector('#status') as HTMLElement;
const { renderer, scene, camera } = createStage({ shadowRadius: 14 });

// Try /?room=attic&name=Ann
const query = new URLSearchParams(location.search);
const address = `/rooms/${encodeURIComponent(query.get('room') ?? 'lobby')}`;
const name = query.get('name') ?? 'Guest';
function onWaiting(): void {
  status.textContent = 'Waiting for the room to be updated…';
}
// With `remember`, a reload brings this tab back as the same player.
const room = await joinRoom(world, address, { name, remember: true, onWaiting }).catch((error: Error) => {
  status.textContent = explainError(error);
  throw error;
});
// The world has changed since this page was loaded.
room.on('closed', ({ reason }) => reason === 'ClientOutOfDate' && location.reload());
status.remove();
document.body.append(vrButton(renderer));

const voice = await connectVoice(room, { muted: true });
// Each device shows its own name for a key in brackets. In a headset, this hint would hide the ball.
const hint = '[Click] the ball, and throw it at a target · [WASD] walks';
const prompt = (usual: string): string => usual || (renderer.xr.isPresenting ? '' : hint);
const view = showRoom(room, { renderer, scene, camera, mesh, voice, hud: { prompt } });
// At a screen, players start by looking down at the table.
camera.rotation.x = -0.2;
const microphone = microphoneButton(room, view, document.querySelector('#microphone') as HTMLElement);

const play = soundPlayer(camera);
room.on('impact', ({ position, speed }) => {
  play({ pitchHz: 180, durationMs: 120, noise: 0.4, volume: speed / 5 }, position);
});
// The room's only data is the score.
room.on('dataChanged', () => play({ pitchHz: 1320, durationMs: 600 }));

renderer.setAnimationLoop(() => {
  scoreboard.text = `Score ${room.data.score}`;
  view.update();
  microphone.update();
  renderer.render(scene, camera);
});
