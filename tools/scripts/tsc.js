import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const tscPath = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');

/** Runs the compiler in the project's root, and says whether it succeeded. */
export function tsc(...args) {
  return spawnSync(process.execPath, [tscPath, ...args], { cwd: root, stdio: 'inherit' }).status === 0;
}
