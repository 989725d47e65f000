import type { Collider } from '../math/collider.ts';
import type { Kind } from './compiled.ts';
import type { Shape } from './shapes.ts';
import { matchesTags } from './tags.ts';

/** The engine has sixteen groups, and keeps two for what ignores nothing. */
export const MAX_FILTERS = 14;

/** What a piece of a shape passes through. The engine keeps meshes in groups of their own. */
export interface Filter {
  readonly ignores: readonly string[];
  readonly isMesh: boolean;
}

type Shaped = { readonly kind: Kind; readonly collider: Collider };

const ignoredByParts = new WeakMap<Shape, readonly string[]>();

export function ignores(tags: readonly string[] | undefined, kind: Kind): boolean {
  return tags !== undefined && matchesTags(kind, tags);
}

/** Whether the whole of one kind passes through the whole of another. */
export function passes(a: Kind, b: Kind): boolean {
  return ignores(a.ignores, b) || ignores(b.ignores, a);
}

/** Whether any part of one passes through the other, so that finding it in there proves nothing. */
export function mayPass(a: Shaped, b: Shaped): boolean {
  return passes(a.kind, b.kind) || hasPartThatIgnores(a, b.kind) || hasPartThatIgnores(b, a.kind);
}

function hasPartThatIgnores({ collider: { shape } }: Shaped, kind: Kind): boolean {
  if (shape.type !== 'compound') return false;
  const tags = ignoredByParts.get(shape) ?? filtersIn(shape, []).flatMap((filter) => filter.ignores);
  ignoredByParts.set(shape, tags);
  return matchesTags(kind, tags);
}

export function keyOf(filter: Filter): string {
  return JSON.stringify([filter.isMesh, [...new Set(filter.ignores)].sort()]);
}

/** The different filters that these kinds have, by their keys. */
export function filtersOf(kinds: readonly Kind[]): Map<string, Filter> {
  const filters = kinds.flatMap((kind) =>
    [kind.collider, ...kind.colliders.values()].flatMap(({ shape }) => filtersIn(shape, kind.ignores ?? [])),
  );
  return new Map(filters.map((filter) => [keyOf(filter), filter]));
}

function filtersIn(shape: Shape, above: readonly string[]): Filter[] {
  if (shape.type === 'compound')
    return shape.parts.flatMap((part) => filtersIn(part.shape, [...above, ...(part.ignores ?? [])]));
  return above.length > 0 ? [{ ignores: above, isMesh: shape.type === 'mesh' }] : [];
}
