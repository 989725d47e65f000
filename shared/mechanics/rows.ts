import type { MechanicRows } from '../mechanic.ts';
import { climbingRows } from './climbing/rows.ts';
import { grabRows } from './grab/rows.ts';
import { hitboxesRows } from './hitboxes/rows.ts';
import { impactsRows } from './impacts/rows.ts';
import { jointsRows } from './joints/rows.ts';
import { lockRows } from './lock/rows.ts';
import { npcsRows } from './npcs/rows.ts';
import { pensRows } from './pens/rows.ts';
import { privateRows } from './private/rows.ts';
import { sittingRows } from './sitting/rows.ts';
import { useRows } from './use/rows.ts';
import { voiceRows } from './voice/rows.ts';
import { zonesRows } from './zones/rows.ts';

export const ROWS: readonly MechanicRows[] = [
  grabRows,
  impactsRows,
  useRows,
  lockRows,
  zonesRows,
  privateRows,
  voiceRows,
  jointsRows,
  climbingRows,
  sittingRows,
  npcsRows,
  hitboxesRows,
  pensRows,
];
