import { createRoot, extend, type RootState, useThree } from '@react-three/fiber';
import { box, defineWorld, sphere } from 'handhold';
import type { Room } from 'handhold/client';
import { hostRoom } from 'handhold/local';
import {
  RoomScene,
  type RoomVisit,
  useObject,
  useObjects,
  usePlayer,
  usePlayers,
  useRoom,
  useRoomData,
  useRoomEvent,
  useRoomValue,
  useWatchedRoom,
} from 'handhold/react';
import { replayRoom } from 'handhold/replay';
import { simulateRooms } from 'handhold/testing';
import type { RoomView, WatchedView } from 'handhold/three';
import { act, createElement as h, StrictMode } from 'react';
import * as THREE from 'three';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { at, expectNear } from '../../scenarios/support.ts';

// react-three-fiber's renderer needs no DOM. Addresses are the names of simulated rooms.
const network = vi.hoisted(() => ({ dial: null }));
vi.mock('../../../client-sdk/join.ts', () => ({ joinRoom: (...given) => network.dial('join', ...given) }));
vi.mock('../../../client-sdk/watch.ts', async (original) => ({
  ...(await original<object>()),
  watchRoom: (...given) => network.dial('watch', ...given),
}));
extend(THREE as never);
Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });

const definition = {
  kinds: { floor: { shape: box(20, 0.2, 20) }, orb: { shape: sphere(0.1), grab: {}, data: { charge: 0 } } },
  objects: { floor: { kind: 'floor', position: [0, -0.1, 0] }, orb: { kind: 'orb', position: [0, 1.6, -0.7] } },
  data: { round: 1, teams: { red: 0 } },
  playerData: { score: 0 },
  messages: { toClient: { greet: {} } },
} as const;
const world = defineWorld(definition);
const other = defineWorld({ ...definition, data: { round: 7, teams: { red: 0 } } });
const rules = { onJoin: (_room, { player }) => player.send('greet', {}) };

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(async () => {
  await act(async () => root.render(null));
  vi.runAllTimers();
  vi.useRealTimers();
});

let root: ReturnType<typeof createRoot>;

async function open() {
  const sim = await simulateRooms({ a: { world, rules }, b: { world }, c: { world: other } });
  const dials = [];
  const waiting = [];
  network.dial = (how, given, name, options) =>
    new Promise((resolve, reject) => {
      dials.push(options);
      const { resumeToken } = options;
      waiting.push(() => sim.rooms[name][how]({ world: given, name: options.name, resumeToken }).then(resolve, reject));
    });
  const page = new EventTarget();
  const canvas = Object.assign(new EventTarget(), {
    style: {},
    ownerDocument: { defaultView: page },
    getBoundingClientRect: () => ({ left: 0, top: 0, width: 200, height: 100 }),
  });
  const headset = new THREE.ArrayCamera();
  const xr = Object.assign(new EventTarget(), { isPresenting: false, getCamera: () => headset });
  const gl = { domElement: canvas, xr, render() {}, setSize() {}, setPixelRatio() {} };
  root = createRoot(canvas as never);
  await root.configure({
    gl: gl as never,
    frameloop: 'never',
    dpr: 1,
    size: { width: 200, height: 100, top: 0, left: 0 },
  });
  let three: RootState;
  function Probe() {
    three = useThree();
    return null;
  }
  async function run(ms = 200) {
    await act(async () => {
      for (const dial of waiting.splice(0)) await dial();
    });
    for (let done = 0; done < ms; done += 50) {
      await act(async () => {
        await sim.run(50, (nowMs) => three.advance(nowMs));
        vi.advanceTimersByTime(50);
      });
    }
  }
  const mount = (element) => act(async () => void root.render(h(StrictMode, null, h(Probe), element)));
  return {
    ...{ sim, dials, headset, run, mount },
    three: () => three,
    seats: (name) => [...sim.rooms[name].server.players.values()].map(({ id, name }) => `${id} ${name}`),
    async show(element) {
      await mount(element);
      await run();
    },
    async click() {
      const mouse = { clientX: 100, clientY: 50, button: 0 };
      for (const [target, type] of [
        [page, 'pointermove'],
        [canvas, 'pointerdown'],
        [page, 'pointerup'],
      ] as const) {
        target.dispatchEvent(Object.assign(new Event(type), mouse));
        await run(100);
      }
    },
  };
}

let visit: RoomVisit<Room<typeof world>>;
function Game({ to = 'a', given = world, use = useRoom, draw = (_room) => null, ...options }) {
  visit = use(given, to, options);
  return draw(visit.room);
}

