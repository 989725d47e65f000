import type { Room } from 'handhold/client';
import { explainError, type Hud, type RoomView } from 'handhold/three';
import { FOOT, LEDGE } from '../stations/crag/world.ts';
import { isTyping } from '../stations/safe/keypad.ts';
import { STOPS } from '../stations/signpost/world.ts';
import type { DemoWorld } from '../world.ts';
import { offline } from './lobby.ts';
import { element, showFailure, showStatus } from './page.ts';

const REFRESH_MS = 250;

function headcount(room: Pick<Room, 'players'> | Room<DemoWorld>): number {
  return [...room.players.values()].filter(({ npc, away }) => !npc && !away).length;
}

function hasPaddle(room: Room<DemoWorld>): boolean {
  return Object.values(room.hands).some(({ held }) => room.objects.get(held)?.kind === 'paddle');
}

/** The prompts that depend on the demo's own state. */
export function demoPrompt(room: Room<DemoWorld>, { input }: Hud, usual: string): string {
  const onPage = input === 'mouse' || input === 'touch';
  if (isTyping(room)) {
    if (!onPage) return 'Point at the keys to guess three digits';
    return input === 'mouse' ? 'Type or click three digits · [Esc] gives up' : '[Click] three digits · × gives up';
  }
  if (!onPage && hasPaddle(room) && room.objects.get('tennisTable')?.data.strokes === 0)
    return input === 'hands' ? 'Toss the ball with your other hand' : '[E] serves to you';
  const [x, y, z] = room.me.head.position;
  const isOnLedge = y > LEDGE + 0.5 && z < FOOT[2] && Math.abs(x - FOOT[0]) < 1 && !room.me.climbing;
  if (isOnLedge && !usual) return 'Face the courtyard, and take the orange bar';
  if (usual || !onPage || room.using.object || headcount(room) > 1) return usual;
  return `Throw a ball to the robot${offline || input === 'touch' ? '' : ', or open this page in a second window'}`;
}

/** Why the doorway did not let the player through. */
export function turnedBack(reason: string): string {
  if (offline) return 'The garden is a second room, so it needs the server.';
  if (reason === 'UnknownKind') return 'Only balls fit through the doorway. Leave the rest here.';
  return reason === 'RoomFull' ? 'It is full on the other side.' : 'The doorway is shut for now. Try again.';
}

/** Lists the signpost's stations in the page's header too. */
export function offerStops(room: Room<DemoWorld>, signal: AbortSignal, onChosen: () => void): void {
  const list = element<HTMLSelectElement>('stops');
  list.replaceChildren(new Option('Go to', ''), ...Object.entries(STOPS).map(([id, { name }]) => new Option(name, id)));
  list.hidden = false;
  function choose(): void {
    room.send('goTo', { stop: list.value });
    list.value = '';
    // The keys would otherwise go on choosing, and not walk.
    list.blur();
    onChosen();
  }
  list.addEventListener('change', choose, { signal });
  signal.addEventListener('abort', () => {
    list.hidden = true;
  });
}

/** Keeps the page's header current. Returns a function to call on each frame. */
export function showLink(room: Room): (timeMs: number) => void {
  let refreshedMs = -Infinity;
  room.on(
    'closed',
    (closing) => ['Left', 'Transferred'].includes(closing.reason) || showFailure(explainError(closing)),
  );
  return (timeMs) => {
    if (timeMs - refreshedMs < REFRESH_MS) return;
    refreshedMs = timeMs;
    const size = headcount(room);
    const link = offline ? 'in this page' : `${Math.round(room.stats.roundTripMs)} ms`;
    if (room.status === 'connected')
      showStatus('connected', `${size === 1 ? 'Just you' : `${size} players`} · ${link}`);
    else if (room.status === 'reconnecting') showStatus('reconnecting', 'Reconnecting…');
  };
}

/** Gives the demo's own notices. Returns a function to call on each frame. */
export function showNews(room: Room<DemoWorld>, view: RoomView<DemoWorld>): () => void {
  const hud = view.hud as Hud;
  const { notify } = hud;
  let { coins } = room.me.data;

  room.on('dataChanged', ({ id }) => {
    if (id !== room.me.id || room.me.data.coins === coins) return;
    coins = room.me.data.coins;
    notify(coins === 1 ? 'You have a coin.' : `You have ${coins} coins.`);
  });
  room.on('message', ({ type, payload }) => {
    if (type === 'turnedBack') notify(turnedBack(payload.reason));
    if (type !== 'shot' || !payload.hit) return;
    if (payload.hit === room.me.id) notify(`${room.players.get(payload.by)?.name} shot you.`);
    else if (payload.by === room.me.id) notify(`You hit ${room.players.get(payload.hit)?.name}.`);
  });
  // The card of controls would cover the keypad.
  room.on('useStarted', ({ object, player }) => {
    if (object === 'safe' && player === room.me.id) element<HTMLDetailsElement>('help').open = false;
  });

  return () => {
    // A headset has the board by the net in view, and a narrow screen may not.
    const table = view.desktop && hasPaddle(room) ? room.objects.get('tennisTable') : undefined;
    hud.caption = table ? `Rally ${table.data.strokes} · best ${table.data.best}` : '';
    // The waiting hand points at the middle of the view.
    const hasBow = room.objects.get('bow')?.heldBy === room.me.id;
    const hidden = !(hasBow && view.desktop && view.desktop.hand.held !== 'bow');
    if (element('sight').hidden !== hidden) element('sight').hidden = hidden;
  };
}
