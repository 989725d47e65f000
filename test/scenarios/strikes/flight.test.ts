import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { box, compound, cylinder, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { at, copy, distance, enter, expectNear, FLOOR, FLOOR_KIND, type Point, plus, start } from '../support.ts';
import { ballOf, court, linkOf, match, TOP } from './court.ts';

/**
 * HANDHOLD_SPORTS names a folder with two files, each with a header row. Without it, the balls and swings are made up.
 * - `balls.csv`: a ball's position from the middle of the table's top, its velocity and its spin, with the table along
 *   Z. Google DeepMind's `competitive_robot_table_tennis` (D'Ambrosio and others, CC BY 4.0) has real ones.
 * - `swings.csv`: a motion file at 90 Hz, such as Beat Saber from MetaGuard's `xror` (BSD 3-Clause).
 */
const folder = process.env.HANDHOLD_SPORTS;
const report = (line: string): void => void (folder && process.stdout.write(`${line}\n`));
const rowsOf = (name: string): number[][] =>
  readFileSync(join(folder as string, name), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));

test("the drawn and the room's landing points agree within 2 cm", { timeout: 600_000 }, async () => {
  const madeUp = (i: number) => [0.2, 0.35, -1.2, 0.3 * i - 1, 2.4 - 0.3 * i, 4 + 0.5 * i, 30 * i - 80, 40, 20 * i];
  const balls = folder ? rowsOf('balls.csv') : Array.from({ length: 8 }, (_, i) => madeUp(i));
  const landings: Point[] = [];
  const { sim, near, far, serve } = await match(150, { rules: { onImpact: (_, hit) => landings.push(hit.position) } });
  near.pose({ right: at([0.9, 1.9, 2.4]) });
  far.pose({ right: at([0.9, 1.9, -2.4]) });
  const bounces = near.log('bounced');
  const worst = { event: 0, picture: 0 };
  for (const row of balls) {
    landings.length = bounces.length = 0;
    serve(plus(row, [0, TOP, 0]), row.slice(3, 6), row.slice(6));
    const drawn: Point[] = [];
    await sim.run(1500, () => drawn.push(copy(ballOf(near).position)));
    const [landing] = landings as [Point];
    worst.event = Math.max(worst.event, distance(bounces[0]?.position ?? [9, 9, 9], landing));
    // Frames are 6 cm apart, so the picture's two straight lines are carried on to where they meet the surface.
    const i = drawn.reduce(
      (best, p, j) => (distance(p, landing) < distance(drawn[best] as Point, landing) ? j : best),
      0,
    );
    const [a, b] = [drawn[i - 2], drawn[i - 1]] as [Point, Point];
    const line = Array.from({ length: 200 }, (_, k) => distance(plus(b, plus(b, a, -1), k / 50), landing));
    worst.picture = Math.max(worst.picture, Math.min(...line) - 0.02);
    serve([3, 0.02, 0], [0, 0, 0]);
    await sim.run(700);
  }
  report(`${balls.length} balls: worst ${worst.event} m by event, ${worst.picture} m by picture`);
  expect(worst.event).toBeLessThan(0.02);
  expect(worst.picture).toBeLessThan(0.02);
});

test('no ball passes through a 1 m blade', { timeout: 600_000 }, async () => {
  // Columns: the time, and then the poses of the head, the left hand and the right.
  const madeUp = (i: number): number[] => {
    const half = 0.9 * Math.sin(i / 3);
    const hand = [0.3 - 0.2 * half, 1.2, -0.3, 0, Math.sin(half), 0, Math.cos(half)];
    return [i / 90, 0, 1.6, 0, 0, 0, 0, 1, ...hand, ...hand];
  };
  const rows = folder ? rowsOf('swings.csv') : Array.from({ length: 400 }, (_, i) => madeUp(i));
  const air = defineWorld({
    kinds: {
      blade: court.definition.kinds.blade,
      ball: { shape: sphere(0.02), body: { mass: 0.01, gravityScale: 0 } },
    },
    objects: { blade: { kind: 'blade', position: [0.3, 1.2, -0.3] } },
  });
  const tally = { met: 0, accepted: 0 };
  for (const column of folder ? [8, 15] : [15]) {
    const struck = new Set<string>();
    const sim = await start(air, { rules: { onStrike: (_, { object }) => struck.add(object.id) } });
    const player = await enter(sim, linkOf(150));
    await player.take('blade');
    const handAt = (i: number) => at(rows[i]?.slice(column) as Point, rows[i]?.slice(column + 3, column + 7));
    const [crossed, before] = [new Set<string>(), new Map<string, Point>()];
    const live: { destroy(): void }[] = [];
    let frame = 0;
    await sim.run(((rows.length - 1) * 1000) / 90, () => {
      // The ball as the blade sees it, by the test's own reckoning. One that has been through the blade was met.
      const blade = player.room.objects.get('blade');
      for (const { id, kind, position } of player.room.objects.values()) {
        if (kind !== 'ball' || !blade) continue;
        const now = turn(plus(position, blade.position, -1), blade.rotation, -1);
        if (goesThrough(before.get(id) ?? now, now) && !struck.has(id)) crossed.add(id);
        before.set(id, now);
      }
      // Each ball is aimed at where some part of the blade will be in half a second.
      const later = rows[frame + 45] && handAt(frame + 45);
      if (later && frame % 9 === 0) {
        const target = plus(later.position, turn([0, 0, -0.2 - (0.7 * ((frame * 7) % 10)) / 9], later.rotation, 1));
        const speed = (frame / 9) % 2 ? 0.5 : 5;
        const position = plus(target, [0, 0, -speed * 0.385]);
        const ball = sim.server.spawn('ball', { position, linear: [0, 0, speed] });
        live.push(ball);
        if (live.length > 9) live.shift()?.destroy();
      }
      player.pose({ head: at(rows[frame]?.slice(1) as Point), right: handAt(frame) });
      frame = Math.min(frame + 1, rows.length - 1);
    });
    await sim.run(400);
    tally.met += new Set([...crossed, ...struck]).size;
    tally.accepted += struck.size;
  }
  report(`${tally.met} balls met the blade, and ${tally.accepted} were struck`);
  expect(tally.met).toBeGreaterThan(10);
  expect(tally.accepted).toBe(tally.met);
});

