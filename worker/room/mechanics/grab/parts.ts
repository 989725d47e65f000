import type { Parts } from '../../core.ts';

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
