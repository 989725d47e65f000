// A-Frame brings its own three.js, and meshes from a second copy would not mix with it. So whatever imports `three`
// is bundled here against `AFRAME.THREE`: once as the module, and once with everything else for a script tag.
import { join, relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';
import { root } from './tsc.js';

const SOURCE = join(root, 'client-sdk/aframe');
const DRAWING = ['aframe', 'three', 'debug/three'].map((folder) => join(root, 'client-sdk', folder) + sep);
const THREE = `if (!globalThis.AFRAME) throw new Error('handhold/aframe: load A-Frame first');
  module.exports = globalThis.AFRAME.THREE`;

const aframesThree = {
  name: "A-Frame's three.js",
  setup(bundler) {
    const filter = /^three$|^three\/addons\/utils\/BufferGeometryUtils\.js$/;
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'aframe' }));
    bundler.onLoad({ filter, namespace: 'aframe' }, ({ path }) => ({
      contents: path === 'three' ? THREE : `${THREE}.BufferGeometryUtils`,
    }));
  },
};

// The module imports the rest, so that a game's `handhold` and `handhold/client` are not loaded twice.
const drawingOnly = {
  name: 'drawing only',
  setup(bundler) {
    bundler.onResolve({ filter: /\.ts$/ }, ({ path, resolveDir }) => {
      const file = resolve(resolveDir, path);
      if (DRAWING.some((folder) => file.startsWith(folder))) return undefined;
      return { path: relative(SOURCE, file).replaceAll(sep, '/').replace(/\.ts$/, '.js'), external: true };
    });
  },
};

// On a server there is no three.js to draw with. The bundler runs what is required only when that line is reached.
const MODULE = `export { registerWorld } from './worlds.ts';
  if ('AFRAME' in globalThis || 'document' in globalThis) require('./index.ts');`;

const common = { absWorkingDir: root, bundle: true, target: 'es2022', logLevel: 'warning' };

export async function buildAFrameModule(outDir) {
  await build({
    ...common,
    stdin: { contents: MODULE, resolveDir: SOURCE },
    outfile: join(outDir, 'client-sdk/aframe/index.js'),
    format: 'esm',
    external: ['gl-matrix'],
    plugins: [aframesThree, drawingOnly],
  });
}

export async function buildAFrameScript(outDir) {
  await build({
    ...common,
    entryPoints: [join(SOURCE, 'script.ts')],
    outfile: join(outDir, 'handhold-aframe.min.js'),
    format: 'iife',
    globalName: 'Handhold',
    minify: true,
    plugins: [aframesThree],
  });
  // A script of its own, so that a page with no voice does not load it.
  await build({
    ...common,
    entryPoints: [join(root, 'client-sdk/voice/index.ts')],
    outfile: join(outDir, 'handhold-voice.min.js'),
    format: 'iife',
    globalName: 'HandholdVoice',
    minify: true,
  });
}
