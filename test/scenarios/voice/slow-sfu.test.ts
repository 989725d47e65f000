// The real pages, room and Realtime client, against the stand-in SFU with its six slots and slow calls.
import { connectVoice } from 'handhold/voice';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { realtimeServices } from '../../../worker/cloudflare/realtime.ts';
import { SFU_SECRETS, standInRealtime, TURN_SECRETS } from '../../browser/voice/realtime.ts';
import { enter, start } from '../support.ts';
import { SILENT_MEDIA, SilentConnection } from './silent-webrtc.ts';
import { hall, teams } from './talkers.ts';

const services = vi.hoisted(() => ({}));
vi.mock('../../../worker/room/room.ts', async (original) => {
  const { createRoom } = await original();
  return { createRoom: (options) => createRoom({ ...options, services }) };
});
// Real signing takes real time.
vi.mock('hono/jwt', () => ({ sign: async () => 'pass' }));
// A voice's level here is the page that it comes from.
vi.mock('../../../client-sdk/voice/mixer.ts', () => ({
  FADE_MS: 250,
  Mixer: class {
    add = (track) => ({
      get level() {
        return track.speaker();
      },
      setGain() {},
      setPosition() {},
      dispose() {},
    });
    resume() {}
    setMicrophone() {}
    close() {}
  },
}));

const STEP_MS = 50;

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

