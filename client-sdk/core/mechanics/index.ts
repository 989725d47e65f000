import { addSchema } from '../../../shared/add-schema.ts';
import type { MechanicDefinition, MechanicSchema } from '../../../shared/mechanic.ts';
import { flagsSchema } from '../../../shared/mechanics/flags/schema.ts';
import { KEYS, type MechanicName } from '../../../shared/mechanics/keys.ts';
import { PLAYER_FIELDS } from '../../../shared/scene/field-table.ts';
import { expected } from '../../../shared/world/basic-fields.ts';
import { complete } from '../../../shared/world/complete.ts';
import type { Room } from '../api.ts';
import type { Client } from '../core.ts';
import type { ClientMechanic } from '../mechanic.ts';
import * as grab from './grab/index.ts';
import * as impacts from './impacts/index.ts';
import * as teleport from './teleport/index.ts';

/** A mechanic's code for a page. */
interface Module {
  readonly definition?: MechanicDefinition;
  readonly schema?: MechanicSchema;
  create?(client: Client): ClientMechanic;
}

/**
 * A mechanic that a page downloads only if its world uses it. Its file imports the client's entry, so that esbuild puts all
 * that the mechanics share with the page in one chunk.
 */
interface OnDemand {
  load(): Promise<Module>;
  /** Its requests. In any other world, the first of them loads it, so that the answer is its own. */
  readonly requests?: readonly (keyof Room)[];
  /** Its other members, in such a world. */
  readonly idle?: Partial<Room>;
}

const MECHANICS: Record<MechanicName, Module | OnDemand> = {
  shapes: { load: () => import('./shapes/index.ts') },
  grab,
  sockets: { load: () => import('./sockets/index.ts') },
  handles: { load: () => import('./handles/index.ts') },
  impacts,
  flags: { schema: flagsSchema },
  teleport,
  use: {
    load: () => import('./use/index.ts'),
    requests: ['use', 'cancelUse', 'tell'],
    idle: { prompt: null, using: { phase: 'none', object: null, progress: 0 }, addStep(): void {} },
  },
  lock: { load: () => import('./lock/index.ts'), requests: ['lock', 'switchTarget', 'unlock'], idle: { lockPool: [] } },
  zones: {
    load: () => import('./zones/index.ts'),
    idle: { inside: (id) => expected('inside', 'the id of a zone', id) },
  },
  hitboxes: { load: () => import('./hitboxes/index.ts') },
  riding: { load: () => import('./riding/index.ts') },
  climbing: { load: () => import('./climbing/index.ts') },
  sitting: { load: () => import('./sitting/index.ts'), requests: ['sit', 'stand'] },
  fingers: { load: () => import('./fingers/index.ts'), idle: { joints: () => null } },
  private: { load: () => import('./private/index.ts') },
  messages: { load: () => import('./messages/index.ts') },
  questions: { load: () => import('./questions/index.ts'), requests: ['ask'] },
  // No world asks for it. WebXR loads it once it is needed.
  passthrough: {},
  voice: { load: () => import('./voice/index.ts') },
  joints: { load: () => import('./joints/index.ts') },
  strikes: { load: () => import('./strikes/index.ts') },
  grips: { load: () => import('./grips/index.ts') },
  pens: {
    load: () => import('./pens/index.ts'),
    requests: ['erase', 'setInk'],
    idle: { strokes: new Map(), liveStrokes: [], draw(): void {} },
  },
};

const NAMES = Object.keys(KEYS) as MechanicName[];
const loaded: { [Name in MechanicName]?: Module } = {};

function moduleOf(name: MechanicName): Module | undefined {
  const entry = MECHANICS[name];
  return 'load' in entry ? loaded[name] : entry;
}

/** Downloads the code of these mechanics, by default all. Null if the page has it already. */
export function loadMechanics(names: readonly MechanicName[] = NAMES): Promise<unknown> | null {
  const loads = names
    .filter((name) => !moduleOf(name))
    .map(async (name) => {
      loaded[name] = await (MECHANICS[name] as OnDemand).load();
    });
  return loads.length > 0 ? Promise.all(loads) : null;
}

/** Completes the client's world and gives it its mechanics. Call it once those have loaded. */
export function addMechanics(client: Client): void {
  for (const name of NAMES) addSchema(name, moduleOf(name)?.schema);
  const { mechanics } = complete(client.world, (name) => moduleOf(name)?.definition);
  for (const name of NAMES)
    client.mechanics.push(mechanics.includes(name) ? (moduleOf(name)?.create?.(client) ?? {}) : standIn(client, name));
}

function standIn(client: Client, name: MechanicName): ClientMechanic {
  const { requests = [], idle } = MECHANICS[name] as OnDemand;
  let api: Record<string, (...args: unknown[]) => unknown> | undefined;
  function call(request: string, args: unknown[]): unknown {
    const loading = loadMechanics([name]);
    if (loading)
      return loading.then(
        () => call(request, args),
        () => ({ ok: false, reason: 'Disconnected' }),
      );
    if (!api) {
      addSchema(name, moduleOf(name)?.schema);
      for (const player of client.players) Object.assign(player, { ...PLAYER_FIELDS.initial(client.world), ...player });
      const mechanic = moduleOf(name)?.create?.(client) as ClientMechanic;
      client.mechanics[NAMES.indexOf(name)] = mechanic;
      api = mechanic.api as NonNullable<typeof api>;
    }
    return api[request]?.(...args);
  }
  const methods = requests.map((request) => [request, (...args: unknown[]) => call(request, args)]);
  return { api: { ...idle, ...Object.fromEntries(methods) } };
}
