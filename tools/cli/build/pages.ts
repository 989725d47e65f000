import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import type { World } from '../../../shared/api/definition.ts';
import { declared } from '../../../shared/world/compiled.ts';
import { InputError } from '../arguments.ts';

export interface Page {
  readonly script: string;
  /** It is copied into the public folder, with a preload for each file that the script will need. */
  readonly html: string | null;
}

const MARK = '<!-- Written by `handhold build`. Edit the file of this name outside the public folder. -->';
const CHUNK = /-[A-Z\d]{8}\.js(\.map)?$/;

/** Bundles scripts into `build/` under a folder of static files. `worlds` say which mechanics they will load. */
export async function buildPages(
  pages: readonly Page[],
  publicDir: string,
  worlds: readonly World[],
  plugins: Plugin[] = [],
): Promise<void> {
  const outdir = join(publicDir, 'build');
  const copyOf = (html: string): string => join(publicDir, basename(html));
  for (const { script, html } of pages) if (html) checkPage(html, script, copyOf(html));
  const { metafile } = await build({
    entryPoints: pages.map(({ script }) => script),
    entryNames: '[name]',
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    sourcemap: true,
    metafile: true,
    format: 'esm',
    target: 'es2022',
    conditions: ['module', 'production'],
    // One three.js, even when Handhold is a linked folder with a copy of its own.
    alias: { three: 'three' },
    plugins,
  });
  const written = new Set(Object.keys(metafile.outputs).map((path) => basename(path)));
  for (const name of readdirSync(outdir)) if (CHUNK.test(name) && !written.has(name)) rmSync(join(outdir, name));

  const mechanics = worlds.flatMap((world) => declared(world).mechanics);
  for (const { script, html } of pages) {
    if (!html) continue;
    const links = chunksOf(metafile, script, mechanics).map(
      (name) => `<link rel="modulepreload" href="/build/${encodeURIComponent(name)}">`,
    );
    mkdirSync(publicDir, { recursive: true });
    // At the end, where it cannot be in a comment or before an import map. The page's own bytes stay as they are.
    writeFileSync(copyOf(html), Buffer.concat([readFileSync(html), Buffer.from(['', MARK, ...links, ''].join('\n'))]));
  }
}

function checkPage(html: string, script: string, copy: string): void {
  const bytes = readFileSync(html);
  const built = `build/${parse(script).name}.js`;
  if (bytes.includes(0)) throw new InputError(`${html} is UTF-16 or is not text. Save it as UTF-8.`);
  if (!bytes.includes(built))
    throw new InputError(`${html} does not load the script. Add <script type="module" src="/${built}"></script>.`);
  if (existsSync(copy) && !readFileSync(copy).includes(MARK))
    throw new InputError(`${copy} would be overwritten by ${html}. Remove one of the two.`);
}

/** The files that a script imports, or will for these mechanics. */
function chunksOf({ outputs }: Metafile, script: string, mechanics: readonly string[]): string[] {
  const entries = Object.entries(outputs);
  const first = entries.find(
    ([, { entryPoint }]) => entryPoint && resolve(entryPoint) === resolve(script),
  )?.[0] as string;
  const needed = new Set([first]);
  for (const path of needed) {
    for (const next of outputs[path]?.imports ?? []) {
      const mechanic = /client-sdk\/core\/mechanics\/(\w+)\/index\.[jt]s$/.exec(
        outputs[next.path]?.entryPoint ?? '',
      )?.[1];
      if (!next.external && (next.kind === 'import-statement' || mechanics.includes(mechanic ?? '')))
        needed.add(next.path);
    }
  }
  return [...needed].slice(1).map((path) => basename(path));
}
