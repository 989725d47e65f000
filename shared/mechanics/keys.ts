import type { KindDefinition, WorldDefinition } from '../api/definition.ts';
import type { DeclaredWorld } from '../world/compiled.ts';

type Settings = Omit<DeclaredWorld, 'definition' | 'hash' | 'mechanics'>;

/** What a page knows of a mechanic before it has loaded any of its code. */
export interface MechanicKeys {
  /** The keys that it adds to a kind and to the world. Any of them turns it on. */
  readonly kind?: readonly (keyof KindDefinition)[];
  readonly world?: readonly (keyof WorldDefinition)[];
  /** What else turns it on. */
  isUsed?(world: Settings): boolean;
}

const always = (): boolean => true;
const grabOf = (kind: object): KindDefinition['grab'] => (kind as KindDefinition).grab;

/** Whether any shape in it is more than a box or a sphere. */
function hasOtherShapes(value: unknown): boolean {
  if (typeof value !== 'object' || !value) return false;
  const { type } = value as { type?: string };
  return (
    ['capsule', 'cylinder', 'hull', 'mesh', 'compound'].includes(type as string) ||
    Object.values(value).some(hasOtherShapes)
  );
}

/** Every mechanic. This order is that of the client's hooks, and where two give the same trait, the later one wins. */
export const KEYS = {
  shapes: { isUsed: ({ kinds }) => hasOtherShapes(kinds) },
  grab: { kind: ['grab', 'interact'], isUsed: always },
  sockets: { isUsed: ({ kinds, holsters }) => holsters.length > 0 || kinds.some(({ sockets }) => sockets.length > 0) },
  handles: { kind: ['handle'] },
  impacts: { kind: ['embed', 'damage'], isUsed: always },
  flags: { isUsed: always },
  teleport: { isUsed: always },
  use: { kind: ['use'] },
  lock: { kind: ['target'], world: ['lock'] },
  zones: { kind: ['zone'] },
  hitboxes: { kind: ['blocks'], world: ['playerBody'] },
  riding: { kind: ['climb', 'sit'], isUsed: ({ kinds }) => kinds.some(({ carries }) => carries) },
  climbing: { kind: ['climb'] },
  sitting: { kind: ['sit'] },
  fingers: { isUsed: ({ fingers }) => fingers },
  private: { kind: ['private', 'showToHolder'], world: ['playerPrivate'] },
  messages: {
    isUsed: ({ toServer, toClient, toObject, questions }) =>
      !!(toServer[0] ?? toClient[0] ?? toObject[0] ?? questions[0]),
  },
  questions: { isUsed: ({ questions }) => questions.length > 0 },
  passthrough: {},
  voice: { world: ['voice'] },
  joints: {
    world: ['joints'],
    isUsed: ({ kinds }) => kinds.some((kind) => grabOf(kind)?.players),
  },
  strikes: {
    kind: ['strike'],
    isUsed: ({ kinds }) => kinds.some(({ shape, body }) => shape.type === 'sphere' && (body?.drag || body?.magnus)),
  },
  grips: {
    isUsed: ({ kinds }) =>
      kinds.map(grabOf).some((grab) => grab?.points || grab?.hands === 2 || grab?.mode === 'physics'),
  },
  pens: { kind: ['pen', 'eraser', 'canvas'] },
} as const satisfies Record<string, MechanicKeys>;

export type MechanicName = keyof typeof KEYS;

/** The mechanics that a world has turned on. */
export function mechanicsOf(world: Settings): MechanicName[] {
  const sets = (holders: readonly object[], keys: readonly string[] = []): boolean =>
    keys.some((key) => holders.some((holder) => (holder as Record<string, unknown>)[key] !== undefined));
  return (Object.keys(KEYS) as MechanicName[]).filter((name) => {
    const keys: MechanicKeys = KEYS[name];
    return keys.isUsed?.(world) || sets(world.kinds, keys.kind) || sets([world], keys.world);
  });
}

/** The keys that all the mechanics add at one level of a definition. */
export function keysAt(level: 'kind' | 'world'): string[] {
  return [...new Set(Object.values<MechanicKeys>(KEYS).flatMap((keys): readonly string[] => keys[level] ?? []))];
}
