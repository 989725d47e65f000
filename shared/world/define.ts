import type { World, WorldDefinition } from '../api/definition.ts';
import { DEFINITIONS } from '../mechanics/definitions.ts';
import { checkCompiled, checkDeclared } from './check-world.ts';
import { type CompiledWorld, declared } from './compiled.ts';
import { complete } from './complete.ts';
import { declareWorld } from './declare.ts';
import { worldField } from './world-fields.ts';
import '../mechanics/schemas.ts';

/** Any name while `T` is unknown, as it is in the compiler's first pass over a definition with an inline callback. */
type NamesIn<T> = [keyof T] extends [never] ? string : keyof T & string;

const checked = new WeakSet<World>();

/** Checks a world and prepares it for both sides. A mistake throws an error that gives its path. */
export function defineWorld<
  const Definition extends WorldDefinition<NamesIn<Definition['kinds']>, NamesIn<Definition['objects']>>,
>(definition: Definition): World<Definition> {
  worldField(definition, '');
  const world = declared(declareWorld(definition));
  checkDeclared(world);
  checkCompiled(complete(world, (name) => DEFINITIONS[name]));
  checked.add(world);
  return world as World as World<Definition>;
}

/** A room always checks its world, which a production page's `defineWorld` has not done. */
export function completeForRoom(world: World): CompiledWorld {
  if (!checked.has(declared(world))) {
    defineWorld(world.definition);
    checked.add(world);
  }
  return complete(declared(world), (name) => DEFINITIONS[name]);
}
