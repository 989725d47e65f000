import { box, compound, type Place } from 'handhold';
import { turn } from '../parts.ts';

export const OPENING = { width: 1.2, height: 2.2 } as const;
const GARDEN = 'garden:';

/** Each courtyard has a garden of its own. */
export const gardenOf = (courtyard: string): string => GARDEN + courtyard;
export const courtyardOf = (garden: string): string => garden.slice(GARDEN.length);
export const isGarden = (room: string): boolean => room.startsWith(GARDEN);

/** Where someone who comes back from the garden stands, facing the table. */
export const DOORSTEP = { position: [4.9, 0, -1.2], rotation: turn([0, 1, 0], 90) } satisfies Place;

/** Both worlds have a doorway. It stands against a wall, on the floor, and looks along +Z. */
export const doorway = {
  kinds: {
    doorway: {
      shape: compound([
        { shape: box(0.2, OPENING.height, 0.5), position: [-OPENING.width / 2 - 0.1, OPENING.height / 2, 0.25] },
        { shape: box(0.2, OPENING.height, 0.5), position: [OPENING.width / 2 + 0.1, OPENING.height / 2, 0.25] },
        { shape: box(OPENING.width + 0.56, 0.36, 0.58), position: [0, OPENING.height + 0.18, 0.29] },
      ]),
    },
    threshold: { shape: box(OPENING.width, 2, 1), zone: { tags: [] } },
  },
  objects: {
    doorway: { kind: 'doorway', position: [6, 0, -1], rotation: turn([0, 1, 0], -90) },
    threshold: { kind: 'threshold', position: [6, 1, -1], rotation: turn([0, 1, 0], -90) },
  },
  toClient: { turnedBack: { reason: 'string' } },
} as const;
