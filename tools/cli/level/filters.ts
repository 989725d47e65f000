import type { KindDefinition } from '../../../shared/api/definition.ts';
import type { Shape } from '../../../shared/world/shapes.ts';
import type { Filter } from './declarations.ts';

/** A kind, with the filter of each part of its shape. A zone has one for all of it. */
export interface Filtered {
  readonly name: string;
  readonly kind: KindDefinition;
  readonly filters: readonly (Filter | undefined)[];
}

/** What is in no system meets everything. What is in several needs only one of them to be let through. */
function refuses(filter: Filter | undefined, systems: readonly string[] = []): boolean {
  const accepts = (system: string): boolean =>
    !filter?.except.includes(system) && (filter?.only?.includes(system) ?? true);
  return systems.length > 0 && !systems.some(accepts);
}

const pass = (a: Filter | undefined, b: Filter | undefined): boolean =>
  refuses(a, b?.systems) || refuses(b, a?.systems);

/**
 * Turns systems into tags, and filters into lists of what to ignore. A list names a system where that says the right
 * thing, so that a game's own kinds can join it. `leaveOut` hears of two kinds whose parts no lists can sort out.
 */
export function applyFilters(
  all: readonly Filtered[],
  leaveOut: (a: string, b: string) => void,
): Map<string, KindDefinition> {
  const systems = [
    ...new Set(
      all.flatMap(({ filters }) =>
        filters.flatMap((each) => [...(each?.systems ?? []), ...(each?.only ?? []), ...(each?.except ?? [])]),
      ),
    ),
  ];
  const entries = all.map((entry) => {
    const shared = systems.filter((system) => entry.filters.every((filter) => filter?.systems.includes(system)));
    const tags = [...new Set([...(entry.kind.tags ?? []), ...shared])];
    return { ...entry, tags, lists: [] as string[][] };
  });
  type Entry = (typeof entries)[number];
  const isNamed = ({ name, tags }: Entry, list: readonly string[]): boolean =>
    list.some((tag) => tag === name || tags.includes(tag));
  const passesAll = (filter: Filter | undefined, { filters }: Entry): boolean =>
    filters.every((other) => pass(filter, other));
  const solids = entries.filter(({ kind, filters }) => !kind.zone && filters.some(Boolean));
  const members = new Map(systems.map((system) => [system, solids.filter((entry) => isNamed(entry, [system]))]));

  // A world may not ignore a tag that no kind has.
  const used = systems.filter((system) => entries.some((entry) => isNamed(entry, [system])));

  for (const entry of solids) {
    entry.lists = entry.filters.map((filter) =>
      used.filter(
        (system) => refuses(filter, [system]) && members.get(system)?.every((other) => passesAll(filter, other)),
      ),
    );
  }
  for (const a of solids.filter(({ kind }) => kind.body)) {
    for (const b of solids) {
      for (const [i, first] of a.filters.entries()) {
        for (const [j, second] of b.filters.entries()) {
          if (!pass(first, second) || isNamed(b, a.lists[i]!) || isNamed(a, b.lists[j]!)) continue;
          if (passesAll(first, b)) a.lists[i]!.push(b.name);
          else if (passesAll(second, a)) b.lists[j]!.push(a.name);
          else leaveOut(a.name, b.name);
        }
      }
    }
  }

  function zoneOf({ filters: [filter] }: Entry): NonNullable<KindDefinition['zone']> {
    const loose = entries.filter(({ kind }) => kind.body || kind.grab);
    if (!loose.some((entry) => passesAll(filter, entry))) return {};
    const isNoticed = (entry: Entry): boolean => !passesAll(filter, entry);
    const tags = systems.filter(
      (system) => !refuses(filter, [system]) && members.get(system)?.every((each) => each.kind.body && isNoticed(each)),
    );
    return {
      tags: [...tags, ...loose.filter((entry) => isNoticed(entry) && !isNamed(entry, tags)).map(({ name }) => name)],
    };
  }

  return new Map(
    entries.map((entry) => {
      const { name, kind, tags, lists } = entry;
      const ignores = lists[0]?.filter((tag) => lists.every((list) => list.includes(tag))) ?? [];
      const own = lists.map((list) => list.filter((tag) => !ignores.includes(tag)));
      const changes = {
        shape: withIgnores(kind.shape, own),
        ...(tags.length > 0 && { tags }),
        ...(ignores.length > 0 && { ignores }),
        ...(kind.zone && { zone: zoneOf(entry) }),
      };
      return [name, { ...kind, ...changes }];
    }),
  );
}

function withIgnores(shape: Shape, lists: readonly string[][]): Shape {
  if (shape.type !== 'compound') return shape;
  return { ...shape, parts: shape.parts.map((part, i) => (lists[i]?.length ? { ...part, ignores: lists[i] } : part)) };
}
