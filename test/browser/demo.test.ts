import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { BOARD } from '../../demo/stations/whiteboard/world.ts';
import { startWorkerd } from '../support/workerd.ts';
import { describeInChromium } from './chromium.ts';
import { openDemo } from './pages.ts';

declare const room, view, stage, device, refusals, flight, holders;

const SERVER_CODE = { rapier: /@dimforge/, room: /worker\/room\//, rules: /demo\/.*rules\.ts/ };
const isSocket = (url) => url.startsWith('ws');

/** Which kinds of server code are in the scripts that a page has fetched, by their source maps. */
async function serverCodeIn({ requests }) {
  const scripts = requests.filter((url) => url.endsWith('.js'));
  const maps = await Promise.all(scripts.map(async (url) => (await fetch(`${url}.map`)).json()));
  const sources = maps.flatMap((map) => map.sources);
  expect(sources).toContainEqual(expect.stringContaining('demo/world.ts'));
  return Object.keys(SERVER_CODE).filter((name) => sources.some((path) => SERVER_CODE[name].test(path)));
}

describeInChromium('the demo, served by workerd', () => {
  let server: Awaited<ReturnType<typeof startWorkerd>>;
  const opened = [];

  beforeAll(async () => {
    server = await startWorkerd();
  });
  afterAll(() => server?.stop());

  // In every test, no request leaves the origin and nothing throws.
  afterEach(async () => {
    for (const { requests, errors, draw } of opened.splice(0)) {
      await draw();
      expect(errors).toEqual([]);
      expect(new Set(requests.map((url) => new URL(url).host)), 'hosts asked').toEqual(
        new Set([new URL(server.url).host]),
      );
    }
  });

  async function open(roomName, name, options?) {
    const query = new URLSearchParams({ room: roomName, name, quality: 'low' });
    if (options?.offline) query.set('offline', '');
    const visit = await openDemo(`${server.url}/?${query}`, options);
    opened.push(visit);
    return visit;
  }

  const ballIn = ({ page }) => page.evaluate(() => [...room.objects.get('ball').position]);
  const holds = (visit, id) => visit.until((holder) => room.objects.get('ball').heldBy === holder, id);

  test('the whiteboard shows a red line where a mouse has drawn one', async () => {
    const ann = await open('board', 'Ann');
    const { page, until } = ann;
    // The demo's buttons cover most of so small a page.
    await page.addStyleTag({
      content: 'body :not(canvas) { pointer-events: none !important } canvas { pointer-events: auto }',
    });
    await page.evaluate(([x, , z]) => room.teleport([x - 1.1, 0, z]), BOARD);
    await page.evaluate(() => {
      view.rig.rotation.set(0, -Math.PI / 2, 0);
      stage.camera.rotation.x = -0.15;
    });
    await ann.frames(3);
    await ann.hover(await page.evaluate(() => [...room.objects.get('redMarker').position]));
    await page.mouse.down();
    await page.mouse.up();
    await until(() => room.hands.right.held === 'redMarker');
    const onBoard = (right: number) => [BOARD[0] - 0.02, BOARD[1], BOARD[2] + right];
    await ann.hover(onBoard(-0.3));
    await page.mouse.down();
    await ann.hover(onBoard(0.3));
    await page.mouse.up();
    await until(() => room.strokes.size === 1);
    await ann.frames(2);
    const reddest = await page.evaluate((point) => {
      const { renderer, scene, camera } = stage;
      globalThis.drawNext = true;
      renderer.render(scene, camera);
      const gl = renderer.getContext();
      const { x, y } = view.rig.position.clone().fromArray(point).project(camera);
      const pixels = new Uint8Array(4 * 7);
      const [left, bottom] = [((x + 1) * gl.drawingBufferWidth) / 2, ((y + 1) * gl.drawingBufferHeight) / 2 - 3];
      gl.readPixels(left, bottom, 1, 7, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return Math.max(...[0, 1, 2, 3, 4, 5, 6].map((row) => pixels[4 * row] - pixels[4 * row + 1]));
    }, onBoard(-0.15));
    expect(reddest).toBeGreaterThan(40);
  });

  test('one headset lifts and throws the ball, and another is refused, sees the flight and picks it up', async () => {
    const ann = await open('headsets', 'Ann', { headset: true });
    await ann.enterVR();
    const bob = await open('headsets', 'Bob', { headset: true });
    await bob.enterVR();
    for (const { page } of [ann, bob]) await page.evaluate(() => device.position.set(0, 1.6, -0.9));

    await ann.reach(await ballIn(ann));
    await ann.squeeze(1);
    await ann.reach([0.1, 1.4, 0.1]);
    await bob.until(() => room.objects.get('ball').position[1] > 1.35);
    await bob.reach(await ballIn(bob));
    await bob.squeeze(1);
    await bob.until(() => refusals.length > 0);
    expect(await bob.page.evaluate(() => refusals)).toEqual(['Claimed']);
    await bob.until(() => view.hud.notices.includes('Ann has the ball.'));
    await bob.squeeze(0);
    await bob.reach([-0.6, 1.3, -0.7]);

    const cat = await open('headsets', 'Cat');
    const seen = await cat.page.evaluate(() => {
      const { heldBy } = room.objects.get('ball');
      return { holder: room.players.get(heldBy)?.name, height: view.meshOf('ball').position.y };
    });
    expect(seen).toEqual({ holder: 'Ann', height: expect.closeTo(1.4, 1) });
    await cat.page.close();

    await bob.page.evaluate(() => {
      globalThis.flight = [];
      globalThis.onFrame = () => {
        if (!room.objects.get('ball').heldBy) flight.push(view.meshOf('ball').position.toArray());
      };
    });
    // The hand moves by each frame's own time, so that its speed is the same at any frame rate.
    await ann.page.evaluate(
      () =>
        new Promise<void>((thrown) => {
          const { right } = device.controllers;
          const { x, y, z } = right.position;
          const inner = device[globalThis.IWER.P_DEVICE];
          const { onFrameStart } = inner;
          let startMs: number;
          let count = 0;
          inner.onFrameStart = (frame) => {
            startMs ??= frame.predictedDisplayTime;
            const seconds = (frame.predictedDisplayTime - startMs) / 1000;
            right.position.set(x, y + 2 * seconds, z - 1.6 * seconds);
            if (count++ >= 2 && seconds > 0.06) {
              right.updateButtonValue('squeeze', 0);
              inner.onFrameStart = onFrameStart;
              thrown();
            }
            onFrameStart(frame);
          };
        }),
    );
    await bob.until(
      () =>
        flight.length > 12 &&
        flight.slice(-12).every(([x, y, z], _, [[a, b, c]]) => Math.hypot(x - a, y - b, z - c) < 0.002),
    );
    const path = await bob.page.evaluate(() => flight);
    const inAir = path.filter(([, y]) => y > 1.05);
    expect(new Set(inAir.map(String)).size).toBeGreaterThan(3);
    expect(Math.max(...path.map(([, y]) => y))).toBeGreaterThan(1.6);
    expect(path.at(-1)[2]).toBeLessThan(-0.6);

    // Bob walks over to where it has rolled, crouches and takes it.
    const [x, y, z] = await ballIn(bob);
    await bob.page.evaluate(
      (point) => {
        const local = view.rig.worldToLocal(view.rig.position.clone().fromArray(point));
        device.position.set(local.x, local.y, local.z);
      },
      [x, y + 1.1, z],
    );
    await ann.until(([id, at]) => Math.abs(room.players.get(id).head.position[2] - at) < 0.05, [bob.id, z]);
    await bob.reach([x, y, z]);
    await bob.squeeze(1);
    await holds(ann, bob.id);
    expect(await ann.page.evaluate(() => refusals)).toEqual([]);

    // Leaving VR with the grip down frees the ball, and the mouse takes over where the head was.
    await bob.page.evaluate(() => stage.renderer.xr.getSession().end());
    await holds(ann, null);
    await bob.until(() => view.desktop);
    await bob.frames(2);
    expect(await bob.page.evaluate(() => [...room.me.head.position])).toEqual(
      [x, 1.6, z].map((at) => expect.closeTo(at, 1)),
    );
  });

  test('a headset takes a paddle, the robot takes the other, and a served ball is struck', async () => {
    const ann = await open('tennis', 'Ann', { headset: true });
    await ann.enterVR();
    await ann.page.evaluate(() => room.teleport([1.6, 0, 3.3]));
    await ann.frames(4);
    await ann.reach(await ann.page.evaluate(() => [...room.objects.get('redPaddle').position]));
    await ann.squeeze(1);
    await ann.until(() => room.players.get(room.objects.get('bluePaddle').heldBy)?.npc);
    await ann.page.evaluate(() => {
      globalThis.holders = [];
      room.on('struck', ({ player }) => holders.push(player));
      const { right } = device.controllers;
      const toRig = (point) => view.rig.worldToLocal(view.rig.position.clone().fromArray(point));
      // The blade stands square to the table, and follows the drawn ball up, down and across. A miss is served again.
      const { x, y, z, w } = view.rig.quaternion.clone().invert();
      right.quaternion.set(x, y, z, w);
      let servedMs = 0;
      globalThis.onFrame = () => {
        const serves = performance.now() - servedMs > 2500;
        if (serves) servedMs = performance.now();
        right.updateButtonValue('trigger', serves ? 1 : 0);
        const [ball, paddle] = [room.objects.get('tennisBall'), view.meshOf('redPaddle')];
        const blade = paddle.localToWorld(paddle.position.clone().set(0, 0, -0.15)).toArray();
        const wanted = [0.95, Math.min(1.3, Math.max(0.9, ball.position[1])), 3.3];
        const shift = toRig(wanted).sub(toRig(blade));
        right.position.set(right.position.x + shift.x, right.position.y + shift.y, right.position.z + shift.z);
      };
    });
    await ann.until(() => room.objects.get('tennisTable').data.strokes > 0);
    expect(await ann.page.evaluate(() => holders[0])).toBe(ann.id);
  });

  test('a ball that is thrown with the mouse is caught in the other window', async () => {
    const name = '<img src=x onerror=alert(1)>';
    const ann = await open('mice', name);
    const bob = await open('mice', 'Bob');
    await ann.hover(await ballIn(ann));
    await ann.until(() => document.querySelector('.handhold-prompt').textContent === 'Click takes the ball');
    await ann.page.mouse.down();
    await ann.page.mouse.up();
    await holds(bob, ann.id);

    await ann.hover(await bob.page.evaluate(() => [...room.me.head.position]));
    await bob.until(() => room.objects.get('ball').position[1] > 1.2);
    await ann.page.mouse.down();
    await ann.page.mouse.up();
    await holds(ann, bob.id);
    await bob.until(() => document.getElementById('status').textContent.startsWith('2 players'));

    // A reload with the ball in hand keeps the seat.
    await bob.page.reload();
    await bob.until((id) => globalThis.room?.me.id === id && document.querySelector('.handhold-notices'), bob.id);
    await bob.page.evaluate(() => {
      stage.renderer.render = () => {};
    });
    await ann.until((id) => !room.players.get(id).away && room.players.size === 3, bob.id);

    await ann.page.evaluate(() => room.leave());
    await bob.until(
      (text) => document.querySelector('.handhold-notices').textContent.includes(text),
      `${name} has left.`,
    );
    expect(await bob.page.locator('.handhold-hud img').count()).toBe(0);
  });

  test('offline, the page grabs, throws and opens the door with no WebSocket', async () => {
    const ann = await open('', 'Ann', { offline: true });
    const click = async (point) => {
      await ann.hover(point);
      await ann.page.mouse.down();
      await ann.page.mouse.up();
    };
    await ann.page.evaluate(() => {
      globalThis.holders = [];
      room.on('grabbed', ({ player }) => holders.push(room.players.get(player).name));
    });
    await click(await ballIn(ann));
    await ann.until(() => room.server.objects.get('ball').heldBy === room.me.id);
    await click(await ann.page.evaluate(() => [...room.server.npcs.get('robot').head.position]));
    await ann.until(() => holders.includes('Robot'));

    await ann.page.evaluate(() => {
      view.rig.rotation.y = Math.PI / 2;
      return room.teleport([-2.8, 0, 2.35]);
    });
    await ann.until(() => room.prompt?.object === 'door');
    await click([-4.07, 1.3, 2.35]);
    await ann.until(() => room.server.objects.get('door').state === 'inward');
    await ann.until(() => view.meshOf('door').children[0].rotation.y > 1.5);

    expect(ann.requests.filter((url) => isSocket(url) || url.includes('/rooms'))).toEqual([]);
    expect(await serverCodeIn(ann)).toEqual(Object.keys(SERVER_CODE));
  });

  test('an online page loads no server code, and its picker lists the rooms in use and moves to another', async () => {
    const ann = await open('attic', 'Ann');
    expect([await serverCodeIn(ann), ann.requests.filter(isSocket).length]).toEqual([[], 1]);
    const { page, until } = await open('cellar', 'Bob', { height: 480 });
    await page.click('#room-button');
    await page.click('#rooms button:has-text("attic")');
    await until(() => globalThis.room?.players.size === 3);
    expect(await page.evaluate(() => [...room.players.values()].map(({ name }) => name).sort())).toEqual([
      'Ann',
      'Bob',
      'Robot',
    ]);
  });

  test('passthrough hides the courtyard, and puts the card table where the player touches', async () => {
    const { page, until, frames } = await open('passthrough', 'Ann', { headset: true });
    await page.click('#enter-passthrough');
    await until(() => view.hud.notices.some((notice) => notice.startsWith('Put a ring')));
    await page.evaluate(() => void device.controllers.right.position.set(0, 0.75, -0.9));
    await frames(3);
    await page.evaluate(() => device.controllers.right.updateButtonValue('trigger', 1));
    await until(() => view.xr.aligned);
    const seen = await page.evaluate(() => ({
      table: view.rig.worldToLocal(view.meshOf('cardTable').position.clone()).toArray(),
      walls: view.meshOf('walls').visible,
    }));
    expect(seen).toEqual({ table: [0, 0.75 - 0.9, -0.9].map((at) => expect.closeTo(at, 2)), walls: false });
    await page.evaluate(() => device.activeSession.end());
    await until(() => view.desktop && view.meshOf('walls').visible);
  });
});
