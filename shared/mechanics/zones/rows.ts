import type { MechanicRows, RowForm } from '../../mechanic.ts';
import { objectId, objectIndex } from '../../scene/scene.ts';
import * as field from '../../world/fields.ts';

const zones: RowForm<readonly number[], unknown> = {
  check: field.listOf(field.text),
  skipsReset: true,
  rename: (ids: string[], idOf) => ids.map(idOf),
  write: (indexes, _origin, world) => (indexes.length > 0 ? indexes.map((zone) => objectId(world, zone)) : undefined),
  read: (ids: string[], _origin, world) => ids.map((id) => objectIndex(world, id)).filter((zone) => zone >= 0),
};

export const zonesRows: MechanicRows = {
  object: { zones },
  player: { zones },
};
