import { globSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');

export const read = (path: string) => readFileSync(join(root, path), 'utf8');

/** Text by path from the project's root. */
export function readAll(...patterns: string[]): Record<string, string> {
  return Object.fromEntries(globSync(patterns, { cwd: root }).map((path) => [path.replaceAll('\\', '/'), read(path)]));
}

/** Each public name, and the source file behind it. */
export const entryPoints: Record<string, string> = Object.fromEntries(
  Object.entries<string[]>(JSON.parse(read('tsconfig.json')).compilerOptions.paths).map(([name, [path]]) => [
    name,
    path.slice(2),
  ]),
);
