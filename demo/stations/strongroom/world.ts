import { box, compound, type Player, type RoomObject } from 'handhold';
import { atVault, DOOR, FRONT_X, leaf } from '../vault/world.ts';

/** Nobody needs the key to get out, or to shut the door. */
function mayWork({
  object,
  player,
  held,
}: {
  object: RoomObject;
  player: Player;
  held: readonly RoomObject[];
}): boolean {
  return object.state === 'open' || player.head.position[0] < FRONT_X || held.some(({ kind }) => kind === 'key');
}

export const strongroom = {
  kinds: {
    strongDoor: {
      shape: leaf(DOOR.width, DOOR.height, 0),
      use: {
        state: 'locked',
        distance: 2.4,
        actions: {
          locked: { next: 'open', durationMs: 500, prompt: 'Unlock the strong door' },
          open: { next: 'locked', durationMs: 500, prompt: 'Shut the strong door' },
        },
        usableIf: [mayWork],
        shapes: { open: leaf(DOOR.width, DOOR.height, 90) },
      },
    },
    key: {
      shape: compound([
        { shape: box(0.09, 0.09, 0.02), position: [0, 0.07, 0] },
        { shape: box(0.02, 0.15, 0.02), position: [0, -0.045, 0] },
        { shape: box(0.04, 0.05, 0.02), position: [0.025, -0.09, 0] },
      ]),
      body: { mass: 0.15 },
      grab: {},
    },
  },
  objects: {
    strongDoor: { kind: 'strongDoor', ...atVault(DOOR.offset, DOOR.height / 2, -0.1) },
    key: { kind: 'key', parent: 'keyCase', socket: 'hook' },
  },
} as const;
