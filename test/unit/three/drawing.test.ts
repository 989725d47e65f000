import type { InstancedBufferGeometry, Mesh } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Prompts } from '../../../client-sdk/three/hud/prompts.ts';
import { speaker } from '../../../client-sdk/three/hud/words.ts';
import { BOARD, INKS } from '../../../demo/stations/whiteboard/world.ts';
import { furthest } from '../../scenarios/pens/studio.ts';
import { openDesks } from './desk.ts';

const onBoard = (x: number, y: number) => [BOARD[0] - 0.02, BOARD[1] + y, BOARD[2] + x];

async function atWhiteboard(tool: string) {
  const { sim, run, sit } = await openDesks(40, 60);
  onTestFinished(() => sim.dispose());
  const desk = await sit(null);
  sim.server.players.get(desk.room.me.id).teleport({ position: [BOARD[0] - 1, 0, BOARD[2]], rotation: [0, -1, 0, 1] });
  await vi.dynamicImportSettled();
  await run(600);
  await desk.click(tool);
  async function drag(points, onMove = () => {}) {
    desk.hover(points[0]);
    await run(600);
    desk.down();
    for (const point of points) {
      desk.hover(point);
      await run(34);
      onMove();
    }
    desk.up();
    await run(300);
  }
  const meshes = () =>
    (desk.scene.getObjectsByProperty('name', 'strokes') as Mesh<InstancedBufferGeometry>[]).filter(
      (mesh) => mesh.visible,
    );
  return { sim, run, desk, drag, meshes, strokes: () => [...sim.server.strokes.values()] };
}

test('a mouse draws under the cursor, undoes, and erases', async () => {
  const { desk, drag, meshes, strokes } = await atWhiteboard('redMarker');
  const path = Array.from({ length: 20 }, (_, i) => [-0.3 + 0.03 * i, 0.1 * Math.sin(i), 0.02]);
  const over = (points) => points.map(([x, y]) => onBoard(x, y));
  await drag(over(path), () => expect(meshes()).toHaveLength(1));
  await drag([onBoard(0, 0.3), onBoard(0.1, 0.3)]);
  expect(strokes()).toMatchObject([0, 1].map(() => ({ object: 'whiteboard', color: INKS.redMarker })));
  expect(furthest(path, strokes()[0])).toBeLessThan(0.003);
  await desk.key('KeyC');
  expect(strokes().map(({ id }) => id)).toEqual(['s1']);
  await desk.key('KeyX');
  await desk.click('sponge');
  await drag([onBoard(0, -0.2), onBoard(0, 0.1)]);
  expect([strokes(), meshes(), desk.refusals]).toEqual([[], [], []]);
});

test('the prompt says to go closer for all of a drag that begins on a far canvas', async () => {
  const { sim, desk, run, strokes } = await atWhiteboard('wand');
  sim.server.players
    .get(desk.room.me.id)
    .teleport({ position: [BOARD[0] - 2.5, 0, BOARD[2]], rotation: [0, -1, 0, 1] });
  await run(600);
  const prompts = new Prompts(desk.room, speaker({}));
  const said = new Set<string>();
  desk.hover(onBoard(0, 0));
  await run(100);
  desk.down();
  for (let step = 0; step < 10; step++) {
    said.add(prompts.onDesktop(desk.view.desktop));
    desk.nudge(40, 0);
    await run(34);
  }
  desk.up();
  await run(300);
  expect([[...said], strokes()]).toEqual([['Go closer to the whiteboard'], []]);
  expect(prompts.onDesktop(desk.view.desktop)).toContain('draws');
});

test('a finger draws in the air with a pen that may', async () => {
  const { desk, run, strokes } = await atWhiteboard('wand');
  desk.view.rig.rotation.y += Math.PI;
  await run(300);
  desk.nudge(0, -200);
  desk.finger('down');
  for (let right = 20; right <= 200; right += 20) {
    desk.finger('move', right);
    await run(34);
  }
  desk.finger('up', 200);
  await run(300);
  const [{ object, points }, ...more] = strokes();
  expect([object, more, desk.refusals]).toEqual([null, [], []]);
  expect(Math.abs(points[0][2] - points.at(-1)[2])).toBeGreaterThan(0.1);
});

test('thousands of strokes take two draw calls, and a new one uploads only itself', async () => {
  const { sim, run, meshes } = await atWhiteboard('wand');
  const points = [0, 1, 2].map((i) => [i / 10, 0, 0.021]);
  for (let i = 0; i < 3000; i++)
    sim.server.addStroke({ points, object: (['whiteboard', 'ball', null] as const)[i % 3] });
  await run(300);
  expect(meshes().map(({ geometry }) => geometry.instanceCount)).toEqual([4000, 2000]);
  const head = meshes()[1].geometry.getAttribute('head');
  head.clearUpdateRanges();
  sim.server.addStroke({ points, object: 'whiteboard' });
  await run(300);
  expect(head.updateRanges).toEqual([{ start: 8000, count: 8 }]);
  sim.server.clearStrokes(({ id }) => id !== 's1');
  await run(300);
  expect(meshes()).toHaveLength(1);
  expect(meshes()[0].geometry.instanceCount).toBeLessThanOrEqual(4);
});
