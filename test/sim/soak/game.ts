import type { Room } from '../../../client-sdk/index.ts';
import {
  box,
  defineRules,
  defineWorld,
  type Rules,
  type ServerRoom,
  sphere,
  type World,
} from '../../../shared/index.ts';
import { auditStrike } from './strikes.ts';

export const MAX_COINS = 6;
const MARKED = { private: { mark: '' }, showToHolder: true } as const;

/** The middle of every generated world. All is within a few steps, so that players keep getting in each other's way. */
export const world = defineWorld({
  kinds: {
    floor: { shape: box(12, 0.2, 12) },
    wall: { shape: box(1.5, 2.5, 0.1) },
    ball: {
      shape: sphere(0.08),
      tags: ['round'],
      body: { mass: 0.2, damping: 4, drag: 0.05, magnus: 0.002 },
      ...MARKED,
      grab: {},
      target: {},
    },
    crate: { shape: box(0.3, 0.3, 0.3), body: { mass: 3 }, grab: { hands: 2, mode: 'physics' } },
    tray: {
      shape: box(0.3, 0.05, 0.3),
      grab: { hands: 2, scale: [0.5, 2] },
      sockets: { top: { position: [0, 0.12, 0], radius: 0.5, reserve: true, accepts: ['ball', 'coin'] } },
    },
    coin: { shape: box(0.1, 0.04, 0.1), body: { mass: 0.05 }, ...MARKED, grab: {}, interact: true, target: {} },
    mint: { shape: box(0.2, 0.2, 0.2), solid: false, interact: true },
    drawer: {
      shape: box(0.3, 0.2, 0.3),
      solid: false,
      grab: {},
      handle: { type: 'slider', axis: [0, 0, 1], range: [0, 0.4], detents: [0, 0.4] },
    },
    lever: {
      shape: box(0.1, 0.3, 0.1),
      solid: false,
      data: { flips: 0 },
      use: { state: 'up', actions: { up: { next: 'down' }, down: { next: 'up', durationMs: 600 } } },
    },
    lamp: {
      shape: sphere(0.1),
      grab: {},
      data: { flips: 0 },
      use: { state: 'up', holdMs: 200, actions: { up: { next: 'down', durationMs: 300 }, down: { next: 'up' } } },
    },
    // Only `red` may lie on it.
    shelf: {
      shape: box(0.2, 0.05, 0.2),
      solid: false,
      sockets: { top: { position: [0, 0.12, 0], radius: 0.8, sendBack: true, accepts: ['ball', 'coin'] } },
    },
    bat: { shape: box(0.3, 0.3, 0.03), grab: { points: { middle: {} } }, strike: { hits: ['ball'] } },
    drone: { shape: sphere(0.3), solid: false, target: {} },
    pen: { shape: box(2, 1.5, 1.2), zone: {}, data: { count: 0 } },
    ferry: { shape: box(3, 0.06, 2.4), handle: { type: 'slider', axis: [1, 0, 0], range: [0, 3] }, carries: true },
    halo: { shape: sphere(0.5), zone: { tags: ['ball', 'coin'] }, data: { count: 0 } },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    wall: { kind: 'wall', position: [0, 1.25, -2.5] },
    red: { kind: 'ball', position: [0.5, 0.08, -1] },
    blue: { kind: 'ball', parent: 'tray', socket: 'top' },
    crate: { kind: 'crate', position: [-1, 0.15, -1] },
    tray: { kind: 'tray', position: [1, 1, -1] },
    mint: { kind: 'mint', position: [0, 1.2, -1.5] },
    drawer: { kind: 'drawer', position: [-1.5, 1, 0] },
    lever: { kind: 'lever', position: [1.5, 1.2, 0] },
    lamp: { kind: 'lamp', position: [-0.5, 1.3, -1.2] },
    shelf: { kind: 'shelf', position: [-0.6, 1.2, -0.1] },
    bat1: { kind: 'bat', position: [0.6, 1.2, 0.4] },
    bat2: { kind: 'bat', position: [-0.8, 1.2, 0.6] },
    drone: { kind: 'drone', position: [2, 2, -4] },
    pen: { kind: 'pen', position: [0, 0.7, -0.9] },
    ferry: { kind: 'ferry', position: [-1.5, 0, 1.9] },
    halo: { kind: 'halo', parent: 'tray', position: [0, 0, 0] },
  },
  holsters: { hip: { position: [0.25, -0.6, 0], radius: 0.2, accepts: ['ball', 'coin'] } },
  spawns: [
    [0, 0, 0],
    [1, 0, 1],
    [-1, 0, 1],
  ],
  data: { minted: 0, melted: 0, rung: 0, said: '', errands: 0 },
  playerBody: {},
  playerData: { presses: 0 },
  voice: { range: 1000, maxVoices: 16 },
  playerPrivate: { mark: '', asked: 0 },
  messages: { toServer: { say: { text: 'string' }, fire: { direction: 'vec3' } }, questions: { count: {} } },
  // Short, so that a minute holds several of each.
  limits: { idleTimeoutMs: 5000, awayTimeoutMs: 8000 },
});
export type Yard = typeof world;

