import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { joinRoom } from 'handhold/client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { world } from '../../examples/world.ts';
import { buildExamples, examplesBuild } from '../../tools/scripts/build-examples.js';
import { root } from '../package/project.ts';
import { startWorkerd } from '../support/workerd.ts';
import { describeInChromium } from './chromium.ts';
import { openExample } from './example-pages.ts';
import { openInPassthrough } from './passthrough.ts';
import { serveWithVite } from './vite.ts';

declare const room, view, overlay, scene, device, heard, AFRAME, ball, stage, eyes, hat, dials;

const near = (point) => point.map((at) => expect.closeTo(at, 1));

/** A page that imports `handhold/aframe` from the built package, and A-Frame from npm. */
async function buildModulePage() {
  const dist = mkdtempSync(join(tmpdir(), 'handhold-aframe-'));
  expect(spawnSync(process.execPath, ['tools/scripts/build.js', dist], { cwd: root }).status).toBe(0);
  await build({
    stdin: {
      contents: `import 'aframe';
        import { registerWorld } from 'handhold/aframe';
        import { world } from './examples/world.ts';
        registerWorld('table', world, { name: 'Ann', to: '/rooms/lobby' });`,
      resolveDir: root,
    },
    alias: { handhold: join(dist, 'shared/index.js'), 'handhold/aframe': join(dist, 'client-sdk/aframe/index.js') },
    tsconfigRaw: {},
    nodePaths: [join(root, 'node_modules')],
    outfile: join(examplesBuild, 'module.js'),
    bundle: true,
    format: 'esm',
    logLevel: 'error',
  }).finally(() => rmSync(dist, { recursive: true }));
}