test('StrictMode, a remount, a world that is evaluated again and a second component all share one seat', async () => {
  const { show, seats, dials, run } = await open();
  const heard = vi.fn();
  function Listener({ room }) {
    useRoomEvent(room, 'message', heard);
    return null;
  }
  await show(h(Game, { ticket: () => 'a', draw: (room) => room && h(Listener, { room }) }));
  const { room } = visit;
  expect(heard).toHaveBeenCalledTimes(1);
  const again = { given: defineWorld(definition), ticket: () => 'b', resumeToken: room.resumeToken };
  await show([1, 2].map((key) => h(Game, { key, ...again })));
  await run(500);
  expect(visit).toMatchObject({ status: 'connected', error: null });
  expect(visit.room).toBe(room);
  expect([dials.length, dials[0].ticket(), seats('a').length]).toEqual([1, 'b', 1]);
  await show(null);
  await run(300);
  expect(seats('a')).toEqual([]);
});

test('a new address or name leaves first, null stays out, and a join that is overtaken leaves no ghost', async () => {
  const { show, mount, seats, dials, run } = await open();
  await show(h(Game, { to: null }));
  expect([visit.status, dials.length]).toEqual(['idle', 0]);
  await show(h(Game, { name: 'Ann' }));
  const first = visit.room;
  await mount(h(Game, { name: 'Bea' }));
  expect([first.status, visit.status, visit.room]).toEqual(['closed', 'joining', null]);
  await show(h(Game, { to: 'b', name: 'Bea' }));
  expect(dials.map(({ signal }) => signal.aborted)).toEqual([true, true, false]);
  await run();
  expect([seats('a'), seats('b')]).toEqual([[], [`${visit.room.me.id} Bea`]]);
});

test('a refusal, a drop and a kick are values, and rejoin or an edited world comes back', async () => {
  const { sim, show, run, dials } = await open();
  await show(h(Game, { given: other }));
  expect(visit).toMatchObject({ room: null, status: 'closed', error: { name: 'JoinError' } });
  await show(h(Game));
  const { room } = visit;
  sim.rooms.a.link(room).cut(300);
  await run(100);
  expect(visit.status).toBe('reconnecting');
  await run(2000);
  expect(visit.status).toBe('connected');
  sim.rooms.a.server.players.get(room.me.id).kick('out');
  await run();
  expect(visit).toMatchObject({ status: 'closed', error: { reason: 'Kicked' } });
  await act(async () => visit.rejoin());
  await run();
  expect(visit).toMatchObject({ status: 'connected', error: null });

  const { resumeToken } = visit.room;
  const id = visit.room.me.id;
  // The room takes the edited world, as it would after a deploy.
  const dial = network.dial;
  network.dial = (how, _edited, ...rest) => dial(how, world, ...rest);
  await show(h(Game, { given: other }));
  expect([dials.at(-1).resumeToken, visit.status, visit.room.me.id]).toEqual([resumeToken, 'connected', id]);
  await act(async () => visit.room.leave());
  expect(visit).toMatchObject({ status: 'closed', error: null });
});

test('each hook renders again for its own changes, and none for a pose unless asked', async () => {
  const { sim, show, run } = await open();
  const hooks = {
    data: useRoomData,
    players: usePlayers,
    me: (room) => usePlayer(room),
    orbs: (room) => useObjects(room, 'orb'),
    orb: (room) => useObject(room, 'orb'),
    place: (room) => useRoomValue(room, ({ objects }) => objects.get('orb')?.position),
  };
  const values: Record<string, never> = {};
  const rendered = new Set();
  function Reader({ room, name }) {
    values[name] = hooks[name](room);
    rendered.add(name);
    return null;
  }
  await show(h(Game, { draw: (room) => Object.keys(hooks).map((name) => h(Reader, { key: name, name, room })) }));
  const { server } = sim.rooms.a;
  async function after(change) {
    rendered.clear();
    await act(async () => void (await change()));
    await run(300);
    return [...rendered].sort();
  }
  const { teams } = values.data;
  expect(await after(() => server.setData({ round: 2 }))).toEqual(['data']);
  expect(values.data).toEqual({ round: 2, teams: { red: 0 } });
  expect(values.data.teams).toBe(teams);
  expect(await after(() => server.players.get(visit.room.me.id).setData({ score: 3 }))).toEqual(['me', 'players']);
  const [mine] = values.players;
  let bob: Room<typeof world>;
  expect(
    await after(async () => {
      bob = await sim.rooms.a.join();
    }),
  ).toEqual(['players']);
  expect(values.players[0]).toBe(mine);
  expect(await after(() => bob.setPose({ head: at([0, 1.6, 0]), right: at([0, 1.6, -0.7]) }))).toEqual([]);
  expect(await after(() => void bob.hands.right.grab('orb'))).toEqual(expect.arrayContaining(['orb', 'orbs']));
  expect(await after(() => bob.setPose({ head: at([0, 1.6, 0]), right: at([0.3, 1.6, -0.7]) }))).toEqual(['place']);
  expectNear(values.place, [0.3, 1.6, -0.7]);
  // An offer has no event.
  expect(await after(() => void bob.hands.right.offer())).toEqual(['orb', 'orbs']);
  expect(values.orb).toMatchObject({ heldBy: bob.me.id, offeredTo: 'anyone', data: { charge: 0 } });
  expect(await after(() => server.spawn('orb', { position: [2, 1, 0] }))).toEqual(['orbs']);
  await after(() => server.objects.get('orb').destroy());
  expect([values.orb, values.orbs.length]).toEqual([undefined, 1]);
});

