import type { CompiledWorld } from '../../../shared/world/compiled.ts';
import {
  CHECKPOINT,
  nameInKey,
  type ObjectRow,
  objectKey,
  PLAYER,
  type PlayerRow,
  type StoredFrame,
} from '../host/storage-format.ts';
import { OBJECT_ROW, PLAYER_ROW } from '../saving/fields.ts';
import type { Stored } from '../saving/row-schema.ts';
import type { Saver } from '../saving/saver.ts';

type Fields = readonly { readonly key: string; readonly row?: { rename?(stored: never, idOf: IdOf): unknown } }[];
type IdOf = (id: string) => string;

/** Moves what is stored under a name that the world lists in `was` to the new name, for good. */
export function applyRenames(world: CompiledWorld, saver: Saver, stored: Stored): void {
  const kinds = new Map(world.kinds.flatMap(({ name, was }) => was.map((old) => [old, name] as const)));
  const ids = new Map(world.starts.flatMap(({ id, was }) => was.map((old) => [old, id] as const)));
  if (kinds.size + ids.size === 0) return;
  const idOf: IdOf = (id) => ids.get(id) ?? id;
  const nameOf = (kind: string, id: string): [string, string] => [kinds.get(kind) ?? kind, idOf(id)];
  const inFrame = <Row extends { on?: StoredFrame }>(row: Row): Row =>
    row.on ? { ...row, on: { ...row.on, id: idOf(row.on.id) } } : row;
  const withFields = <Row extends ObjectRow | PlayerRow>(row: Row, fields: Fields): Row => {
    const renamed = fields.filter(({ key, row: form }) => form?.rename && row[key] !== undefined);
    const entries = renamed.map(({ key, row: form }) => [key, form?.rename?.(row[key] as never, idOf)]);
    return { ...inFrame(row), ...Object.fromEntries(entries) };
  };
  const rewrite = <Row>(key: string, before: unknown, row: Row): Row => {
    if (JSON.stringify(row) !== JSON.stringify(before)) saver.row(key, () => row);
    return row;
  };

  /** Old keys whose new key has a row of its own. They stay, and are kept aside. */
  const blocked = new Set<string>();
  for (const [key, row] of [...stored.objects]) {
    const [kind, id] = nameOf(row.kind, row.id);
    const newKey = objectKey(kind, id);
    if (newKey !== key && stored.objects.has(newKey)) blocked.add(key);
    if (blocked.has(key)) continue;
    const mount = row.mount?.object ? { ...row.mount, object: idOf(row.mount.object) } : row.mount;
    stored.objects.set(newKey, rewrite(newKey, row, { ...withFields(row, OBJECT_ROW), kind, id, mount }));
    if (newKey === key) continue;
    stored.objects.delete(key);
    saver.row(key, () => undefined);
  }
  for (const [index, row] of stored.players.entries()) {
    const renamed = withFields(row, PLAYER_ROW);
    stored.players[index] = row.npcKey === null ? rewrite(PLAYER + row.number, row, renamed) : renamed;
    if (row.npcKey !== null && JSON.stringify(renamed) !== JSON.stringify(row)) saver.player(row);
  }
  const { checkpoint } = stored;
  if (!checkpoint) return;
  const keyOf = (key: string): string => (blocked.has(key) ? key : objectKey(...nameOf(...nameInKey(key))));
  stored.checkpoint = rewrite(CHECKPOINT, checkpoint, {
    ...checkpoint,
    objects: checkpoint.objects.map(([key, entry]) => [keyOf(key), inFrame(entry)] as const),
    players: checkpoint.players.map(([number, place]) => [number, inFrame(place)] as const),
  });
}
