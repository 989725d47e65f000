import { afterAll, beforeAll, expect, test } from 'vitest';
import { startWorkerd, type Workerd } from '../../support/workerd.ts';
import { describeInChromium } from '../chromium.ts';
import { openDemo } from '../pages.ts';
import { microphoneArgs } from './programs.ts';

declare const room, view, stage, device, contexts, suspendAudio;

/** Counts requests for the microphone, and keeps every packet on loopback. */
const PREPARE = `
  const { getUserMedia } = MediaDevices.prototype;
  globalThis.asked = 0;
  MediaDevices.prototype.getUserMedia = function (wanted) { asked++; return getUserMedia.call(this, wanted); };
  const { addIceCandidate } = RTCPeerConnection.prototype;
  RTCPeerConnection.prototype.addIceCandidate = async function (init) {
    if (init.candidate.split(' ')[4] === '127.0.0.1') await addIceCandidate.call(this, init);
  };`;

/** Audio as WebKit has it: it starts only during a gesture, and `suspendAudio` stops it as entering VR may. */
const STRICT_AUDIO = `
  globalThis.contexts = [];
  let gestureMs = -Infinity;
  const noteGesture = () => { gestureMs = performance.now(); };
  addEventListener('click', noteGesture, true);
  const { dispatchEvent } = XRSession.prototype;
  XRSession.prototype.dispatchEvent = function (event) {
    if (event.type === 'select') noteGesture();
    return dispatchEvent.call(this, event);
  };
  globalThis.AudioContext = class extends AudioContext {
    constructor() { super(); contexts.push(this); }
    async resume() { if (performance.now() - gestureMs < 1000) await super.resume(); }
  };
  globalThis.suspendAudio = () => {
    gestureMs = -Infinity;
    return Promise.all(contexts.map((context) => context.suspend()));
  };`;

describeInChromium("the demo's voice", () => {
  let server: Workerd;
  beforeAll(async () => {
    server = await startWorkerd();
  });
  afterAll(() => server?.stop());

  test('the microphone is off until its button is pressed, in a headset or on the page', async () => {
    // With no file, Chromium's microphone beeps.
    const open = (name, headset) =>
      openDemo(`${server.url}/?room=talk&quality=low&name=${name}`, {
        headset,
        args: microphoneArgs(),
        prepare: PREPARE,
      });
    const [ann, bob] = await Promise.all([open('Ann', true), open('Bob', false)]);
    await ann.enterVR();
    await ann.until(() => stage.scene.getObjectByName('microphone').visible);
    expect(await ann.page.evaluate(() => [globalThis.asked, room.me.voice])).toEqual([0, 'listening']);

    await ann.reach(await ann.page.evaluate(() => stage.scene.getObjectByName('microphone').position.toArray()));
    await bob.until((id) => view.voice.level(id) > 0.2, ann.id);

    await bob.page.click('text=Microphone off');
    await ann.until((id) => view.voice.level(id) > 0.2, bob.id);
    await bob.page.click('text=Microphone on');
    await ann.until((id) => room.players.get(id).voice === 'muted' && view.voice.level(id) === 0, bob.id);
    expect([...ann.errors, ...bob.errors]).toEqual([]);
  });

  test('audio starts at a gesture before any voice, and a headset says when it is blocked until a trigger is pulled', async () => {
    const open = (name, options) =>
      openDemo(`${server.url}/?room=blocked&quality=low&name=${name}`, { args: microphoneArgs(), ...options });
    const ann = await open('Ann', { headset: true, prepare: PREPARE + STRICT_AUDIO, width: 1280, height: 640 });
    await ann.enterVR();
    // The mixer's is the only context that follows its own state.
    expect(
      await ann.page.evaluate(() => contexts.filter((each) => each.onstatechange).map(({ state }) => state)),
    ).toEqual(['running']);

    await ann.page.evaluate(() => suspendAudio());
    const bob = await open('Bob', { prepare: PREPARE });
    await bob.page.click('text=Microphone off');
    await ann.until(() => view.hud.notices.includes('Pull a trigger or pinch to hear the others.'));
    for (const value of [1, 0]) {
      await ann.page.evaluate((to) => device.controllers.right.updateButtonValue('trigger', to), value);
      await ann.frames(3);
    }
    await ann.until((id) => view.voice.level(id) > 0.2 && !view.hud.notices.join().includes('trigger'), bob.id);
    expect([...ann.errors, ...bob.errors]).toEqual([]);
  });
});
