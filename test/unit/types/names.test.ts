import {
  box,
  chain,
  defineRules,
  defineWorld,
  type Json,
  type Player,
  type PlayerId,
  type RoomObject,
  type ServerObject,
  type ServerRoom,
  type ServerStep,
  type Step,
  sphere,
  typed,
} from 'handhold';
import { joinRoom, type PoseInput, type Room } from 'handhold/client';
import { simulate } from 'handhold/testing';
import { expect, expectTypeOf, test } from 'vitest';

// test/package/types.test.ts compiles this file: an expected error that does not occur is itself an error.

const world = defineWorld({
  kinds: {
    floor: { shape: box(20, 0.2, 20) },
    ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {}, data: { bounces: 0 } },
    crate: { shape: box(0.4, 0.4, 0.4), body: { mass: 4 }, grab: { hands: 2, mode: 'physics' } },
    lever: {
      shape: box(0.1, 0.3, 0.1),
      use: { state: 'up', holdMs: 0, actions: { up: { next: 'down' }, down: { next: 'up' } } },
    },
    drone: { shape: sphere(0.3), target: {} },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    ball: { kind: 'ball', position: [0, 1, -1] },
    lever: { kind: 'lever', position: [3, 1, 0] },
    drone: { kind: 'drone', position: [0, 3, -5] },
  },
  spawns: [[0, 0, 0]],
  limits: { maxPlayers: 16 },
  messages: { toServer: { chat: { text: 'string' } } },
});

async function client(id: PlayerId, head: PoseInput, left: PoseInput | null, right: PoseInput | null) {
  const room = await joinRoom(world, 'wss://example.com/rooms/lobby', { name: 'Ann' });
  await joinRoom(world, '/rooms/lobby', { ticket: async () => 'fresh' });
  room.setPose({ head, left, right });
  room.setPose({ head: { position: new Float32Array(3), rotation: new Float32Array(4) } });
  room.update();
  const answer = await room.hands.right.grab('ball');
  if (answer.ok) room.objects.get(answer.target);
  else expectTypeOf(answer.reason).toExtend<string>();
  room.hands.right.release({ linear: [0, 1, 0], angular: [0, 0, 0] });
  await room.teleport([4, 0, 2]);
  await room.use('lever');
  await room.lock('drone');
  expectTypeOf(room.players.get(id)?.name).toEqualTypeOf<string | undefined>();
  expectTypeOf(room.objects.get('ball')?.kind).toEqualTypeOf<'ball' | undefined>();
  expectTypeOf(room.objects.get('ball')?.data.bounces).toEqualTypeOf<number | undefined>();
  expectTypeOf(room.objects.get('ball')?.heldBy).toEqualTypeOf<PlayerId | null | undefined>();
  room.on('rejected', ({ reason }) => reason === 'Claimed');
  room.on('moved', ({ position }) => position[0]);
  room.send('chat', { text: 'hello' });

  // Helpers that suit any game take the plain types.
  expectTypeOf(room).toExtend<Room>();
  expectTypeOf(room.me).toExtend<Player>();
  expectTypeOf(room.objects.get('ball')!).toExtend<RoomObject>();

  // A lookup takes whatever another part of the API gives, and ids that were kept as data.
  room.objects.get(room.me.lockTarget);
  room.players.get(room.objects.get('ball')!.heldBy);
  room.players.has(String(room.data.winner));
  const kept = room.objects.get(String(room.data.prize));
  if (kept?.kind === 'ball') expectTypeOf(kept.data.bounces).toEqualTypeOf<number>();

  // @ts-expect-error no such object
  room.hands.right.grab('bal');
  // @ts-expect-error no such object
  room.use('leaver');
  // @ts-expect-error no such object
  room.lock('drones');
  // @ts-expect-error no such state
  if (room.objects.get('lever')?.state === 'dwn') room.leave();
  // @ts-expect-error a kind is not an object
  room.objects.get('crate');
  // @ts-expect-error a player is not an object
  room.hands.right.grab(id);
  // @ts-expect-error an object is not a player
  room.hands.right.offer('ball');
  // @ts-expect-error no such object
  if (room.hands.right.held === 'bal') room.leave();
  // @ts-expect-error no such object or player
  if (room.me.lockTarget === 'drones') room.leave();
  // @ts-expect-error no such source
  room.hands.gaze.grab();
  // @ts-expect-error no such event
  room.on('rejectd', () => {});
  // @ts-expect-error no such reason
  room.on('rejected', ({ reason }) => reason === 'Taken');
  // @ts-expect-error the wrong type of field
  room.send('chat', { text: 3 });
  // @ts-expect-error a drawn pose is read-only
  room.me.head.position[0] = 1;
}

