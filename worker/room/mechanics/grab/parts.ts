import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';

export type GrabParts = Parts<
  | 'scene'
  | 'world'
  | 'players'
  | 'leaving'
  | 'awake'
  | 'ledger'
  | 'mounts'
  | 'moves'
  | 'motion'
  | 'history'
  | 'lag'
  | 'provisional'
  | 'simulation'
  | 'rules'
  | 'changes'
  | 'saver'
  | 'setObjectField'
  | 'tickMs'
  | 'undo'
  | 'journal'
>;

/** A grip on something that a transfer has taken out of play. The object is unknown after a restart. */
export interface AbsentGrip {
  readonly object: LiveObject | undefined;
  end(): void;
}

/** What grips need to know of transfers. */
export interface Transit {
  readonly isWithdrawing: boolean;
  gripOf(player: LivePlayer, source: number): AbsentGrip | null;
}
