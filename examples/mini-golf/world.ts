import {
  box,
  compound,
  cylinder,
  defineWorld,
  type JointDefinition,
  type ObjectDefinition,
  sphere,
  typed,
  type Vec3,
} from 'handhold';
import { build, CUP_RADIUS, LAWN, type Plan, ramp } from './course.ts';

export const BALL_RADIUS = 0.03;
export const ROPE = 2;
export const LOOKS = ['red', 'blue', 'gold', 'green'] as const;
export const TEE: Vec3 = [0, BALL_RADIUS, 0];

/** The rotation that turns something by this angle about +Y. */
export const turned = (angle: number) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];

/** Where those who wait for their turn stand, beside the hole. */
export const gallery = (seat: number) => ({
  position: [2.1 + seat * 0.2, LAWN, -0.9 - seat * 0.8],
  rotation: turned(1 + seat * 0.2),
});

// Every room has these, so a player's putter and card go with them in a transfer.
const everywhere = {
  kinds: {
    lawn: { shape: box(40, 0.2, 40), surface: { rolling: 0.5 } },
    putter: {
      shape: compound([
        { shape: box(0.01, 0.01, 0.9), position: [0, 0, -0.39] },
        { shape: box(0.03, 0.14, 0.05), position: [0, 0.04, -0.85] },
      ]),
      grab: { points: { grip: { rotation: [0.383, 0, 0, 0.924] } } },
      strike: { hits: ['ball'] },
      surface: { friction: 0.1, restitution: 0.6 },
    },
    ball: { shape: sphere(BALL_RADIUS), body: { mass: 0.046, restitution: 0.1, damping: 0.4 } },
  },
  holsters: {
    belt: { position: [0.27, -0.68, 0.1], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2], accepts: ['putter'] },
  },
  playerData: {
    look: typed<(typeof LOOKS)[number]>('red'),
    /** For each hole that they have finished, its strokes and the address of its recording. */
    card: typed<{ strokes: number; replay: string }[]>([]),
    /** On this hole so far, and where their ball lies. */
    strokes: 0,
    lie: typed<Vec3>(TEE),
  },
} as const;

export const clubhouse = defineWorld({
  ...everywhere,
  kinds: {
    ...everywhere.kinds,
    house: { shape: box(7, 3, 4) },
    post: { shape: box(0.5, 1.3, 0.16) },
    button: { shape: box(0.2, 0.2, 0.06), handle: { type: 'button', axis: [0, 0, -1], range: [0, 0.03] } },
    mat: { shape: cylinder(1.3, 1), zone: { tags: [] } },
  },
  objects: {
    lawn: { kind: 'lawn', position: [0, LAWN - 0.1, 0] },
    house: { kind: 'house', position: [0, LAWN + 1.5, -6] },
    mat: { kind: 'mat', position: [0, LAWN, -1] },
    startPost: { kind: 'post', position: [-0.4, LAWN + 0.65, -2.2] },
    start: { kind: 'button', position: [-0.4, 0.75, -2.06] },
    replayPost: { kind: 'post', position: [0.4, LAWN + 0.65, -2.2] },
    replay: { kind: 'button', position: [0.4, 0.75, -2.06] },
  },
  spawns: [0, 0.8, -0.8, 1.6].map((x) => ({ position: [x, LAWN, 0.5], rotation: turned(0) })),
  skipOccupiedSpawns: true,
  data: { parties: 0 },
  messages: { toClient: { news: { text: 'string' } } },
});

type Ground = 'lawn' | 'green' | 'sand' | 'water' | 'rail' | 'cup' | 'ball';
type Obstacle = 'mill' | 'sails' | 'gallows' | 'bob';

