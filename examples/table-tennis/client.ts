import { JoinError, joinRoom, type Room, type WatchedRoom, watchRoom } from 'handhold/client';
import { explainError, microphoneButton, showRoom } from 'handhold/three';
import { connectVoice } from 'handhold/voice';
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { VRButton } from 'three/addons/webxr/VRButton.js';
import { meshFor, textBoard } from './looks.ts';
import { type End, world } from './world.ts';

const status = document.querySelector('#status') as HTMLElement;
const microphoneElement = document.querySelector('#microphone') as HTMLElement;
const renderer = new WebGLRenderer({ antialias: true });
const camera = new PerspectiveCamera(70, 1, 0.05, 50);
const lamp = new DirectionalLight('white', 2);
const scene = new Scene().add(new HemisphereLight('white', 'slategray', 1.5), lamp);
const stage = { renderer, scene, camera, mesh: meshFor };
scene.background = new Color('#9bb');
lamp.position.set(0, 5, 0);
lamp.castShadow = true;
Object.assign(lamp.shadow.camera, { left: -2, right: 2, top: 2, bottom: -2 });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement, VRButton.createButton(renderer));

// One board behind each end, and one across the table from the spectators.
const board = textBoard();
for (const [x, z] of [
  [-2, -4],
  [2, 4],
  [-3, 0],
] as const) {
  const copy = board.mesh.clone();
  copy.position.set(x, 1.8, z);
  copy.lookAt(0, 1.8, 0);
  scene.add(copy);
}

function resize(): void {
  if (renderer.xr.isPresenting) return;
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

function nameAt(room: Room<typeof world> | WatchedRoom<typeof world>, end: End): string {
  return [...room.players.values()].find(({ data }) => data.end === end)?.name ?? 'Nobody';
}

function draw(room: Room<typeof world> | WatchedRoom<typeof world>): void {
  const { score, winner, server, leaders } = room.data;
  board.show([
    `${nameAt(room, 'red')} ${score.red} : ${score.blue} ${nameAt(room, 'blue')}`,
    winner ? `${nameAt(room, winner)} wins` : `${nameAt(room, server)} serves`,
    'Most wins',
    ...leaders.map(({ name, wins }) => `${name} ${wins}`),
  ]);
  renderer.render(scene, camera);
}

/** At a screen, the usual prompt says how to swing. */
function promptFor(room: Room<typeof world>, usual: string): string {
  const { rally, tossed, winner, server } = room.data;
  if (!room.hands.left.held && !room.hands.right.held) return `[Click] takes the ${room.me.data.end} paddle`;
  if (rally || tossed) return '';
  if (winner) return '[E] starts a new match';
  const serves = server === room.me.data.end || room.players.size === 1;
  return serves ? `[E] tosses the ball for your serve\n${usual}`.trim() : usual;
}

async function play(room: Room<typeof world>): Promise<void> {
  const voice = await connectVoice(room, { muted: true });
  const view = showRoom(room, { ...stage, voice, teleport: false, hud: { prompt: (usual) => promptFor(room, usual) } });
  // At a screen, the player starts by looking down at the table.
  camera.rotation.x = -0.35;
  const microphone = microphoneButton(room, view, microphoneElement);
  room.on('message', ({ payload }) => view.hud?.notify(payload.text));
  status.textContent = `You play ${room.me.data.end}.`;
  renderer.setAnimationLoop(() => {
    view.update();
    microphone.update();
    draw(room);
  });
}

function watch(room: WatchedRoom<typeof world>): void {
  const view = showRoom(room, { ...stage, voice: connectVoice, hud: true });
  view.rig.position.set(3, 0, 0);
  view.rig.rotation.y = Math.PI / 2;
  room.on('message', ({ payload }) => view.hud?.notify(payload.text));
  status.textContent = 'You are watching. Drag to look round, and fly with W, A, S and D.';
  microphoneElement.hidden = true;
  renderer.setAnimationLoop(() => {
    view.update();
    draw(room);
  });
}

// Try /?room=final&name=Ann, or /?room=final&watch
const query = new URLSearchParams(location.search);
const address = `/rooms/${encodeURIComponent(query.get('room') ?? 'lobby')}`;

async function takeSeat(): Promise<Room<typeof world> | null> {
  if (query.has('watch')) return null;
  return joinRoom(world, address, { name: query.get('name') ?? 'Guest', remember: true }).catch((error) => {
    if (error instanceof JoinError && error.reason === 'RoomFull') return null;
    throw error;
  });
}

try {
  const seat = await takeSeat();
  if (seat) await play(seat);
  else watch(await watchRoom(world, address));
} catch (error) {
  status.textContent = explainError(error);
}
