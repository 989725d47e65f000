import { expect, test } from 'vitest';
import { robot as robotStation } from '../../../demo/stations/robot/world.ts';
import { onTable } from '../../../demo/stations/tennis/world.ts';
import { openDesks } from '../../unit/three/desk.ts';

/** Takes the paddle at one end with the mouse, and holds the button with the cursor on the other half. */
async function stepUp({ sim, sit, run }: Awaited<ReturnType<typeof openDesks>>, end: number, paddle: string) {
  const desk = await sit(null);
  const rotation = [0, end * Math.SQRT1_2, 0, Math.SQRT1_2];
  sim.server.players.get(desk.room.me.id).teleport({ position: onTable(end * 2.3, -0.76, 0), rotation });
  await run(600);
  await desk.click(paddle);
  expect(desk.room.hands.right.held).toBe(paddle);
  desk.hover(onTable(-end * 0.8, 0, 0.1));
  desk.down();
  return desk;
}

test('a mouse at 20 Hz rallies with the robot, which goes home when the paddle is dropped', async () => {
  const desks = await openDesks(75, 20);
  const { sim, run, server } = desks;
  const desk = await stepUp(desks, 1, 'redPaddle');
  const robot = sim.server.npcs.get('robot');
  expect(server('bluePaddle').heldBy).toBe(robot.id);
  await desk.key('KeyE');
  await run(7000);
  expect(server('tennisTable').data.strokes).toBeGreaterThanOrEqual(6);
  expect(desk.refusals).toEqual([]);

  // A serve in mid-rally must not lose the record.
  const { strokes } = server('tennisTable').data;
  desk.up();
  await desk.key('KeyE');
  expect(server('tennisTable').data.best).toBeGreaterThanOrEqual(strokes);
  await run(4000);
  expect(server('tennisTable').data).toMatchObject({ strokes: 0, best: expect.toSatisfy((best) => best >= 6) });
  await desk.key('KeyX');
  expect(robot.head.position[2]).toBeCloseTo(robotStation.home[2]);
  for (let waitedMs = 0; !sim.asleep && waitedMs < 20_000; waitedMs += 500) await run(500);
  expect(sim.asleep).toBe(true);
});

test("a second visitor takes the robot's paddle, and the two rally", async () => {
  const desks = await openDesks(75, 45);
  const { sim, run, server } = desks;
  const first = await stepUp(desks, 1, 'redPaddle');
  const second = await stepUp(desks, -1, 'bluePaddle');
  expect(sim.server.npcs.get('robot').head.position[2]).toBeCloseTo(robotStation.home[2]);
  await first.key('KeyE');
  await run(7000);
  expect(server('tennisTable').data.strokes).toBeGreaterThanOrEqual(5);
  expect([first.refusals, second.refusals]).toEqual([[], []]);
});
