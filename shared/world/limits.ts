/** The limits that game rules can override for one source. */
export interface SourceLimits {
  /** Metres from the eyes to the source. */
  readonly maxOriginDistance: number;
  /** Between two accepted requests of one source. */
  readonly minActionIntervalMs: number;
  /** Silence after which a source drops what it holds. */
  readonly poseTimeoutMs: number;
  /** Faster throws are clamped to this, in m/s. */
  readonly maxThrowSpeed: number;
  /** Faster spins are clamped to this, in degrees a second. */
  readonly maxAngularSpeedDeg: number;
}

/** A world's limits. */
export interface Limits extends SourceLimits {
  /** An untracked source keeps its grip and last pose this long. */
  readonly trackingLossGraceMs: number;
  readonly poseHz: number;
  readonly focusHz: number;
  /** Touch reach, to the object's surface. At most 0.3. */
  readonly nearRadius: number;
  /** Pointing reach. */
  readonly rayReach: number;
  /** How fast the eyes may travel, after a 2 m burst. `Infinity` turns the check off. */
  readonly maxMoveSpeed: number;
  /** Whether solid things stop the eyes, the hands and teleports. */
  readonly wallChecks: boolean;
  readonly maxTeleportDistance: number;
  /** How far back the server looks to see what the player saw. */
  readonly maxRewindMs: number;
  /** A player who neither moves nor asks for anything this long loses every grip, use and lock. */
  readonly idleTimeoutMs: number;
  /** A player whose connection dropped keeps a seat this long. */
  readonly awayTimeoutMs: number;
  /** The server lets a use reach `distance * (1 + distanceToleranceScale) + distanceTolerance`. */
  readonly distanceToleranceScale: number;
  readonly distanceTolerance: number;
  /** What the server adds to a use's side and facing angles. */
  readonly angleToleranceDeg: number;
  /** How much shorter than it should be the server lets a hold or a timed step be. */
  readonly holdToleranceMs: number;
  /** For diagnosis only. False skips all checks of a use but those of the object, the indexes and `Occupied`. */
  readonly serverValidation: boolean;
  readonly maxPlayers: number;
  readonly maxObjects: number;
  readonly maxTriangles: number;
  /** Messages a second from all clients together. The room lowers their pose rates to stay under it. */
  readonly messageBudget: number;
  /** From one client. */
  readonly maxMessagesPerSecond: number;
  /** Rows that one player may make the room write. */
  readonly maxRowsPerHour: number;
}

export const SOURCE_LIMIT_NAMES = [
  'maxOriginDistance',
  'minActionIntervalMs',
  'poseTimeoutMs',
  'maxThrowSpeed',
  'maxAngularSpeedDeg',
] as const;

export const TICK_MS: number = 1000 / 30;
export const EYE_HEIGHT = 1.6;
export const MAX_SOURCES = 8;
/** How many spectators a room serves itself, when it has no relays. */
export const MAX_DIRECT_SPECTATORS = 32;
export const MAX_NAME_LENGTH = 64;
export const MAX_MESSAGE_BYTES = 16_384;
/** The limit on a client's messages leaves room for everything that a stall this long can have held back. */
export const BURST_SECONDS = 11;
/** No coordinate is larger, so that a tenth of a millimetre always fits the wire. */
export const MAX_COORDINATE = 50_000;
export const TELEPORT_INTERVAL_MS = 500;
/** Short enough that a 10 s stall never looks like a dead connection. */
export const KEEP_ALIVE_MS = 3000;
/** Silence after which either end gives a connection up. */
export const DEAD_CONNECTION_MS = 14_000;
/** How far the eyes may go at once, beyond their speed. */
export const MOVE_BURST = 2;
/** A time before any time stamp. Unlike -Infinity, it survives JSON. */
export const NEVER = -1e15;
