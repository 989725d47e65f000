import type { MechanicRows } from '../../mechanic.ts';
import { objectId, objectIndex } from '../../scene/scene.ts';
import { text } from '../../world/fields.ts';

export const sittingRows: MechanicRows = {
  player: {
    sittingOn: {
      check: text,
      rename: (id: string, idOf) => idOf(id),
      write: (seat, world) => (seat === null ? undefined : objectId(world, seat)),
      read: (id: string, world) => (objectIndex(world, id) < 0 ? undefined : objectIndex(world, id)),
    },
  },
};
