import { expect, onTestFinished, test } from 'vitest';
import { BOARD } from '../../demo/stations/whiteboard/world.ts';
import { startWorkerd } from '../support/workerd.ts';
import { describeInChromium } from './chromium.ts';
import { openDemo } from './pages.ts';

declare const room, view, stage;

describeInChromium('the whiteboard', () => {
  test('shows a red line where a mouse has drawn one', async () => {
    const server = await startWorkerd();
    onTestFinished(() => server.stop());
    const ann = await openDemo(`${server.url}/?room=board&name=Ann&quality=low`, { width: 320, height: 180 });
    const { page, until } = ann;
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
    expect(ann.errors).toEqual([]);
  });
});
