import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { build } from 'esbuild';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { unstable_getMiniflareWorkerOptions } from 'wrangler';
import { buildDemo } from '../../tools/scripts/build-demo.js';
import { OFFLINE_ENV } from '../../tools/scripts/offline.js';

const root = resolve(import.meta.dirname, '../..');
const SCRIPT = 'under-test';
const LOOPBACK = { host: '127.0.0.1', port: 0 };

export interface WorkerdOptions {
  /** A Wrangler config, relative to the project's root. By default the demo's, with its page freshly bundled. */
  config?: string;
  /** Another entry point than the config's. */
  main?: string;
  vars?: Record<string, string>;
  /** Answers every request that the Worker sends out. */
  outbound?: (request: Request) => Promise<Response>;
}

export type Workerd = Awaited<ReturnType<typeof startWorkerd>>;

async function bundle(main: string, outdir: string) {
  await build({
    entryPoints: { worker: resolve(root, main) },
    outdir,
    bundle: true,
    format: 'esm',
    conditions: ['workerd'],
    external: ['cloudflare:*'],
    loader: { '.wasm': 'copy' },
  });
  const wasm = readdirSync(outdir).filter((file) => file.endsWith('.wasm'));
  return [
    { type: 'ESModule', path: join(outdir, 'worker.js') },
    ...wasm.map((file) => ({ type: 'CompiledWasm', path: join(outdir, file) })),
  ];
}

/** Miniflare does not hand out its child process, so watch it being spawned. */
async function launch(options) {
  const children: ChildProcess[] = [];
  const note = (message) => children.push(message.process);
  subscribe('child_process', note);
  try {
    const miniflare = new Miniflare(convertV4MiniflareOptions(options));
    const url = await (options.assets ? miniflare.ready : miniflare.unsafeGetDirectURL(SCRIPT));
    return { miniflare, url, child: children.findLast((child) => child.spawnfile.includes('workerd'))! };
  } finally {
    unsubscribe('child_process', note);
  }
}

/** Serves a Worker from real workerd on a free loopback port, with empty storage. Call `stop()` when done. */
export async function startWorkerd({ config, main, vars, outbound }: WorkerdOptions = {}) {
  Object.assign(process.env, OFFLINE_ENV);
  const folder = mkdtempSync(join(tmpdir(), 'handhold-'));
  const configured = unstable_getMiniflareWorkerOptions(resolve(root, config ?? 'wrangler.toml'));
  const { modulesRules, ...worker } = configured.workerOptions;
  if (!config) {
    const directory = join(folder, 'public');
    cpSync(join(root, 'demo/public'), directory, { recursive: true });
    await buildDemo(directory);
    worker.assets = { ...worker.assets, directory };
  }
  const logs: string[] = [];
  const options = {
    ...worker,
    name: SCRIPT,
    bindings: { ...worker.bindings, ...vars },
    ...(outbound && { outboundService: outbound }),
    modulesRoot: join(folder, 'worker'),
    modules: await bundle(main ?? configured.main, join(folder, 'worker')),
    ...LOOPBACK,
    // Miniflare's front end serves static files, but it also relays sockets and deflates them whatever the flags say.
    unsafeDirectSockets: [{ ...LOOPBACK }],
    cf: false,
    resourcePersistencePath: join(folder, 'state'),
    handleStructuredLogs({ level, message }) {
      logs.push(message);
      if (level === 'error') console.error(message);
    },
  };
  let running = await launch(options);
  (options.assets ? options : options.unsafeDirectSockets[0]).port = Number(running.url.port);

  return {
    /** Such as `http://127.0.0.1:40123`. */
    url: running.url.origin,
    /** Everything that the Worker has printed. */
    logs,
    roomUrl: (name: string) => `ws://${running.url.host}/rooms/${encodeURIComponent(name)}`,
    database: (binding: string) => running.miniflare.getD1Database(binding, SCRIPT),
    /** Drops a room's memory and keeps its sockets. It waits for the room's timers to stop. */
    evict: (name: string) =>
      running.miniflare.unsafeEvictDurableObject(SCRIPT, 'Room', { name, webSockets: 'hibernate' }),
    /** `kill -9`, then after `downMs` a new process on the same port and storage. `deployed` is its entry point. */
    async crash(downMs = 0, deployed?: string) {
      if (deployed) options.modules = await bundle(deployed, join(folder, 'worker'));
      const exited = once(running.child, 'exit');
      running.child.kill('SIGKILL');
      await Promise.all([running.miniflare.dispose(), exited, setTimeout(downMs)]);
      running = await launch(options);
    },
    async stop() {
      await running.miniflare.dispose();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
