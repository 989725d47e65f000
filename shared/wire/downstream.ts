import { REFUSALS } from '../api/reasons.ts';
import { HEADING_BITS } from '../math/heading.ts';
import type { Records } from '../mechanic.ts';
import { OBJECT_FIELDS, PLAYER_FIELDS } from '../scene/field-table.ts';
import { MAX_DATA_BYTES } from '../world/json.ts';
import { MAX_REFUSAL_LENGTH, MAX_SOURCES, MAX_TAGS } from '../world/limits.ts';
import { type Cases, RECORDS, withCases, withFields } from './additions.ts';
import {
  amount,
  bits,
  data,
  fixed,
  flag,
  index,
  list,
  nullable,
  oneOf,
  point,
  pose,
  positive,
  rotation,
  struct,
  text,
  uint,
  union,
  type ValueOf,
} from './codecs.ts';
import { BUCKETS, bucket } from './digests.ts';

/**
 * A frame is the low bits of the room's time; then records, each after a set bit; then a bit that says
 * whether a tick's poses and motion follow.
 */
export const FRAME_TIME_BITS = 16;
export const FRAME_TIME_SPAN: number = 2 ** FRAME_TIME_BITS;

/** A larger frame is sent in pieces of this size, so that a slow link is never taken for a silent one. */
export const PIECE_BYTES = 8192;
/** Movement is not drawn across a longer gap than this. */
export const MAX_SKIPPED_TICKS = 30;

/** A longer gap between two of a player's packets is a pause, not a slow movement. */
export const PAUSE_MS = 250;

/** A time as it travels. */
export function wireTime(timeMs: number): number {
  return ((Math.round(timeMs) % FRAME_TIME_SPAN) + FRAME_TIME_SPAN) % FRAME_TIME_SPAN;
}

/** How long before `nowMs` a time that has travelled was. Negative if it lies ahead. */
export function msBefore(nowMs: number, wireMs: number): number {
  return wireTime(nowMs - wireMs + FRAME_TIME_SPAN / 2) - FRAME_TIME_SPAN / 2;
}

const integers = list(fixed(1), 64);
/** In place of `data`: how it differs from what was sent before. A character takes up to three bytes. */
const patch = text(3 * MAX_DATA_BYTES);
const restingPose = pose(11);

const sourceSettings = struct({
  enabled: flag,
  tags: nullable(list(text(1024), MAX_TAGS)),
  maxOriginDistance: fixed(1000),
  minActionIntervalMs: fixed(100),
  poseTimeoutMs: fixed(1),
  maxThrowSpeed: fixed(1000),
  maxAngularSpeedDeg: fixed(100),
});

const coreRecord = union({
  /** What follows in this frame is everything: whatever it leaves out is as the world starts, but for data in `kept`. */
  snapshot: struct({
    kept: list(bucket, BUCKETS),
    /** How many times the low bits of the room's time have gone round. */
    rounds: fixed(1),
  }),
  /**
   * Alone in its frame: the next messages are the pieces of one frame. Before a welcome it has the resume token, so
   * that a client which is cut off halfway comes back to the same seat.
   */
  pieces: struct({ bytes: index }, { token: text(128) }),
  welcome: struct({ player: index, token: text(128), numbers: list(index, MAX_SOURCES + 1) }, { seatLost: flag }),
  settings: struct({ sources: list(sourceSettings, MAX_SOURCES) }),
  moved: struct({
    epoch: index,
    floor: point,
    eyes: point,
    rotation: nullable(rotation(16)),
    cause: oneOf(['spawn', 'resume', 'teleport']),
  }),
  corrected: struct({ eyes: point }),
  pushed: struct({ velocity: point }),
  /** The room's clock may have taken a step. `rounds` is as in a snapshot. */
  clock: struct({ rounds: fixed(1) }),
  /** Requests are answered in order, so this is about the oldest one that is still open. */
  answer: struct({ refusal: nullable(oneOf(REFUSALS)) }, { message: text(4 * MAX_REFUSAL_LENGTH) }),

  /** The room is timing the link, and wants an `echo` at once. */
  probe: struct({}),

  /** How many ticks before this frame's were left out, because the link is slow. Things moved on meanwhile. */
  skipped: struct({ ticks: uint(MAX_SKIPPED_TICKS) }),

  /** The pose rates for those who hold something, for the rest, and for those with high priority. 0 is the world's own. */
  pace: struct({ holdingHz: fixed(1), otherHz: fixed(1), highHz: fixed(1) }),
  /** Whether there are spectators or a recording, for which even a player who is alone must stream. */
  watched: struct({ watched: flag, recording: flag }),
  room: struct({}, { data, patch }),
  player: withFields(
    struct(
      { number: index },
      {
        name: text(1024),
        /** Whether it lives on the server. */
        npc: flag,
        away: flag,
        ...PLAYER_FIELDS.codecs,
        patch,
        /** For someone who has not followed this player's stream. */
        stream: struct({
          coder: list(integers, 2 * MAX_SOURCES + 5),
          frame: nullable(index),
          poses: list(nullable(pose(12)), 2 * MAX_SOURCES + 1),
          heading: bits(HEADING_BITS),
        }),
      },
    ),
    PLAYER_FIELDS.additions,
  ),
  left: struct({ number: index }),
  object: withFields(
    struct(
      { index },
      {
        kind: index,
        /** Also ends its motion. */
        rest: struct({ jump: flag }, { pose: restingPose, scale: positive(fixed(1000)), travel: amount }),
        ...OBJECT_FIELDS.codecs,
        patch,
      },
    ),
    OBJECT_FIELDS.additions,
  ),
  /** In a snapshot: objects that differ from the world only in their pose. Each index counts on from the last. */
  placed: struct({ objects: list(struct({ skip: index, pose: restingPose }), 2 ** 20) }),
  gone: struct({ index }),
  /** The state of a moving object's coder. The object goes to the end of the order in which samples come. */
  moving: struct({ index, coder: integers }),

  message: struct({ kind: index, payload: data }),
});
export const record = withCases<ValueOf<typeof coreRecord>, Cases<Records>>(coreRecord, RECORDS);
export type DownRecord = ValueOf<typeof record>;
export type RecordOf<Type extends DownRecord['type']> = Extract<DownRecord, { type: Type }>;
