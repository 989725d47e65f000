import type { Data, Json } from '../world/json.ts';

/** How a transfer is made. */
export interface TransferOptions {
  /** What the far room's rules get as `transferData`. No client is sent it. */
  readonly data?: Data;
  /** If the room is full, finds an instance of it that has a seat for everyone, such as `hole-2~3`. Default false. */
  readonly overflow?: boolean;
}

/** Why a transfer failed. */
export type TransferFailure =
  | 'RoomFull'
  | 'Refused'
  | 'UnknownKind'
  | 'TooManyObjects'
  | 'TooMuchData'
  | 'Tied'
  | 'Busy'
  | 'JustArrived'
  | 'Gone'
  | 'NoSuchRoom'
  | 'Unreachable';

/** A transfer that has ended. */
export interface TransferDone {
  id: string;
  /** With `overflow`, the instance that took them. */
  to: string;
  /** Null on success. Otherwise a reason and a sentence, as in `RoomFull: …`, and everything is back where it was. */
  error: `${TransferFailure}: ${string}` | null;
  transferData: Data;
}

/** Where a player or an object has come from. */
export interface Provenance {
  /** The room that sent it. Null for a player who dialled by themselves. */
  from: string | null;
  /** The `data` that `room.transfer` was given, or else empty. */
  transferData: Data;
}

/** An object that another room wants to send. It is not in this room yet. */
export interface OfferedObject<Kind extends string = string> {
  readonly uid: string;
  readonly kind: Kind;
  readonly data: Readonly<Record<string, Json>>;
  readonly private: Data | null;
}
