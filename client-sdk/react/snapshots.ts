import { View } from '../../shared/scene/view.ts';

type Fields = Record<string, unknown>;

/** What changes as things move. */
const POSE_MEMBERS = new Set([
  ...['position', 'rotation', 'scale', 'velocity', 'travel'],
  ...['head', 'heading', 'left', 'right', 'pose'],
]);

const viewNames = new WeakMap<object, string[]>();
/** The last copy of each frozen value, so that data which has not been replaced is not compared again. */
const copies = new WeakMap<object, unknown>();

/** Null for what cannot be copied, such as a map. */
function namesOf(value: object): string[] | null {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return Object.getOwnPropertyNames(value);
  if (!(value instanceof View)) return null;
  const names = viewNames.get(prototype) ?? [...Object.keys(value.toJSON()), 'private'];
  viewNames.set(prototype, names);
  return names;
}

/** The members of a player or an object, but for its poses. */
export function withoutPoses(view: object | undefined): object | undefined {
  if (!view) return undefined;
  const fields: Fields = {};
  for (const name of namesOf(view) ?? []) if (!POSE_MEMBERS.has(name)) fields[name] = (view as Fields)[name];
  return fields;
}

/** A deep copy, since a room changes things in place. Every part that equals that of `before` is `before`'s own. */
export function snapshot(value: unknown, before: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (before !== undefined && copies.get(value) === before) return before;
  const copy = copyOf(value, before);
  if (Object.isFrozen(value)) copies.set(value, copy);
  return copy;
}

function copyOf(value: object, before: unknown): unknown {
  if (Array.isArray(value)) {
    const old: unknown[] = Array.isArray(before) ? before : [];
    // A player or an object keeps its snapshot when others come and go.
    const twin = (item: Fields | null, i: number): unknown =>
      item?.id === undefined || (old[i] as Fields | null)?.id === item.id ? old[i] : byId().get(item.id);
    let index: Map<unknown, unknown> | undefined;
    const byId = (): Map<unknown, unknown> =>
      (index ??= new Map(old.map((item) => [(item as Fields | null)?.id, item])));
    const items = value.map((item, i) => snapshot(item, twin(item, i)));
    return old === before && isSameList(items, old) ? old : items;
  }
  if (value instanceof Float32Array)
    return before instanceof Float32Array && isSameList(value, before) ? before : value.slice();
  const names = namesOf(value);
  if (!names) return value;
  const old = (typeof before === 'object' && before && !Array.isArray(before) ? before : {}) as Fields;
  const parts = names.map((name) => snapshot((value as Fields)[name], old[name]));
  const isSame =
    old === before &&
    Object.keys(old).length === names.length &&
    names.every((name, i) => Object.hasOwn(old, name) && Object.is(parts[i], old[name]));
  return isSame ? old : Object.fromEntries(names.map((name, i) => [name, parts[i]]));
}

function isSameList(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}
