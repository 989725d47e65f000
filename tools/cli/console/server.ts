import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import type { Duplex } from 'node:stream';
import { InputError } from '../arguments.ts';
import type { Files } from './files.ts';
import type { Game } from './game.ts';
import { adminPath, forward, forwardSocket, refuse, refuseSocket } from './proxy.ts';

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};
const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};
const FORBIDDEN = 'Open the address that `handhold console` printed. It is new each time that the command starts.';

/**
 * Serves the page on loopback, and passes its requests on to the game. Every path begins with a token. A cookie would
 * not do, since browsers send it to every other port of this machine too.
 */
export async function serveConsole(game: Game, files: Files, port: number): Promise<{ url: string; close(): void }> {
  const prefix = `/${randomBytes(24).toString('base64url')}/`;
  const sockets = new Set<Duplex>();

  /** The path after the token, or null unless the request is from the console's own page or the address bar. */
  function admit({ url = '', method, headers, socket }: IncomingMessage): string | null {
    const { host, origin, upgrade } = headers;
    // Another name for this address is another site's.
    if (!['127.0.0.1', 'localhost'].some((name) => host === new URL(`http://${name}:${socket.localPort}`).host))
      return null;
    if (origin === undefined ? method !== 'GET' || upgrade : origin !== `http://${host}`) return null;
    const given = Buffer.from(url).subarray(0, prefix.length);
    if (given.length !== prefix.length || !timingSafeEqual(given, Buffer.from(prefix))) return null;
    const path = url.slice(prefix.length);
    // A link may lead to the page itself from anywhere.
    return path === '' || ['same-origin', 'none'].includes(headers['sec-fetch-site'] ?? 'none') ? path : null;
  }

  function answer(request: IncomingMessage, response: ServerResponse): void {
    response.setHeaders(new Map(Object.entries(HEADERS)));
    const path = admit(request);
    if (path === null) return refuse(response, 403, 'Forbidden', FORBIDDEN);
    const admin = adminPath(path);
    if (admin !== null) return forward(game, admin, request, response);
    const name = path || 'index.html';
    const body = name === 'game.json' ? JSON.stringify({ url: game.base }) : files.get(name);
    if (!body || request.method !== 'GET') return refuse(response, 404, 'NotFound', 'The console has no such route.');
    response
      .writeHead(200, { 'Content-Type': `${TYPES[extname(name)] ?? 'application/json'}; charset=utf-8` })
      .end(body);
  }

  // An import may take any time to arrive.
  const server = createServer({ requestTimeout: 0 }, answer);
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const path = admit(request);
    const admin = path === null ? null : adminPath(path);
    if (admin === null) refuseSocket(socket, path === null ? 403 : 404);
    else forwardSocket(game, admin, request, socket, head);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE'
      ? new InputError(`port ${port} is in use. Leave --port out for a free one.`)
      : error;
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.address}:${bound.port}${prefix}`,
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
