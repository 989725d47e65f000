import { box, type Vec3 } from 'handhold';
import { TOP, table } from '../parts.ts';

export const CARD_TABLE: Vec3 = [2.9, 0, 2.6];

export const cards = {
  kinds: {
    cardTable: { shape: table(1.3, 1.3) },
    deck: { shape: box(0.14, 0.06, 0.2), solid: false, interact: true },
    card: {
      shape: box(0.14, 0.006, 0.2),
      grab: {},
      interact: true,
      data: { owner: '', side: 0, played: false },
      private: { face: '' },
    },
  },
  objects: {
    cardTable: { kind: 'cardTable', position: CARD_TABLE },
    deck: { kind: 'deck', position: [CARD_TABLE[0], TOP + 0.03, CARD_TABLE[2]] },
  },
} as const;
