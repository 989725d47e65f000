import type { ReadonlyVec3 } from '../../math/vectors.ts';
import type { MechanicRows } from '../../mechanic.ts';
import { objectId, objectIndex } from '../../scene/scene.ts';
import { listOf, record, text, vector } from '../../world/fields.ts';

type Stored = readonly { readonly source: string; readonly object: string; readonly point: ReadonlyVec3 }[];

export const climbingRows: MechanicRows = {
  player: {
    holds: {
      check: listOf(record({ source: text, object: text, point: vector })),
      rename: (holds: Stored, idOf) => holds.map((hold) => ({ ...hold, object: idOf(hold.object) })),
      write: (holds, world) =>
        holds.length === 0
          ? undefined
          : holds.map(({ source, object, point }) => ({
              source: world.sources[source],
              object: objectId(world, object),
              point,
            })),
      read: (holds: Stored, world) =>
        holds
          .map(({ source, object, point }) => ({
            source: world.sources.indexOf(source),
            object: objectIndex(world, object),
            point,
          }))
          .filter(({ source, object }) => source >= 0 && object >= 0),
    },
  },
};
