import type { MechanicSchema } from '../../mechanic.ts';
import {
  bits,
  fixed,
  flag,
  index,
  list,
  nullable,
  struct,
  text,
  type ValueOf,
  type Values,
  vector,
} from '../../wire/codecs.ts';

/** Of a shared space's id, and of a game's code. */
export const MAX_KEY_BYTES = 64;
const MAX_NEIGHBOURS = 1024;

const fine = fixed(100_000);

/** Where a shared space's origin lies in the room. It is `aligned` if a player has put it there on purpose. */
const origin = struct({ position: vector(10_000), heading: fine, aligned: flag });
export type Origin = ValueOf<typeof origin>;

/** What a player in passthrough knows of their physical room. Any of the first three can show that another is in it. */
const realRoom = struct({
  /** With `isNew`, the player has just aligned, and the others are to follow. */
  shared: nullable(struct({ id: text(MAX_KEY_BYTES), origin, isNew: flag })),
  code: nullable(text(MAX_KEY_BYTES)),
  /** The distance between the two points that the player touched. */
  span: nullable(fine),
  /** The rules have since put the player somewhere else. */
  displaced: flag,
});
export type RealRoom = ValueOf<typeof realRoom>;

const notices = { passthrough: struct({ number: index, realRoom: nullable(realRoom) }) };
const records = {
  /** `number` is that of the last notice that the room has had from this player. */
  colocated: struct({ number: index, players: list(index, MAX_NEIGHBOURS), origin: nullable(origin) }),
  /** The eyes are taking a way round, which needs poses for this long. */
  detour: struct({ durationMs: bits(14) }),
};

declare module '../../mechanic.ts' {
  interface Notices extends Values<typeof notices> {}
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface PlayerState {
    /** By the client's word. Only the game can move such a player's rig. */
    inPassthrough: boolean;
    /** Their last notice, with the shared origin as it now is. */
    whereabouts: Values<typeof notices>['passthrough'];
    /** The numbers of the players who are in the same physical room. */
    neighbours: readonly number[];
  }
}

/** None of it is stored, because a client says it all again on each connection. */
export const passthroughSchema: MechanicSchema = {
  notices,
  records,
  playerFields: {
    inPassthrough: { initial: () => false, lifetime: 'hibernation' },
    whereabouts: { initial: () => ({ number: 0, realRoom: null }), lifetime: 'hibernation' },
    neighbours: { initial: () => [], lifetime: 'hibernation' },
  },
};