/** Turns a vector by a rotation, or with -1 by its opposite. */
function turn(v: Point, rotation: Point, way: 1 | -1): Point {
  const [x, y, z] = plus([0, 0, 0], rotation, way);
  const cross = ([a, b, c]: number[]) => [y * c - z * b, z * a - x * c, x * b - y * a];
  const twice = plus([0, 0, 0], cross(copy(v)), 2);
  return plus(plus(v, twice, rotation[3]), cross(twice));
}

/** Whether a ball's middle comes into the blade on a straight way between two places in the blade's frame. */
function goesThrough(from: Point, to: Point): boolean {
  return Array.from({ length: 100 }, (_, i) => plus(from, plus(to, from, -1), i / 99)).some(
    ([x, y, z]) => Math.abs(x) < 0.01 && Math.abs(y) < 0.01 && z < -0.05 && z > -0.9,
  );
}

const airy = { mass: 0.1, gravityScale: 0, drag: 0.1, magnus: 0.004 };
const yard = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    ball: { shape: sphere(0.05), body: airy },
    brick: { shape: box(0.1, 0.1, 0.1), body: airy, grab: {} },
    rink: {
      shape: compound([{ shape: box(1, 0.1, 8) }, { shape: box(1, 0.2, 0.1), position: [0, 0.05, -2] }]),
      surface: { friction: 0, restitution: 0.9 },
    },
    puck: { shape: cylinder(0.04, 0.01), body: { mass: 0.02, damping: 0.05 } },
    slab: { shape: box(0.1, 0.02, 0.1), body: { mass: 0.02, damping: 0.05 } },
    mallet: { shape: cylinder(0.05, 0.06), grab: {}, strike: { hits: ['puck'] } },
  },
  objects: {
    floor: FLOOR,
    rink: { kind: 'rink', position: [0.25, 0.85, -1] },
    puck: { kind: 'puck', position: [0.25, 0.905, -0.5] },
    mallet: { kind: 'mallet', position: [0.25, 0.93, -0.2] },
  },
});

test.each(['ball', 'brick'] as const)('drag slows a %s, and spin bends it', async (kind) => {
  const sim = await start(yard);
  const { room } = await enter(sim);
  const straight = sim.server.spawn(kind, { position: [5, 2, 0], linear: [0, 0, -10] });
  const curling = sim.server.spawn(kind, { position: [9, 2, 0], linear: [0, 0, -10], angular: [0, 40, 0] });
  await sim.run(1000);
  expectNear(straight.velocity.linear, [0, 0, -10 / (1 + 0.1 * 10)], 0.1);
  const [x, , z] = curling.velocity.linear;
  expect(Math.atan2(-x, -z)).toBeCloseTo(0.004 * 40, 1);
  expectNear(room.objects.get(curling.id)?.velocity.linear, curling.velocity.linear, 0.3);
});

test.each(['ball', 'brick'] as const)('a ball and a %s meet in the air, wherever in a tick that is', async (kind) => {
  const sim = await start(yard);
  await enter(sim);
  const pairs = Array.from({ length: 8 }, (_, i) => [
    sim.server.spawn('ball', { position: [5 + 2 * i, 2, 0], linear: [0, 0, -10] }),
    sim.server.spawn(kind, { position: [5 + 2 * i, 2, -3 - 0.08 * i], linear: [0, 0, 10] }),
  ]);
  await sim.run(500);
  for (const [ball, other] of pairs) expect(ball.position[2]).toBeGreaterThan(other.position[2]);
});

