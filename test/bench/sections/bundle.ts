import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { installPeer, PEER_FOLDER } from './duel.ts';

const root = join(import.meta.dirname, '../../..');

async function gzippedBytes(resolveDir: string, contents: string) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir, loader: 'ts' },
    tsconfig: join(root, 'tsconfig.json'),
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    write: false,
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length;
}

/** Every page defines its world, so that code counts with the client's. */
const PAGE = `
  export { box, defineWorld, sphere } from 'handhold';
  export * from 'handhold/client';
  export * from 'handhold/webxr';`;

export async function bundle() {
  installPeer();
  return {
    sdk: await gzippedBytes(root, PAGE),
    peer: await gzippedBytes(PEER_FOLDER, "export { Client } from '@colyseus/sdk';"),
  };
}