test('a selector may read the clock', async () => {
  const { show, run } = await open();
  let nowMs = 0;
  function Clock({ room }) {
    nowMs = useRoomValue(room, (joined) => joined.nowMs);
    return null;
  }
  await show(h(Game, { draw: (room) => h(Clock, { room }) }));
  const before = nowMs;
  await run(500);
  expect(nowMs - before).toBeCloseTo(500, -2);
});

let view: RoomView & WatchedView;
function keep(given) {
  view = given;
}
const scene = (props) => (room) => h(RoomScene, { room, avatar: () => ({}), ref: keep, ...props });
const named = { orb: ({ heldBy }) => h('mesh', { name: heldBy ? 'held' : 'free' }) };

test('JSX follows its object, and a grip outlasts a remount and new options', async () => {
  const { sim, show, run, click, three, headset } = await open();
  const { server } = sim.rooms.a;
  const origin = new THREE.Group().add(headset);
  await show(h(Game, { draw: scene({ meshes: named }) }));
  const first = view;
  expectNear(three().scene.getObjectByName('free').getWorldPosition(new THREE.Vector3()).toArray(), [0, 1.6, -0.7]);
  expect(view.meshOf('floor').isMesh).toBe(true);
  await click();
  expect(view.meshOf('orb').children[0].name).toBe('held');

  const onButton = vi.fn();
  await show(h(Game, { key: 'edited', draw: scene({ meshes: { orb: h('mesh', { name: 'edited' }) }, onButton }) }));
  expect(view).toBe(first);
  expect(view.meshOf('orb').children.map(({ name }) => name)).toEqual(['edited']);
  await show(h(Game, { key: 'edited', draw: scene({ ropes: false }) }));
  expect(view).not.toBe(first);
  await run(2500);
  expect(view.meshOf('orb').isMesh).toBe(true);
  expect(server.objects.get('orb').heldBy).toBe(visit.room.me.id);

  await show(h(Game, { key: 'edited', draw: scene({ ropes: false, meshes: named }) }));
  const { id } = server.spawn('orb', { position: [2, 1, 0] });
  server.players.get(visit.room.me.id).teleport([3, 0, 3]);
  await run();
  expect(view.meshOf(id).children[0].name).toBe('free');
  expectNear(origin.position.toArray(), [3, 0, 3]);
  server.objects.get(id).destroy();
  await run();
  expect(three().scene.getObjectByName(id)).toBeUndefined();

  await show(h(Game, { key: 'edited' }));
  expect([view, three().scene.children, three().camera.parent]).toEqual([null, [], null]);
  await run(2500);
  expect(server.objects.get('orb').heldBy).toBeNull();
});

test('a watched room is shown too', async () => {
  const { show, seats } = await open();
  await show(h(Game, { use: useWatchedRoom, draw: scene({ meshes: named }) }));
  expect(visit.error).toBeNull();
  expect([visit.room.me, seats('a'), view.following]).toEqual([null, [], null]);
  expect(view.meshOf('orb').children[0].name).toBe('free');
});

test('a replay is shown, and the hooks follow it as it seeks', async () => {
  const { show, run } = await open();
  vi.useRealTimers();
  const host = await hostRoom(world);
  const id = host.server.startRecording();
  await host.recordings();
  await new Promise((later) => setTimeout(later, 20));
  host.server.setData({ round: 2 });
  host.leave();
  const replay = await replayRoom(await (await host.replay(id)).file(), { world });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  replay.paused = true;
  const rounds = new Set();
  function Player() {
    rounds.add(useRoomData(replay).round);
    return scene({ meshes: named })(replay);
  }
  await show(h(Player));
  expect([...rounds]).toEqual([1]);
  await act(() => replay.seek(Infinity));
  await run(50);
  expect([[...rounds], view.meshOf('orb').children[0].name]).toEqual([[1, 2], 'free']);
});

test('a transfer is followed into another world, with what the player holds', async () => {
  const { sim, show, run, click, seats } = await open();
  await show(h(Game, { worldOf: async (name) => (name === 'c' ? other : world), draw: scene({ meshes: named }) }));
  await click();
  const { server } = sim.rooms.a;
  server.transfer([server.players.get(visit.room.me.id)], 'c');
  await run(1500);
  expect(visit).toMatchObject({ status: 'connected', transferredTo: 'c', error: null });
  expect([visit.room.data.round, seats('a'), seats('c').length]).toEqual([7, [], 1]);
  expect(view.meshOf(visit.room.hands.right.held).children[0].name).toBe('held');
});
