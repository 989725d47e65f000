// For tests that run inside workerd, where they can reach a room's storage and swap the Worker's bindings.
import { env } from 'cloudflare:workers';
import { watchRoom } from 'handhold/client';
import { onTestFinished, vi } from 'vitest';
import { noteError } from '../support/room-errors.ts';
import { play, worldOf } from './game/player.ts';
import defaultApp from './game/worker.ts';

export const ORIGIN = 'https://game.test';

/** Calls an app as the runtime would, with some bindings replaced. */
export function serve(app = defaultApp, bindings = {}) {
  const fetch = async (path: string, init = {}) => app.fetch(new Request(ORIGIN + path, init), { ...env, ...bindings });

  /** The SDK dials through the global constructor. This one reaches the app with no network in between. */
  class AppSocket extends EventTarget {
    static OPEN = 1;
    #socket;

    constructor(url) {
      super();
      const { pathname, search } = new URL(url);
      const secret = pathname.startsWith('/admin/') && { Authorization: `Bearer ${env.ADMIN_SECRET}` };
      fetch(pathname + search, { headers: { Upgrade: 'websocket', ...secret } }).then(({ webSocket }) => {
        this.#socket = webSocket;
        webSocket.binaryType = 'arraybuffer';
        webSocket.addEventListener('message', ({ data }) => this.#emit('message', { data }));
        webSocket.addEventListener('close', ({ code, reason }) => this.#emit('close', { code, reason }));
        webSocket.accept();
        this.#emit('open', {});
      });
    }

    get readyState() {
      return this.#socket?.readyState ?? 0;
    }

    send(data) {
      if (this.readyState === 1) this.#socket.send(data);
    }

    close(code, reason) {
      if (this.readyState === 1) this.#socket.close(code, reason);
    }

    #emit(type, fields) {
      const event = Object.assign(new Event(type), fields);
      this.dispatchEvent(event);
    }
  }

  return {
    fetch,
    async watch(room: string, options = {}) {
      vi.stubGlobal('WebSocket', AppSocket);
      const watcher = await watchRoom(worldOf(room), `wss://game.test/rooms/${encodeURIComponent(room)}`, options);
      onTestFinished(watcher.leave);
      return watcher;
    },
    async watchAsAdmin(room: string, world) {
      vi.stubGlobal('WebSocket', AppSocket);
      const watcher = await watchRoom(world, `wss://game.test/admin/rooms/${encodeURIComponent(room)}/watch`);
      onTestFinished(watcher.leave);
      return watcher;
    },
    async join(room: string, options = {}, query = '') {
      vi.stubGlobal('WebSocket', AppSocket);
      const player = await play(`wss://game.test/rooms/${encodeURIComponent(room)}${query}`, options);
      onTestFinished(player.leave);
      return player;
    },
    /** How the server closes a socket that sends nothing. */
    async refusal(path: string, headers = {}) {
      const { webSocket } = await fetch(path, { headers: { Upgrade: 'websocket', ...headers } });
      return new Promise((resolve) => {
        webSocket.addEventListener('close', ({ code, reason }) => resolve(`${code} ${reason}`));
        webSocket.accept();
      });
    },
    /** A body makes it a POST. */
    async admin(path: string, body?: unknown) {
      const response = await fetch(`/admin/rooms${path}`, {
        headers: { Authorization: `Bearer ${env.ADMIN_SECRET}` },
        ...(body !== undefined && { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) }),
      });
      return { status: response.status, body: await response.json() };
    },
  };
}

/** A real namespace that notes each call made on it. */
export function watched(namespace) {
  const calls: unknown[][] = [];
  const noting = (_target, method) => {
    return (...args) => {
      calls.push([method, ...args]);
      // Local workerd has no jurisdictions.
      return method === 'jurisdiction' ? binding : namespace[method](...args);
    };
  };
  const binding = new Proxy({}, { get: noting });
  return { binding, calls };
}

/** Collects the Worker's log lines for the rest of the test. */
export function captureLogs() {
  const lines: string[] = [];
  for (const level of ['info', 'warn', 'error'] as const) {
    const spy = vi.spyOn(console, level).mockImplementation((line) => {
      lines.push(String(line));
      noteError(line);
    });
    onTestFinished(() => spy.mockRestore());
  }
  return lines;
}
