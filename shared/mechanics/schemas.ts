import { addSchema } from '../add-schema.ts';
import type { MechanicSchema } from '../mechanic.ts';
import { OBJECT_FIELDS, PLAYER_FIELDS } from '../scene/field-table.ts';
import { roomPlayerFields } from '../scene/room-fields.ts';
import { transferObjectFields, transferPlayerFields } from '../scene/transfer-fields.ts';
import { climbingSchema } from './climbing/schema.ts';
import { flagsSchema } from './flags/schema.ts';
import { grabSchema } from './grab/schema.ts';
import { handlesSchema } from './handles/schema.ts';
import { hitboxesSchema } from './hitboxes/schema.ts';
import { impactsSchema } from './impacts/schema.ts';
import type { MechanicName } from './keys.ts';
import { lockSchema } from './lock/schema.ts';
import { npcFields } from './npcs/schema.ts';
import { passthroughSchema } from './passthrough/schema.ts';
import { pensSchema } from './pens/schema.ts';
import { privateSchema } from './private/schema.ts';
import { questionsSchema } from './questions/schema.ts';
import { sittingSchema } from './sitting/schema.ts';
import { strikesSchema } from './strikes/schema.ts';
import { teleportSchema } from './teleport/schema.ts';
import { useSchema } from './use/schema.ts';
import { voiceSchema } from './voice/schema.ts';
import { zonesSchema } from './zones/schema.ts';

/** For a room, which gets them all by importing this. A page loads each one with the rest of its mechanic. */
export const SCHEMAS: { readonly [Name in MechanicName]?: MechanicSchema } = {
  grab: grabSchema,
  handles: handlesSchema,
  impacts: impactsSchema,
  teleport: teleportSchema,
  use: useSchema,
  lock: lockSchema,
  zones: zonesSchema,
  hitboxes: hitboxesSchema,
  climbing: climbingSchema,
  sitting: sittingSchema,
  private: privateSchema,
  questions: questionsSchema,
  passthrough: passthroughSchema,
  voice: voiceSchema,
  strikes: strikesSchema,
  flags: flagsSchema,
  pens: pensSchema,
};

OBJECT_FIELDS.add(transferObjectFields);
PLAYER_FIELDS.add({ ...roomPlayerFields, ...npcFields, ...transferPlayerFields });
for (const [name, schema] of Object.entries(SCHEMAS)) addSchema(name as MechanicName, schema);
