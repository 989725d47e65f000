import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startWorkerd, type Workerd } from '../../support/workerd.ts';
import { describeInChromium, launchChromium } from '../chromium.ts';
import { hasProgram, LOOP_SECONDS, microphoneArgs, startCoturn, writeSpeech } from './programs.ts';
import { SFU_SECRETS, standInRealtime, TURN_SECRETS } from './realtime.ts';

declare const page, room, voice;

/** RMS. Speech at 2 m is about 0.04. */
const AUDIBLE = 0.003;
const SILENT = 0.00005;

/** A name for loopback that a page takes for a deployed Worker's. */
const DEPLOYED = 'game.test';

const hasSpeech = hasProgram('espeak-ng', 'espeak-ng', 'all of voice in a browser');
const hasCoturn = hasProgram('turnserver', 'coturn', 'voice through a TURN relay');
const eventually = (check) => vi.waitFor(check, { timeout: 25_000, interval: 20 });

let folder: string;
let coturn: Awaited<ReturnType<typeof startCoturn>> | null;
let realtime: ReturnType<typeof standInRealtime>;
let server: Workerd;
let browser: Browser;
let rooms = 0;

async function open(name, options) {
  const tab = await browser.newPage();
  const errors = [];
  const received = [];
  tab.on('pageerror', (error) => errors.push(String(error)));
  tab.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => received.push(Buffer.from(payload))));
  await tab.goto(server.url);
  await tab.waitForFunction(() => globalThis.page);
  const id = await tab.evaluate(([to, how]) => page.join(to, how), [name, options]);
  const run = (code, argument?) => tab.evaluate(code, argument);
  const ears = (where?) => run(([seconds, at]) => page.listen(seconds, at), [LOOP_SECONDS, where]);
  const loudness = async (where?) => Math.hypot(...(await ears(where))) / Math.SQRT2;
  return {
    id,
    run,
    ears,
    loudness,
    errors,
    received,
    tab,
    stand: (...place) => run((at) => page.stand(...at), place),
    send: (type, payload) => run((message) => room.send(...message), [type, payload]),
    hears: (where?) => eventually(async () => expect(await loudness(where)).toBeGreaterThan(AUDIBLE)),
    hearsOnTheRight: () =>
      eventually(async () => {
        const [left, right] = await ears();
        expect(right).toBeGreaterThan(Math.max(AUDIBLE, 1.3 * left));
      }),
    hearsNothing: (where?) => eventually(async () => expect(await loudness(where)).toBeLessThan(SILENT)),
  };
}

/** Ann speaks, 2 m to the right of Bob, who only listens. */
async function meet(deployment, options = {}) {
  const name = `${deployment}-${++rooms}`;
  const [ann, bob] = await Promise.all([open(name, options), open(name, { ...options, muted: true })]);
  await ann.stand(2, 0);
  async function part() {
    await Promise.all([ann.tab.close(), bob.tab.close()]);
    expect([...ann.errors, ...bob.errors, ...realtime.mistakes]).toEqual([]);
  }
  return { name, ann, bob, part };
}

/** The same scene for every way of connecting. Only the Worker's secrets differ. */
const WAYS = [
  ['direct', {}, { via: 'direct', local: /host|prflx/ }],
  ...(hasCoturn ? [['turn', {}, { via: 'direct', local: /relay/ }]] : []),
  ['sfu', {}, { via: 'sfu', local: /host|prflx/ }],
];

