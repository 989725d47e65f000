import { afterAll, beforeAll, expect, test } from 'vitest';
import { startWorkerd } from '../support/workerd.ts';
import { describeInChromium } from './chromium.ts';
import { openDemo } from './pages.ts';

declare const room, view, stage, device, asked, session;

const held = () => room.objects.get(room.hands.right.held)?.kind;
const COUNT_MICROPHONES = `globalThis.asked = 0;
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = (wanted) => (asked++, ask(wanted));`;

describeInChromium('the demo’s doorway', () => {
  let server: Awaited<ReturnType<typeof startWorkerd>>;
  beforeAll(async () => {
    server = await startWorkerd();
  });
  afterAll(() => server?.stop());

  const open = (query: string, options = {}) => openDemo(`${server.url}/?quality=low&${query}`, options);
  const arrives = ({ until }, object: string) =>
    until((id) => room.status === 'connected' && room.objects.has(id), object);

  /** Walks a player with a mouse to a spot on the floor, or until they are sent on. */
  async function walkTo({ page, until }, x: number, z: number) {
    await page.evaluate(
      ([toX, toZ]) => {
        const [here, { rig }] = [room, view];
        globalThis.onFrame = () => {
          const [dx, dz] = [toX - rig.position.x, toZ - rig.position.z];
          const left = Math.hypot(dx, dz);
          rig.rotation.y = Math.atan2(-dx, -dz);
          if (left < 0.05 || here.status === 'closed') globalThis.onFrame = null;
          else rig.translateZ(-Math.min(left, 0.05));
        };
      },
      [x, z],
    );
    await until(() => !globalThis.onFrame);
  }

  async function carryBallToDoorway(ann) {
    await ann.hover(await ann.page.evaluate(() => [...room.objects.get('ball').position]));
    await ann.page.mouse.down();
    await ann.page.mouse.up();
    await ann.until(held);
    for (const [x, z] of [
      [1.5, 0.9],
      [1.5, -1],
      [5.6, -1],
    ])
      await walkTo(ann, x, z);
  }

  test('a mouse carries a ball to the garden and back, and a reload stays there', async () => {
    const ann = await open('room=mouse');
    await carryBallToDoorway(ann);
    await arrives(ann, 'well');
    await ann.frames(30);
    expect(await ann.page.evaluate(held)).toBe('ball');
    await walkTo(ann, 0, 4.15);
    await arrives(ann, 'table');
    await ann.frames(30);
    expect(await ann.page.evaluate(held)).toBe('ball');
    expect(await ann.page.evaluate(() => [...room.objects.values()].filter(({ kind }) => kind === 'ball').length)).toBe(
      3,
    );

    await walkTo(ann, 5.6, -1);
    await arrives(ann, 'well');
    await ann.page.reload();
    await ann.until(() => globalThis.room?.status === 'connected');
    expect(await ann.page.evaluate(() => [...room.objects.values()].map(({ kind }) => kind))).toEqual(
      expect.arrayContaining(['well', 'ball']),
    );
    expect(ann.errors).toEqual([]);
  });

  test('a headset keeps its session, its microphone and its grip', async () => {
    const args = ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'];
    const ann = await open('room=headset', { headset: true, args, prepare: COUNT_MICROPHONES });
    await ann.page.click('#microphone');
    await ann.until(() => !view.voice.muted);
    await ann.enterVR();
    await ann.page.evaluate(() => device.position.set(0, 1.6, -0.9));
    await ann.reach(await ann.page.evaluate(() => [...room.objects.get('ball').position]));
    await ann.squeeze(1);
    await ann.until(held);
    await ann.page.evaluate(() => {
      globalThis.session = stage.renderer.xr.getSession();
      device.position.set(0, 1.6, 0);
      device.controllers.right.position.set(0.2, 1.3, -0.2);
    });
    for (const [x, z] of [
      [1.5, 0.9],
      [1.5, -1],
      [5.6, -1],
    ])
      await walkTo(ann, x, z);
    await arrives(ann, 'well');
    await ann.frames(60);
    expect(await ann.page.evaluate(held)).toBe('ball');
    const kept = () => [stage.renderer.xr.getSession() === session, !!view.xr, asked, view.voice.muted];
    expect(await ann.page.evaluate(kept)).toEqual([true, true, 1, false]);
    await ann.squeeze(0);
    await ann.until(() => !room.hands.right.held);
    expect(ann.errors).toEqual([]);
  });

  test('offline, the doorway says why it leads nowhere, and the player keeps the ball', async () => {
    const ann = await open('offline');
    await carryBallToDoorway(ann);
    await ann.until(() => view.hud.notices.some((notice) => notice.includes('needs the server')));
    expect(await ann.page.evaluate(held)).toBe('ball');
    expect(ann.errors).toEqual([]);
  });
});
