import { JoinError, joinRoom, type Room, type WatchedRoom, watchRoom } from 'handhold/client';
import { createStage, explainError, microphoneButton, showRoom, soundPlayer, vrButton } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { type AnyRoom, hangBoards, holdUp, nameAt, statusOf } from './boards.ts';
import { meshFor } from './looks.ts';
import { opposite, world } from './world.ts';

const scoreLine = document.querySelector('#score') as HTMLElement;
const microphoneElement = document.querySelector('#microphone') as HTMLElement;
const seatButton = document.querySelector('#seat') as HTMLButtonElement;

// Try /?room=final&name=Ann, or /?room=final&watch
const query = new URLSearchParams(location.search);
const address = `/rooms/${encodeURIComponent(query.get('room') ?? 'lobby')}`;

const { renderer, scene, camera, sun, skylight } = createStage({ shadowRadius: 5 });
const stage = { renderer, scene, camera, mesh: meshFor };
// With the light over the net, the ball's shadow shows how far along the table it is.
sun.position.set(2.5, 8, 0);
skylight.intensity += 0.3;
scene.background = null;
document.body.append(vrButton(renderer));
const updateBoards = hangBoards(scene);
const playSound = soundPlayer(camera);

const BAT = { pitchHz: 760, durationMs: 60, noise: 0.3, volume: 0.9 };
const TABLE = { pitchHz: 1450, durationMs: 45, noise: 0.15, volume: 0.8 };
const NET = { pitchHz: 170, durationMs: 140, noise: 1 };
const FLOOR = { pitchHz: 950, durationMs: 40, noise: 0.3, volume: 0.3 };

function listen(room: AnyRoom, notify: (text: string) => void): void {
  room.on('struck', ({ position }) => playSound(BAT, position));
  room.on('bounced', ({ other, position, speed }) => {
    if (speed > 0.3) playSound(other === 'table' ? TABLE : other === 'net' ? NET : FLOOR, position);
  });
  room.on('message', ({ type, payload }) => {
    notify(payload.text);
    if (type !== 'call') return;
    const tune = room.data.winner ? [523, 659, 784, 1047] : [659, 880];
    for (const [i, pitchHz] of tune.entries()) playSound({ pitchHz, durationMs: 400, volume: 0.4, delayMs: 130 * i });
  });
}

function draw(room: AnyRoom): void {
  const { red, blue } = room.data.score;
  const text = `${nameAt(room, 'red')} ${red} : ${blue} ${nameAt(room, 'blue')}`;
  if (scoreLine.textContent !== text) scoreLine.textContent = text;
  updateBoards(room);
  renderer.render(scene, camera);
}

/** At a screen, the usual prompt says how to swing. */
function promptFor(room: Room<typeof world>, usual: string): string {
  const { rally, tossed, winner, server } = room.data;
  const { end } = room.me.data;
  if (!room.hands.left.held && !room.hands.right.held) return `[Click] takes the ${end} paddle`;
  if (winner) return room.players.size > 1 ? '[E] starts a new match' : '[E] tosses the ball to practise';
  if (rally || tossed || holdUp(room)) return '';
  if (room.players.size > 1 && end && !room.objects.get(opposite(end))?.heldBy) return statusOf(room);
  return server === end || room.players.size === 1 ? `[E] tosses the ball for your serve\n${usual}`.trim() : usual;
}

function play(room: Room<typeof world>): void {
  const view = showRoom(room, {
    ...stage,
    voice: (joined) => connectVoice(joined, { muted: true }),
    teleport: false,
    hud: { prompt: (usual) => promptFor(room, usual) },
  });
  // At a screen, the player starts by looking down at the table.
  camera.rotation.x = -0.27;
  const microphone = microphoneButton(room, view, microphoneElement);
  microphoneElement.hidden = false;
  listen(room, (text) => view.hud?.notify(text));
  // A player who was away too long comes back to a new match, and must hear how theirs ended.
  if (room.data.result) view.hud?.notify(`Last match: ${room.data.result}`);
  renderer.setAnimationLoop(() => {
    view.update();
    microphone.update();
    if (view.hud) view.hud.caption = holdUp(room);
    draw(room);
  });
}

function watch(room: WatchedRoom<typeof world>): void {
  const view = showRoom(room, { ...stage, voice: connectVoice, hud: true });
  view.rig.position.set(3.3, 0, 0);
  view.rig.rotation.y = Math.PI / 2;
  camera.rotation.x = -0.1;
  view.hud?.notify('You are watching. Drag to look round.');
  listen(room, (text) => view.hud?.notify(text));

  // The watcher joins before leaving, and so goes on watching if someone else is quicker.
  seatButton.onclick = async () => {
    seatButton.disabled = true;
    const seat = await join().catch((error) => view.hud?.notify(explainError(error)));
    seatButton.disabled = false;
    if (!seat) return;
    seatButton.hidden = true;
    view.dispose();
    room.leave();
    // A reload must now come back to the seat.
    query.delete('watch');
    history.replaceState(null, '', `?${query}`);
    play(seat);
  };
  renderer.setAnimationLoop(() => {
    view.update();
    seatButton.hidden = room.players.size > 1;
    const offer = renderer.xr.isPresenting && !seatButton.hidden ? 'Pull the trigger to take the free seat' : '';
    if (view.hud) view.hud.caption = `${holdUp(room)}\n${offer}`.trim();
    draw(room);
  });
}

// A headset does not show the page's buttons.
renderer.xr.addEventListener('sessionstart', () => {
  renderer.xr.getSession()?.addEventListener('select', () => seatButton.hidden || seatButton.click());
});

function join(): Promise<Room<typeof world>> {
  return joinRoom(world, address, { name: query.get('name') ?? '', remember: true });
}

try {
  const seat = query.has('watch')
    ? null
    : await join().catch((error) => {
        if (error instanceof JoinError && error.reason === 'RoomFull') return null;
        throw error;
      });
  if (seat) play(seat);
  else watch(await watchRoom(world, address));
} catch (error) {
  scoreLine.textContent = explainError(error);
}
