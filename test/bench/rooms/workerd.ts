import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { OFFLINE_ENV } from '../../../tools/scripts/offline.js';

const NAME = 'bench';
const ADMIN_SECRET = 'x'.repeat(32);
const LOOPBACK = { host: '127.0.0.1', port: 0 };

/** The benchmark's Worker in real workerd. The inspector costs CPU, so it is on only for memory and profiles. */
export async function startHandhold(
  players: number,
  { inspect = false, triangles = 0, relays = false, main = 'worker.ts' } = {},
) {
  Object.assign(process.env, OFFLINE_ENV);
  const folder = mkdtempSync(join(tmpdir(), 'handhold-bench-'));
  await build({
    entryPoints: { worker: join(import.meta.dirname, main) },
    outdir: folder,
    bundle: true,
    format: 'esm',
    conditions: ['workerd'],
    external: ['cloudflare:*'],
    loader: { '.wasm': 'copy' },
  });
  const wasm = readdirSync(folder).filter((file) => file.endsWith('.wasm'));

  // Miniflare does not hand out its child process, so watch it being spawned.
  const children = [];
  const note = (message) => children.push(message.process);
  subscribe('child_process', note);
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      name: NAME,
      modulesRoot: folder,
      modules: [
        { type: 'ESModule', path: join(folder, 'worker.js') },
        ...wasm.map((file) => ({ type: 'CompiledWasm', path: join(folder, file) })),
      ],
      compatibilityDate: '2026-12-01',
      compatibilityFlags: ['no_web_socket_compression'],
      durableObjects: {
        ROOMS: { className: 'Room', useSQLite: true },
        ...(relays && { RELAYS: { className: 'Relay', useSQLite: true } }),
      },
      bindings: { PLAYERS: players, TRIANGLES: triangles, ADMIN_SECRET },
      resourcePersistencePath: join(folder, 'state'),
      ...LOOPBACK,
      // Miniflare's front end would relay every message, and deflate it.
      unsafeDirectSockets: [{ ...LOOPBACK }],
      ...(inspect && { inspectorPort: 0 }),
      cf: false,
      handleStructuredLogs: ({ message }) => /"level":"info"/.test(message) || console.error(message),
    }),
  );
  const { host } = await miniflare.unsafeGetDirectURL(NAME).finally(() => unsubscribe('child_process', note));
  const inspector = inspect
    ? await openInspector(new URL(`/core:user:${NAME}`, await miniflare.getInspectorURL()))
    : null;

  return {
    pid: children.findLast((child) => child.spawnfile.includes('workerd')).pid as number,
    roomUrl: (name: string) => new URL(`ws://${host}/rooms/${name}`),
    async inspect(name: string) {
      const headers = { Authorization: `Bearer ${ADMIN_SECRET}` };
      return (await fetch(`http://${host}/admin/rooms/${name}`, { headers })).json();
    },
    /** The isolate's heap, array buffers and WebAssembly memory. Garbage counts unless it is collected first. */
    async memoryBytes({ collect = false } = {}) {
      // Taking a snapshot is the one way to have workerd collect.
      if (collect) await inspector.call('HeapProfiler.takeHeapSnapshot');
      const { usedSize, backingStorageSize = 0 } = await inspector.call('Runtime.getHeapUsage');
      return usedSize + backingStorageSize + (await (await fetch(`http://${host}/wasm-bytes`)).json());
    },
    /** A CPU profile of the Worker's isolate, in the form that Chrome's DevTools open. */
    async profile(during: () => Promise<unknown>) {
      await inspector.call('Profiler.enable');
      await inspector.call('Profiler.setSamplingInterval', { interval: 200 });
      await inspector.call('Profiler.start');
      await during();
      return (await inspector.call('Profiler.stop')).profile;
    },
    async stop() {
      inspector?.close();
      await miniflare.dispose();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

async function openInspector(url: URL) {
  const socket = new WebSocket(url);
  await once(socket, 'open', { signal: AbortSignal.timeout(10_000) });
  const replies = new EventTarget();
  let lastId = 0;
  socket.addEventListener('message', ({ data }) => {
    const detail = JSON.parse(data);
    replies.dispatchEvent(new CustomEvent(String(detail.id), { detail }));
  });
  return {
    async call(method: string, params = {}) {
      socket.send(JSON.stringify({ id: ++lastId, method, params }));
      const [{ detail }] = await once(replies, String(lastId), { signal: AbortSignal.timeout(60_000) });
      if (detail.error) throw new Error(`${method}: ${detail.error.message}`);
      return detail.result;
    },
    close: () => socket.close(),
  };
}
