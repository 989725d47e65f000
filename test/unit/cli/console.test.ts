import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { openConsole } from '../../../tools/cli/console/command.ts';
import { Game, parseAddress } from '../../../tools/cli/console/game.ts';
import { findSecret } from '../../../tools/cli/console/secret.ts';
import { serveConsole } from '../../../tools/cli/console/server.ts';
import { scratchFolder } from './command.ts';

const SECRET = 'the-admin-secret-of-a-game-that-is-a-mock';
const FILES = new Map([['index.html', Buffer.from('<p>')]]);
const SOCKET = { connection: 'Upgrade', upgrade: 'websocket' };
const folder = scratchFolder();
afterEach(() => vi.unstubAllEnvs());

/** Stands for a game, and notes what it is asked. */
async function mockGame(status = 200, body: unknown = { rooms: [] }, headers = {}) {
  const asked = [];
  const server = createServer(async (request, response) => {
    asked.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  server.on('upgrade', ({ url, headers }, socket) => {
    asked.push({ url, headers });
    socket.end('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, asked, stop };
}

async function consoleFor(game: { url: string }) {
  const { url, close } = await serveConsole(new Game(game.url, { value: SECRET, source: 'a test' }), FILES, 0);
  const { port, pathname: token, origin } = new URL(url);
  /** Unlike `fetch`, this sends the path and the headers just as they are given. */
  async function ask(path: string, { method = 'GET', headers = {}, body = '', prefix = token } = {}) {
    const sent = request({ host: '127.0.0.1', port, path: prefix + path, method, headers, agent: false }).end(body);
    const [answer, socket] = await Promise.race([once(sent, 'response'), once(sent, 'upgrade')]);
    socket?.destroy();
    return { status: answer.statusCode, headers: answer.headers, text: socket ? '' : await text(answer) };
  }
  return { ask, origin, port, token, close };
}

const game = await mockGame(200, { rooms: [] }, { 'Set-Cookie': 'a=b', 'Access-Control-Allow-Origin': '*' });
const page = await consoleFor(game);
afterAll(() => [page.close(), game.stop()]);

test.each([
  ['localhost:8787', 'http://localhost:8787', undefined],
  ['game.example', 'https://game.example', undefined],
  ['ws://127.0.0.1:1/rooms/a%20b?ticket=t', 'http://127.0.0.1:1', 'a%20b'],
  ['https://game.example/play/admin/rooms/', 'https://game.example/play', undefined],
  ['http://[::1]:8787/', 'http://[::1]:8787', undefined],
])('%s is read as a game and a room', (given, base, room) => {
  expect(parseAddress(given)).toEqual({ base, room });
});

test.each([
  ['http://game.example', 'plain http'],
  ['ws://game.example', 'plain http'],
  ['http://localhost.game.example', 'plain http'],
  ['http://127.0.0.1.game.example', 'plain http'],
  ['https://admin:secret@game.example', 'password'],
  ['ftp://game.example', 'expected a URL'],
])('%s is refused before anything is sent', (given, cause) => {
  expect(() => parseAddress(given)).toThrow(cause);
});

test('the secret comes from the environment, or else from .dev.vars', () => {
  const home = process.cwd();
  mkdirSync(join(folder, 'game'));
  process.chdir(join(folder, 'game'));
  onTestFinished(() => process.chdir(home));
  vi.stubEnv('ADMIN_SECRET', '');
  expect(findSecret).toThrow('no ADMIN_SECRET in the environment, or in .dev.vars');
  writeFileSync('.dev.vars', `\ufeffADMIN_SECRET="${SECRET}" # local\r\nOTHER=1\r\n`);
  expect(findSecret()).toEqual({ value: SECRET, source: '.dev.vars' });
  vi.stubEnv('ADMIN_SECRET', `${SECRET}2\n`);
  expect(findSecret()).toEqual({ value: `${SECRET}2`, source: 'the environment' });
  vi.stubEnv('ADMIN_SECRET', 'short');
  expect(findSecret).toThrow('too short');
  vi.stubEnv('ADMIN_SECRET', `${SECRET}\nmore`);
  expect(findSecret).toThrow('not printable');
});

test.each([
  [401, { error: 'Unauthorized' }, 'does not take the ADMIN_SECRET in the environment'],
  [404, { error: 'NotFound', message: 'Admin routes are off until the Worker has an ADMIN_SECRET.' }, 'routes are off'],
  [200, 'a home page', "Is this the game's URL?"],
])('the command says what is wrong with an answer of %s %j', async (status, body, cause) => {
  vi.stubEnv('ADMIN_SECRET', SECRET);
  const wrong = await mockGame(status, body);
  onTestFinished(wrong.stop);
  await expect(openConsole([wrong.url])).rejects.toThrow(cause);
});

test('a game with no directory gets a note, and one that is down an error, in the command and in the page', async () => {
  vi.stubEnv('ADMIN_SECRET', SECRET);
  const bare = await mockGame(501, { error: 'NoDirectory', message: 'No DIRECTORY.' });
  const notes = await new Game(bare.url, { value: SECRET, source: '' }).check();
  expect(notes).toEqual([expect.stringContaining('open one by name')]);
  const own = await consoleFor(bare);
  onTestFinished(own.close);
  bare.stop();
  await expect(openConsole([bare.url])).rejects.toThrow('Is the game running?');
  expect(await own.ask('admin/rooms')).toMatchObject({
    status: 502,
    text: expect.stringContaining('cannot be reached'),
  });
  expect((await own.ask('admin/rooms/a/watch', { headers: { ...SOCKET, origin: own.origin } })).status).toBe(502);
  await expect(openConsole([bare.url, '--secret', SECRET])).rejects.toThrow("Unknown option '--secret'");
});

test('a redirect is followed by neither the command nor the page', async () => {
  vi.stubEnv('ADMIN_SECRET', SECRET);
  const elsewhere = await mockGame();
  const moved = await mockGame(307, null, { Location: `${elsewhere.url}/admin/rooms` });
  const own = await consoleFor(moved);
  onTestFinished(() => void [elsewhere.stop(), moved.stop(), own.close()]);
  await expect(openConsole([moved.url])).rejects.toThrow('the secret is not sent on');
  const { status, headers } = await own.ask('admin/rooms');
  expect([status, headers.location, elsewhere.asked]).toEqual([502, undefined, []]);
});

test("the page's requests reach the game with the secret, and with nothing else of the browser's", async () => {
  const headers = { origin: page.origin, cookie: 'mine', authorization: 'Bearer other' };
  const answer = await page.ask('admin/rooms/a%2Fb%20%F0%9F%8E%B2/import', { method: 'POST', headers, body: '{}' });
  const socket = await page.ask('admin/rooms/a/watch?handhold-watch=', { headers: { ...headers, ...SOCKET } });
  expect([answer.status, socket.status]).toEqual([200, 101]);
  expect(game.asked).toMatchObject([
    { method: 'POST', url: '/admin/rooms/a%2Fb%20%F0%9F%8E%B2/import', body: '{}' },
    { url: '/admin/rooms/a/watch?handhold-watch=' },
  ]);
  for (const { headers } of game.asked.splice(0)) {
    expect([headers.authorization, headers.cookie, headers.origin]).toEqual([`Bearer ${SECRET}`, undefined, undefined]);
  }
  expect(answer.headers).not.toHaveProperty('set-cookie');
  expect(answer.headers).not.toHaveProperty('access-control-allow-origin');
  const served = [answer, await page.ask(''), await page.ask('game.json')];
  expect(JSON.stringify(served)).not.toContain(SECRET);
  for (const { headers } of served)
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
});

test.each([
  ['no token', { prefix: '/' }],
  ['a wrong token', { prefix: `/${'A'.repeat(32)}/` }],
  ['another name for this address', { headers: { host: `site.example:${page.port}` } }],
  ['another site', { headers: { origin: 'https://site.example' } }],
  ['another port of this machine', { headers: { origin: 'http://127.0.0.1:1' } }],
  ['a sandboxed frame', { headers: { origin: 'null' } }],
  ["another site's image", { headers: { 'sec-fetch-site': 'cross-site' } }],
  ['a post with no origin', { method: 'POST' }],
  ['a socket with no origin', { headers: SOCKET }],
  ["another site's socket", { headers: { ...SOCKET, origin: 'https://site.example' } }],
  ['a socket with no token', { prefix: '/', headers: { ...SOCKET, origin: page.origin } }],
])('a request is turned away for %s', async (_what, options) => {
  const answer = await page.ask('admin/rooms/a/reset', options);
  expect([answer.status, game.asked]).toEqual([403, []]);
  expect(answer.text).not.toContain(page.token);
});

test.each([
  'rooms/lobby',
  'admin/roomsx',
  'admin/rooms/../../mine',
  'admin/rooms/%2e%2E/mine',
  'admin/rooms/.%2e',
  'admin/rooms/a/../../../mine',
  'admin/rooms/a/%2e%2e/%2e%2e/mine',
  'admin/rooms/..\\..\\mine',
  'admin/rooms//a',
  'admin/rooms/a#/b',
  '../package.json',
])('%s leads nowhere', async (path) => {
  const socket = await page.ask(path, { headers: { ...SOCKET, origin: page.origin } });
  expect([(await page.ask(path)).status, socket.status, game.asked]).toEqual([404, 404, []]);
});

test('each console listens on loopback with a token of its own, and a port that is taken gets a clear error', async () => {
  const other = await consoleFor(game);
  onTestFinished(other.close);
  expect(other.origin).toBe(`http://127.0.0.1:${other.port}`);
  expect((await other.ask('', { prefix: page.token })).status).toBe(403);
  await expect(serveConsole(null as never, FILES, Number(page.port))).rejects.toThrow('is in use');
});
