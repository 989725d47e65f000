import { clamp } from '../../../shared/math/vectors.ts';
import type { RecordOf } from '../../../shared/wire/downstream.ts';
import type { RoomState } from '../state/room-state.ts';

/** Any slower, and a client could not tell a slow stream from a pause. */
const MIN_HZ = 5;
/** What each client is allowed a second for requests and acknowledgements. */
const OTHER_MESSAGES = 1.2;
/** The least of the budget that those with high priority have between them. */
const HIGH_SHARE = 0.2;

/** The pose rates that keep a room within its budget. Last to be slowed are those with high priority, then holders. */
export function paceOf({ players, world }: RoomState): RecordOf<'pace'> {
  const { poseHz, messageBudget } = world.limits;
  let high = 0;
  let holders = 0;
  let others = 0;
  for (const player of players.values()) {
    if (!player.connection) continue;
    if (player.priority === 'high') high++;
    else if (player.sources.some(({ held }) => held)) holders++;
    else others++;
  }
  const clients = high + holders + others;
  const total = messageBudget - clients * OTHER_MESSAGES;
  if (clients * poseHz <= total) return { type: 'pace', holdingHz: 0, otherHz: 0, highHz: 0 };
  const share = (messages: number, among: number, leastHz: number): number =>
    clamp(Math.floor(messages / Math.max(1, among)), leastHz, poseHz);
  // A few keep the full rate even in a room that is over its budget at the lowest rate.
  const highHz = share(Math.max(total - (holders + others) * MIN_HZ, total * HIGH_SHARE), high, MIN_HZ);
  const budget = total - high * highHz;
  // One more holder than there is, because a grab speeds its client up before the room can answer.
  const otherHz = share(budget - (holders + 1) * poseHz, others - 1, MIN_HZ);
  return { type: 'pace', holdingHz: share(budget - others * otherHz, holders, otherHz), otherHz, highHz };
}
