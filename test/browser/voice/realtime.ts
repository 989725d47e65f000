import { createHmac, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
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

const failure = (status, errorCode) => [status, { errorCode, errorDescription: errorCode }];
const hasOnly = (value, ...keys) => Object.keys(value).every((key) => keys.includes(key));

/**
 * Stands in for Cloudflare Realtime: the calls of its OpenAPI file (realtime-api-2024-05-21.yaml) that voice uses,
 * and its TURN credentials. It forwards real RTP. `fetch` answers everything that the Worker sends out.
 */
export function standInRealtime(turn) {
  const sessions = new Map();
  /** What to do in place of the next calls, by action. */
  const faults = { 'sessions/new': [], push: [], pull: [], renegotiate: [], 'tracks/close': [], turn: [] };
  /** Calls that the real service would refuse as the caller's mistake. */
  const mistakes = [];
  const calls = [];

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
    const track = { trackName, listeners: new Set(), open: true };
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

  async function pull(session, { tracks: [{ sessionId, trackName }] }) {
    const { connection } = session;
    const source = [...(sessions.get(sessionId)?.tracks.values() ?? [])].find((each) => each.trackName === trackName);
    if (!source?.open) return [200, { tracks: [{ sessionId, trackName, errorCode: 'not_found_track_error' }] }];
    const track = { out: new MediaStreamTrack({ kind: 'audio' }), open: true };
    const transceiver = connection.addTransceiver(track.out, { direction: 'sendonly' });
    await connection.setLocalDescription(await connection.createOffer());
    source.listeners.add(track);
    session.tracks.set(transceiver.mid, track);
    session.awaitsAnswer = true;
    const tracks = [{ sessionId, trackName, mid: transceiver.mid }];
    return [200, { requiresImmediateRenegotiation: true, tracks, sessionDescription: describe(session) }];
  }

  async function renegotiate(session, { sessionDescription }) {
    if (!session.awaitsAnswer || sessionDescription?.type !== 'answer')
      return mistake(406, 'invalid_session_description', 'renegotiate');
    session.awaitsAnswer = false;
    await session.connection.setRemoteDescription(sessionDescription);
    return [200, {}];
  }

  function close(session, { tracks, force }) {
    if (force !== true) return mistake(400, 'invalid_params', 'tracks/close');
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
    sessions.set(sessionId, { connection: new RTCPeerConnection(LOOPBACK_ONLY), tracks: new Map() });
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

  return {
    faults,
    mistakes,
    calls,
    /** Tracks that the SFU is still willing to carry. */
    openTracks: () => [...sessions.values()].flatMap(({ tracks }) => [...tracks.values()].filter(({ open }) => open)),
    async fetch(request) {
      const text = await request.text();
      const [action, secret, handle] = route(request.method, request.url, text ? JSON.parse(text) : undefined);
      calls.push(action);
      const fault = faults[action]?.shift();
      if (fault === 'hang') await setTimeout(10_000, null, { ref: false });
      const [status, body] =
        request.headers.get('Authorization') !== `Bearer ${secret}`
          ? mistake(401, 'unauthorized', action)
          : fault === 'hang'
            ? failure(504, 'internal_error')
            : (fault ?? (await handle()));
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
