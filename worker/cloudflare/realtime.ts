import { sign, verify } from 'hono/jwt';
import { MAX_MID_LENGTH, MAX_SIGNAL_BYTES } from '../../shared/mechanics/voice/schema.ts';
import type { Json } from '../../shared/world/json.ts';
import type { Services } from '../room/host/services.ts';
import { BadAnswerError, NoSourceError, type Sfu } from '../room/mechanics/voice/service.ts';
import type { RoomBindings } from './bindings.ts';
import { log } from './log.ts';

const API = 'https://rtc.live.cloudflare.com/v1';
const TRACK_NAME = 'voice';
/** Cloudflare waits up to five seconds for a session to connect, or for a track's first packet. */
const TIMEOUT_MS = 7000;
/** The least time that a session is waited for, should Cloudflare say at once that it is not connected. */
const NOT_READY_MS = 2000;
const NO_SOURCE = ['not_found_track_error', 'empty_track_error'];
const CUT_ATTEMPTS = 2;
const TURN_TTL_SECONDS = 2 * 3600;

interface Failure {
  readonly errorCode?: string;
}

interface Reply extends Failure {
  readonly sessionId?: string;
  readonly sessionDescription?: { readonly sdp?: string };
  readonly tracks?: readonly (Failure & { readonly mid?: string; readonly sessionId?: string })[];
  readonly iceServers?: readonly { readonly urls: string | string[] }[];
}

/** Says only what was asked and how it failed, because a reply's own words might repeat a secret. */
class RealtimeError extends Error {
  readonly status: number;

  constructor(path: string, status: number, code: string | undefined) {
    super(`${path.split('/').slice(-2).join('/')} answered ${status}${code ? ` ${code}` : ''}`);
    this.status = status;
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

/** `harmless` are the failures of single tracks that do not fail the call. */
async function call(
  secret: string,
  method: string,
  path: string,
  body?: Json,
  harmless: readonly string[] = [],
): Promise<Reply> {
  // `AbortSignal.timeout` would leave a timer behind, which keeps the room awake.
  const abort = new AbortController();
  const timer = setTimeout(
    () => abort.abort(new Error(`Cloudflare Realtime did not answer in ${TIMEOUT_MS} ms`)),
    TIMEOUT_MS,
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
    const code =
      reply?.errorCode ??
      reply?.tracks?.map(({ errorCode }) => errorCode).find((each) => each && !harmless.includes(each));
    if (!response.ok || !reply || code) throw new RealtimeError(path, response.status, code);
    return reply;
  } finally {
    clearTimeout(timer);
  }
}

function createSfu(appId: string, secret: string, room: string): Sfu {
  const sessions = `/apps/${appId}/sessions`;
  const pathOf = (session: string, action: string): string => `${sessions}/${encodeURIComponent(session)}/${action}`;

  async function newSession(body: Json, harmless?: readonly string[]): Promise<Reply & { session: string }> {
    const { sessionId: session } = await call(secret, 'POST', `${sessions}/new`);
    if (!session) throw new Error('sessions/new gave no session');
    return { ...(await call(secret, 'POST', pathOf(session, 'tracks/new'), body, harmless)), session };
  }

  return {
    async publish(sdp): ReturnType<Sfu['publish']> {
      const reply = await newSession({
        sessionDescription: { type: 'offer', sdp },
        tracks: [{ location: 'local', mid: /^a=mid:(\S+)/m.exec(sdp)?.[1] ?? '0', trackName: TRACK_NAME }],
      });
      const { session, tracks } = reply;
      const track = {
        session,
        mid: usable(tracks?.[0]?.mid, MAX_MID_LENGTH),
        pass: await signPass(secret, room, 'source', session),
      };
      return { track, description: usable(reply.sessionDescription?.sdp, MAX_SIGNAL_BYTES) };
    },

    async pull(sources): ReturnType<Sfu['pull']> {
      const wanted = sources.map((sessionId) => ({ location: 'remote', sessionId, trackName: TRACK_NAME }));
      const { session, tracks = [], sessionDescription } = await newSession({ tracks: wanted }, NO_SOURCE);
      if (tracks[0] && tracks.every(({ errorCode }) => errorCode))
        throw new NoSourceError(`tracks/new answered 200 ${tracks[0].errorCode}`);
      const mids = sources.map((source) => {
        const track = tracks.find(({ sessionId }) => sessionId === source);
        return track?.errorCode ? null : usable(track?.mid, MAX_MID_LENGTH);
      });
      return { session, mids, description: usable(sessionDescription?.sdp, MAX_SIGNAL_BYTES) };
    },

    async answer(session, sdp): Promise<void> {
      const body = { sessionDescription: { type: 'answer', sdp } };
      await call(secret, 'PUT', pathOf(session, 'renegotiate'), body).catch((error) => {
        throw error.status === 400 || error.status === 406 ? new BadAnswerError(error.message) : error;
      });
    },

    async cut(session, mids): Promise<boolean> {
      const body = { tracks: mids.map((mid) => ({ mid })), force: true };
      const startMs = Date.now();
      for (let attempt = 1; ; attempt++) {
        try {
          await call(secret, 'PUT', pathOf(session, 'tracks/close'), body, ['close_track_error']);
          return true;
        } catch (error) {
          // A cut that is slow is a voice that is still heard, so one that timed out is not tried again.
          if (!(error instanceof RealtimeError) && Date.now() - startMs >= NOT_READY_MS) throw error;
          const { status } = error as RealtimeError;
          if (status === 410) return true;
          if (status === 425) break;
          if (attempt === CUT_ATTEMPTS) throw error;
        }
      }
      await new Promise((resolve) => setTimeout(resolve, Math.max(0, startMs + NOT_READY_MS - Date.now())));
      return false;
    },
  };
}

function usable(text: unknown, maxBytes: number): string {
  if (typeof text === 'string' && text && new TextEncoder().encode(text).length <= maxBytes) return text;
  throw new Error('tracks/new gave no usable track');
}

async function mintIceServers(keyId: string, token: string): Promise<Json[]> {
  const path = `/turn/keys/${keyId}/credentials/generate-ice-servers`;
  const { iceServers = [] } = await call(token, 'POST', path, { ttl: TURN_TTL_SECONDS });
  // Browsers block port 53, and wait for it to time out.
  return iceServers
    .map((server) => ({ ...server, urls: [server.urls].flat().filter((url) => !/:53(\?|$)/.test(url)) }))
    .filter(({ urls }) => urls.length > 0);
}