function suite() {
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'handhold-voice-'));
    coturn = hasCoturn ? await startCoturn(folder) : null;
    realtime = standInRealtime(coturn);
    const entryPoints = [join(import.meta.dirname, 'page.ts')];
    const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false });
    [server, browser] = await Promise.all([
      startWorkerd({
        config: 'test/browser/voice/wrangler.toml',
        vars: {
          PAGE: outputFiles[0].text,
          SECRETS: JSON.stringify({ turn: TURN_SECRETS, sfu: SFU_SECRETS, both: { ...TURN_SECRETS, ...SFU_SECRETS } }),
        },
        outbound: realtime.fetch,
      }),
      launchChromium([
        ...microphoneArgs(writeSpeech(folder)),
        `--host-resolver-rules=MAP ${DEPLOYED} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
      ]),
    ]);
  });

  afterAll(async () => {
    coturn?.stop();
    await Promise.all([browser?.close(), server?.stop(), realtime?.reset()]);
    rmSync(folder, { recursive: true, force: true });
  });

  describe('each way of connecting', () => {
    const pairs = {};
    // The ways run side by side, since nearly all of their time is spent listening.
    const eachWay = (title, check) =>
      describe(title, () => {
        for (const [way, , expected] of WAYS) test.concurrent(way, () => check(pairs[way], expected));
      });

    beforeAll(() => Promise.all(WAYS.map(async ([way, options]) => (pairs[way] = await meet(way, options)))));
    afterAll(() => Promise.all(Object.values(pairs).map(({ part }) => part())));

    eachWay('speech is louder in the nearer ear', async ({ ann, bob }, { via, local }) => {
      await bob.hearsOnTheRight();
      await eventually(async () => expect(await bob.run((id) => voice.level(id), ann.id)).toBeGreaterThan(0.3));
      await bob.stand(0, 0, Math.PI);
      await eventually(async () => {
        const [nowLeft, nowRight] = await bob.ears();
        expect(nowLeft).toBeGreaterThan(Math.max(AUDIBLE, 1.3 * nowRight));
      });

      expect(await bob.run(() => voice.connections)).toMatchObject([{ player: ann.id, via, state: 'connected' }]);
      const { type, urls } = await bob.run(async () => {
        const peer = page.peers.at(-1);
        const { local } = peer.getReceivers()[0].transport.iceTransport.getSelectedCandidatePair();
        return { type: local.type, urls: peer.getConfiguration().iceServers.flatMap((each) => each.urls) };
      });
      expect(type).toMatch(local);
      expect(urls).toEqual(type === 'relay' ? [coturn.url] : []);
    });

    eachWay('it is quieter further off, and silent before its connection closes', async ({ ann, bob }) => {
      const near = await bob.loudness();
      await ann.stand(6, 0);
      await eventually(async () => {
        const share = (await bob.loudness()) / near;
        expect(share).toBeGreaterThan(0.15);
        expect(share).toBeLessThan(0.45);
      });
      await ann.stand(10.5, 0);
      await bob.hearsNothing();
      await bob.hears('network');
      await ann.stand(20, 0);
      await bob.hearsNothing('network');
      await ann.stand(2, 0);
      await bob.hears();
    });

    eachWay('a modified speaker cannot get past a mute', async ({ ann, bob }) => {
      await ann.run(() => Object.assign(page, { modified: true }) && room.send('mute', { muted: true }));
      await bob.hearsNothing();
      await ann.run(() => Object.assign(page, { modified: false }) && room.send('mute', { muted: false }));
      await bob.hears();
    });

    eachWay('a modified listener is sent nothing of another team', async ({ bob }) => {
      await bob.run(() => Object.assign(page, { modified: true }) && room.send('team', { team: 'blue' }));
      await Promise.all([bob.hearsNothing('network'), bob.hearsNothing()]);
      await bob.run(() => Object.assign(page, { modified: false }) && room.send('team', { team: 'red' }));
      await bob.hears();
    });

    eachWay('the room sleeps, and voice goes on through an eviction and a change of microphone', async (pair) => {
      const { name, ann, bob } = pair;
      const connections = await bob.run(() => page.peers.length);
      await server.evict(name);
      await bob.hears();
      await ann.run(async () => voice.setMicrophone((await voice.microphones()).at(-1).id));
      await ann.run(() => Object.assign(voice, { muted: true }) && null);
      await bob.hearsNothing();
      await ann.run(() => Object.assign(voice, { muted: false }) && null);
      await bob.hears();
      expect(await ann.run(() => page.microphones.map(({ readyState }) => readyState))).toEqual(['ended', 'live']);
      expect(await bob.run(() => page.peers.length)).toBe(connections);
    });

    describe('after a restart', () => {
      beforeAll(async () => {
        const bobs = Object.values(pairs).map(({ bob }) => bob);
        for (const bob of bobs) await bob.run(() => room.on('resumed', () => (globalThis.resumed = true)) && null);
        await server.crash();
        for (const bob of bobs)
          await eventually(async () => expect(await bob.run(() => globalThis.resumed)).toBe(true));
      });
      eachWay('voice comes back', ({ bob }) => bob.hears());
    });

    eachWay('a connection that dies is replaced', async ({ bob }) => {
      const connections = await bob.run(() => page.peers.at(-1).close() ?? page.peers.length);
      await eventually(async () => expect(await bob.run(() => page.peers.length)).toBeGreaterThan(connections));
      await bob.hears();
    });

    eachWay('leaving releases the microphone, and no secret has reached a page or a log', async ({ ann, bob }) => {
      await ann.run(() => room.leave());
      expect(await ann.run(() => page.microphones.map(({ readyState }) => readyState))).toEqual(['ended', 'ended']);
      await bob.hearsNothing();
      // Text may start at any bit of a frame.
      const shifted = (bytes, by) => Buffer.from(bytes.map((byte, i) => (byte | ((bytes[i + 1] ?? 0) << 8)) >> by));
      const frames = Buffer.concat([...ann.received, ...bob.received]);
      const text = [0, 1, 2, 3, 4, 5, 6, 7].map((by) => shifted(frames, by).toString('latin1')).join();
      expect(text).toContain('m=audio');
      expect(text + server.logs.join()).not.toContain('secret-of-the');
    });

    test('the SFU is left with no track', () => eventually(() => expect(realtime.openTracks()).toEqual([])));
  });

  test('a spectator hears whoever is on stage, and is cut off when they leave it', async (context) => {
    const name = `sfu-${++rooms}`;
    const [ann, fan] = await Promise.all([open(name, {}), open(name, { watch: true })]);
    context.onTestFinished(() => Promise.all([ann.tab.close(), fan.tab.close()]).then(() => {}));
    const asked = [];
    fan.tab.on('request', (request) => asked.push(request));
    await ann.stand(25, 0);
    realtime.faults.pull.push([500, { errorCode: 'internal_error' }]);
    await ann.send('stage', { on: true });
    await fan.hearsOnTheRight();
    expect(await fan.run(() => page.microphones)).toEqual([]);

    const { search } = new URL(asked[0].url());
    const post = async (path, body = asked[0].postData()) => {
      const response = await fetch(`${server.url}/rooms/${path}`, { method: 'POST', body });
      return `${response.status} ${(await response.json()).error}`;
    };
    const own = `${name}/voice${search}`;
    const answer = JSON.stringify({ ...asked[0].postDataJSON(), answer: 'm=audio 9' });
    expect(
      await Promise.all([
        post(`${name}/voice`),
        post(`sfu-elsewhere/voice${search}`),
        post(own, answer),
        post(own, '{"pass":"made up"}'),
        post(own, 'not JSON'),
        post(own, 'x'.repeat(20_000)),
        post(`direct-1/voice${search}`),
      ]),
    ).toEqual([...Array(4).fill('401 Unauthorized'), '400 Malformed', '413 MessageTooLarge', '404 NotFound']);

    await Promise.all([ann, fan].map(({ run }) => run(() => void Object.assign(page, { modified: true }))));
    await ann.send('stage', { on: false });
    await fan.hearsNothing('network');
    expect(await post(own)).toBe('503 Unavailable');
    expect([...ann.errors, ...fan.errors, ...realtime.mistakes]).toEqual([]);
  });

  test('voices that are pulled together share a connection, and each is played as its own speaker', async (context) => {
    const name = `sfu-${++rooms}`;
    const [ann, cy] = await Promise.all([open(name, {}), open(name, {})]);
    await Promise.all([ann.stand(2, 0), cy.stand(-2, 0), ann.hears(), cy.hears()]);
    const bob = await open(name, { muted: true });
    context.onTestFinished(() => Promise.all([ann, bob, cy].map(({ tab }) => tab.close())).then(() => {}));
    await bob.hears();
    await cy.run(() => void Object.assign(voice, { muted: true }));
    await bob.hearsOnTheRight();
    await ann.send('team', { team: 'blue' });
    await bob.hearsNothing();
    await cy.run(() => void Object.assign(voice, { muted: false }));
    await eventually(async () => {
      const [left, right] = await bob.ears();
      expect(left).toBeGreaterThan(Math.max(AUDIBLE, 1.3 * right));
    });
    expect(await bob.run(() => page.peers.map((peer) => peer.getTransceivers().length))).toEqual([2]);
    expect([...ann.errors, ...bob.errors, ...cy.errors, ...realtime.mistakes]).toEqual([]);
  });

  test.skipIf(!hasCoturn)('a spectator is given TURN with the voice that they pull', async (context) => {
    const name = `both-${++rooms}`;
    const [ann, fan] = await Promise.all([open(name, {}), open(name, { watch: true })]);
    context.onTestFinished(() => Promise.all([ann.tab.close(), fan.tab.close()]).then(() => {}));
    await ann.send('stage', { on: true });
    await fan.hears();
    const servers = await fan.run(() => page.peers.at(-1).getConfiguration().iceServers);
    expect(servers).toMatchObject([{ urls: [coturn.url], credential: expect.stringMatching(/./) }]);
  });

  describe.concurrent('when things go wrong', () => {
    test("the SFU's errors, failed tracks and time-outs only delay a voice, and never prolong one", async (context) => {
      const { faults } = realtime;
      faults['sessions/new'].push([503, '<html>Service unavailable</html>']);
      faults.pull.push([200, { tracks: [{ trackName: 'voice', errorCode: 'empty_track_error' }] }]);
      faults.renegotiate.push([410, { errorCode: 'session_error' }]);
      const { ann, bob, part } = await meet('sfu');
      context.onTestFinished(part);
      await bob.hears();

      faults['tracks/close'].push('hang', [200, { tracks: [{ mid: '0', errorCode: 'internal_error' }] }]);
      await bob.run(() => Object.assign(page, { modified: true }) && room.send('team', { team: 'blue' }));
      await bob.hearsNothing('network');
      await bob.run(() => Object.assign(page, { modified: false }) && room.send('team', { team: 'red' }));
      await bob.hears();

      // As when the SFU drops a track by itself, which neither page is told of.
      const connections = await ann.run(() => page.peers.length);
      for (const track of realtime.openTracks()) if (track.listeners) track.open = false;
      await eventually(async () => expect(await ann.run(() => page.peers.length)).toBeGreaterThan(connections));
      await bob.hears();
      expect(Object.values(faults).flat()).toEqual([]);
      expect(server.logs.join()).toContain('tracks/new answered 200 empty_track_error');
    });

    test('with no microphone a player is told why and still listens; with one, echo is covered', async (context) => {
      const { ann, bob, part } = await meet('direct');
      context.onTestFinished(part);
      for (const [error, reason] of [
        ['NotAllowedError', 'MicrophoneDenied'],
        ['NotFoundError', 'NoMicrophone'],
      ]) {
        await bob.run((name) => {
          globalThis.microphoneError = name;
          voice.muted = false;
        }, error);
        await eventually(async () =>
          expect(await bob.run(() => [voice.problem?.reason, voice.muted])).toEqual([reason, true]),
        );
      }
      await bob.hears();
      expect(await ann.run(() => page.microphones[0].getSettings().echoCancellation)).toBeTruthy();

      // One is plugged in, in a browser whose echo canceller hears only peer connections.
      await bob.run(() => {
        Object.assign(globalThis, { microphoneError: null, microphoneSettings: { echoCancellation: true } });
        navigator.mediaDevices.dispatchEvent(new Event('devicechange'));
      });
      await ann.hears();
      await eventually(async () => expect(await bob.run(() => [voice.problem, page.elements])).toEqual([null, 1]));
      await bob.loudness();
      await bob.hearsOnTheRight();

      // The connection stays open for Ann to hear Bob, and her page goes on sending on it.
      await ann.run(() => Object.assign(page, { modified: true }) && room.send('mute', { muted: true }));
      await bob.hearsNothing();
      await bob.hears('network');
      await ann.run((id) => voice.setVolume(id, 0), bob.id);
      await ann.hearsNothing();

      // Bob's microphone dies, and cannot be opened again at first.
      await bob.run(() => {
        globalThis.microphoneError = 'NotReadableError';
        page.microphones[0].stop();
        page.microphones[0].dispatchEvent(new Event('ended'));
      });
      await eventually(async () => expect(await bob.run(() => voice.problem?.reason)).toBe('MicrophoneBusy'));
      await bob.run(() => delete globalThis.microphoneError);
      await eventually(async () => expect(await bob.run(() => [voice.problem, room.me.voice])).toEqual([null, 'on']));
    });

    test.for(['relay-only', 'deployed'])('%s with no relay says so, and shows no address', async (how, context) => {
      const deployed = { origin: server.url.replace('127.0.0.1', DEPLOYED) };
      const { ann, bob, part } = await meet('direct', how === 'deployed' ? deployed : { relayOnly: true });
      context.onTestFinished(part);
      for (const { run } of [ann, bob]) {
        await eventually(async () =>
          expect(await run(() => [voice.problem?.reason, room.me.voice])).toEqual(['NoRelay', 'off']),
        );
        expect(await run(() => page.peers)).toEqual([]);
      }
    });
  });
}

if (hasSpeech) describeInChromium('voice', suite);
else describe.skip('voice', suite);
