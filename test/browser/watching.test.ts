import { join } from 'node:path';
import { joinRoom } from 'handhold/client';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { world } from '../../demo/world.ts';
import { startWorkerd } from '../support/workerd.ts';
import { openDemo } from './pages.ts';

declare const room, view, stage, device;

const server = await startWorkerd();
afterAll(server.stop);

test("the demo's spectator follows a player, flies in a headset, and has a link to play", async () => {
  const player = await joinRoom(world, server.roomUrl('final'), { name: 'Ann' });
  onTestFinished(player.leave);
  const size = process.env.SCREENSHOTS ? { width: 1100, height: 620 } : {};
  const { page, until, frames, draw, errors } = await openDemo(`${server.url}/?room=final&watch`, {
    headset: true,
    ...size,
  });
  async function photograph(name: string) {
    if (!process.env.SCREENSHOTS) return;
    await draw();
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }
  expect(await page.textContent('#status')).toBe('Watching 1 player');
  expect(await page.getAttribute('#watch-link', 'href')).toBe('/?room=final');
  await photograph('watching');

  while ((await page.evaluate(() => view.following)) !== player.me.id) await page.click('#follow');
  await frames(3);
  expect(await page.textContent('#follow')).toBe('Following Ann');
  await photograph('following');

  await page.click('#enter-vr');
  await until(() => stage.renderer.xr.isPresenting);
  await frames(3);
  const from = await page.evaluate(() => view.rig.position.toArray());
  await page.evaluate(() => device.controllers.left.updateAxes('thumbstick', 0, -1));
  await until((start) => view.rig.position.distanceTo(view.rig.position.clone().fromArray(start)) > 0.3, from);
  expect(await page.evaluate(() => [view.following, room.status])).toEqual([null, 'connected']);
  expect([...player.players.values()].filter(({ npc }) => !npc)).toHaveLength(1);
  expect(errors).toEqual([]);
});
