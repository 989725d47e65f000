import { box, compound, cylinder, defineWorld, sphere, typed } from 'handhold';

/** An end of the table. Its paddle has the same id. */
export type End = 'red' | 'blue';
export const ENDS = ['red', 'blue'] as const;
export const opposite = (end: End): End => (end === 'red' ? 'blue' : 'red');

/** `landed` says whether the last stroke has bounced on the receiver's half. */
export type Rally = { hitter: End; strokes: number; landed: boolean };
export type Leader = { name: string; wins: number };

/** The table lies along Z, with the net at 0 and red's end towards +Z. */
export const TABLE = { width: 1.525, length: 2.74, height: 0.76 };
export const HALL = { width: 8, length: 9, height: 4.4 };
/** How long a match waits for a player whose connection is down. */
export const WAIT_SECONDS = 20;

const { SQRT1_2 } = Math;

/** Where each end's player stands, and where their paddle lies. */
export const PLACES = {
  red: {
    stand: { position: [0, 0, 2.1], rotation: [0, 0, 0, 1] },
    rack: { position: [0.35, 0.771, 1.05], rotation: [0, 0, SQRT1_2, SQRT1_2] },
  },
  blue: {
    stand: { position: [0, 0, -2.1], rotation: [0, 1, 0, 0] },
    rack: { position: [-0.35, 0.771, -1.05], rotation: [SQRT1_2, SQRT1_2, 0, 0] },
  },
} as const;

export const world = defineWorld({
  kinds: {
    floor: { shape: box(HALL.width, 0.2, HALL.length) },
    walls: {
      shape: compound(
        [-1, 1].flatMap((side) => [
          { shape: box(HALL.width, HALL.height, 0.2), position: [0, 0, side * (HALL.length / 2 + 0.1)] },
          { shape: box(0.2, HALL.height, HALL.length), position: [side * (HALL.width / 2 + 0.1), 0, 0] },
        ]),
      ),
    },
    table: { shape: box(TABLE.width, 0.04, TABLE.length), surface: { friction: 0.2, restitution: 0.9 } },
    legs: {
      shape: compound(
        [-0.6, 0.6].flatMap((x) => [-1, 1].map((z) => ({ shape: box(0.06, 0.72, 0.06), position: [x, 0, z] }))),
      ),
    },
    net: { shape: box(1.83, 0.1525, 0.01), surface: { restitution: 0.1 } },
    // The blade faces the way that the palm does, and the handle runs through the fist.
    paddle: {
      shape: compound([
        { shape: cylinder(0.09, 0.012), rotation: [0, 0, SQRT1_2, SQRT1_2] },
        { shape: box(0.022, 0.03, 0.1), position: [0, 0, 0.13] },
      ]),
      grab: { points: { handle: { position: [0, 0, 0.13] } } },
      interact: true,
      strike: { hits: ['ball'] },
      surface: { friction: 0.8 },
    },
    ball: { shape: sphere(0.02), body: { mass: 0.0027, restitution: 0.9, drag: 0.13, magnus: 0.004 } },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    walls: { kind: 'walls', position: [0, HALL.height / 2, 0] },
    table: { kind: 'table', position: [0, TABLE.height - 0.02, 0] },
    legs: { kind: 'legs', position: [0, 0.36, 0] },
    net: { kind: 'net', position: [0, TABLE.height + 0.076, 0] },
    red: { kind: 'paddle', ...PLACES.red.rack },
    blue: { kind: 'paddle', ...PLACES.blue.rack },
    ball: { kind: 'ball', position: [0.15, TABLE.height + 0.02, 0.5] },
  },
  data: {
    score: { red: 0, blue: 0 },
    server: typed<End>('red'),
    winner: typed<End | null>(null),
    /** The ball is in the air for a serve. */
    tossed: false,
    /** Null between points. */
    rally: typed<Rally | null>(null),
    /** How the last match ended. It stays while the next is played. */
    result: '',
    /** How many matches this room has stored. Pages fetch the leaderboard when it changes. */
    recorded: 0,
  },
  playerData: { end: typed<End | null>(null) },
  // A call is the referee's word on a point or a match.
  messages: { toClient: { call: { text: 'string' }, notice: { text: 'string' } } },
  voice: {},
  // Nobody else may take a paddle, so a stall need not drop it.
  limits: { maxPlayers: 2, poseTimeoutMs: 5000, awayTimeoutMs: WAIT_SECONDS * 1000 },
});
