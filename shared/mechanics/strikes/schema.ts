import type { MechanicSchema } from '../../mechanic.ts';
import {
  bits,
  fixed,
  index,
  nullable,
  offset,
  point,
  sourceIndex as source,
  struct,
  uint,
  type ValueOf,
  type Values,
  vector,
} from '../../wire/codecs.ts';

/** A strike's `flight` for one that its player has launched, and whose number has not come back yet. */
export const OWN_FLIGHT = 0;
/** The longest frame in which a contact is looked for. */
export const MAX_FRAME_MS = 250;

export const ballState = struct({ position: vector(10_000), linear: point, angular: vector(100) });

/** Everything that is needed to work out where a ball goes. */
const flight = struct({
  /** A flight is restated from time to time, under the same number. */
  number: index,
  /** The player whose strike or throw began it. */
  by: nullable(index),
  /** The low bits of the room time at which it began. */
  startMs: bits(16),
  /** How long before that it cut the last flight short, which is how late the news of a strike was. */
  rewoundMs: uint(),
  /** How far along it `state` is. */
  ageMs: uint(),
  state: ballState,
});
export type Flight = ValueOf<typeof flight>;

/** A bat at the moment of contact. `linear` is the velocity of the point where it is held. */
export const swing = struct({ pose: offset, linear: point, angular: vector(100) });
export type Swing = ValueOf<typeof swing>;
export const moment = fixed(100);

const requests = {
  strike: struct({
    source,
    object: index,
    /** Null for a ball that rests, or that the engine moves. */
    flight: nullable(index),
    /** How far along that flight the contact was or, with none, the low part of its room time. */
    ageMs: moment,
    swing,
    /** How long before the poses that come with the request. */
    agoMs: moment,
  }),
  /** How late this player's strikes will come, so that others can wait for them. */
  strikeLag: struct({ lagMs: uint() }),
};

const records = {
  /** `timeMs` is the low bits of the room time at which the ball leaves the bat. */
  struck: struct({
    object: index,
    bat: index,
    player: index,
    source,
    position: point,
    speed: fixed(100),
    timeMs: bits(16),
  }),
};

declare module '../../mechanic.ts' {
  interface Requests extends Values<typeof requests> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface ObjectState {
    flight: Flight | null;
  }
  interface PlayerState {
    strikeLagMs: number;
  }
}

export const strikesSchema: MechanicSchema = {
  requests,
  records,
  objectFields: { flight: { initial: () => null, codec: nullable(flight), lifetime: 'memory' } },
  playerFields: { strikeLagMs: { initial: () => 0, codec: uint(), lifetime: 'memory' } },
};
