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

/** A paddle that stands on its handle and faces along the table is easy to click. */
const UPRIGHT = [0.5, 0.5, -0.5, 0.5] as const;

/** Where each end's player stands, and where their paddle waits. */
export const PLACES = {
  red: {
    stand: { position: [0, 0, 2.1], rotation: [0, 0, 0, 1] },
    rack: { position: [0.5, 0.95, 1], rotation: UPRIGHT },
  },
  blue: {
    stand: { position: [0, 0, -2.1], rotation: [0, 1, 0, 0] },
    rack: { position: [-0.5, 0.95, -1], rotation: UPRIGHT },
  },
} as const;

export const world = defineWorld({
  kinds: {
    floor: { shape: box(14, 0.2, 14) },
    table: { shape: box(TABLE.width, 0.04, TABLE.length), surface: { friction: 0.2, restitution: 0.9 } },
    base: { shape: box(1, 0.72, 1.6) },
    net: { shape: box(1.83, 0.1525, 0.01), surface: { restitution: 0.1 } },
    // The blade faces the way that the palm does, and the handle runs through the fist.
    paddle: {
      shape: compound([
        { shape: cylinder(0.09, 0.012), rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] },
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
    table: { kind: 'table', position: [0, TABLE.height - 0.02, 0] },
    base: { kind: 'base', position: [0, 0.36, 0] },
    net: { kind: 'net', position: [0, TABLE.height + 0.076, 0] },
    red: { kind: 'paddle', ...PLACES.red.rack },
    blue: { kind: 'paddle', ...PLACES.blue.rack },
    ball: { kind: 'ball', position: [0, TABLE.height + 0.02, 0.1] },
  },
  data: {
    score: { red: 0, blue: 0 },
    server: typed<End>('red'),
    winner: typed<End | null>(null),
    /** The ball is in the air for a serve. */
    tossed: false,
    /** Null between points. */
    rally: typed<Rally | null>(null),
    leaders: typed<Leader[]>([]),
  },
  playerData: { end: typed<End | null>(null) },
  messages: { toClient: { call: { text: 'string' } } },
  voice: {},
  // Nobody else may take a paddle, so a stall need not drop it.
  limits: { maxPlayers: 2, poseTimeoutMs: 5000 },
});