const MODULE_PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="module" src="module.js"></script>
  <a-scene id="stage" handhold="world: table" handhold-debug>
    <a-entity id="eyes" camera look-controls position="0 1.6 4"><a-entity id="hat" position="0 0.2 0"></a-entity></a-entity>
    <a-entity handhold-rig></a-entity>
    <a-box handhold-object="bal"></a-box>
    <template data-handhold-kind="brick"><a-box position="0 0.5 0"></a-box></template>
    <template data-handhold-kind="floor"></template>
    <template data-handhold-avatar="right"><a-cone></a-cone></template>
  </a-scene>`;

describeInChromium('the examples, served by workerd', () => {
  let server: Awaited<ReturnType<typeof startWorkerd>>;

  beforeAll(async () => {
    await buildExamples();
    await buildModulePage();
    writeFileSync(join(examplesBuild, 'module.html'), MODULE_PAGE);
    server = await startWorkerd({ config: 'examples/wrangler.toml' });
  });
  afterAll(() => server?.stop());

  const open = (path, roomName) => openExample(`${server.url}/${path}`, roomName);
  const holds = (visit, id) => visit.until((holder) => room.objects.get('ball').heldBy === holder, id);

  async function lift(visit, to) {
    await visit.reach(await visit.positionOf('ball'));
    await visit.press('squeeze', 1);
    await holds(visit, visit.id);
    await visit.reach(to);
  }

  /** Reloads the page in mid-game, which must keep its player, and then leaves, which must free the seat and the ball. */
  async function reloadAndLeave({ page, until, id }, roomName) {
    const witness = await joinRoom(world, server.roomUrl(roomName));
    onTestFinished(witness.leave);
    const { size } = witness.players;
    await page.reload();
    await until(() => globalThis.room && globalThis.draws > 0);
    expect(await page.evaluate(() => [room.me.id, room.players.size])).toEqual([id, size]);
    await page.evaluate(() => room.leave());
    await expect.poll(() => witness.players.has(id), { timeout: 10_000 }).toBe(false);
    expect(witness.objects.get('ball').heldBy).not.toBe(id);
  }

  async function pass(giver, taker, to) {
    await giver.press('a-button', 1);
    await giver.press('a-button', 0);
    await taker.until(() => room.objects.get('ball').offeredTo === 'anyone');
    const height = (await giver.positionOf('ball'))[1];
    await taker.until((y) => Math.abs(room.objects.get('ball').position[1] - y) < 0.01, height);
    await lift(taker, to);
    await holds(giver, taker.id);
    await giver.press('squeeze', 0);
  }

  test('a three.js page passes the ball to an A-Frame page, which passes it back', async () => {
    const three = await open('three', 'pass');
    const aframe = await open('aframe', 'pass');
    await three.page.evaluate(() => (overlay.visible = false));
    await three.enterVR('#VRButton');
    await aframe.enterVR('.a-enter-vr-button');
    await aframe.page.evaluate(() => {
      globalThis.heard = [];
      ball.addEventListener('handhold-released', ({ detail }) => heard.push([detail.player, detail.reason]));
    });

    await lift(three, [0.1, 1.3, -0.6]);
    await aframe.until(() => Math.abs(ball.object3D.position.y - 1.3) < 0.02);
    await pass(three, aframe, [0.2, 1.5, -0.5]);
    await three.until(() => Math.abs(view.meshOf('ball').position.y - 1.5) < 0.02);
    await pass(aframe, three, [0, 1.2, -0.5]);
    await aframe.until(() => Math.abs(ball.object3D.position.y - 1.2) < 0.02);

    const seen = await aframe.page.evaluate(() => ({
      heard,
      ball: ball.object3D.getWorldPosition(new AFRAME.THREE.Vector3()).toArray(),
      eyes: ball.sceneEl.camera.matrixWorld.elements.slice(12, 15),
      ownThree: view.meshOf('table') instanceof AFRAME.THREE.Mesh,
    }));
    expect(seen).toEqual({
      heard: [
        [three.id, 'Passed'],
        [aframe.id, 'Passed'],
      ],
      ball: near([0, 1.2, -0.5]),
      eyes: near([0.5, 1.6, -0.2]),
      ownThree: true,
    });
    for (const visit of [aframe, three]) await reloadAndLeave(visit, 'pass');
  });

  test('the overlay is worked by mouse on the page and by a controller in the headset, and draws ghosts', async () => {
    const visit = await open('three', 'overlay');
    const { page, until } = visit;
    await page.getByRole('button', { name: 'Jitter 10 ms' }).click();
    expect(await page.evaluate(() => overlay.network.jitterMs)).toBe(10);
    expect(await page.evaluate(() => scene.getObjectByName('handhold-panel'))).toBeUndefined();

    await visit.enterVR('#VRButton');
    const button = await page.getByRole('button', { name: 'Latency 100 ms' }).boundingBox();
    const panel = await page.locator('.handhold-overlay canvas').boundingBox();
    await page.evaluate(
      ([u, v]) => {
        const mesh = scene.getObjectByName('handhold-panel');
        const { width, height } = mesh.geometry.parameters;
        const { x, y, z } = mesh.position
          .clone()
          .set((u - 0.5) * width, (0.5 - v) * height, 0)
          .applyMatrix4(mesh.matrix);
        device.controllers.right.position.set(x, y, z + 0.3);
        device.controllers.right.quaternion.set(0, 0, 0, 1);
      },
      [(button.x + button.width / 2 - panel.x) / panel.width, (button.y + button.height / 2 - panel.y) / panel.height],
    );
    await visit.press('trigger', 1);
    await visit.press('trigger', 0);
    expect(await page.evaluate(() => overlay.network.latencyMs)).toBe(100);

    // Until the room hears of the grab, its ball is still on the table.
    const start = await visit.positionOf('ball');
    await visit.reach(start);
    await page.evaluate(() => overlay.network.stall(60_000));
    await lift(visit, [0, 1.4, -0.5]);
    const ghosts = () =>
      page.evaluate(() =>
        scene
          .getObjectByName('handhold-ghosts')
          .children.filter(({ visible }) => visible)
          .map(({ position }) => position.toArray()),
      );
    expect(await ghosts()).toEqual([near(start)]);

    await page.evaluate(() => overlay.dispose());
    await until(() => !scene.getObjectByName('handhold-panel') && !scene.getObjectByName('handhold-ghosts'));
    expect(await page.locator('.handhold-overlay').count()).toBe(0);
  });

  test('as a module, A-Frame shows templates, names mistakes, and gets its camera back on leaving', async () => {
    const { page, until, errors } = await open('build/module', 'module');
    await until(() => document.querySelector('[data-object=brick] a-box')?.hasLoaded && room.me.right);
    const shown = await page.evaluate(() => {
      const at = (entity) => entity.object3D.getWorldPosition(new AFRAME.THREE.Vector3()).toArray();
      return {
        name: room.me.name,
        brick: at(document.querySelector('[data-object=brick] a-box')),
        floor: view.meshOf('floor'),
        hat: at(hat),
        rig: at(document.querySelector('[handhold-rig]')),
        hands: document.querySelectorAll('[data-player] a-cone').length,
        looks: eyes.getAttribute('look-controls').enabled,
        overlays: document.querySelectorAll('.handhold-overlay').length,
      };
    });
    expect(shown).toEqual({
      name: 'Ann',
      brick: near([-0.35, 1.45, -1]),
      floor: null,
      hat: near([-0.3, 1.8, -0.2]),
      rig: near([-0.3, 0, -0.2]),
      hands: 1,
      looks: false,
      overlays: 1,
    });
    expect(errors.splice(0)).toEqual(['handhold-object: the world has no object "bal"']);

    await page.evaluate(() => view.bind('brick', null));
    await until(() => !document.querySelector('[data-object=brick]'));

    const left = await page.evaluate(async () => {
      stage.setAttribute('handhold', 'world', 'tabel');
      const { detail } = await new Promise<CustomEvent>((failed) => stage.addEventListener('handhold-error', failed));
      return {
        error: detail.error.message,
        status: room.status,
        camera: stage.camera.getWorldPosition(new AFRAME.THREE.Vector3()).toArray(),
        looks: eyes.getAttribute('look-controls').enabled,
        made: document.querySelectorAll('[data-object], [data-player], .handhold-overlay').length,
      };
    });
    const error = 'no world is registered as "tabel"; there are: table';
    expect(left).toEqual({ error, status: 'closed', camera: near([0, 1.6, 4]), looks: true, made: 0 });

    await page.evaluate(() => {
      document.querySelector('[handhold-object]').setAttribute('handhold-object', 'ball');
      stage.setAttribute('handhold', { world: 'table', name: 'Bob' });
    });
    await until(() => room.me.name === 'Bob' && view.meshOf('ball').el?.tagName === 'A-BOX');
    expect(errors.splice(0)).toEqual([`handhold: ${error}`]);
  });

  test('pages whose real origins differ by 2 m and 70 degrees agree on a real place, also after a drop and a recentre', async () => {
    const ann = await openInPassthrough(`${server.url}/three`, [0, 0, 0]);
    const bob = await openInPassthrough(`${server.url}/three`, [1.2, 1.6, 70]);
    const brickErrors = () =>
      Promise.all(
        [ann, bob].map(async (visit) => {
          const [x, y, z] = await visit.realPlaceOf('brick');
          return Math.hypot(x - 0.2, y - 0.75, z - 0.35);
        }),
      );
    const expectAgreement = async () => expect(Math.max(...(await brickErrors()))).toBeLessThan(0.002);
    expect(Math.min(...(await brickErrors()))).toBeGreaterThan(0.5);
    for (const visit of [ann, bob]) {
      // The near corners of the game's table go on those of a real one that is lower, and turned by a right angle.
      await visit.page.evaluate(() => void view.align([-0.6, 0.6].map((x) => [x, 0.9, -0.7])));
      await visit.touch([0.5, 0.7, 0.6]);
      await visit.touch([0.5, 0.7, -0.6]);
    }
    for (const visit of [ann, bob]) await visit.until(() => view.xr.colocated.length === 1);
    await expectAgreement();
    await bob.drop();
    await expectAgreement();
    await ann.recentre([-1, 0.5, 200]);
    await bob.recentre([0.3, -2, -45]);
    await expectAgreement();

    // iwer's own recentre moves the head and leaves the anchors behind.
    const headOf = () => ann.page.evaluate(() => [...room.me.head.position]);
    const before = await headOf();
    await ann.page.evaluate(() => device.recenter());
    await ann.frames(5);
    expect(await headOf()).toEqual(before.map((at) => expect.closeTo(at, 2)));
  });

  test('under Vite and StrictMode, the React example keeps its ball through hot updates, and its seat through a reload', async () => {
    const vite = await serveWithVite(server.url);
    const visit = await openExample(vite.url, 'vite');
    const { page, until, id } = visit;
    const seats = () => page.evaluate(() => ({ dials, players: [...room.players.keys()] }));
    const colourIs = (hex) => until((to) => view.meshOf('ball')?.children[0]?.material.color.getHex() === to, hex);
    await colourIs(0xff6347);
    expect(await seats()).toEqual({ dials: 1, players: [id] });

    const [x, y] = await page.evaluate(() => {
      const camera = view.rig.getObjectByProperty('isCamera', true);
      camera.rotation.x = -0.5;
      camera.updateWorldMatrix(true, false);
      return view.meshOf('ball').position.clone().project(camera).toArray();
    });
    await page.mouse.move((x + 1) * 240, (1 - y) * 135);
    await until(() => view.desktop.focus === 'ball');
    await page.mouse.down();
    await page.mouse.up();
    await page.getByText('has the ball').waitFor();
    await colourIs(0xffd700);

    vite.edit('react-three.tsx', "'gold'", "'lime'");
    await colourIs(0x00ff00);
    await page.evaluate(() => Object.assign(globalThis, { before: view }));
    vite.edit('world.ts', 'export const', '// Evaluated again.\nexport const');
    await until(() => view !== globalThis.before && view.meshOf('ball'));
    // An offer is refused unless the room still grants the grip.
    expect(await page.evaluate(() => room.hands.right.offer())).toEqual({ ok: true, target: 'ball' });
    expect(await seats()).toEqual({ dials: 1, players: [id] });

    await page.reload();
    await until(() => globalThis.view);
    expect(await seats()).toEqual({ dials: 1, players: [id] });
    await visit.enterVR('#enter');
    // The reload has dropped the ball.
    await visit.reach(await visit.positionOf('brick'));
    await visit.press('squeeze', 1);
    await visit.reach([0, 1.4, -0.5]);
    await until(() => Math.abs(view.meshOf('brick').position.y - 1.4) < 0.02);
    const eyes = await page.evaluate(() => ({
      drawn: scene.getObjectByProperty('isArrayCamera', true).matrixWorld.elements.slice(12, 15),
      sent: [...room.me.head.position],
    }));
    expect(eyes).toEqual({ drawn: near([-0.3, 1.6, -0.2]), sent: near([-0.3, 1.6, -0.2]) });
    await page.evaluate(() => device.activeSession.end());
    await until(() => view.desktop && !scene.getObjectByProperty('isArrayCamera', true));
  });

  test.each([
    [
      'babylon',
      () => ({
        ball: scene.getMeshByName('ball').position.asArray(),
        eyes: scene.activeCamera.globalPosition.asArray(),
      }),
    ],
    [
      'react-three',
      () => ({
        ball: scene.getObjectByName('ball').position.toArray(),
        eyes: scene.getObjectByProperty('isArrayCamera', true).matrixWorld.elements.slice(12, 15),
      }),
    ],
  ])('the %s example lifts the ball, and draws from where the room has the head', async (name, drawn) => {
    const visit = await open(name, name);
    await visit.enterVR('#enter');
    await lift(visit, [0, 1.4, -0.5]);
    expect(await visit.page.evaluate(drawn)).toEqual({ ball: near([0, 1.4, -0.5]), eyes: near([-0.3, 1.6, -0.2]) });
    // An offer is refused unless the room has granted the grab.
    expect(await visit.page.evaluate(() => room.hands.right.offer())).toEqual({ ok: true, target: 'ball' });
    await reloadAndLeave(visit, name);
  });
});