test('a puck at rest can be struck, glides on its surface, and comes back off the rail', async () => {
  const sim = await start(yard);
  const player = await enter(sim, linkOf(150));
  await player.take('mallet');
  const bounces = player.log('bounced');
  await player.move('right', [0.25, 0.93, -0.5], 200);
  player.pose({ right: at([0.6, 1.1, -0.2]) });
  await sim.run(500);
  const puck = sim.server.objects.get('puck');
  expectNear(puck?.velocity.linear, [0, 0, -1.5 * 1.2], 0.05);
  await sim.run(1500);
  expectNear(puck?.velocity.linear, [0, 0, 1.5 * 1.2 * 0.9], 0.1);
  expectNear(bounces[0]?.position, [0.25, 0.905, -2.95]);
  expect(puck?.position[1]).toBeCloseTo(0.905, 3);
});

test('anything loose glides on a surface with no friction, and stops on the floor', async () => {
  const sim = await start(yard);
  await enter(sim);
  const gliding = sim.server.spawn('slab', { position: [0, 0.911, 2], linear: [0, 0, -2] });
  const rubbing = sim.server.spawn('slab', { position: [3, 0.011, 2], linear: [0, 0, -2] });
  await sim.run(1000);
  expectNear(gliding.velocity.linear, [0, 0, -2], 0.1);
  expectNear(rubbing.velocity.linear, [0, 0, 0], 0.01);
});

test('a ball knocks a loose thing over, comes to rest where clients draw it, and lets the room sleep', async () => {
  const sim = await start(court);
  const player = await enter(sim, linkOf(100));
  const cup = sim.server.spawn('cup', { position: [0, TOP + 0.05, 1] });
  const ball = sim.server.spawn('ball', { position: [0, TOP + 0.1, 0.2], linear: [0, 0, 8] });
  await sim.run(500);
  const late = await enter(sim, linkOf(100));
  await sim.run(20_000);
  expect(cup.position[2]).toBeGreaterThan(1.1);
  expect(sim.asleep).toBe(true);
  for (const { room } of [player, late]) expectNear(room.objects.get(ball.id)?.position, ball.position);
  expect(player.room.objects.get(ball.id)?.velocity).toEqual({ linear: [0, 0, 0], angular: [0, 0, 0] });
});

test('a throw is drawn at once through its bounces, and a bouncing ball can be caught', async () => {
  const landings: Point[] = [];
  const sim = await start(court, { rules: { onImpact: (_, { position }) => landings.push(position) } });
  const player = await enter(sim, linkOf(200));
  sim.server.objects.get('ball')?.move({ position: [0, TOP + 0.02, 1.3] });
  await sim.run(500);
  await player.take('ball');
  await player.move('right', [0, 1.2, 1.3], 300);
  const bounces = player.log('bounced');
  void player.right.release({ linear: [0, -4, -0.1] });
  await sim.run(130);
  expect(bounces).toHaveLength(1);
  await sim.run(320);
  expectNear(bounces[0]?.position, landings[0] as Point);
  expect(await player.take('ball')).toEqual({ ok: true, target: 'ball' });
});

test("a client's velocity follows what it holds, and its nowMs is the room's", async () => {
  const sim = await start(yard);
  await sim.run(70_000);
  const [player, observer] = [await enter(sim, linkOf(200)), await enter(sim, linkOf(100))];
  await player.take('mallet');
  await player.move('right', [0.25, 1.53, -0.2], 600);
  expectNear(player.room.objects.get('mallet')?.velocity.linear, [0, 1, 0], 0.05);
  expectNear(observer.room.objects.get('mallet')?.velocity.linear, [0, 1, 0], 0.2);
  for (const step of [() => sim.run(100), () => sim.run(200_000), () => sim.crash().then(() => sim.run(5000))]) {
    await step();
    for (const { room } of [player, observer]) expect(Math.abs(room.nowMs - sim.server.nowMs)).toBeLessThan(20);
  }
});

test('a world says what is wrong with a strike', () => {
  const { ball, cup, paddle } = court.definition.kinds;
  const define = (changes: object) => () =>
    defineWorld({ kinds: { ball, cup, bat: { ...paddle, ...changes } }, objects: {} });
  expect(define({ strike: { hits: ['bal'] } })).toThrow(/kinds.bat.strike.hits.*name or a tag.*bal/);
  expect(define({ strike: { hits: ['cup'] } })).toThrow(/spheres and cylinders.*cup/);
  expect(define({ grab: undefined })).toThrow(/kinds.bat.grab/);
  expect(define({ surface: { restitution: 2 } })).toThrow(/kinds.bat.surface.restitution/);
});