function hole(
  plan: Plan,
  obstacles: Record<string, ObjectDefinition<Obstacle>> = {},
  joints: Record<string, JointDefinition> = {},
) {
  const { cup, green, sand, water, rail } = build(plan);
  const objects: Record<string, ObjectDefinition<Obstacle | Ground>> = {
    lawn: { kind: 'lawn', position: [0, LAWN - 0.1, 0] },
    green: { kind: 'green', position: [0, 0, 0] },
    sand: { kind: 'sand', position: [0, 0, 0] },
    water: { kind: 'water', position: [0, 0, 0] },
    rail: { kind: 'rail', position: [0, 0, 0] },
    cup: { kind: 'cup', position: [cup[0], cup[1] - 0.09, cup[2]] },
    ball: { kind: 'ball', position: TEE },
    ...obstacles,
  };
  const world = defineWorld({
    ...everywhere,
    kinds: {
      ...everywhere.kinds,
      green: { shape: green, surface: { rolling: 0.07, restitution: 0.2 } },
      sand: { shape: sand, surface: { rolling: 0.4, restitution: 0 } },
      water: { shape: water, surface: { rolling: 1, restitution: 0 } },
      rail: { shape: rail, surface: { friction: 0.05, restitution: 0.75 } },
      cup: { shape: cylinder(CUP_RADIUS, 0.08), zone: { tags: ['ball'], players: false } },
      mill: {
        shape: compound([
          { shape: box(0.55, 0.3, 0.7), position: [-0.475, 0.15, 0] },
          { shape: box(0.55, 0.3, 0.7), position: [0.475, 0.15, 0] },
          { shape: box(0.8, 1.4, 0.7), position: [0, 1, 0] },
        ]),
        surface: { restitution: 0.6 },
      },
      sails: {
        shape: compound([{ shape: box(2.5, 0.26, 0.03) }, { shape: box(0.26, 2.5, 0.03) }]),
        handle: { type: 'wheel', axis: [0, 0, 1], motor: { speed: 0.6 } },
      },
      gallows: { shape: box(3.4, 0.12, 0.12) },
      bob: { shape: sphere(0.2), body: { mass: 6, restitution: 0.6, damping: 0 } },
    },
    objects,
    joints,
    // A mouse's putter has to reach the ball from far enough back to see the hole.
    limits: { maxOriginDistance: 1.9 },
    spawns: [0, 1, 2, 3].map(gallery),
    data: {
      turn: typed<string | null>(null),
      phase: typed<'new' | 'aiming' | 'rolling' | 'pause' | 'over' | 'closed'>('new'),
    },
    messages: { toClient: { news: { text: 'string' } } },
  });
  return { ...plan, cup, world };
}

export type Hole = ReturnType<typeof hole>;

export const holes: readonly [Hole, Hole, Hole] = [
  hole({
    title: 'The Bank',
    par: 2,
    map: ['......', '.O....', '......', '~~::..', '  ::..', '   ...', '   ...', '   ...', '   .T.', '   ...'],
    height: (x, z) => 0.3 * ramp(x - z, 3, 5.6),
  }),
  hole(
    {
      title: 'The Windmill',
      par: 3,
      map: [
        '~...:',
        '~.O.:',
        '.....',
        ':....',
        ' ... ',
        ' ... ',
        ' ... ',
        ' ... ',
        ' ... ',
        ' ... ',
        ' ... ',
        ' .T. ',
        ' ... ',
      ],
      height: (_x, z) => 0.04 * ramp(-z, 3.8, 4.75),
    },
    { mill: { kind: 'mill', position: [0, 0, -2.8] }, sails: { kind: 'sails', position: [0, 1.27, -2.38] } },
  ),
  hole(
    {
      title: 'The Pendulum',
      par: 3,
      map: [
        ':....',
        ':O...',
        '....:',
        '....:',
        '~...~',
        '~...~',
        '~...~',
        '~...~',
        ' ... ',
        ' ... ',
        ' ... ',
        ' .T. ',
        ' ... ',
      ],
      height: (_x, z) => 0.12 * ramp(-z, 0.6, 1.8) + 0.05 * ramp(-z, 3.4, 4.6),
    },
    {
      gallows: { kind: 'gallows', position: [0, 0.335 + ROPE, -2.7] },
      bob: { kind: 'bob', position: [0, 0.335, -2.7] },
    },
    { rope: { type: 'rope', from: 'gallows', to: 'bob', length: ROPE } },
  ),
];

/** Each party has rooms of its own: `hole-2-17` is the second hole of the seventeenth party. */
export const holeOf = (room: string): Hole | undefined => holes[Number(/^hole-(\d)-\d+$/.exec(room)?.[1]) - 1];
