import type { ReadonlyVec3 } from '../../math/vectors.ts';
import type { MechanicSchema } from '../../mechanic.ts';
import { objectId } from '../../scene/scene.ts';
import { NONE } from '../../scene/state.ts';
import { bits, index, list, point, sourceIndex as source, struct, type Values } from '../../wire/codecs.ts';
import { MAX_SOURCES } from '../../world/limits.ts';

/** The fastest that arms can throw a body, in m/s. */
export const MAX_THROW_OFF = 5;

/** One hand's place on something that it climbs. */
export interface Hold {
  readonly source: number;
  readonly object: number;
  /** In the object's frame, and at its own size. */
  readonly point: ReadonlyVec3;
}

const hold = { source, object: index, point };

const requests = {
  climb: struct({ ...hold, seenMs: bits(16) }),
  /** `linear` is the velocity that the arms have given the body. */
  letGo: struct({ source, linear: point }),
};
const records = { climbed: struct({ object: index, player: index, source }) };

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface PlayerState {
    /** In the order taken. The last one carries the player. */
    holds: readonly Hold[];
  }
}

export const climbingSchema: MechanicSchema = {
  requests,
  records,
  playerFields: { holds: { initial: () => NONE, codec: list(struct(hold), MAX_SOURCES), lifetime: 'stored' } },
  playerView: {
    climbing({ holds }, { world }): string | null {
      const last = holds?.at(-1);
      return last ? objectId(world, last.object) : null;
    },
  },
};
