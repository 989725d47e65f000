import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { ownPackage } from '../own-package.ts';

const REMOTE = /^(git(\+\w+)?|github|gitlab|bitbucket|https?):/;
const TARBALL = /^file:(.+\.(?:tgz|tar\.gz|tar))$/;

/**
 * The dependency that gives a game the very Handhold that is running, after copying into the game whatever that needs.
 * It is never a version range, because whatever the registry has under this name is not ours.
 */
export function dependOnThisCopy(game: string): string {
  const { folder, manifest } = ownPackage();
  if (!folder.split(sep).includes('node_modules')) return `file:${relative(game, folder).replaceAll(sep, '/')}`;

  const project = dirname(dirname(folder));
  for (const origin of recordedOrigins(project)) {
    if (REMOTE.test(origin)) return origin;
    const path = TARBALL.exec(origin)?.[1];
    if (!path || !existsSync(resolve(project, path))) continue;
    // A tarball tends to lie in a downloads folder, and the game should outlive that.
    cpSync(resolve(project, path), join(game, 'vendor', basename(path)));
    return `file:vendor/${basename(path)}`;
  }

  // A global install keeps no record of where it came from. Its scripts would try to build it again.
  const copy = join(game, 'vendor/handhold');
  cpSync(folder, copy, { recursive: true, filter: (path) => path !== join(folder, 'node_modules') });
  const built = { ...manifest, scripts: undefined, devDependencies: undefined };
  writeFileSync(join(copy, 'package.json'), `${JSON.stringify(built, null, 2)}\n`);
  return 'file:vendor/handhold';
}

/** npm's own record comes first, because it pins a git URL to its commit. */
function recordedOrigins(project: string): string[] {
  const read = (path: string): string =>
    existsSync(join(project, path)) ? readFileSync(join(project, path), 'utf8') : '{}';
  const { packages } = JSON.parse(read('node_modules/.package-lock.json'));
  const { dependencies, devDependencies } = JSON.parse(read('package.json'));
  const origins = [packages?.['node_modules/handhold']?.resolved, dependencies?.handhold, devDependencies?.handhold];
  return origins.filter((origin) => typeof origin === 'string');
}
