import type { Data } from '../../../shared/world/json.ts';

/** A player's connection. Its totals start again with each one, and when the room is loaded. */
export interface LinkStatus {
  /** The latest, or how long a probe has gone unanswered if that is longer. Null until it has been measured. */
  readonly roundTripMs: number | null;
  readonly bytesUp: number;
  readonly bytesDown: number;
  /** Since its last message or keep-alive. */
  readonly silentMs: number;
  /** In the last 3 s, it has been sent fewer poses than the others. */
  readonly thinned: boolean;
}

export interface PlayerStatus {
  readonly id: string;
  readonly name: string;
  readonly account: string | null;
  readonly npc: boolean;
  readonly away: boolean;
  readonly muted: boolean;
  readonly data: Data;
  /** Null for an NPC, and for a player who is away. */
  readonly link: LinkStatus | null;
  /** By reason, since the room was loaded. `PoseRefused` counts hands that were out of reach or behind a wall. */
  readonly refusals: Readonly<Record<string, number>>;
  /** How near they are to being closed for each, from 0 to 1. */
  readonly limits: Readonly<Record<'messages' | 'bytes' | 'rows' | 'dials' | 'backlog', number>>;
}

/** The first few of a list. */
export interface Excerpt<Item> {
  readonly total: number;
  readonly first: readonly Item[];
}

/** What an administrator is shown of a room. */
export interface RoomStatus {
  readonly players: readonly PlayerStatus[];
  readonly spectators: number;
  readonly objects: number;
  /** The id of the one that is being made. */
  readonly recording: string | null;
  readonly claimed: readonly Readonly<{ id: string } & Record<'claimedBy' | 'heldBy' | 'usedBy', string | null>>[];
  readonly data: Data;
  /** Soonest first. */
  readonly timers: Excerpt<{ readonly name: string; readonly dueInMs: number }>;
  /** Oldest first. */
  readonly tasks: Excerpt<{
    readonly id: string;
    readonly name: string;
    readonly running: boolean;
    readonly failures: number;
    readonly retryInMs: number | null;
  }>;
  readonly counters: Readonly<Record<string, number>>;
}
