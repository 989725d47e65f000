import type { MechanicDefinition } from '../mechanic.ts';
import { climbingDefinition } from './climbing/definition.ts';
import { grabDefinition } from './grab/definition.ts';
import { gripsDefinition } from './grips/definition.ts';
import { handlesDefinition } from './handles/definition.ts';
import { hitboxesDefinition } from './hitboxes/definition.ts';
import { impactsDefinition } from './impacts/definition.ts';
import { jointsDefinition } from './joints/definition.ts';
import type { MechanicName } from './keys.ts';
import { lockDefinition } from './lock/definition.ts';
import { pensDefinition } from './pens/definition.ts';
import { privateDefinition } from './private/definition.ts';
import { shapesDefinition } from './shapes/definition.ts';
import { sittingDefinition } from './sitting/definition.ts';
import { socketsDefinition } from './sockets/definition.ts';
import { strikesDefinition } from './strikes/definition.ts';
import { useDefinition } from './use/definition.ts';
import { voiceDefinition } from './voice/definition.ts';
import { zonesDefinition } from './zones/definition.ts';

/** For a room. A page loads each one with the rest of its mechanic. */
export const DEFINITIONS: { readonly [Name in MechanicName]?: MechanicDefinition } = {
  shapes: shapesDefinition,
  grab: grabDefinition,
  sockets: socketsDefinition,
  handles: handlesDefinition,
  impacts: impactsDefinition,
  use: useDefinition,
  lock: lockDefinition,
  zones: zonesDefinition,
  hitboxes: hitboxesDefinition,
  climbing: climbingDefinition,
  sitting: sittingDefinition,
  private: privateDefinition,
  voice: voiceDefinition,
  joints: jointsDefinition,
  strikes: strikesDefinition,
  grips: gripsDefinition,
  pens: pensDefinition,
};
