import type { Joint } from '../../../shared/api/joints.ts';
import type { TransferDone } from '../../../shared/api/transfers.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';

export type TransferError = NonNullable<TransferDone['error']>;

/** Gives an object the joints whose `to` it is. */
export type Tie = (to: LiveObject, joints: readonly Joint[]) => void;

/** Seats a player, if the seat is to be had. */
export type Sit = (player: LivePlayer, seat: LiveObject) => void;

/** Unguessable on a real host. */
export function randomName(room: { random(): number }): string {
  const word = (): string => ((room.random() * 2 ** 32) >>> 0).toString(16).padStart(8, '0');
  return word() + word() + word() + word();
}