function rules() {
  expectTypeOf<ServerRoom<typeof world>>().toExtend<ServerRoom>();
  expectTypeOf<ServerObject<typeof world, 'ball'>>().toExtend<ServerObject>();
  expectTypeOf<ServerObject<typeof world>>().toExtend<RoomObject<typeof world>>();
  expectTypeOf<Step<typeof world>>().toExtend<ServerStep<typeof world>>();
  return defineRules(world, {
    onGrab(room, { object }) {
      if (object.kind === 'ball') object.setData({ bounces: object.data.bounces + 1 });
      room.objects.get(room.spawn('crate', { position: [0, 1, 0] }).id);
      // @ts-expect-error no such kind
      expect(() => room.spawn('crat', { position: [0, 1, 0] })).toThrow('crat');
      // @ts-expect-error no such kind
      if (object.kind === 'bal') object.destroy();
      // @ts-expect-error no such object
      if (object.id === 'bal') object.destroy();
    },
  });
}

test('a typo in a world fails to compile, and is also caught when it runs', () => {
  const kinds = { ball: { shape: sphere(1) } };
  // @ts-expect-error no such kind
  expect(() => defineWorld({ kinds, objects: { a: { kind: 'bal', position: [0, 0, 0] } } })).toThrow('objects.a.kind');
  expect(() =>
    // @ts-expect-error no such object
    defineWorld({ kinds, objects: { a: { kind: 'ball', position: [0, 0, 0], parent: 'b' } } }),
  ).toThrow('objects.a.parent');
});

test('ids and kinds are inferred from the world, for clients, rules and the simulator', async () => {
  expectTypeOf(client).returns.resolves.toBeVoid();
  const sim = await simulate(world, { rules: rules(), seed: 1 });
  const ann = await sim.join({ latencyMs: 50, jitterMs: 10 });
  await sim.run(1500);
  ann.setPose({ head: ann.me.head, right: { position: [0, 1, -0.5], rotation: [0, 0, 0, 1] } });
  expect(await sim.settle(ann.hands.right.grab('ball'))).toEqual({ ok: true, target: 'ball' });
  expect(sim.server.objects.get('ball')?.data.bounces).toBe(1);
  // @ts-expect-error no such object
  expect(sim.server.objects.get('bal')).toBeUndefined();
  sim.dispose();
});

test('typed gives a key of data its exact type, and leaves its value alone', () => {
  type Team = 'red' | 'blue';
  const match = defineWorld({
    kinds: { flag: { shape: sphere(1), data: { team: typed<Team>('red') } } },
    objects: { flag: { kind: 'flag', position: [0, 0, 0] } },
    data: { lead: typed<{ team: Team } | null>(null), wins: typed<Team[]>([]), cast: 'red' as Team, any: null },
    playerData: { kit: { team: typed<Team | null>(null), ready: typed<boolean>(false) } },
  });
  defineRules(match, {
    onJoin(room, { player }) {
      expectTypeOf(room.data.lead).toEqualTypeOf<{ team: Team } | null>();
      expectTypeOf(room.data.wins).toEqualTypeOf<Team[]>();
      expectTypeOf(room.data.cast).toEqualTypeOf<string>();
      expectTypeOf(room.objects.get('flag')!.data.team).toEqualTypeOf<Team>();
      expectTypeOf(player.data.kit.team).toEqualTypeOf<Team | null>();
      expectTypeOf(player.data.kit.ready).toEqualTypeOf<boolean>();
      room.setData(match.definition.data);
      room.setData({ lead: { team: 'blue' }, any: 1 });
      // @ts-expect-error There is no such team.
      room.setData({ lead: { team: 'green' } });
    },
  });
  expect(match.definition.data).toEqual({ lead: null, wins: [], cast: 'red', any: null });
});

test('data whose first value is `any` is read as JSON', () => {
  const loose = defineWorld({ kinds: {}, objects: {}, data: { level: JSON.parse('1') } });
  expectTypeOf<Room<typeof loose>['data']['level']>().toExtend<Json>();
});

test('a chain that hangs from the room names only its own links', () => {
  const rope = chain('link', { start: [0, 2, 0], end: [0, 1, 0], links: 2, from: null });
  const hung = defineWorld({ kinds: rope.kinds, objects: rope.objects, joints: rope.joints });
  expectTypeOf<keyof typeof hung.definition.objects>().toEqualTypeOf<'link1' | 'link2'>();
});
