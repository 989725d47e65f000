import type { World } from 'handhold';
import { humanoidAvatars } from 'handhold/avatars';
import { joinRoom, type Room } from 'handhold/client';
import { type Replay, replayRoom } from 'handhold/replay';
import {
  createStage,
  explainError,
  type HudWords,
  type RoomView,
  showRoom,
  soundPlayer,
  vrButton,
  type WatchedView,
} from 'handhold/three';
import { model } from './looks.ts';
import { aimLine, clubhouseSigns, holeSigns, type Signs } from './signs.ts';
import { clubhouse, type Hole, holeOf, holes } from './world.ts';

type Course = Room<Hole['world']>;

const status = document.querySelector('#status') as HTMLElement;
const back = document.querySelector('#back') as HTMLElement;
const stage = createStage();
const { renderer, scene, camera } = stage;
const play = soundPlayer(camera);
const avatar = humanoidAvatars((player) => `/avatars/${player.data.look}.glb`);
const aim = aimLine();
scene.add(aim.mesh);
document.body.append(vrButton(renderer));
for (const hand of [0, 1])
  renderer.xr.getController(hand).addEventListener('squeeze', () => replayView && back.click());

/** The view of the room that the player is in. A replay takes its place for a while. */
let view: RoomView | undefined;
let replayView: WatchedView | undefined;
let signs: Signs | undefined;
let onFrame = () => {};

function clear(next: Signs): void {
  replayView?.dispose();
  replayView = undefined;
  back.hidden = status.hidden = true;
  aim.hide();
  signs?.dispose();
  signs = next;
  scene.add(next.group);
}

function listen(room: Pick<Course, 'on'>): void {
  room.on('struck', ({ position }) => play({ pitchHz: 900, durationMs: 60, noise: 0.5 }, position));
  room.on('bounced', ({ position, speed }) =>
    play({ pitchHz: 320, durationMs: 80, noise: 0.3, volume: Math.min(1, speed / 2) }, position),
  );
  room.on('entered', () => {
    for (const [note, pitchHz] of [523, 659, 784, 1047].entries())
      play({ pitchHz, durationMs: 400, delayMs: note * 110 });
  });
}

function showHole(room: Course, hole: Hole): void {
  const isUp = () => room.data.turn === room.me.id && room.data.phase === 'aiming';
  function prompt(): string {
    if (room.data.phase !== 'aiming') return '';
    if (!isUp()) return `${[...room.players.values()].find(({ id }) => id === room.data.turn)?.name} to play`;
    const stroke = `Stroke ${room.me.data.strokes + 1}`;
    if (shown.desktop) return `${stroke}: [Click] where the ball should roll to`;
    return room.hands.left.held || room.hands.right.held ? stroke : '[Click] and hold the putter at your hip';
  }
  clear(holeSigns(room, hole));
  const shown = showRoom(room, {
    ...stage,
    avatar,
    mesh: (object) => model(object, hole),
    from: view,
    hud: { prompt },
  });
  view = shown as RoomView;
  shown.hud?.notify(`${hole.title}, par ${hole.par}`);
  listen(room);
  room.on('message', ({ payload }) => shown.hud?.notify(payload.text));
  room.on('moved', () => shown.desktop && camera.rotation.set(room.data.turn === room.me.id ? -0.41 : -0.25, 0, 0));

  // At a screen, the putter comes to hand for the player's turn, and then goes back on the belt.
  let isDrawn = false;
  let triedMs = room.nowMs;
  onFrame = () => {
    const { desktop } = shown;
    const ball = room.objects.get('ball');
    if (isDrawn && room.data.turn !== room.me.id) {
      isDrawn = false;
      void desktop?.hand.release();
    }
    if (!desktop || !ball || !isUp()) return aim.hide();
    const putter = [...room.objects.values()].find(({ claimedBy }) => claimedBy === room.me.id);
    if (putter && !putter.heldBy && room.me.right && room.nowMs > triedMs + 1000) {
      triedMs = room.nowMs;
      void desktop.hand.grab(putter.id);
    }
    isDrawn = true;
    const target = room.castRay(desktop.ray.origin.toArray(), desktop.ray.direction.toArray(), { solid: true });
    if (target) aim.show(ball.position, target.position);
    else aim.hide();
  };
}

function showClubhouse(room: Room<typeof clubhouse>): void {
  function show(): void {
    clear(clubhouseSigns(room));
    const words = {
      press: ({ object }) => (object?.id === 'start' ? '[Click] to tee off' : '[Click] to watch your round'),
    } satisfies Partial<HudWords>;
    view = showRoom(room, {
      ...stage,
      avatar,
      mesh: (object) => model(object),
      from: view,
      hud: { words },
    }) as RoomView;
    camera.rotation.x = -0.12;
    onFrame = () => {};
  }

  /** Plays the recordings on the player's card, one hole after another. */
  async function watch(index: number): Promise<void> {
    const [hole, played] = [holes[index], room.me.data.card[index]];
    if (!hole || !played) return show();
    const before = signs;
    const replay = await replayRoom(played.replay, { world: hole.world }).catch(() => null);
    // The player may have gone back, or teed off with a party.
    if (signs !== before) return;
    if (replay) return showReplay(replay, hole, () => watch(index + 1));
    show();
    view?.hud?.notify('That recording is not there.');
  }

  show();
  back.onclick = show;
  room.on('message', ({ payload }) => view?.hud?.notify(payload.text));
  room.on('pressed', ({ object, player }) => {
    play({ pitchHz: 660, durationMs: 200 });
    if (object !== 'replay' || player !== room.me.id) return;
    if (room.me.data.card.length > 0) void watch(0);
    else view?.hud?.notify('Play a round first.');
  });
}

function showReplay(replay: Replay<Hole['world']>, hole: Hole, onEnd: () => void): void {
  clear(holeSigns(replay, hole));
  view?.dispose();
  const shown = showRoom(replay, { ...stage, avatar, mesh: (object) => model(object, hole), hud: true });
  replayView = shown as WatchedView;
  shown.rig.position.set(-2.4, 0.5, 1.6);
  shown.rig.rotation.y = -0.6;
  camera.rotation.x = -0.3;
  back.hidden = false;
  if (renderer.xr.isPresenting) shown.hud?.notify('Squeeze to go back to the clubhouse.');
  listen(replay);
  replay.on('message', ({ payload }) => shown.hud?.notify(payload.text));
  onFrame = () => {
    if (replay.timeMs < replay.durationMs) return;
    onFrame = () => {};
    onEnd();
  };
}

function fail(error: Error): void {
  status.hidden = false;
  status.textContent = explainError(error);
}

function enter(room: Room, name: string): void {
  // To look at in the browser's console.
  Object.assign(globalThis, { room });
  const hole = holeOf(name);
  if (hole) showHole(room as Course, hole);
  else showClubhouse(room as Room<typeof clubhouse>);
  room.on('transferred', ({ name, join }) =>
    join<World>(holeOf(name)?.world ?? clubhouse).then((next) => enter(next, name), fail),
  );
  room.on('closed', ({ reason }) => reason === 'ClientOutOfDate' && location.reload());
}

renderer.setAnimationLoop(() => {
  (replayView ?? view)?.update();
  onFrame();
  signs?.update();
  renderer.render(scene, camera);
});

// After a reload in mid-round, the clubhouse sends this tab on to the hole that it was at.
const name = new URLSearchParams(location.search).get('name') ?? `Golfer ${Math.ceil(Math.random() * 99)}`;
joinRoom<World>(clubhouse, '/rooms/clubhouse', { name, remember: true }).then((room) => enter(room, 'clubhouse'), fail);
