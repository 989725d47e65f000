import { createHmac, randomUUID } from 'node:crypto';
import { MediaStreamTrack, RTCPeerConnection } from 'werift';

export const SFU_SECRETS = { REALTIME_APP_ID: 'test-app', REALTIME_APP_SECRET: 'secret-of-the-app' };
export const TURN_SECRETS = { TURN_KEY_ID: 'test-key', TURN_KEY_API_TOKEN: 'secret-of-the-key' };

// werift falls back to a public STUN server when it has none. An ICE-lite end asks no server, and this one is loopback.
const LOOPBACK_ONLY = {
  iceLite: true,
  iceServers: [{ urls: 'stun:127.0.0.1:9' }],
  iceUseIpv4: false,
  iceUseIpv6: false,
  iceAdditionalHostAddresses: ['127.0.0.1'],
  iceInterfaceAddresses: { udp4: '127.0.0.1' },
};

const WERIFT = {
  connection: () => new RTCPeerConnection(LOOPBACK_ONLY),
  track: () => new MediaStreamTrack({ kind: 'audio' }),
};
/** How many of a Durable Object's fetches may wait for headers. Local workerd does not enforce it. */
const SLOTS = 6;
/** How long a call waits for its session to connect, and how long a session lasts unconnected. */
const READY_MS = 5000;
const EXPIRY_MS = 30_000;

/** Ends early if the caller gives up. */
const sleep = (ms, signal?) =>
  new Promise((resolve, reject) => {
    setTimeout(resolve, ms).unref();
    signal?.addEventListener('abort', () => reject(signal.reason));
  });

const failure = (status, errorCode) => [status, { errorCode, errorDescription: errorCode }];
const hasOnly = (value, ...keys) => Object.keys(value).every((key) => keys.includes(key));

/**
 * Stands in for Cloudflare Realtime: the calls of its OpenAPI file (realtime-api-2024-05-21.yaml) that voice uses,
 * and its TURN credentials. It forwards real RTP. `fetch` answers everything that the Worker sends out, six calls
 * at a time and each after `callMs`.
 */
