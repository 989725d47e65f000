import { LOCK_REASONS, REFUSALS, RELEASE_REASONS } from '../api/reasons.ts';
import type { Claim, Mount, Use } from '../scene/state.ts';
import { MAX_SOURCES } from '../world/limits.ts';
import {
  bits,
  type Codec,
  data,
  fixed,
  flag,
  list,
  nullable,
  oneOf,
  pose,
  positive,
  rotation,
  struct,
  text,
  uint,
  union,
  type ValueOf,
  vector,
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

/** A time as it travels. */
export function wireTime(timeMs: number): number {
  return ((Math.round(timeMs) % FRAME_TIME_SPAN) + FRAME_TIME_SPAN) % FRAME_TIME_SPAN;
}

const index = uint();
const source = bits(3);
const amount = fixed(10_000);
const point = vector(1000);
const integers = list(fixed(1), 64);
// An error in an offset is multiplied by the object's length, so offsets are finer than resting poses.
const offset = pose(16);
const restingPose = pose(11);

const claim: Codec<Claim> = struct({
  player: index,
  grips: list(struct({ source, number: index, point: nullable(bits(4)), offset, phase: amount }), 2),
  scale: positive(amount),
  parent: nullable(index),
  offer: nullable(index),
});

const mount: Codec<Mount> = struct({
  object: nullable(index),
  player: nullable(index),
  socket: nullable(index),
  offset,
});

const use: Codec<Use> = struct({
  player: index,
  id: index,
  side: index,
  action: index,
  acting: flag,
  forced: flag,
  owns: flag,
});
const ref = nullable(index);

const sourceSettings = struct({
  enabled: flag,
  maxOriginDistance: fixed(1000),
  minActionIntervalMs: fixed(100),
  poseTimeoutMs: fixed(1),
  maxThrowSpeed: fixed(1000),
  maxAngularSpeedDeg: fixed(100),
});

export const record = union({
  /** What follows in this frame is everything: whatever it leaves out is as the world starts, but for data in `kept`. */
  snapshot: struct({ kept: list(bucket, BUCKETS) }),
  /**
   * Alone in its frame: the next messages are the pieces of one frame. Before a welcome it has the resume token, so
   * that a client which is cut off halfway comes back to the same seat.
   */
  pieces: struct({ bytes: index }, { token: text(128) }),
  welcome: struct({ player: index, token: text(128), numbers: list(index, MAX_SOURCES + 1) }),
  settings: struct({ sources: list(sourceSettings, MAX_SOURCES) }),
  moved: struct({
    epoch: index,
    floor: point,
    eyes: point,
    rotation: nullable(rotation(16)),
    cause: oneOf(['spawn', 'resume', 'teleport']),
  }),
  corrected: struct({ eyes: point }),
  /** Requests are answered in order, so this is about the oldest one that is still open. */
  answer: struct({ refusal: nullable(oneOf(REFUSALS)) }),

  /** How many ticks before this frame's were left out, because the link is slow. Things moved on meanwhile. */
  skipped: struct({ ticks: uint(MAX_SKIPPED_TICKS) }),

  /** The pose rates for those who hold something and for the rest. 0 is the world's own. */
  pace: struct({ holdingHz: fixed(1), otherHz: fixed(1) }),
  room: struct({ data }),
  player: struct(
    { number: index },
    {
      name: text(1024),
      /** Whether it lives on the server. */
      npc: flag,
      away: flag,
      lock: struct({ lockTarget: ref, softTarget: ref, targetable: flag }),
      data,
      /** For someone who has not followed this player's stream. */
      stream: struct({ coder: list(integers, MAX_SOURCES + 5), poses: list(nullable(pose(12)), MAX_SOURCES + 1) }),
    },
  ),
  left: struct({ number: index }),
  object: struct(
    { index },
    {
      kind: index,
      /** Also ends its motion. */
      rest: struct({ jump: flag }, { pose: restingPose, scale: positive(fixed(1000)), travel: amount }),
      claim: nullable(claim),
      use: nullable(use),
      state: index,
      mount: nullable(mount),
      /** While it lies on something that is carried, its motion is in that carrier's frame. */
      ride: nullable(struct({ carrier: index, offset })),
      flags: struct({
        grabbable: flag,
        usable: flag,
        targetable: flag,
        owner: nullable(index),
        closedPoints: index,
        health: nullable(fixed(1000)),
      }),
      data,
    },
  ),
  /** In a snapshot: objects that differ from the world only in their pose. Each index counts on from the last. */
  placed: struct({ objects: list(struct({ skip: index, pose: restingPose }), 2 ** 20) }),
  gone: struct({ index }),
  /** The state of a moving object's coder. The object goes to the end of the order in which samples come. */
  moving: struct({ index, coder: integers }),

  grabbed: struct({ object: index, player: index, source }),
  released: struct({ object: index, player: index, source, reason: oneOf(RELEASE_REASONS) }),
  interacted: struct({ object: index, player: index }),
  pressed: struct({ object: index, player: index }),
  impact: struct({ object: index, other: index, position: point, speed: fixed(100) }),
  useStarted: struct({ object: index, use }),
  /** Only after an approach that the action had to wait for. */
  actionStarted: struct({ object: index }),
  useFinished: struct({ object: index, interrupted: flag }),
  lockChanged: struct({ player: index, target: ref, previous: ref, reason: oneOf(LOCK_REASONS) }),
  pool: struct({ refs: list(index, 64) }),
  message: struct({ kind: index, payload: data }),
});
export type DownRecord = ValueOf<typeof record>;
export type RecordOf<Type extends DownRecord['type']> = Extract<DownRecord, { type: Type }>;
