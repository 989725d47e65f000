export interface Tagged {
  readonly name: string;
  readonly tags: readonly string[];
}

/** No filter lets everything through. */
export function matchesTags(kind: Tagged, filter: readonly string[] | null): boolean {
  if (!filter) return true;
  for (const tag of filter) if (tag === kind.name || kind.tags.includes(tag)) return true;
  return false;
}
