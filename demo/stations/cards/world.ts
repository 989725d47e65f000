import { box, compound, type Vec3 } from 'handhold';
import { TOP, table, turn } from '../parts.ts';

export const CARD_TABLE: Vec3 = [2.9, 0, 2.6];

/** The table is as high as a counter, so its chairs are tall. */
const SEAT = 0.6;

/** A chair that faces the table, on the side that is so many degrees round from +Z. */
function chair(degrees: number) {
  const angle = (degrees * Math.PI) / 180;
  const position = [CARD_TABLE[0] + 0.92 * Math.sin(angle), 0, CARD_TABLE[2] + 0.92 * Math.cos(angle)];
  return { kind: 'chair', position, rotation: turn([0, 1, 0], degrees) } as const;
}

export const cards = {
  kinds: {
    cardTable: { shape: table(1.3, 1.3) },
    chair: {
      shape: compound([
        { shape: box(0.42, 0.06, 0.42), position: [0, SEAT - 0.03, 0] },
        { shape: box(0.36, 0.26, 0.04), position: [0, SEAT + 0.3, 0.2] },
        ...[-0.19, 0.19].flatMap((x) => [
          { shape: box(0.045, SEAT - 0.06, 0.045), position: [x, SEAT / 2 - 0.03, -0.18] },
          { shape: box(0.045, SEAT + 0.46, 0.045), position: [x, SEAT / 2 + 0.23, 0.2] },
        ]),
      ]),
      sit: { position: [0, SEAT + 0.03, -0.05] },
    },
    deck: { shape: box(0.14, 0.06, 0.2), solid: false, interact: true },
    card: {
      shape: box(0.14, 0.006, 0.2),
      body: { mass: 0.02, drag: 0.5 },
      grab: {},
      interact: true,
      data: { owner: '', side: 0, played: false },
      private: { face: '' },
    },
  },
  objects: {
    cardTable: { kind: 'cardTable', position: CARD_TABLE },
    // The fourth side is left free, for carrying the sofa out.
    eastChair: chair(90),
    northChair: chair(180),
    westChair: chair(270),
    deck: { kind: 'deck', position: [CARD_TABLE[0], TOP + 0.03, CARD_TABLE[2]] },
  },
} as const;
