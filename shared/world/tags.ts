import type { DeclaredKind, Kind } from './compiled.ts';

/** No filter lets everything through. */
export function matchesTags(kind: DeclaredKind | Kind, filter: readonly string[] | null): boolean {
  if (!filter) return true;
  for (const tag of filter) if (tag === kind.name || kind.tags.includes(tag)) return true;
  return false;
}
