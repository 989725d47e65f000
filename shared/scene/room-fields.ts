import type { PlayerFields } from '../mechanic.ts';
import { MOVE_BURST, NEVER } from '../world/limits.ts';

/** The core's fields that only a room has. None of them has a codec. */
export const roomPlayerFields: Partial<PlayerFields> = {
  ceilingY: { initial: () => null, lifetime: 'stored' },
  epoch: { initial: () => 0, lifetime: 'hibernation' },
  burst: { initial: () => MOVE_BURST, lifetime: 'hibernation' },
  activeMs: { initial: () => NEVER, lifetime: 'hibernation' },
  lastNumber: { initial: () => 0, lifetime: 'hibernation' },
  roundTripsMs: { initial: () => [], lifetime: 'hibernation' },
  keepsGrips: { initial: () => false, lifetime: 'hibernation' },
  local: { initial: () => false, lifetime: 'hibernation' },
};
