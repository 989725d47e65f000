import type { CompiledWorld } from '../../../shared/world/compiled.ts';
import type { Client } from '../core.ts';
import type { ClientMechanic } from '../mechanic.ts';
import { createGrab } from './grab/index.ts';
import { createHitboxes } from './hitboxes/index.ts';
import { createImpacts } from './impacts/index.ts';
import { createUnusedLock } from './lock/unused.ts';
import { createPrivate } from './private/index.ts';
import { createQuestions } from './questions/index.ts';
import { createTeleport } from './teleport/index.ts';
import { createUnusedUse } from './use/unused.ts';
import { createZones } from './zones/index.ts';

type CreateMechanic = (client: Client) => ClientMechanic;

/** A mechanic that a page downloads only if its world uses it. A small one costs less than a file of its own would. */
interface OnDemand {
  isUsed(world: CompiledWorld): boolean;
  load(): Promise<CreateMechanic>;
  /** Gives its methods in any other world. They answer as the mechanic itself would there. */
  readonly unused?: CreateMechanic;
}

/** Hooks are called in this order. */
const MECHANICS: readonly (CreateMechanic | OnDemand)[] = [
  createGrab,
  {
    isUsed: ({ kinds }) => kinds.some(({ handle }) => handle?.type === 'button'),
    load: async () => (await import('./handles/index.ts')).createHandles,
  },
  createImpacts,
  createTeleport,
  {
    isUsed: ({ kinds }) => kinds.some(({ use }) => use),
    load: async () => (await import('./use/index.ts')).createUse,
    unused: createUnusedUse,
  },
  {
    isUsed: ({ lock }) => lock !== null,
    load: async () => (await import('./lock/index.ts')).createLock,
    unused: createUnusedLock,
  },
  createZones,
  createHitboxes,
  {
    isUsed: ({ kinds }) => kinds.some(({ carries }) => carries),
    load: async () => (await import('../riding.ts')).createRiding,
  },
  createPrivate,
  createQuestions,
  {
    isUsed: ({ kinds }) => kinds.some(({ isBall }) => isBall),
    load: async () => (await import('./strikes/index.ts')).createStrikes,
  },
];

const loaded = new Map<OnDemand, CreateMechanic>();

const missing = (world?: CompiledWorld): OnDemand[] =>
  MECHANICS.filter((entry) => 'load' in entry).filter((entry) => !loaded.has(entry) && (!world || entry.isUsed(world)));

export function hasMechanics(world: CompiledWorld): boolean {
  return missing(world).length === 0;
}

/** Loads the code that a client of this world needs. With no world, it loads every mechanic. */
export async function loadMechanics(world?: CompiledWorld): Promise<void> {
  await Promise.all(missing(world).map(async (entry) => loaded.set(entry, await entry.load())));
}

/** Call `loadMechanics` first. */
export function addMechanics(client: Client): void {
  for (const entry of MECHANICS) {
    const create = 'load' in entry ? choose(entry, client) : entry;
    if (create) client.mechanics.push(create(client));
  }
}

function choose(entry: OnDemand, { world, checks }: Client): CreateMechanic | undefined {
  // A client that makes no checks of its own sends even the requests that its world has no use for.
  if (!entry.isUsed(world) && (checks || !entry.unused)) return entry.unused;
  if (!loaded.has(entry)) throw new Error('a mechanic of this world has not been loaded');
  return loaded.get(entry);
}
