import type { Json } from '../world/json.ts';

export const REFUSALS = [
  'Cooldown',
  'InvalidTarget',
  'InvalidPose',
  'HandBusy',
  'Claimed',
  'NotReachable',
  'Unavailable',
  'Disconnected',
  'ObjectInvalid',
  'NotUsable',
  'Occupied',
  'NoActionForState',
  'BadSide',
  'OutOfRange',
  'BadAngle',
  'ConditionFailed',
  'HoldTooShort',
  'NotOwner',
  'NoTarget',
  'TooManyStrokes',
  'TooMuchDrawn',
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

export const LOCK_REASONS = [
  'Chosen',
  'Substituted',
  'Unlocked',
  'OutOfSight',
  'OutOfRange',
  'TargetInvalid',
  'Destroyed',
  'Cancelled',
] as const;
/** Why a lock began, moved or ended. A switch that the room makes gives the reason why the old target was lost. */
export type LockReason = (typeof LOCK_REASONS)[number];

/** How a request ended. A refusal is a value, never an exception. */
export type Answer<Target = null> =
  | { readonly ok: true; readonly target: Target }
  | {
      readonly ok: false;
      readonly reason: Refusal;
      /** The words of a veto that returned a string. */
      readonly message?: string;
    };

/** How a question ended. */
export type Reply = { readonly ok: true; readonly reply: Json } | { readonly ok: false; readonly reason: Refusal };

/** Why a connection ended for good, or never began. */
export type CloseReason =
  | 'Left'
  | 'Unreachable'
  | 'ClientOutOfDate'
  | 'ServerOutOfDate'
  | 'WorldMismatch'
  | 'NotFound'
  | 'HostLeft'
  | 'Unauthorized'
  | 'ForbiddenOrigin'
  | 'InvalidName'
  | 'RoomFull'
  | 'Refused'
  | 'Kicked'
  | 'Replaced'
  | 'Transferred'
  | 'Malformed'
  | 'MessageTooLarge'
  | 'TooManyMessages'
  | 'StorageUnreadable';

/** Why a connection was lost while its player kept the seat. With `Closed`, the socket ended and the room did not end it. */
export type DropReason =
  'Closed' | 'Silent' | 'TooSlow' | 'Restarted' | 'Busy' | 'TooManyDials' | 'TooManyWrites' | 'TooManyBytes';

/** Why a seat was given up. `SeatNeeded` is for a guest who had dropped soon after coming to a full room. */
export type LeaveReason =
  'Left' | 'Kicked' | 'Transferred' | 'TimedOut' | 'SeatNeeded' | 'Malformed' | 'MessageTooLarge' | 'TooManyMessages';
