import type { MechanicSchema } from '../mechanic.ts';
import { grabSchema } from './grab/schema.ts';
import { handlesSchema } from './handles/schema.ts';
import { hitboxesSchema } from './hitboxes/schema.ts';
import { impactsSchema } from './impacts/schema.ts';
import { lockSchema } from './lock/schema.ts';
import { privateSchema } from './private/schema.ts';
import { questionsSchema } from './questions/schema.ts';
import { strikesSchema } from './strikes/schema.ts';
import { teleportSchema } from './teleport/schema.ts';
import { useSchema } from './use/schema.ts';
import { voiceSchema } from './voice/schema.ts';
import { zonesSchema } from './zones/schema.ts';

/** Their order sets the order of fields and types on the wire. */
export const SCHEMAS: readonly MechanicSchema[] = [
  grabSchema,
  handlesSchema,
  impactsSchema,
  teleportSchema,
  useSchema,
  lockSchema,
  zonesSchema,
  hitboxesSchema,
  privateSchema,
  questionsSchema,
  voiceSchema,
  strikesSchema,
];
