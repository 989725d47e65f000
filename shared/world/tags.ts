import type { DeclaredKind, Kind } from './compiled.ts';
import { type Field, listOf, rowName } from './fields.ts';

/** For one source. */
export const MAX_TAGS = 64;
export const tagsField: Field<string[]> = /* @__PURE__ */ listOf(rowName, 0, MAX_TAGS);

/** No filter lets everything through. */
export function matchesTags(kind: DeclaredKind | Kind, filter: readonly string[] | null): boolean {
  if (!filter) return true;
  for (const tag of filter) if (tag === kind.name || kind.tags.includes(tag)) return true;
  return false;
}
