import type { MechanicDefinition } from '../../mechanic.ts';
import type { Kind } from '../../world/compiled.ts';
import { expected, listOf, optional, record, text } from '../../world/fields.ts';
import { matchesTags } from '../../world/tags.ts';

const strikeField = record({ hits: listOf(text, 1) });

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly strike: ReturnType<typeof strikeField> | null;
  }
  interface Traits {
    /** A ball or a puck, which the room and its clients fly with the same code. */
    readonly isBall?: boolean;
  }
}

export function canHit(bat: Kind, ball: Kind): boolean {
  return bat.strike !== null && matchesTags(ball, bat.strike.hits);
}

export const strikesDefinition: MechanicDefinition = {
  kind: { strike: optional(strikeField) },
  traits({ strike, grab, handle }, path): undefined {
    if (!strike) return;
    if (!grab) expected(`${path}.grab`, 'a grab, for something that strikes', undefined);
    if (grab?.mode === 'physics') expected(`${path}.grab.mode`, 'direct, for something that strikes', grab.mode);
    if (handle) expected(`${path}.handle`, 'nothing, in something that strikes', handle.type);
  },
  finish({ kinds }): void {
    const isRound = ({ falls, shape, colliders }: Kind): boolean =>
      falls && colliders.size === 0 && (shape.type === 'sphere' || shape.type === 'cylinder');
    for (const { name, strike } of kinds) {
      for (const tag of strike?.hits ?? []) {
        const hit = kinds.filter((kind) => matchesTags(kind, [tag]));
        const path = `kinds.${name}.strike.hits`;
        if (hit.length === 0) expected(path, 'the name or a tag of a kind', tag);
        const odd = hit.find((kind) => !isRound(kind));
        if (odd) expected(path, 'only spheres and cylinders that have a body and fall', odd.name);
      }
    }
    for (const kind of kinds) {
      const meetsAir = isRound(kind) && kind.shape.type === 'sphere' && !!(kind.body?.drag || kind.body?.magnus);
      if (meetsAir || kinds.some((bat) => canHit(bat, kind)))
        Object.assign(kind, { isBall: true, sentEveryTick: true });
      if (kind.strike) Object.assign(kind, { strikes: kinds.filter((ball) => canHit(kind, ball)) });
    }
  },
};
