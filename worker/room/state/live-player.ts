import type { ServerPlayer } from '../../../shared/api/server.ts';
import type { MutablePose, Pose } from '../../../shared/math/pose.ts';
import type { Quat, ReadonlyVec3, Vec3 } from '../../../shared/math/vectors.ts';
import type { Stillness } from '../../../shared/scene/samples.ts';
import type { PlayerState, ScenePlayer, SceneSource } from '../../../shared/scene/state.ts';
import type { SourceLimits } from '../../../shared/world/limits.ts';
import type { Spent } from '../host/storage-format.ts';
import type { Connection } from './connection.ts';
import type { DataHolder, LiveObject } from './live-object.ts';
import type { PlayerStream } from './player-stream.ts';
import type { Stamps } from './stamps.ts';

export interface LiveSource extends SceneSource, MutablePose {
  readonly position: Vec3;
  readonly rotation: Quat;
  /** As it came off the wire, so that sending it on adds no error. */
  readonly wireRotation: Quat;
  readonly raw: MutablePose;
  /** Its aim's offset, as it came off the wire. It is replaced, never changed. Null points along its own -Z. */
  aim: Pose | null;
  valid: boolean;
  limits: SourceLimits;
  overrides: Partial<SourceLimits>;
  allowedTags: readonly string[] | null;
  held: LiveObject | null;
  lastNumber: number;
  lastRequestMs: number;
  /** By the game's rules. */
  enabled: boolean;
  /** Whether others are shown a pose. */
  present: boolean;
  /** How far beyond a wall its last sample was from its accepted pose. */
  overreach: number;
  contactMs: number;
  untrackedMs: number | null;
}

/** A seat or a hold. The room has put the player on it, where a deck is only stood on. */
export interface Carrier {
  readonly object: LiveObject;
  /** Where they sit or hold on, in its frame. */
  readonly point: ReadonlyVec3;
  readonly isSeat: boolean;
}

export interface LivePlayer extends ScenePlayer, PlayerState, DataHolder {
  readonly view: ServerPlayer;
  readonly account: string | null;
  /** The name that the rules gave an NPC. Null for one with a client. */
  readonly npcKey: string | null;
  name: string;
  token: string | null;
  connection: Connection | null;
  /** When an away player loses the seat. */
  awayUntilMs: number | null;
  /** That time has been put off once already, for the room's own downtime. */
  reprieved: boolean;
  /** When the last connection began. */
  connectedMs: number;
  spent: Spent;
  /** The seat has been given up. Rules may still hold its view. */
  gone: boolean;

  readonly head: MutablePose & { readonly wireRotation: Quat };
  heading: number;
  readonly floor: Vec3;
  readonly sources: readonly LiveSource[];
  /** The object that the player moves with. Their poses travel in its frame, but are kept here in the room's. */
  frame: LiveObject | null;
  carrier: Carrier | null;
  readonly stamps: Stamps;
  readonly stream: PlayerStream;
  readonly stillness: Stillness;
  /** When to tell the client that head and eyes are apart. */
  correctAtMs: number | null;

  readonly claims: Set<LiveObject>;
  /** What is mounted on the player. */
  readonly children: Set<LiveObject>;
}
