import { colliderOf } from '../math/collider.ts';
import type { MechanicDefinition } from '../mechanic.ts';
import { keysAt, type MechanicName } from '../mechanics/keys.ts';
import { merge } from '../merge.ts';
import type { CompiledWorld, DeclaredWorld, Kind, KindSettings, Traits } from './compiled.ts';
import { compileStarts } from './starts.ts';

const PLAIN: Omit<Traits, 'solid' | 'falls' | 'collider'> = {
  states: [],
  state: null,
  colliders: new Map(),
  portable: false,
  pullForce: 0,
  maxHolders: 1,
  resizable: false,
  guide: null,
};

/** The second half of defining a world, which needs the code of the mechanics that it uses. It changes the world, once. */
export function complete(
  declared: DeclaredWorld,
  definitionOf: (name: MechanicName) => MechanicDefinition | undefined,
): CompiledWorld {
  if ('starts' in declared) return declared as CompiledWorld;
  const mechanics = declared.mechanics.flatMap((name) => definitionOf(name) ?? []);
  const createCollider = mechanics.find((mechanic) => mechanic.createCollider)?.createCollider ?? colliderOf;

  /** The values of the mechanics' keys, with their defaults. One that is left out is null. */
  function settingsIn(holder: object, level: 'kind' | 'world'): object {
    const fills: Record<string, ((given: never) => unknown) | undefined> = merge(mechanics, level);
    const fill = (key: string, given = holder[key as never]): unknown =>
      given === undefined ? null : (fills[key]?.(given) ?? given);
    return Object.fromEntries(keysAt(level).map((key) => [key, fill(key)]));
  }

  const kinds = declared.kinds.map((given, index): Kind => {
    const kind = { ...given, ...settingsIn(given, 'kind') } as KindSettings;
    const { body, solid, carries, shape } = kind;
    const traits: Partial<Traits> = Object.assign({}, ...mechanics.map(({ traits }) => traits?.(kind, createCollider)));
    return {
      ...kind,
      ...PLAIN,
      falls: body !== null,
      ...traits,
      solid: carries || (solid ?? traits.solid ?? (!body && !traits.portable)),
      index,
      collider: traits.collider ?? createCollider(shape),
    };
  });
  const starts = compileStarts(declared.objects, kinds);
  const world = Object.assign(declared as CompiledWorld, settingsIn(declared, 'world'), { kinds, starts });
  for (const { finish } of mechanics) finish?.(world);
  return world;
}
