import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { json } from 'node:stream/consumers';
import { InputError } from '../arguments.ts';
import type { Secret } from './secret.ts';

const ADMIN = '/admin/rooms';
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const SILENCE_MS = 30_000;

/** Reads a game's URL, or one room's. `room` is still encoded. */
export function parseAddress(text: string): { base: string; room: string | undefined } {
  const hasScheme = text.includes('://');
  const whole = hasScheme ? text.replace(/^ws/i, 'http') : `http://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : null;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError(`expected a URL such as http://localhost:8787 or https://game.example, got "${text}".`);
  if (url.username || url.password)
    throw new InputError('the URL has a name or a password in it. The secret goes in ADMIN_SECRET.');
  if (url.protocol === 'http:' && !LOOPBACK.test(url.hostname)) {
    if (hasScheme) throw new InputError(`plain http would show the secret to the network. Use https://${url.host}.`);
    url.protocol = 'https:';
  }
  const [, prefix, room] = /^(.*?)(?:(?:\/admin)?\/rooms(?:\/([^/]+))?)?\/*$/.exec(url.pathname) ?? [];
  return { base: url.origin + prefix, room };
}

/** A game's admin routes. Only this has the secret, and Node's `request` follows no redirect. */
export class Game {
  /** Its origin, and the path that `roomApp` is mounted at. */
  readonly base: string;
  readonly #secret: Secret;
  readonly #client: typeof http | typeof https;
  /** The global one may go through a proxy that the environment names. */
  readonly #agent: http.Agent;

  constructor(base: string, secret: Secret) {
    this.base = base;
    this.#secret = secret;
    this.#client = base.startsWith('https:') ? https : http;
    this.#agent = new this.#client.Agent({ keepAlive: true, timeout: 4000 });
  }

  /** `path` is under the admin routes. The caller sends the body, and listens for errors. */
  request(method: string, path: string, headers: http.OutgoingHttpHeaders = {}): http.ClientRequest {
    const request = this.#client.request(this.base + ADMIN + path, {
      method,
      headers: { ...headers, authorization: `Bearer ${this.#secret.value}` },
      agent: this.#agent,
      timeout: SILENCE_MS,
    });
    request.on('timeout', () => request.destroy(new Error(`no answer for ${SILENCE_MS / 1000} s`)));
    request.on('response', () => request.setTimeout(0));
    return request;
  }

  /** Throws unless the admin routes answer to the secret. Gives what the user should know. */
  async check(): Promise<string[]> {
    const [answer] = (await once(this.request('GET', '').end(), 'response').catch((error: Error) => {
      throw new InputError(this.unreachable(error));
    })) as [http.IncomingMessage];
    const body = (await json(answer).catch(() => null)) as { rooms?: unknown; error?: string; message?: string } | null;
    if (Array.isArray(body?.rooms)) return [];
    if (body?.error === 'NoDirectory' || body?.error === 'Unavailable')
      return [`Rooms cannot be listed, but you can open one by name. ${body.message}`];
    if (body?.error === 'NotFound' && body.message?.includes('ADMIN_SECRET'))
      throw new InputError(`${this.base}: ${body.message}`);
    const status = answer.statusCode;
    throw new InputError(
      this.objection(answer) ??
        `${this.base}${ADMIN} answered ${status}, and not as roomApp does. Is this the game's URL?`,
    );
  }

  unreachable(error: Error & { code?: string }): string {
    return `${this.base} cannot be reached (${error.code ?? error.message}). Is the game running?`;
  }

  /** Why an answer is of no use to the page, if so. */
  objection({ statusCode = 0, headers }: http.IncomingMessage): string | null {
    if (statusCode === 401) return `${this.base} does not take the ADMIN_SECRET in ${this.#secret.source}.`;
    if (statusCode < 300 || statusCode >= 400) return null;
    return `${this.base} redirects to ${headers.location}, and the secret is not sent on. Give the game's own URL.`;
  }
}
