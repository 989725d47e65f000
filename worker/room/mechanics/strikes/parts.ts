import type { Parts } from '../../core.ts';

export type StrikeParts = Parts<
  | 'scene'
  | 'world'
  | 'players'
  | 'awake'
  | 'moves'
  | 'motion'
  | 'history'
  | 'lag'
  | 'provisional'
  | 'simulation'
  | 'rules'
  | 'changes'
  | 'setObjectField'
  | 'setPlayerField'
  | 'nowMs'
  | 'tickMs'
  | 'undo'
>;
