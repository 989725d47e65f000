import { copyData, type Data, isPlainObject, type Json } from '../world/json.ts';
import { MalformedError } from './bits.ts';

/**
 * How one JSON value becomes another. An object patches keys, `[]` removes a key, and `[value]` replaces. A list's is
 * `[from, to, added, last?]`: that slice is kept, with its last item patched, and `added` follows it.
 */
type Patch = { readonly [key: string]: Patch } | readonly unknown[];

/** A list that has lost more than this from its front is sent whole. */
const MAX_SHIFT = 256;

/** Whichever is shorter: the data, or a patch as text. */
export function dataOrPatch(before: Data | undefined, data: Data): { data: Data } | { patch: string } {
  const patch = before && diff(before, data);
  return patch && !Array.isArray(patch) ? { patch: JSON.stringify(patch) } : { data };
}

/** The data that a record gives, if any. */
export function dataAfter(before: Data, { data, patch }: { data?: Data; patch?: string }): Data | undefined {
  if (patch === undefined) return data;
  try {
    return copyData(apply(before, JSON.parse(patch)), 'data');
  } catch {
    throw new MalformedError('a patch does not fit its data');
  }
}

function apply(before: unknown, patch: Patch): unknown {
  if (!Array.isArray(patch)) {
    const values = new Map(Object.entries(before as Data));
    for (const [key, change] of Object.entries(patch)) values.set(key, apply(values.get(key), change as Patch) as Json);
    return Object.fromEntries(values);
  }
  if (patch.length < 3) return patch[0];
  const kept = (before as unknown[]).slice(patch[0], patch[1]);
  if (patch[3]) kept.push(apply(kept.pop(), patch[3]));
  return kept.concat(patch[2]);
}

function diff(before: Json | undefined, after: Json): Patch {
  let patch: Patch | null = null;
  if (Array.isArray(before) && Array.isArray(after)) patch = diffLists(before, after);
  else if (isPlainObject(before) && isPlainObject(after)) patch = diffObjects(before as Data, after as Data);
  const text = JSON.stringify(after);
  // The order of keys counts too, since a returning client is known by the hash of its data's text.
  const serves = patch && JSON.stringify(patch).length < text.length && JSON.stringify(apply(before, patch)) === text;
  return serves ? (patch as Patch) : [after];
}

function diffObjects(before: Data, after: Data): Patch {
  const [old, next] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const changed = [...next].filter(([key, value]) => JSON.stringify(old.get(key)) !== JSON.stringify(value));
  return Object.fromEntries([
    ...[...old.keys()].filter((key) => !next.has(key)).map((key) => [key, []]),
    ...changed.map(([key, value]) => [key, diff(old.get(key), value)]),
  ]);
}

function diffLists(before: readonly Json[], after: readonly Json[]): Patch {
  const [old, next] = [before, after].map((list) => list.map((item) => JSON.stringify(item))) as [string[], string[]];
  let [from, same] = [0, 0];
  for (let shift = 0; shift < Math.min(old.length - same, MAX_SHIFT); shift++) {
    let count = 0;
    while (count < next.length && old[shift + count] === next[count]) count++;
    if (count > same) [from, same] = [shift, count];
  }
  const grown = from + same < old.length && same < next.length ? diff(before[from + same], after[same] as Json) : null;
  if (!grown || (Array.isArray(grown) && grown.length === 1)) return [from, from + same, after.slice(same)];
  return [from, from + same + 1, after.slice(same + 1), grown];
}
