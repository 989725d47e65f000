import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'vite';
import { onTestFinished } from 'vitest';
import { entryPoints, read, root } from '../package/project.ts';

/** Serves a copy of the React example from Vite's dev server, with its rooms at `roomsUrl`. */
export async function serveWithVite(roomsUrl: string) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'handhold-vite-')));
  for (const name of ['react-three.tsx', 'world.ts']) cpSync(join(root, 'examples', name), join(folder, name));
  writeFileSync(
    join(folder, 'index.html'),
    read('examples/react-three.html').replace('/build/react-three.js', '/react-three.tsx'),
  );
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const alias = Object.entries(entryPoints).map(([name, path]) => ({
    find: new RegExp(`^${name}$`),
    replacement: join(root, path),
  }));
  const server = await createServer({
    root: folder,
    configFile: false,
    cacheDir: join(folder, 'cache'),
    publicDir: join(root, 'examples/public'),
    logLevel: 'error',
    resolve: { alias },
    server: {
      host: '127.0.0.1',
      port: 0,
      fs: { allow: [folder, root] },
      proxy: { '/rooms': { target: roomsUrl, ws: true } },
    },
  });
  onTestFinished(async () => {
    await server.close();
    rmSync(folder, { recursive: true });
  });
  await server.listen();
  return {
    url: server.resolvedUrls.local[0],
    edit(name: string, from: string, to: string) {
      writeFileSync(join(folder, name), readFileSync(join(folder, name), 'utf8').replace(from, to));
    },
  };
}
