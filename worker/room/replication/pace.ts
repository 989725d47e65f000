import { clamp } from '../../../shared/math/vectors.ts';
import type { RecordOf } from '../../../shared/wire/downstream.ts';
import type { RoomState } from '../state.ts';

/** Any slower, and a client could not tell a slow stream from a pause. */
const MIN_HZ = 5;
/** What each client is allowed a second for requests and acknowledgements. */
const OTHER_MESSAGES = 1.2;

/** The pose rates that keep a room within its budget of messages. Those who hold something are slowed last. */
export function paceOf({ players, world }: RoomState): RecordOf<'pace'> {
  const { poseHz, messageBudget } = world.limits;
  let clients = 0;
  let holders = 0;
  for (const player of players.values()) {
    if (!player.connection) continue;
    clients++;
    if (player.sources.some(({ held }) => held)) holders++;
  }
  const budget = messageBudget - clients * OTHER_MESSAGES;
  if (clients * poseHz <= budget) return { type: 'pace', holdingHz: 0, otherHz: 0 };
  // One more holder than there is, because a grab speeds its client up before the room can answer.
  const others = clients - holders;
  const otherHz = clamp(Math.floor((budget - (holders + 1) * poseHz) / Math.max(1, others - 1)), MIN_HZ, poseHz);
  const holdingHz = clamp(Math.floor((budget - others * otherHz) / Math.max(1, holders)), otherHz, poseHz);
  return { type: 'pace', holdingHz, otherHz };
}
