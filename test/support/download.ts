// Bundles a page as the starter does, runs it, and sees which of its files it loads.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { dialChannel } from '../../client-sdk/channel.ts';
import { defineWorld } from '../../shared/index.ts';
import { hostRoom } from '../../tools/local/index.ts';
import { production } from '../../tools/scripts/production.js';
import { socketClassOver } from './channel-socket.js';

const root = join(import.meta.dirname, '../..');

export async function bundlePage(contents: string, { splitting = false, resolveDir = root } = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    stdin: { contents, resolveDir, loader: 'ts' },
    tsconfig: join(root, 'tsconfig.json'),
    outdir: 'page',
    outExtension: { '.js': '.mjs' },
    plugins: [production],
    bundle: true,
    splitting,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
    write: false,
  });
  return Object.entries(metafile.outputs).map(([path, { inputs }]) => {
    const { text } = outputFiles.find((file) => file.path === resolve(root, path));
    return { name: basename(path), text, sources: Object.keys(inputs), bytes: gzipSync(text, { level: 9 }).length };
  });
}

/** The world of the README's game, with the client and WebXR. */
export function readmePage({ lever = true } = {}) {
  const [world] = /\/\/ world\.ts\n[^`]+/.exec(readFileSync(join(root, 'README.md'), 'utf8'));
  return `${lever ? world : world.replace(/^ +lever: .*\n/gm, '')}
    export { joinRoom } from 'handhold/client';
    export * from 'handhold/webxr';`;
}

/** The files that a page has loaded once it has joined a room and holds the `ball`. Those in `lost` cannot be had. */
export async function loadedToGrab(files, { lost = [], afterwards = async (_room) => {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'handhold-page-'));
  const loaded = new Set<string>();
  const { port1, port2 } = new MessageChannel();
  let host: Awaited<ReturnType<typeof hostRoom>>;
  const { WebSocket } = globalThis;
  globalThis[folder] = loaded;
  Object.assign(globalThis, { WebSocket: socketClassOver(dialChannel(port2, 'the page')) });
  try {
    for (const { name, text } of files.filter((file) => !lost.includes(file)))
      writeFileSync(join(folder, name), `globalThis[${JSON.stringify(folder)}].add('${name}');${text}`);
    const { world, joinRoom } = createRequire(import.meta.url)(join(folder, 'stdin.mjs'));
    // The room has a world of its own, so that the page must complete its own with what it loads.
    host = await hostRoom(defineWorld(world.definition));
    host.accept(port1);
    const room = await joinRoom(world, 'ws://127.0.0.1/rooms/a');
    const rotation = [0, 0, 0, 1];
    room.setPose({ head: { position: [0, 1.6, 0], rotation }, right: { position: [0.2, 1.2, -0.3], rotation } });
    const answer = await room.hands.right.grab('ball');
    const needed = files.filter(({ name }) => loaded.has(name));
    await afterwards(room).finally(room.leave);
    if (!answer.ok) throw new Error(`the page could not grab the ball: ${answer.reason}`);
    return needed;
  } finally {
    host?.leave();
    port1.close();
    delete globalThis[folder];
    Object.assign(globalThis, { WebSocket });
    rmSync(folder, { recursive: true });
  }
}
