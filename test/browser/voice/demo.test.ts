import { afterAll, beforeAll, expect, test } from 'vitest';
import { startWorkerd, type Workerd } from '../../support/workerd.ts';
import { describeInChromium } from '../chromium.ts';
import { openDemo } from '../pages.ts';
import { microphoneArgs } from './programs.ts';

declare const room, view, stage;

/** Counts requests for the microphone, and keeps every packet on loopback. */
const PREPARE = `
  const { getUserMedia } = MediaDevices.prototype;
  globalThis.asked = 0;
  MediaDevices.prototype.getUserMedia = function (wanted) { asked++; return getUserMedia.call(this, wanted); };
  const { addIceCandidate } = RTCPeerConnection.prototype;
  RTCPeerConnection.prototype.addIceCandidate = async function (init) {
    if (init.candidate.split(' ')[4] === '127.0.0.1') await addIceCandidate.call(this, init);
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
});
