import { RELEASE_REASONS } from '../../api/reasons.ts';
import type { MechanicSchema } from '../../mechanic.ts';
import {
  bits,
  flag,
  index,
  nullable,
  oneOf,
  point,
  sourceIndex as source,
  struct,
  type Values,
  vector,
} from '../../wire/codecs.ts';

/** What a grab or an interaction says about its object. */
const sighting = struct({
  source,
  object: nullable(index),
  /** In the frame of the player's poses. */
  aim: nullable(struct({ origin: point, direction: vector(4096) })),
  /** The low bits of the room time that the player was seeing. */
  seenMs: bits(16),
  /** `seenMs` counts from the release instead, because the player was seeing a predicted throw. */
  sinceRelease: flag,
});
const reason = oneOf(RELEASE_REASONS);

const requests = {
  grab: sighting,
  interact: sighting,
  /** `grip` is the sequence number of the grab that it ends. */
  release: struct({ source, object: index, grip: index, reason, linear: point, angular: point }),
  offer: struct({ source, object: index, to: nullable(index) }),
};

const records = {
  grabbed: struct({ object: index, player: index, source }),
  released: struct({ object: index, player: index, source, reason }),
  interacted: struct({ object: index, player: index }),
};

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface ObjectState {
    grabbable: boolean;
    /** One bit for each grip point that is turned off. */
    closedPoints: number;
  }
}

export const grabSchema: MechanicSchema = {
  requests,
  records,
  objectFields: {
    grabbable: { initial: ({ kind }) => kind.grab !== null, codec: flag, lifetime: 'stored' },
    closedPoints: { initial: () => 0, codec: index, lifetime: 'stored' },
  },
  objectView: { grabbable: (object) => object.grabbable },
};
