/** The limits that game rules can override for one source. */
export interface SourceLimits {
  /** How far a source may be from the eyes. Default 1.5. */
  readonly maxOriginDistance: number;
  /** The least time between two accepted requests of one source. Default 80. */
  readonly minActionIntervalMs: number;
  /**
   * A source that sends nothing for this long drops what it holds. A player whom `showRoom` or `connectXR` drives keeps
   * it while connected, but others may take it until their poses come again. Default 750.
   */
  readonly poseTimeoutMs: number;
  /** Faster throws are clamped to this, in m/s. Default 25. */
  readonly maxThrowSpeed: number;
  /** Faster spins are clamped to this, in degrees a second. Default 3600. */
  readonly maxAngularSpeedDeg: number;
}

/** A world's limits. */
export interface Limits extends SourceLimits {
  /** An untracked source keeps its grip and last pose this long. Default 500. */
  readonly trackingLossGraceMs: number;
  /** How often a client sends its poses, from 5 to 90. Default 30. */
  readonly poseHz: number;
  /** How often a client searches for what each hand would act on, from 1 to 240. Default 30. */
  readonly focusHz: number;
  /** Touch reach, to the object's surface. At most 0.3. Default 0.1. */
  readonly nearRadius: number;
  /** Pointing reach. Default 3. */
  readonly rayReach: number;
  /** How fast the eyes may travel, after a 2 m burst. `Infinity` turns the check off. Default 10. */
  readonly maxMoveSpeed: number;
  /** Whether solid things stop the eyes, the hands and teleports. Default true. */
  readonly wallChecks: boolean;
  /** Whether players fall when nothing holds them up. It needs `wallChecks`. Default true. */
  readonly groundChecks: boolean;
  /** The length of one teleport. Default 15. */
  readonly maxTeleportDistance: number;
  /** The furthest that the server looks back to see what a player saw. Default 600. */
  readonly maxRewindMs: number;
  /** A player who neither moves nor asks for anything this long loses every use and lock, and others may take what they hold. Default 60,000. */
  readonly idleTimeoutMs: number;
  /** A player whose connection dropped keeps a seat this long. Default 30,000. */
  readonly awayTimeoutMs: number;
  /** The server lets a use reach `distance * (1 + distanceToleranceScale) + distanceTolerance`. Default 0.5. */
  readonly distanceToleranceScale: number;
  /** See `distanceToleranceScale`. Default 1. */
  readonly distanceTolerance: number;
  /** What the server adds to a use's side and facing angles. Default 30. */
  readonly angleToleranceDeg: number;
  /** The server accepts a hold or a timed step that ends this much too early. Default 300. */
  readonly holdToleranceMs: number;
  /**
   * For diagnosis only. False skips all checks of a use but those of the object, the indexes and `Occupied`. Default
   * true.
   */
  readonly serverValidation: boolean;
  /** Includes players who are away. Default 32. */
  readonly maxPlayers: number;
  /** Includes spawned objects. Default 10,000. */
  readonly maxObjects: number;
  /** In the meshes of all objects together. Default 200,000. */
  readonly maxTriangles: number;
  /** Messages a second from all clients together. The room lowers their pose rates to stay under it. Default 1,000. */
  readonly messageBudget: number;
  /** From one client. Default 240. */
  readonly maxMessagesPerSecond: number;
  /** What one player's messages hold, or make the room send to each of the others. Default 65,536. */
  readonly maxBytesPerSecond: number;
  /** Rows that one player may make the room write. Default 36,000. */
  readonly maxRowsPerHour: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxOriginDistance: 1.5,
  minActionIntervalMs: 80,
  poseTimeoutMs: 750,
  maxThrowSpeed: 25,
  maxAngularSpeedDeg: 3600,
  trackingLossGraceMs: 500,
  poseHz: 30,
  focusHz: 30,
  nearRadius: 0.1,
  rayReach: 3,
  maxMoveSpeed: 10,
  wallChecks: true,
  groundChecks: true,
  maxTeleportDistance: 15,
  // A 400 ms round trip, jitter both ways and the playout delay. It is also all that a History holds at 30 Hz.
  maxRewindMs: 600,
  idleTimeoutMs: 60_000,
  awayTimeoutMs: 30_000,
  distanceToleranceScale: 0.5,
  distanceTolerance: 1,
  angleToleranceDeg: 30,
  holdToleranceMs: 300,
  serverValidation: true,
  maxPlayers: 32,
  maxObjects: 10_000,
  maxTriangles: 200_000,
  messageBudget: 1000,
  maxMessagesPerSecond: 240,
  maxBytesPerSecond: 65_536,
  maxRowsPerHour: 36_000,
};

export const SOURCE_LIMIT_NAMES = [
  'maxOriginDistance',
  'minActionIntervalMs',
  'poseTimeoutMs',
  'maxThrowSpeed',
  'maxAngularSpeedDeg',
] as const;

export const TICK_MS: number = 1000 / 30;
export const EYE_HEIGHT = 1.6;
/** The highest step that a walker takes: 0.4 m, and a little for rounding. */
export const STEP_HEIGHT = 0.405;
/** Of the steepest slope that one walks up, which is 60 degrees. */
export const MAX_SLOPE_COSINE = 0.5;
export const MAX_SOURCES = 8;
export const MAX_HOLDERS = 8;
export const MAX_JOINTS = 1000;
/** How many spectators a room serves itself, when it has no relays. */
export const MAX_DIRECT_SPECTATORS = 32;
export const MAX_NAME_LENGTH = 64;
/** A veto's words are cut to this many characters. */
export const MAX_REFUSAL_LENGTH = 200;
export const MAX_MESSAGE_BYTES = 16_384;
/** The limit on a client's messages leaves room for everything that a stall this long can have held back. */
export const BURST_SECONDS = 11;
/** The limit on bytes allows a burst of this many seconds' worth. */
export const BYTE_BURST_SECONDS = 6;
/** No coordinate is larger, so that a tenth of a millimetre always fits the wire. */
export const MAX_COORDINATE = 50_000;
export const TELEPORT_INTERVAL_MS = 500;
/** Short enough that a 10 s stall never looks like a dead connection. */
export const KEEP_ALIVE_MS = 3000;
/** Silence after which either end gives a connection up. */
export const DEAD_CONNECTION_MS = 14_000;
/** How far the eyes may go at once, beyond their speed. */
export const MOVE_BURST = 2;
/** No player falls or is pushed faster than this, in m/s. */
export const MAX_FALL_SPEED = 50;
/** Ground farther down than this counts as none. */
export const MAX_DROP = 1000;
/** A time before any time stamp. Unlike -Infinity, it survives JSON. */
export const NEVER = -1e15;

/** For one source. */
export const MAX_TAGS = 64;
