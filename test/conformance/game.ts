import { box, defineRules, defineWorld, sphere } from 'handhold';

const PARKED = [0, 1.6, 20];

/** Everyone spawns at the origin, in reach of the table. */
export const world = defineWorld({
  kinds: {
    floor: { shape: box(60, 0.2, 60) },
    table: { shape: box(2, 1, 0.6) },
    screen: { shape: box(1, 3, 0.1) },
    cup: { shape: box(0.1, 0.1, 0.1), body: { mass: 0.2 }, grab: {} },
    // With no body, it stays where it is left.
    lamp: { shape: sphere(0.05), solid: false, grab: {}, target: {} },
    switch: {
      shape: box(0.1, 0.1, 0.1),
      solid: false,
      use: { state: 'off', holdMs: 200, actions: { off: { next: 'on', durationMs: 100 }, on: { next: 'off' } } },
    },
    crank: {
      shape: box(0.1, 0.1, 0.1),
      solid: false,
      use: { state: 'slack', actions: { slack: { next: 'wound', durationMs: 600_000 } } },
    },
    bat: { shape: box(0.4, 0.02, 0.4), grab: { points: { middle: {} } }, strike: { hits: ['ball'] } },
    ball: { shape: sphere(0.03), body: { mass: 0.01, restitution: 0.5, gravityScale: 0 } },
    lift: { shape: box(2, 0.1, 2), handle: { type: 'slider', axis: [0, 1, 0], range: [0, 5] }, carries: true },
    goal: { shape: box(1, 0.05, 1), zone: { tags: ['ball'], players: false } },
    drone: { shape: sphere(0.3), solid: false, target: {} },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [0, 0.5, -0.6] },
    cup: { kind: 'cup', position: [0.3, 1.05, -0.5] },
    relic: { kind: 'cup', position: [-0.3, 1.05, -0.5] },
    farCup: { kind: 'cup', position: [25, 0.05, 0] },
    lamp: { kind: 'lamp', position: [0.4, 1.5, -0.1] },
    switch: { kind: 'switch', position: [-0.2, 1.5, -0.8] },
    farSwitch: { kind: 'switch', position: [-2, 1.5, -8] },
    crank: { kind: 'crank', position: [0.3, 1.4, -0.9] },
    left: { kind: 'drone', position: [-5, 1.6, -10] },
    middle: { kind: 'drone', position: [0, 1.6, -10] },
    right: { kind: 'drone', position: [3, 1.6, -10] },
    friend: { kind: 'drone', position: [-3, 1.6, -10] },
    bat: { kind: 'bat', position: [0.8, 1.2, 0.6] },
    ball: { kind: 'ball', position: [0.8, 1.3, 0.6] },
    lift: { kind: 'lift', position: [-6, 0.05, 6] },
    goal: { kind: 'goal', position: [0.8, 2, 0.6] },
    screen: { kind: 'screen', position: PARKED },
  },
  lock: { players: false, graceMs: 300 },
  // On a busy machine frames can be seconds late, which is not what these scenarios are about.
  limits: { poseTimeoutMs: 30_000 },
  playerBody: {},
  data: { robot: '', shot: '' },
  messages: {
    toServer: {
      cover: {},
      destroy: { id: 'string' },
      robotGrabs: { hand: 'string' },
      robotDrops: {},
      fire: {},
      raise: {},
    },
  },
});

export const rules = defineRules(world, {
  canGrab: (_room, { object }) => object.id !== 'relic',
  canLock: (_room, { target }) => target.id !== 'friend',
  messages: {
    cover: (room) => room.objects.get('screen').move({ position: [0, 1.6, -5] }),
    destroy: (room, { payload }) => room.objects.get(payload.id).destroy(),
    raise: (room) => room.objects.get('lift').setTravel(5, 500),
    fire(room, { player }) {
      const hit = room.castShot(player, player.head.position, [0, 0, 1]);
      room.setData({ shot: `${hit?.player?.id} ${hit?.part}` });
    },
    robotGrabs(room, { payload: { hand } }) {
      const robot = room.addNpc('robot');
      robot.setPose({ [hand]: room.objects.get('lamp') });
      const answer = robot.hands[hand].grab('lamp');
      room.setData({ robot: answer.ok ? robot.id : answer.reason });
    },
    robotDrops: (room) => room.addNpc('robot').hands.right.release(),
  },
});
