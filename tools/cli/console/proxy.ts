import { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import type { Game } from './game.ts';

/** A room's name, encoded, and then plain words. No part can be `..`, or hold a slash of either sort. */
const ROUTE = /^admin\/rooms(?:\/([\w!'()*.~%-]+)((?:\/\w[\w.-]*)*))?(\?[\w=&.%-]*)?$/;
const METHODS = ['GET', 'POST', 'DELETE'];
const UP = ['content-type', 'content-length', 'range'];
const DOWN = ['content-length', 'content-range', 'content-encoding'];
const SOCKET_UP = ['connection', 'upgrade', 'sec-websocket-key', 'sec-websocket-version'];
const SOCKET_DOWN = ['connection', 'upgrade', 'sec-websocket-accept'];

/** What follows `/admin/rooms` in a path, or null if it could lead anywhere else. */
export function adminPath(path: string): string | null {
  const [matched, name, rest = '', query = ''] = ROUTE.exec(path) ?? [];
  if (!matched || /^(\.|%2e){1,2}$/i.test(name ?? '')) return null;
  return (name ? `/${name}${rest}` : '') + query;
}

export function refuse(response: ServerResponse, status: number, error: string, message: string): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify({ error, message }));
}

export function refuseSocket(socket: Duplex, status: number): void {
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
}

/** Streams a request to the game, and its answer back. */
export function forward(game: Game, path: string, request: IncomingMessage, response: ServerResponse): void {
  const { method = '' } = request;
  if (!METHODS.includes(method)) return refuse(response, 405, 'Malformed', `No admin route takes ${method}.`);
  const onward = game.request(method, path, pick(request.headers, UP));
  onward.on('error', (error) => {
    // Once an answer has begun, its own stream says whether it is whole.
    if (!response.headersSent) refuse(response, 502, 'Unreachable', game.unreachable(error));
  });
  onward.on('response', (answer) => {
    const objection = game.objection(answer);
    if (objection) {
      answer.resume();
      return refuse(response, 502, 'Refused', objection);
    }
    // Whatever the game sends, it is never run as part of the page.
    const type = answer.headers['content-type']?.includes('json') ? 'application/json' : 'application/octet-stream';
    response.writeHead(answer.statusCode ?? 502, { ...pick(answer.headers, DOWN), 'content-type': type });
    pipeline(answer, response, () => {});
  });
  response.on('close', () => response.writableFinished || onward.destroy());
  request.pipe(onward);
}

/** Passes on a WebSocket's handshake, and then its bytes. */
export function forwardSocket(game: Game, path: string, request: IncomingMessage, near: Duplex, head: Buffer): void {
  const onward = game.request('GET', path, pick(request.headers, SOCKET_UP));
  onward.on('error', () => refuseSocket(near, 502));
  onward.on('response', () => refuseSocket(near, 502));
  onward.on('upgrade', (answer, far, farHead) => {
    far.setTimeout(0).setNoDelay();
    const lines = Object.entries(pick(answer.headers, SOCKET_DOWN)).map(([name, value]) => `${name}: ${value}`);
    near.write(['HTTP/1.1 101 Switching Protocols', ...lines, '', ''].join('\r\n'));
    near.write(farHead);
    far.write(head);
    pipeline(near, far, () => {});
    pipeline(far, near, () => {});
  });
  near.on('close', () => onward.destroy());
  onward.end();
}

function pick(headers: IncomingHttpHeaders, names: readonly string[]): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => names.includes(name)));
}
