import type { Room } from 'handhold/client';
import type { RoomView } from 'handhold/three';
import type { Camera } from 'three';
import type { DemoWorld } from '../world.ts';
import { offline } from './lobby.ts';
import { element, showFailure, showStatus } from './page.ts';
import { sign } from './pictures.ts';
import { headsetPrompt, prompt } from './prompts.ts';
import { refusal } from './words.ts';

const ALONE = `Throw a ball to the robot${offline ? '' : ', or open this page in a second window'}`;
const NOTICE_MS = 2800;
const REFRESH_MS = 100;

function withKeys(text: string): (Node | string)[] {
  return text
    .split(/\[(.[^\]]*)\]/)
    .map((piece, i) => (i % 2 ? Object.assign(document.createElement('kbd'), { textContent: piece }) : piece));
}

/** Shows the connection, prompts and refusals. Returns a function to call on each frame. */
export function showHud(room: Room<DemoWorld>, view: RoomView<DemoWorld>, camera: Camera): (timeMs: number) => void {
  // The page cannot be seen from inside a headset.
  const banner = sign('', 0.06, '#ffffff', [0, -0.22, -1], { width: 14, backing: '#1b2130e6' });
  banner.material.depthTest = false;
  banner.renderOrder = 10;
  camera.add(banner);
  let noticeUntilMs = 0;
  let refreshedMs = -Infinity;
  let shown = '';
  let { coins } = room.me.data;

  function notify(text: string, durationMs: number = NOTICE_MS): void {
    element('notice').textContent = text;
    element('notice').classList.add('shown');
    noticeUntilMs = performance.now() + durationMs;
  }

  room.on('rejected', (event) => notify(refusal(room, event)));
  room.on('dataChanged', ({ id }) => {
    if (id !== room.me.id || room.me.data.coins === coins) return;
    coins = room.me.data.coins;
    notify(coins === 1 ? 'You have a coin.' : `You have ${coins} coins.`);
  });
  room.on('message', ({ type, payload }) => {
    if (type !== 'shot' || !payload.hit) return;
    if (payload.hit === room.me.id) notify(`${room.players.get(payload.by)?.name} shot you.`);
    else if (payload.by === room.me.id) notify(`You hit ${room.players.get(payload.hit)?.name}.`);
  });
  room.on('playerJoined', ({ player }) => player.npc || notify(`${player.name} is here.`));
  room.on('playerLeft', ({ player }) => notify(`${player.name} has left.`));
  room.on('dropped', () => notify('The connection was lost. Trying again…', Infinity));
  room.on('resumed', () => notify('You are back.'));
  room.on('closed', ({ reason, message }) => {
    if (reason === 'Left') return;
    notify(message, Infinity);
    showFailure(message);
  });

  return (timeMs) => {
    const bareHands = Boolean(view.xr?.poses.left?.joints ?? view.xr?.poses.right?.joints);
    const words = !view.xr
      ? ''
      : timeMs < noticeUntilMs
        ? element('notice').textContent
        : headsetPrompt(room, bareHands);
    banner.visible = words !== '';
    banner.write(words);
    if (timeMs - refreshedMs < REFRESH_MS) return;
    refreshedMs = timeMs;
    element('notice').classList.toggle('shown', timeMs < noticeUntilMs);
    const size = [...room.players.values()].filter(({ npc }) => !npc).length;
    const company = size === 1 ? 'Just you' : `${size} players`;
    const link = offline ? 'in this page' : `${Math.round(room.stats.roundTripMs)} ms`;
    if (room.status === 'connected') showStatus('connected', `${company} · ${link}`);
    else if (room.status === 'reconnecting') showStatus('reconnecting', 'Reconnecting…');
    const { name, text } = view.desktop ? prompt(room, view.desktop) : { name: '', text: '' };
    // The waiting hand points at the middle of the view.
    const aiming =
      view.desktop !== null && view.desktop.hand.held !== 'bow' && room.objects.get('bow')?.heldBy === room.me.id;
    element('sight').hidden = !aiming;
    const line = text || (size === 1 ? ALONE : '');
    if (name + line !== shown) element('prompt').replaceChildren(...(line ? [name, ...withKeys(line)] : []));
    shown = name + line;
  };
}
