import type { Pose } from '../math/pose.ts';
import type { ObjectFields, PlayerFields } from '../mechanic.ts';
import { NONE } from './state.ts';

/** A grip, by names. */
export interface StoredGrip {
  readonly source: string;
  readonly point: string | null;
  readonly offset: Pose;
  readonly phase: number;
  /** The object's scale when the grip was measured. */
  readonly scale: number;
  /** In the frame of the player's body. */
  readonly hand: Pose;
}

/** Something that a player has brought, in one hand or more, or else on their body. */
export interface Awaited {
  readonly uid: string;
  readonly grips: readonly StoredGrip[];
  readonly worn: { readonly socket: string | null; readonly offset: Pose } | null;
  /** What lay on it or hung from it, in its frame. A latecomer's has fallen off by the time that they come. */
  readonly cargo?: readonly { readonly uid: string; readonly offset: Pose }[];
}

/** A player's way from room to room. */
export interface Journey {
  /** The same in every room, so that a guest is known again. No client is sent it. */
  readonly id: string;
  /** The rooms that send this account on, until they hear that the journey is over. */
  readonly via: readonly string[];
  /** The player has yet to dial this room. */
  readonly due: boolean;
}

declare module './state.ts' {
  interface ObjectState {
    /** Null while it follows from the room and the id. */
    uid: string | null;
    /** It has come from another room, and no reset has made it this one's again. */
    arrived: boolean;
  }
  interface PlayerState {
    /** What waits for the player's first poses. Until then, no grip of theirs times out or can be taken. */
    awaited: readonly Awaited[];
    journey: Journey | null;
  }
}

// Only a room has these.
export const transferObjectFields: Partial<ObjectFields> = {
  uid: { initial: () => null, lifetime: 'stored' },
  arrived: { initial: () => false, lifetime: 'stored' },
};
export const transferPlayerFields: Partial<PlayerFields> = {
  awaited: { initial: () => NONE, lifetime: 'stored' },
  journey: { initial: () => null, lifetime: 'stored' },
};
