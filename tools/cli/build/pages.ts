import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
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

/** Bundles scripts into `build/` under a folder of static files. `world` says which mechanics they will load. */
export async function buildPages(
  pages: readonly Page[],
  publicDir: string,
  world: World | null,
  plugins: Plugin[] = [],
): Promise<void> {
  const outdir = join(publicDir, 'build');
  const copyOf = (html: string): string => join(publicDir, basename(html));
  for (const { html } of pages) {
    if (html && existsSync(copyOf(html)) && !readFileSync(copyOf(html), 'utf8').includes(MARK))
      throw new InputError(`${copyOf(html)} would be overwritten by ${html}. Remove one of the two.`);
  }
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

  const mechanics = world ? declared(world).mechanics : [];
  for (const { script, html } of pages) {
    if (!html) continue;
    const links = chunksOf(metafile, script, mechanics).map(
      (name) => `<link rel="modulepreload" href="/build/${encodeURIComponent(name)}">`,
    );
    mkdirSync(publicDir, { recursive: true });
    // After any import map, which a browser ignores once it has begun to load modules.
    const text = readFileSync(html, 'utf8').replace(/<\/head>|$/i, (end) => `${[MARK, ...links].join('\n')}\n${end}`);
    writeFileSync(copyOf(html), text);
  }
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
