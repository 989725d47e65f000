import { sign, verify } from 'hono/jwt';
import { MAX_SIGNAL_BYTES } from '../../shared/mechanics/voice/schema.ts';
import type { Json } from '../../shared/world/json.ts';
import type { Services } from '../room/host/services.ts';
import { NoSourceError, type Sfu, type Track } from '../room/mechanics/voice/service.ts';
import type { RoomBindings } from './bindings.ts';
import { log } from './log.ts';

const API = 'https://rtc.live.cloudflare.com/v1';
const TRACK_NAME = 'voice';
/** Cloudflare waits up to five seconds for a session to connect, or for a track's first packet. */
const TIMEOUT_MS = 7000;
/** A cut that is slow is a voice that is still heard, so it is given up on sooner. */
const CUT_TIMEOUT_MS = 2000;
const CUT_ATTEMPTS = 2;
const TURN_TTL_SECONDS = 2 * 3600;

interface Failure {
  readonly errorCode?: string;
}

interface Reply extends Failure {
  readonly sessionId?: string;
  readonly sessionDescription?: { readonly sdp?: string };
  readonly tracks?: readonly (Failure & { readonly mid?: string })[];
  readonly iceServers?: readonly { readonly urls: string | string[] }[];
}

/** Says only what was asked and how it failed, because a reply's own words might repeat a secret. */
class RealtimeError extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(path: string, status: number, code: string | undefined) {
    super(`${path.split('/').slice(-2).join('/')} answered ${status}${code ? ` ${code}` : ''}`);
    this.status = status;
    this.code = code;
  }
}

/** Cloudflare Realtime's SFU and TURN service, each if its secrets are set. */
export function realtimeServices(env: RoomBindings, room: string): Services {
  const app = bothOf(env, 'REALTIME_APP_ID', 'REALTIME_APP_SECRET');
  const key = bothOf(env, 'TURN_KEY_ID', 'TURN_KEY_API_TOKEN');
  return { sfu: app && createSfu(...app, room), turn: key && (() => mintIceServers(...key)) };
}

/** A `source` pass lets a spectator pull a voice, and a `listener` pass lets them answer the offer that they got. */
type PassUse = 'source' | 'listener';

export function signPass(secret: string, room: string, use: PassUse, session: string): Promise<string> {
  return sign({ room, use, session }, secret.trim(), 'HS256');
}

/** Gives the session, or null if the pass is not one for this room and use. */
export async function readPass(secret: string, room: string, use: PassUse, pass: string): Promise<string | null> {
  const claims = await verify(pass, secret.trim(), 'HS256').catch(() => null);
  return claims?.room === room && claims.use === use ? String(claims.session) : null;
}

function bothOf(env: RoomBindings, ...names: [keyof RoomBindings, keyof RoomBindings]): [string, string] | undefined {
  const [id, secret] = names.map((name) => String(env[name] ?? '').trim());
  if (id && secret) return [encodeURIComponent(id), secret];
  if (id || secret) log(null, { level: 'error', event: 'secretMissing', name: names[id ? 1 : 0] });
  return undefined;
}

async function call(secret: string, method: string, path: string, body?: Json, timeoutMs = TIMEOUT_MS): Promise<Reply> {
  // `AbortSignal.timeout` would leave a timer behind, which keeps the room awake.
  const abort = new AbortController();
  const timer = setTimeout(
    () => abort.abort(new Error(`Cloudflare Realtime did not answer in ${timeoutMs} ms`)),
    timeoutMs,
  );
  try {
    const response = await fetch(API + path, {
      method,
      headers: { Authorization: `Bearer ${secret}`, 'Content-Type': 'application/json' },
      body: body === undefined ? null : JSON.stringify(body),
      signal: abort.signal,
    });
    const reply = (await response.json().catch(() => null)) as Reply | null;
    // A 200 can hold a track that failed.
    const code = reply?.errorCode ?? reply?.tracks?.[0]?.errorCode;
    if (!response.ok || !reply || code) throw new RealtimeError(path, response.status, code);
    return reply;
  } finally {
    clearTimeout(timer);
  }
}

function createSfu(appId: string, secret: string, room: string): Sfu {
  const sessions = `/apps/${appId}/sessions`;
  const pathOf = (session: string, action: string): string => `${sessions}/${encodeURIComponent(session)}/${action}`;

  async function newTrack(body: Json): Promise<{ track: Track; description: string }> {
    const { sessionId: session } = await call(secret, 'POST', `${sessions}/new`);
    if (!session) throw new Error('sessions/new gave no session');
    const { tracks, sessionDescription } = await call(secret, 'POST', pathOf(session, 'tracks/new'), body);
    const [mid, description] = [tracks?.[0]?.mid, sessionDescription?.sdp];
    if (typeof mid !== 'string' || !description || new TextEncoder().encode(description).length > MAX_SIGNAL_BYTES)
      throw new Error('tracks/new gave no usable track');
    return { track: { session, mid }, description };
  }

  return {
    async publish(sdp): ReturnType<Sfu['publish']> {
      const { track, description } = await newTrack({
        sessionDescription: { type: 'offer', sdp },
        tracks: [{ location: 'local', mid: /^a=mid:(\S+)/m.exec(sdp)?.[1] ?? '0', trackName: TRACK_NAME }],
      });
      return { track: { ...track, pass: await signPass(secret, room, 'source', track.session) }, description };
    },

    pull: ({ session }) =>
      newTrack({ tracks: [{ location: 'remote', sessionId: session, trackName: TRACK_NAME }] }).catch((error) => {
        const isMissing = error.code === 'not_found_track_error' || error.code === 'empty_track_error';
        throw isMissing ? new NoSourceError(error.message) : error;
      }),

    async answer({ session }, sdp): Promise<void> {
      await call(secret, 'PUT', pathOf(session, 'renegotiate'), { sessionDescription: { type: 'answer', sdp } });
    },

    async cut({ session, mid }): Promise<void> {
      const body = { tracks: [{ mid }], force: true };
      for (let attempt = 1; ; attempt++) {
        try {
          await call(secret, 'PUT', pathOf(session, 'tracks/close'), body, CUT_TIMEOUT_MS);
          return;
        } catch (error) {
          if (error instanceof RealtimeError && (error.status === 410 || error.code === 'close_track_error')) return;
          if (attempt === CUT_ATTEMPTS) throw error;
        }
      }
    },
  };
}

async function mintIceServers(keyId: string, token: string): Promise<Json[]> {
  const path = `/turn/keys/${keyId}/credentials/generate-ice-servers`;
  const { iceServers = [] } = await call(token, 'POST', path, { ttl: TURN_TTL_SECONDS });
  // Browsers block port 53, and wait for it to time out.
  return iceServers
    .map((server) => ({ ...server, urls: [server.urls].flat().filter((url) => !/:53(\?|$)/.test(url)) }))
    .filter(({ urls }) => urls.length > 0);
}