async function gather(count, { callMs = 200, voice = {}, firewalled = [] } = {}) {
  const sim = await start(hall(voice), { rules: teams, frameHz: 1000 / STEP_MS });
  const actors = [];
  for (let i = 0; i < count; i++) {
    actors.push(await enter(sim, { latencyMs: 20 + 2 * i }));
    actors[i].onServer.teleport([i % 6, 0, Math.floor(i / 6)]);
  }
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'] });
  const realtime = standInRealtime({ url: 'turn:127.0.0.1', secret: 'relay' }, { callMs, media: SILENT_MEDIA });
  const getUserMedia = async () => ({ getAudioTracks: () => [{ stop() {} }] });
  const globals = {
    document: {},
    location: { hostname: 'localhost' },
    navigator: { mediaDevices: { addEventListener() {}, getUserMedia } },
    addEventListener() {},
    RTCPeerConnection: SilentConnection,
    async fetch(url, { method, headers, body, signal }) {
      const [status, reply] = await realtime.answer({
        method,
        url,
        authorization: headers.Authorization,
        text: body,
        signal,
      });
      return { status, ok: status < 300, json: async () => reply };
    },
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  Object.assign(services, realtimeServices({ ...SFU_SECRETS, ...TURN_SECRETS }, 'hall'));
  onTestFinished(() => expect(realtime.mistakes).toEqual([]));

  async function run(ms, each?) {
    for (let passedMs = 0; passedMs < ms; passedMs += STEP_MS) {
      await sim.run(STEP_MS);
      await vi.advanceTimersByTimeAsync(STEP_MS);
      each?.();
    }
  }
  /** How long it takes for something to become true. */
  async function timeUntil(isTrue) {
    const startMs = sim.nowMs;
    while (!isTrue() && sim.nowMs - startMs < 90_000) await run(STEP_MS);
    return sim.nowMs - startMs;
  }
  // So that the room is rebuilt with the services.
  await sim.crash();
  await run(3000);
  const pages = [];
  for (const [i, actor] of actors.entries()) {
    const page = { actor, connections: [], firewalled: firewalled.includes(i) };
    page.voice = await connectVoice(actor.room, { iceServers: [{ urls: 'stun:127.0.0.1:9', page }] });
    /** Those who are played as themselves, and those whose sound arrives at all. */
    page.hears = () => pages.filter((other) => other !== page && page.voice.level(other.actor.id) === other);
    page.receives = () =>
      page.connections.flatMap((connection) =>
        connection.getTransceivers().flatMap(({ receiver }) => {
          const isPulled = connection.remoteDescription?.type === 'offer';
          return (isPulled && receiver.track.speaker()) || [];
        }),
      );
    pages.push(page);
  }
  const allHear = (voices, who = pages) => who.every((page) => page.hears().length === voices);
  const countOf = (action) => realtime.calls.filter((each) => each === action).length;
  return { sim, realtime, pages, run, timeUntil, allHear, countOf };
}

test.each([
  [32, 8, 200, 15_000],
  [32, 31, 200, 18_000],
  [16, 8, 400, 15_000],
])(
  '%i players who hear %i voices, at %i ms a call, are back within %i ms of a restart',
  async (count, maxVoices, callMs, limitMs) => {
    const { sim, realtime, timeUntil, allHear } = await gather(count, { callMs, voice: { maxVoices } });
    expect(await timeUntil(() => allHear(maxVoices))).toBeLessThan(limitMs);
    await sim.crash();
    const lostMs = await timeUntil(() => allHear(0));
    expect(lostMs + (await timeUntil(() => allHear(maxVoices)))).toBeLessThan(limitMs);
    expect(realtime.slots.mostWaiting).toBe(0);
    expect(sim.logs.filter(({ level }) => level !== 'info')).toEqual([]);
  },
  120_000,
);

test('a mute reaches the SFU in the time of one call, though pulls hang in every other slot and more wait', async () => {
  const { realtime, pages, timeUntil, countOf } = await gather(12);
  realtime.faults.pull.push(...Array(12).fill('hang'));
  await timeUntil(() => countOf('pull') === 5);
  const [speaker] = pages;
  const track = realtime.openTracks().find(({ session }) => session.connection.far.page === speaker);
  speaker.actor.onServer.setMuted(true);
  expect(await timeUntil(() => !track.open)).toBeLessThanOrEqual(200 + 2 * STEP_MS);
  expect(countOf('pull')).toBe(5);
});

test('a firewalled player disturbs nobody in five minutes, and hears everyone once the firewall is gone', async () => {
  const { sim, pages, run, timeUntil, allHear } = await gather(8, { firewalled: [0] });
  const [walled, ...others] = pages;
  await timeUntil(() => allHear(6, others));
  const connections = () => others.map((page) => page.connections.length);
  const before = connections();
  await run(300_000, () => expect(allHear(6, others)).toBe(true));
  expect(connections()).toEqual(before);
  expect(walled.connections.length).toBeGreaterThan(10);
  expect(sim.logs.filter(({ event }) => event === 'sfuFailed')).toEqual([]);
  walled.firewalled = false;
  expect(await timeUntil(() => allHear(7))).toBeLessThan(80_000);
}, 120_000);

test('a session that connects only after its cut was answered with 425 is still cut', async () => {
  const { pages, run, timeUntil, countOf } = await gather(2, { firewalled: [0] });
  const [late, speaker] = pages;
  late.voice.close();
  late.voice = await connectVoice(late.actor.room, {
    muted: true,
    iceServers: [{ urls: 'stun:127.0.0.1:9', page: late }],
  });
  await run(3000);
  late.keepsConnections = true;
  late.actor.onServer.setData({ team: 'blue' });
  await run(12_000);
  expect(countOf('tracks/close')).toBeGreaterThan(1);
  late.firewalled = false;
  for (const connection of late.connections) connection.connect();
  expect(late.receives()).toEqual([speaker]);
  expect(await timeUntil(() => late.receives().length === 0)).toBeLessThan(500);
});

test('a voice that is cut, stalls or is dropped by the SFU leaves the others on its connection alone', async () => {
  const { realtime, pages, run, timeUntil, allHear } = await gather(5);
  const [listener, rival, stalling, dropped, steady] = pages;
  await timeUntil(() => allHear(4));
  // Joining voice again pulls all four together.
  listener.voice = await connectVoice(listener.actor.room, {
    iceServers: [{ urls: 'stun:127.0.0.1:9', page: listener }],
  });
  await run(3000);
  expect(listener.connections.some((connection) => connection.getTransceivers().length === 4)).toBe(true);
  const goesOn = () => expect(listener.hears()).toContain(steady);

  rival.actor.onServer.setData({ team: 'blue' });
  await run(2000, goesOn);
  expect(listener.receives()).not.toContain(rival);
  stalling.stalled = true;
  realtime
    .openTracks()
    .find(({ session, listeners }) => listeners && session.connection.far.page === dropped).open = false;
  await run(10_000, goesOn);
  stalling.stalled = false;
  await run(10_000, goesOn);
  expect(listener.hears()).toEqual([stalling, dropped, steady]);
});

test('a listener whose answers the SFU refuses costs no speaker their track', async () => {
  const { realtime, pages, run, countOf } = await gather(3);
  realtime.faults.renegotiate.push(...Array(6).fill([400, { errorCode: 'invalid_session_description' }]));
  await run(15_000);
  expect([countOf('push'), countOf('tracks/close'), ...pages.map((page) => page.hears().length)]).toEqual([
    3, 0, 2, 2, 2,
  ]);
});