/** The same yard under another hash, as a deploy brings. */
export function nextWorld({ definition, limits }: Yard): Yard {
  const changed = { ...definition, limits: { ...definition.limits, maxObjects: limits.maxObjects + 1 } };
  return defineWorld(changed) as unknown as Yard;
}

/** The rules keep the left hand of a player with an odd count of presses to these. */
export const LEFT_TAGS: readonly string[] = ['ball', 'mint'];

export function zonesIn({ objects }: ServerRoom<Yard>, { definition }: World): 'pen'[] {
  return [...objects.values()].filter(({ kind }) => definition.kinds[kind]?.zone).map(({ id }) => id as 'pen');
}

export function idsInside(room: Pick<Room<Yard>, 'inside'>, zone: 'pen') {
  const { players, objects } = room.inside(zone);
  return [...players, ...objects].map(({ id }) => id).sort();
}

/** Players change team as they press things. */
export function onOneTeam(...[a, b]: { data: { presses: number } }[]): boolean {
  return Number(a?.data.presses) % 2 === Number(b?.data.presses) % 2;
}

export function coinsIn(room: ServerRoom<Yard>) {
  return [...room.objects.values()].filter(({ kind }) => kind === 'coin');
}

/** Every change leaves a count behind, so that a lost or doubled one shows. `audit` is called whenever a rule runs. */
export function gameRules(audit: (room: ServerRoom<Yard>) => void, ticks: boolean, played: World = world): Rules<Yard> {
  const { messages, playerPrivate } = played.definition;
  return defineRules(world, {
    // A world may leave its data for the rules to set.
    onStart: (room) => room.setData({ ...world.definition.data, ...(room.data as object) }),
    onJoin: (_room, { player }) => player.setData({ presses: player.data.presses ?? 0 }),
    canHear: (_room, { listener, speaker }) => onOneTeam(listener, speaker),
    onInteract(room, { object, player }) {
      player.setMuted(player.data.presses % 3 === 1);
      player.setData({ presses: player.data.presses + 1 });
      player.setTags('left', player.data.presses % 2 === 1 ? LEFT_TAGS : null);
      if (object.kind === 'coin') return object.destroy();
      const coins = coinsIn(room);
      if (coins.length >= MAX_COINS) coins[0]?.destroy();
      const coin = room.spawn('coin', { position: [room.random() - 0.5, 1, -1.2] });
      room.setData({ minted: room.data.minted + 1 });
      room.setTimer(coin.id, 4000 * room.random());
    },
    onDestroy(room, { object }) {
      if (object.kind === 'coin') room.setData({ melted: room.data.melted + 1 });
    },
    onTimer: (room) => room.setData({ rung: room.data.rung + 1 }),
    onStateChange(_room, { object }) {
      if (object.kind === 'lever' || object.kind === 'lamp') object.setData({ flips: object.data.flips + 1 });
    },
    onEnter: (_room, { zone }) => zone.setData({ count: Number(zone.data.count ?? 0) + 1 }),
    onExit: (_room, { zone }) => zone.setData({ count: Number(zone.data.count ?? 0) - 1 }),
    messages: {
      ...(messages?.toServer && {
        say(room, { payload }) {
          room.setData({ said: payload.text }, { transient: true });
          if (messages.toClient) (room as unknown as ServerRoom).broadcast('heard', payload);
        },
      }),
    },
    answers: {
      ...(messages?.questions && {
        count(_room, { player }) {
          if (!playerPrivate) return 0;
          player.setPrivate({ asked: player.private.asked + 1 });
          return player.private.asked;
        },
      }),
    },
    canAttach: (_room, { object, parent }) => parent?.id !== 'shelf' || object.id === 'red',
    onStrike: (_room, event) => auditStrike(event as never, played),
    onGrab: audit,
    onGripEnd: audit,
    onRest: audit,
    onRelease: audit,
    onAttach: audit,
    onUseStart: audit,
    onLeave: audit,
    onResume: audit,
    // A tick rule keeps the room awake after messages and timers, so some runs go without.
    ...(ticks ? { onTick: audit } : {}),
  });
}
