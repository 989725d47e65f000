import type { Client } from '../core.ts';
import type { ClientMechanic } from '../mechanic.ts';
import { createBodies } from './bodies/index.ts';
import { createDecks } from './decks/index.ts';
import { createGrab } from './grab/index.ts';
import { createHandles } from './handles/index.ts';
import { createImpacts } from './impacts/index.ts';
import { createLock } from './lock/index.ts';
import { createPrivate } from './private/index.ts';
import { createQuestions } from './questions/index.ts';
import { createStrikes } from './strikes/index.ts';
import { createTeleport } from './teleport/index.ts';
import { createUse } from './use/index.ts';
import { createZones } from './zones/index.ts';

/** Hooks are called in this order. */
export const MECHANICS: readonly ((client: Client) => ClientMechanic)[] = [
  createGrab,
  createHandles,
  createImpacts,
  createTeleport,
  createUse,
  createLock,
  createZones,
  createBodies,
  createDecks,
  createPrivate,
  createQuestions,
  createStrikes,
];
