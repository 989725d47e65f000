import type { KeptObject } from '../../../shared/api/server.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { Parts } from '../core.ts';
import { type ObjectRow, objectKey } from '../host/storage-format.ts';

type KeptParts = Parts<'saver' | 'beforeChange'>;

/** What is stored of the objects that this world has no place for. */
export function listKeptAside(room: KeptParts): KeptObject[] {
  const { rows, poses } = room.saver.orphans;
  return [...rows].map(([key, row]) => {
    const pose = poses.get(key)?.pose ?? row.pose ?? row.start;
    return {
      id: row.id,
      kind: row.kind,
      data: row.data?.values ?? {},
      private: (row.private as Data | undefined) ?? {},
      position: pose ? [pose[0], pose[1], pose[2]] : null,
      rotation: pose ? [pose[3], pose[4], pose[5], pose[6]] : null,
      scale: pose?.[7] ?? null,
      discard: () => discard(room, row),
    };
  });
}

function discard(room: KeptParts, { kind, id }: ObjectRow): void {
  const { saver } = room;
  const key = objectKey(kind, id);
  room.beforeChange();
  if (!saver.orphans.rows.delete(key)) return;
  saver.row(key, () => undefined);
  if (!saver.orphans.poses.delete(key)) return;
  saver.eyesChanged();
  saver.checkpoint();
}