export function standInRealtime(turn, { callMs = 0, media = WERIFT } = {}) {
  const sessions = new Map();
  /** What to do in place of the next calls, by action. */
  const faults = { 'sessions/new': [], push: [], pull: [], renegotiate: [], 'tracks/close': [], turn: [] };
  /** Calls that the real service would refuse as the caller's mistake. */
  const mistakes = [];
  const calls = [];
  const slots = { used: 0, waiting: [], mostWaiting: 0 };

  function mistake(status, errorCode, action) {
    mistakes.push(`${action}: ${errorCode}`);
    return failure(status, errorCode);
  }

  const describe = ({ connection }) => ({
    type: connection.localDescription.type,
    sdp: connection.localDescription.sdp,
  });

  async function push(session, { sessionDescription, tracks: [{ mid, trackName }] }) {
    const { connection } = session;
    if (sessionDescription?.type !== 'offer' || !sessionDescription.sdp.includes(`a=mid:${mid}\r`))
      return mistake(400, 'invalid_session_description', 'push');
    const track = { session, trackName, listeners: new Set(), open: true };
    connection.onTrack.subscribe((incoming) =>
      incoming.onReceiveRtp.subscribe((packet) => {
        for (const listener of track.listeners) if (track.open && listener.open) listener.out.writeRtp(packet.clone());
      }),
    );
    await connection.setRemoteDescription(sessionDescription);
    await connection.setLocalDescription(await connection.createAnswer());
    session.tracks.set(mid, track);
    return [
      200,
      { requiresImmediateRenegotiation: false, tracks: [{ trackName, mid }], sessionDescription: describe(session) },
    ];
  }

  async function pull(session, { tracks: wanted }) {
    const { connection } = session;
    const added = wanted.map(({ sessionId, trackName }) => {
      const source = [...(sessions.get(sessionId)?.tracks.values() ?? [])].find((each) => each.trackName === trackName);
      if (!source?.open) return null;
      const track = { session, source, out: media.track(source), open: true };
      source.listeners.add(track);
      return { track, transceiver: connection.addTransceiver(track.out, { direction: 'sendonly' }) };
    });
    session.awaitsAnswer = added.some(Boolean);
    if (session.awaitsAnswer) await connection.setLocalDescription(await connection.createOffer());
    const tracks = wanted.map(({ sessionId, trackName }, i) => {
      if (!added[i]) return { sessionId, trackName, mid: '', errorCode: 'not_found_track_error' };
      session.tracks.set(added[i].transceiver.mid, added[i].track);
      return { sessionId, trackName, mid: added[i].transceiver.mid };
    });
    if (!session.awaitsAnswer) return [200, { tracks }];
    return [200, { requiresImmediateRenegotiation: true, tracks, sessionDescription: describe(session) }];
  }

  async function renegotiate(session, { sessionDescription }) {
    if (!session.awaitsAnswer || sessionDescription?.type !== 'answer')
      return mistake(406, 'invalid_session_description', 'renegotiate');
    session.awaitsAnswer = false;
    await session.connection.setRemoteDescription(sessionDescription);
    return [200, {}];
  }

  async function close(session, { tracks, force }) {
    if (force !== true) return mistake(400, 'invalid_params', 'tracks/close');
    for (let waitedMs = 0; session.connection.connectionState !== 'connected'; waitedMs += 100) {
      if (waitedMs >= READY_MS) return failure(425, 'session_error');
      await sleep(100);
    }
    const results = tracks.map(({ mid }) => {
      const track = session.tracks.get(mid);
      if (!track?.open) return { mid, errorCode: 'close_track_error' };
      track.open = false;
      return { mid };
    });
    return [200, { requiresImmediateRenegotiation: false, tracks: results }];
  }

  function mint({ ttl }) {
    const username = `${Math.floor(Date.now() / 1000) + ttl}:${randomUUID()}`;
    const credential = createHmac('sha1', turn.secret).update(username).digest('base64');
    const urls = [turn.url, 'turn:127.0.0.1:53?transport=udp'];
    return [201, { iceServers: [{ urls: ['stun:127.0.0.1:53'] }, { urls, username, credential }] }];
  }

  function newSession() {
    const sessionId = randomUUID().replaceAll('-', '');
    const connection = media.connection();
    sessions.set(sessionId, { connection, tracks: new Map() });
    void sleep(EXPIRY_MS).then(() => {
      if (connection.connectionState === 'connected') return;
      sessions.delete(sessionId);
      return connection.close();
    });
    return [201, { sessionId }];
  }

  /** The action, the secret that it needs, and its handler. */
  function route(method, url, body) {
    const app = 'https://rtc.live.cloudflare.com/v1/apps/test-app/sessions/';
    const { REALTIME_APP_SECRET: secret } = SFU_SECRETS;
    if (
      method === 'POST' &&
      url === 'https://rtc.live.cloudflare.com/v1/turn/keys/test-key/credentials/generate-ice-servers'
    )
      return ['turn', TURN_SECRETS.TURN_KEY_API_TOKEN, () => mint(body)];
    if (method === 'POST' && url === `${app}new`) return ['sessions/new', secret, newSession];
    const [, id, path] = (url.startsWith(app) && /^(\w+)\/(.*)$/.exec(url.slice(app.length))) || [];
    const [action, handle] =
      {
        'POST tracks/new': body?.tracks?.[0]?.location === 'local' ? ['push', push] : ['pull', pull],
        'PUT renegotiate': ['renegotiate', renegotiate],
        'PUT tracks/close': ['tracks/close', close],
      }[`${method} ${path}`] ?? [];
    if (!action) return [url, secret, () => mistake(404, 'not_found', url)];
    const isWellFormed =
      hasOnly(body, 'sessionDescription', 'tracks', 'force') &&
      (body.tracks ?? []).every((track) => hasOnly(track, 'location', 'mid', 'sessionId', 'trackName'));
    return [
      action,
      secret,
      async () => {
        const session = sessions.get(id);
        if (!isWellFormed) return mistake(400, 'decoding_error', action);
        if (!session) return failure(410, 'session_error');
        if (session.busy) return failure(406, 'invalid_session_description');
        session.busy = true;
        try {
          return await handle(session, body);
        } finally {
          session.busy = false;
        }
      },
    ];
  }

  async function takeSlot(signal) {
    if (slots.used < SLOTS) return void slots.used++;
    await new Promise((resolve) => {
      slots.mostWaiting = Math.max(slots.mostWaiting, slots.waiting.push(resolve));
    });
    if (signal?.aborted) freeSlot();
    signal?.throwIfAborted();
  }

  function freeSlot() {
    if (slots.waiting.length > 0) slots.waiting.shift()();
    else slots.used--;
  }

  /** Gives the status and the body. */
  async function answer({ method, url, authorization, text, signal }) {
    const [action, secret, handle] = route(method, url, text ? JSON.parse(text) : undefined);
    await takeSlot(signal);
    try {
      calls.push(action);
      const fault = faults[action]?.shift();
      await sleep(fault === 'hang' ? 10_000 : callMs, signal);
      if (authorization !== `Bearer ${secret}`) return mistake(401, 'unauthorized', action);
      return fault === 'hang' ? failure(504, 'internal_error') : (fault ?? (await handle()));
    } finally {
      freeSlot();
    }
  }

  return {
    answer,
    slots,
    faults,
    mistakes,
    calls,
    /** Tracks that the SFU is still carrying. */
    openTracks: () =>
      [...sessions.values()]
        .filter(({ connection }) => connection.connectionState === 'connected')
        .flatMap(({ tracks }) => [...tracks.values()].filter(({ open, source }) => open && source?.open !== false)),
    async fetch(request) {
      const { method, url, headers } = request;
      const [status, body] = await answer({
        method,
        url,
        authorization: headers.get('Authorization'),
        text: await request.text(),
      });
      return new Response(typeof body === 'string' ? body : JSON.stringify(body), { status });
    },
    async reset() {
      const all = [...sessions.values()];
      sessions.clear();
      for (const list of [...Object.values(faults), calls, mistakes]) list.length = 0;
      await Promise.all(all.map(({ connection }) => connection.close()));
    },
  };
}
