import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { DRONES } from '../../../demo/stations/drones/world.ts';
import { lob } from '../../../demo/stations/robot/moves.ts';
import { ROUND_TRIPS, visit } from './visit.ts';

const EAST = [0, -Math.SQRT1_2, 0, Math.SQRT1_2];

describe.each(ROUND_TRIPS)('at %i ms round trip', (roundTripMs) => {
  test('drones fly while one is locked, the lock moves on behind the pier, and then they rest', async () => {
    const { sim, run, holder, observer, join, server, finish } = await visit(roundTripMs, [1.5, 1.1]);
    const places = () => DRONES.map((id) => [...server(id).position]);
    const start = places();
    holder.poses.head.rotation = EAST;
    await run(600);
    expect([holder.room.me.softTarget, places()]).toEqual(['drone1', start]);

    const changes = [];
    observer.room.on('targetSwitched', ({ previous, reason }) => changes.push([previous, reason]));
    const locking = holder.room.lock();
    expect(holder.room.me.lockTarget).toBe('drone1');
    await holder.ask(locking);
    expect(observer.room.players.get(holder.id).lockTarget).toBe('drone1');
    // By now it has been behind a pillar and come out again.
    await run(5000);
    expect(changes).toEqual([]);
    await run(4000);
    expect(changes).toEqual([['drone1', 'OutOfSight']]);

    await holder.ask(holder.room.unlock());
    await join();
    await finish();
    for (const place of places()) expect(Math.min(...start.map((at) => vec3.distance(at, place)))).toBeLessThan(0.01);
    await sim.evict();
  });

  test.each([
    ['chest', [-0.45, 1.3, -3.4]],
    ['side', [0.25, 1.7, -3.4]],
  ] as const)(
    'the robot catches a ball thrown at its %s and throws it back, and then the room sleeps',
    async (_, aim) => {
      const { sim, run, holder, observer, join, server, finish } = await visit(roundTripMs, [0.2, 1]);
      // It plays just as well in a room that has hibernated.
      await sim.evict();
      const robot = sim.server.npcs.get('robot');
      const holders = [];
      observer.room.on('grabbed', ({ player }) => holders.push(player));
      await holder.take('right', 'ball');
      await holder.move('right', [0.3, 1.5, 0.6]);
      await holder.letGo('right', { linear: lob([0.3, 1.5, 0.6], aim) });
      await run(900);
      expect(server('ball').heldBy).toBe(robot.id);

      const { room, poses } = holder;
      await run(2500, () => {
        const near = vec3.distance(room.objects.get('ball').position, poses.right.position) < 0.35;
        if (near && !room.hands.right.held) void room.hands.right.grab('ball');
      });
      expect(holders).toEqual([holder.id, robot.id, holder.id]);
      await holder.letGo('right');
      await join();
      await finish();
    },
  );

  test('the robot walks to fetch a ball that goes wide, brings it home and throws it back', async () => {
    const { sim, run, holder, server, join, finish } = await visit(roundTripMs, [0.2, 1]);
    const robot = sim.server.npcs.get('robot');
    const home = [...robot.head.position];
    await holder.take('right', 'ball');
    await holder.move('right', [0.3, 1.5, 0.6]);
    await holder.letGo('right', { linear: lob([0.3, 1.5, 0.6], [2, 0, -4]) });
    for (let waitedMs = 0; !server('ball').heldBy && waitedMs < 30_000; waitedMs += 200) await run(200);
    expect([server('ball').heldBy, vec3.distance(robot.head.position, home) > 1]).toEqual([robot.id, true]);
    let nearest = Infinity;
    await run(9000, () => (nearest = Math.min(nearest, vec3.distance(server('ball').position, [0.2, 1.3, 1]))));
    expect([nearest < 0.3, vec3.distance(robot.head.position, home) < 0.03]).toEqual([true, true]);
    await join();
    await finish();
  });

  test('the robot puts the ball back on the table if its thrower has left, and ignores one that goes wide', async () => {
    const { sim, run, holder, observer, server } = await visit(roundTripMs, [0.2, 1]);
    const grabs = [];
    observer.room.on('grabbed', ({ object, player }) => player !== holder.id && grabs.push(object));
    for (const [id, x] of [
      ['yellowBall', 2],
      ['ball', -0.45],
    ] as const) {
      await holder.take('right', id);
      await holder.move('right', [0.3, 1.5, 0.6]);
      await holder.letGo('right', { linear: lob([0.3, 1.5, 0.6], [x, 1.3, -3.4]) });
    }
    holder.room.leave();
    await run(900);
    let nearest = Infinity;
    await run(2500, () => (nearest = Math.min(nearest, vec3.distance(server('ball').position, [0, 0.97, 0]))));
    expect([grabs, nearest < 0.25]).toEqual([['ball'], true]);
    await sim.evict();
  });
});
