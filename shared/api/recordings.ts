/** Lower limits for one recording. */
export interface RecordingOptions {
  /** Time asleep counts too. Default and most: 4 hours. */
  readonly maxDurationMs?: number;
  /** It ends with the segment that passes this. Default and most: 256 MiB. */
  readonly maxBytes?: number;
}

/** One of a room's recordings, as it is listed. */
export interface RecordingInfo {
  readonly id: string;
  /** In milliseconds since 1970. */
  readonly startedAt: number;
  readonly durationMs: number;
  readonly bytes: number;
  /** It is still being made. */
  readonly live: boolean;
}

/** Why a recording has ended. */
export type RecordingEndReason = 'Stopped' | 'TooLong' | 'TooLarge' | 'Deleted';
