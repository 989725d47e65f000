import type { MechanicDefinition } from '../mechanic.ts';
import { grabDefinition } from './grab/definition.ts';
import { handlesDefinition } from './handles/definition.ts';
import { hitboxesDefinition } from './hitboxes/definition.ts';
import { impactsDefinition } from './impacts/definition.ts';
import { lockDefinition } from './lock/definition.ts';
import { privateDefinition } from './private/definition.ts';
import { strikesDefinition } from './strikes/definition.ts';
import { useDefinition } from './use/definition.ts';
import { voiceDefinition } from './voice/definition.ts';
import { zonesDefinition } from './zones/definition.ts';

/** Where two give the same trait, the later one wins. */
export const DEFINITIONS: readonly MechanicDefinition[] = [
  grabDefinition,
  handlesDefinition,
  impactsDefinition,
  useDefinition,
  lockDefinition,
  zonesDefinition,
  hitboxesDefinition,
  privateDefinition,
  voiceDefinition,
  strikesDefinition,
];
