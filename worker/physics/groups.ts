import type { Collider as Piece } from '@dimforge/rapier3d-simd-compat';
import type { Kind } from '../../shared/world/compiled.ts';
import { type Filter, filtersOf, ignores, keyOf } from '../../shared/world/filters.ts';

/** Convex pieces meet everything, unless they have stand-ins, which then meet the meshes in their place. */
export type Role = 'convex' | 'stoodInFor' | 'standIn' | 'mesh';

const PLAIN: readonly Filter[] = [false, true].map((isMesh) => ({ ignores: [], isMesh }));

/**
 * Puts each collider in the one Rapier group that is for its filter, and has it meet the groups that do not ignore its
 * kind. Rapier tests both ways, so that is enough. Its sweeps heed groups too, and they cost a step nothing.
 */
export class Groups {
  /** By group. */
  readonly #filters: readonly Filter[];
  readonly #keys: readonly string[];

  constructor(kinds: readonly Kind[]) {
    this.#filters = [...PLAIN, ...filtersOf(kinds).values()];
    this.#keys = this.#filters.map(keyOf);
  }

  /** What a collider is in the high half, and what it meets in the low. `ofPart` is what only that part ignores. */
  of(kind: Kind, ofPart: readonly string[], role: Role): number {
    const [tags, isMesh] = [[...(kind.ignores ?? []), ...ofPart], role === 'mesh'];
    const group = tags.length > 0 ? this.#keys.indexOf(keyOf({ ignores: tags, isMesh })) : Number(isMesh);
    let meets = 0;
    for (const [other, filter] of this.#filters.entries()) {
      if (role === (filter.isMesh ? 'stoodInFor' : 'standIn') || ignores(filter.ignores, kind)) continue;
      meets |= 1 << other;
    }
    return ((1 << (16 + group)) | meets) >>> 0;
  }

  /** Whether a collider passes through a kind. Rapier's queries of two shapes do not ask. */
  ignores(piece: Piece, kind: Kind): boolean {
    if (this.#filters.length === PLAIN.length) return false;
    return ignores(this.#filters[15 - Math.clz32(piece.collisionGroups())]?.ignores, kind);
  }
}
