import { msBefore } from '../../../../shared/wire/downstream.ts';
import type { ClientState } from '../../state.ts';

/** The room time with these low bits that is nearest to the last frame's. */
export function nearTime({ roomMs }: ClientState, lowMs: number): number {
  return roomMs - msBefore(roomMs, lowMs);
}
