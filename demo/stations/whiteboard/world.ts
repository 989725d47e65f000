import { box, compound, cylinder, type Vec3 } from 'handhold';
import { ALONG_Z, POINTING, turn } from '../parts.ts';

/** The middle of the board, which hangs on the east wall and faces the courtyard. */
export const BOARD: Vec3 = [5.96, 1.6, -4];
const FACING = turn([0, 1, 0], -90);
const LEDGE = BOARD[1] - 0.62;

/** The colour of each marker, by its id. */
export const INKS = { blackMarker: '#26344a', redMarker: '#e0432f', blueMarker: '#2468d8', greenMarker: '#259b55' };

/** They have no bodies, so they stay where they are let go. */
const held = { grab: { points: { middle: { rotation: POINTING } } } } as const;

function onLedge<Kind extends string>(kind: Kind, right: number, up: number) {
  return { kind, position: [BOARD[0] - 0.09, LEDGE + up, BOARD[2] + right], rotation: [0, 0, 0, 1] } as const;
}

export const whiteboard = {
  kinds: {
    whiteboard: { shape: box(2.2, 1.2, 0.04), canvas: true },
    markerLedge: { shape: box(2.2, 0.03, 0.16) },
    marker: {
      ...held,
      shape: compound([{ shape: cylinder(0.014, 0.15), rotation: ALONG_Z }]),
      pen: { tip: [0, 0, -0.095], width: 0.009, air: false, touch: true },
    },
    wand: {
      ...held,
      shape: compound([{ shape: cylinder(0.01, 0.24), rotation: ALONG_Z }]),
      pen: { tip: [0, 0, -0.13], color: '#ff7b39', width: 0.012 },
    },
    sponge: {
      ...held,
      shape: box(0.09, 0.05, 0.09),
      eraser: { tip: [0, 0, -0.045], radius: 0.05, others: true, touch: true },
    },
  },
  objects: {
    whiteboard: { kind: 'whiteboard', position: BOARD, rotation: FACING },
    markerLedge: { kind: 'markerLedge', position: [BOARD[0] - 0.06, LEDGE - 0.015, BOARD[2]], rotation: FACING },
    blackMarker: onLedge('marker', -0.75, 0.014),
    redMarker: onLedge('marker', -0.5, 0.014),
    blueMarker: onLedge('marker', -0.25, 0.014),
    greenMarker: onLedge('marker', 0, 0.014),
    wand: onLedge('wand', 0.35, 0.01),
    sponge: onLedge('sponge', 0.75, 0.025),
  },
} as const;
