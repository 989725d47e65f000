import {
  defineWorld,
  type JointDefinition,
  type KindDefinition,
  type ObjectDefinition,
  type World,
  type WorldDefinition,
} from '../../../../shared/index.ts';
import { Dice } from '../dice.ts';
import { FEATURES, type Feature } from '../features.ts';
import { world as yard } from '../game.ts';
import { importedLevel } from './floors.ts';
import { addFixtures, addProps } from './furniture.ts';
import { type Role as PieceRole, Scene } from './scene.ts';

/** How often a feature is on, and how often one that is on gives a kind its keys. */
const [FEATURE_SHARE, KIND_SHARE] = [0.75, 0.3];

/** A prop may have any key. The checks rely on some keys of the others. */
export type Role = PieceRole | 'yard' | 'fixture' | 'prop';

/** A world while it is being made. */
export interface Draft {
  readonly dice: Dice;
  readonly kinds: Record<string, KindDefinition>;
  readonly objects: Record<string, ObjectDefinition>;
  readonly roles: Record<string, Role>;
  readonly joints: Record<string, JointDefinition>;
}

/** One seed's world. */
export interface Generated {
  readonly world: World;
  readonly scene: Scene;
  /** Those that are on. */
  readonly features: readonly Feature[];
  readonly summary: string;
}

/** Lays out the yard, a scene, props and fixtures. Then each feature is taken out, or spreads its keys over them. */
export async function generate(seed: number): Promise<Generated> {
  const dice = new Dice(seed);
  const floor = (['box', 'mesh', 'imported'] as const)[seed % 3] ?? 'box';
  const scene = new Scene(dice, floor);
  const draft: Draft = { dice, kinds: {}, objects: {}, roles: {}, joints: {} };
  const { kinds, objects, roles } = draft;
  const add = (part: Pick<WorldDefinition, 'kinds' | 'objects'>): void => {
    Object.assign(kinds, part.kinds);
    Object.assign(objects, part.objects);
    for (const name of Object.keys(part.kinds)) roles[name] = scene.pieces.get(name)?.role ?? 'yard';
  };
  add(yard.definition);
  add(scene.parts);
  if (floor === 'imported') add(await importedLevel());
  addFixtures(draft);
  addProps(draft);

  const on = Object.entries(FEATURES).filter(
    ([, { always, isOn }]) => isOn?.(seed) ?? (dice.chance(FEATURE_SHARE) || always),
  );
  const features = on.map(([, feature]) => feature);
  for (const feature of Object.values(FEATURES)) if (!features.includes(feature)) takeOut(draft, feature);
  const settings: Partial<WorldDefinition> = {};
  for (const feature of features) {
    for (const name of Object.keys(kinds)) if (dice.chance(KIND_SHARE)) dress(draft, name, feature);
    Object.assign(settings, feature.world?.(dice, settings));
    feature.build?.(draft);
  }
  const joints = Object.keys(draft.joints).length > 0 ? draft.joints : undefined;
  const world = defineWorld({ ...settings, kinds, objects, joints } as WorldDefinition);
  scene.adopt(world.definition);
  return { world, scene, features, summary: `${floor} floor; ${on.map(([name]) => name).join(', ')}` };
}

function takeOut({ kinds, objects }: Draft, { keys = [], dropsKinds }: Feature): void {
  for (const [name, kind] of Object.entries(kinds)) {
    if (dropsKinds && keys.some((key) => key in kind)) delete kinds[name];
    else
      kinds[name] = Object.fromEntries(Object.entries(kind).filter(([key]) => !keys.includes(key as never))) as never;
  }
  for (const [id, { kind, parent = '', socket }] of Object.entries(objects))
    if (!kinds[kind] || (socket && !kinds[objects[parent]?.kind ?? '']?.sockets)) delete objects[id];
}

/** Gives a kind a feature's keys, if the product allows them beside those that it has. */
function dress({ dice, kinds, roles }: Draft, name: string, feature: Feature): void {
  const kind = kinds[name] as KindDefinition;
  const keys = feature.kind?.(dice, roles[name] as Role, kind);
  if (!keys) return;
  const dressed = { ...kind, ...keys };
  try {
    // What a bat hits must be in its world.
    defineWorld({ kinds: { bat: kinds.bat, ball: kinds.ball, [name]: dressed }, objects: {} } as WorldDefinition);
    kinds[name] = dressed;
  } catch (error) {
    if (!(error instanceof TypeError) || error.message.includes('unknown key')) throw error;
  }
}

/** A line for the world's settings, and one for each object or kind that `mentioned` accepts. */
export function describeWorld({ world }: Generated, mentioned: (name: string) => boolean): string[] {
  const { kinds, objects, messages: _, ...settings } = world.definition;
  const text = (value: unknown): string =>
    JSON.stringify(value, (key, part) => {
      if (key === 'vertices' || key === 'indices' || key === 'parts') return part.length;
      return typeof part === 'number' ? +part.toFixed(3) : part;
    });
  const names = [...new Set([...Object.keys(objects), ...Object.keys(kinds)])].filter(mentioned);
  const lines = names.map((name) => `${name}: ${text({ ...kinds[objects[name]?.kind ?? name], ...objects[name] })}`);
  return [`settings: ${text(settings)}`, ...lines];
}
