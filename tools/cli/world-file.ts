import { existsSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import type { World } from '../../shared/api/definition.ts';
import { InputError } from './arguments.ts';

const USUAL_PLACES = ['world.ts', 'world.js', 'src/world.ts', 'src/world.js', 'demo/world.ts'];

/** A world is compiled by the copy of Handhold that will play in it, whether or not the game has installed one. */
const ownHandhold: Plugin = {
  name: 'handhold',
  setup(bundler): void {
    const path = new URL(`../../shared/index${extname(import.meta.url)}`, import.meta.url).href;
    bundler.onResolve({ filter: /^handhold$/ }, () => ({ path, external: true }));
  },
};

export function findWorld(): string | undefined {
  return USUAL_PLACES.find((place) => existsSync(place));
}

/** Runs a game's world module. It is bundled first, so that whatever Wrangler accepts in it works here too. */
export async function loadWorlds(given: string | undefined): Promise<World[]> {
  const path = given ?? findWorld();
  if (path === undefined) {
    throw new InputError(`bots need the game's world, and there is no world.ts here. Name its file with --world.`);
  }
  if (!existsSync(path)) throw new InputError(`--world: there is no file ${path}.`);
  let exported: Record<string, Partial<World> | undefined>;
  try {
    const { outputFiles } = await build({
      entryPoints: [resolve(path)],
      bundle: true,
      format: 'esm',
      write: false,
      logLevel: 'silent',
      plugins: [ownHandhold],
    });
    exported = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0]!.contents).toString('base64')}`);
  } catch (error) {
    throw new InputError(`${path} could not be loaded: ${(error as Error).message}`);
  }
  const isWorld = (value: Partial<World> | undefined): boolean => typeof value?.hash === 'number' && !!value.limits;
  const worlds = [exported.world, ...Object.values(exported)].filter(isWorld);
  if (worlds.length === 0)
    throw new InputError(`${path} exports no world. Expected "export const world = defineWorld(…)".`);
  return worlds as World[];
}
