import type { MechanicChecks } from '../mechanic.ts';
import { climbingChecks } from './climbing/checks.ts';
import { grabChecks } from './grab/checks.ts';
import { handlesChecks } from './handles/checks.ts';
import { hitboxesChecks } from './hitboxes/checks.ts';
import { impactsChecks } from './impacts/checks.ts';
import { jointsChecks } from './joints/checks.ts';
import { lockChecks } from './lock/checks.ts';
import { pensChecks } from './pens/checks.ts';
import { privateChecks } from './private/checks.ts';
import { sittingChecks } from './sitting/checks.ts';
import { strikesChecks } from './strikes/checks.ts';
import { useChecks } from './use/checks.ts';
import { voiceChecks } from './voice/checks.ts';
import { zonesChecks } from './zones/checks.ts';

export const CHECKS: readonly MechanicChecks[] = [
  grabChecks,
  handlesChecks,
  impactsChecks,
  useChecks,
  lockChecks,
  zonesChecks,
  hitboxesChecks,
  climbingChecks,
  sittingChecks,
  privateChecks,
  voiceChecks,
  strikesChecks,
  jointsChecks,
  pensChecks,
];
