export const REFUSALS = [
  'Cooldown',
  'InvalidTarget',
  'InvalidPose',
  'HandBusy',
  'Claimed',
  'NotReachable',
  'Unavailable',
  'Disconnected',
] as const;
/** Why a request was refused. */
export type Refusal = (typeof REFUSALS)[number];

export const RELEASE_REASONS = [
  'Released',
  'Passed',
  'TrackingLost',
  'Cancelled',
  'Recentered',
  'TargetInvalid',
] as const;
/** Why a grip ended. */
export type ReleaseReason = (typeof RELEASE_REASONS)[number];
/** What `cancel` takes. `Released` becomes `Cancelled`, since a cancel throws nothing. */
export type CancelReason = 'Cancelled' | 'Recentered' | 'TargetInvalid' | 'Released';

export function cancelledAs(reason: string | undefined): ReleaseReason {
  return reason === 'Recentered' || reason === 'TargetInvalid' ? reason : 'Cancelled';
}

/** How a request ended. A refusal is a value, never an exception. */
export type Answer<Target = null> =
  { readonly ok: true; readonly target: Target } | { readonly ok: false; readonly reason: Refusal };

/** Why a connection ended for good, or never began. */
export type CloseReason =
  | 'Left'
  | 'Unreachable'
  | 'ClientOutOfDate'
  | 'ServerOutOfDate'
  | 'WorldMismatch'
  | 'Unauthorized'
  | 'ForbiddenOrigin'
  | 'InvalidName'
  | 'RoomFull'
  | 'Refused'
  | 'Kicked'
  | 'Replaced'
  | 'Malformed'
  | 'MessageTooLarge'
  | 'TooManyMessages'
  | 'StorageUnreadable';
