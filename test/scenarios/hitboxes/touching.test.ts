import { box, defineWorld, type Rules, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, distance, enter, expectNear, FLOOR, FLOOR_KIND, plus, start } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    table: { shape: box(3, 1, 1) },
    sword: { shape: box(0.02, 0.02, 1), grab: { points: { hilt: { position: [0, 0, 0.45] } } }, blocks: true },
    shield: { shape: box(0.5, 0.5, 0.03), grab: { points: { strap: {} } }, blocks: true },
    tray: { shape: box(0.5, 0.5, 0.03), grab: { points: { strap: {} } } },
    ball: { shape: sphere(0.05), body: { mass: 0.3, restitution: 0.6, gravityScale: 0 }, grab: {} },
    cube: { shape: box(0.15, 0.15, 0.15), body: { mass: 0.5 }, grab: {} },
    anvil: { shape: box(0.15, 0.15, 0.15), body: { mass: 300 } },
  },
  objects: { floor: FLOOR, table: { kind: 'table', position: [10, 0.5, -0.8] } },
  spawns: [
    [0, 0, 0],
    [0, 0, -1.2],
  ],
  playerBody: { hands: {} },
  messages: { toServer: { fire: { direction: 'vec3', solid: 'boolean' } } },
});
/** FIGURES=1 makes more attempts, and prints how many counted. */
const ATTEMPTS = process.env.FIGURES ? 200 : 20;
const pitch = (radians: number) => [Math.sin(radians / 2), 0, 0, Math.cos(radians / 2)];

async function ring(latencyMs = 75, rules: Rules<typeof world> = {}, bobsLatencyMs = latencyMs) {
  const heard: string[] = [];
  const sim = await start(world, {
    rules: {
      onHit: (_room, { object, player }) => heard.push(`hit ${object.kind} ${player.id}`),
      onTouch: (_room, { by, source, player, part }) => heard.push(`touch ${by.id} ${source} ${player.id} ${part}`),
      onBlock: (_room, { cause, blocker, player }) => heard.push(`block ${cause} ${blocker.kind} ${player.id}`),
      messages: {
        fire(room, { player, payload: { direction, solid } }) {
          if (room.castShot(player, player.head.position, direction, { solid })?.player) heard.push('shot');
        },
      },
      ...rules,
    },
  });
  const ann = await enter(sim, { latencyMs, jitterMs: latencyMs / 5 });
  const bob = await enter(sim, { latencyMs: bobsLatencyMs, jitterMs: bobsLatencyMs / 5 });
  for (const each of [ann, bob]) each.pose({ left: null, right: at(plus(each.where('head'), [0.6, 0, 0])) });
  await sim.run(800);
  async function arm(who: typeof ann, kind: 'sword' | 'shield' | 'tray') {
    const { id } = sim.server.spawn(kind, { position: who.where('right') });
    await sim.run(300);
    expect(await who.take(id)).toMatchObject({ ok: true });
    return id;
  }
  /** A chop through where Bob's head is, and a slow recovery. */
  const chop = (durationMs: number, onFrame?: () => void) =>
    ann.during(durationMs + 1500, (share) => {
      const ms = share * (durationMs + 1500);
      const angle =
        ms < durationMs ? 1.5 * (1 - ms / durationMs) : Math.min(1.5, Math.max(0, ms - durationMs - 400) / 400);
      ann.pose({ right: at([0, 1.6, -0.35], pitch(angle)) });
      onFrame?.();
    });
  async function raiseSword() {
    const id = await arm(ann, 'sword');
    ann.pose({ right: at(ann.where('right'), pitch(1.5)) });
    await ann.move('right', [0, 1.6, -0.35], 300);
    await sim.run(600);
    heard.length = 0;
    return id;
  }
  return { sim, ann, bob, heard, arm, chop, raiseSword };
}

function report(what: string, counted: number, drawn: number) {
  if (process.env.FIGURES) console.log(`${what}: ${counted} of ${drawn}`);
  expect(drawn).toBeGreaterThanOrEqual(ATTEMPTS * 0.7);
  expect(counted / drawn).toBeGreaterThanOrEqual(0.95);
}

describe('a bare hand', () => {
  test('tags a player who is running past, as the toucher saw it, and misses when it was drawn missing', async () => {
    const { sim, ann, bob, heard } = await ring();
    bob.pose({ right: null });
    const frame = () => bob.pose({ head: at([0.8 * Math.sin(sim.nowMs / 300), 1.6, -0.9]) });
    let [counted, drawn, wrong] = [0, 0, 0];
    for (let attempt = 0; attempt < ATTEMPTS + 5; attempt++) {
      // The last few are aimed short.
      const depth = attempt < ATTEMPTS ? 0.03 + 0.02 * (attempt % 4) : -0.05;
      let nearest = Infinity;
      heard.length = 0;
      await ann.during(700 + 13 * (attempt % 7), (share) => {
        frame();
        const [x = 0, , z = 0] = ann.room.players.get(bob.id)?.head.position ?? [];
        const hand = [x, 1.15, z + 0.23 - depth + 0.4 * Math.min(1, Math.abs(share - 0.25) * 6)];
        ann.pose({ right: at(hand) });
        nearest = Math.min(nearest, hand[2] - z - 0.23);
      });
      if (nearest < 0) [drawn, counted] = [drawn + 1, counted + Number(heard.join() === 'touch @1 right @2 torso')];
      else wrong += heard.length;
    }
    report('tags', counted, drawn);
    expect(wrong).toBe(0);
  });

  test('makes a high five that both players and a spectator hear of, once, even across a sleep', async () => {
    const { sim, ann, bob, heard } = await ring();
    const watcher = await sim.watch();
    const seen: unknown[] = [];
    watcher.on('touched', (event) => seen.push(event));
    await ann.during(300, (share) => {
      ann.pose({ right: at([0.6, 1.6, -0.56 * share]) });
      bob.pose({ right: at([0.6, 1.6, -1.2 + 0.56 * share]) });
    });
    await sim.run(4000);
    expect(sim.asleep).toBe(true);
    await sim.evict();
    await ann.move('head', [0, 1.6, 0.1], 300);
    await sim.run(300);
    expect(heard.sort()).toEqual(['touch @1 right @2 right', 'touch @2 right @1 right']);
    expect(seen).toContainEqual(
      expect.objectContaining({ by: ann.id, player: bob.id, source: 'right', part: 'right' }),
    );
  });

  test('reports the speed of a punch, which a shield stops', async () => {
    const { sim, ann, bob, heard, arm } = await ring();
    const touches = bob.log('touched');
    const punch = async () => {
      await ann.move('right', [0, 1.6, -0.1], 600);
      await sim.run(400);
      await ann.move('right', [0, 1.6, -1.2], 220);
      await sim.run(500);
    };
    await punch();
    expect(touches[0]?.speed).toBeCloseTo(5, 0);
    await ann.move('right', [0, 1.6, -0.1], 600);
    await arm(bob, 'shield');
    await bob.move('right', [0, 1.6, -0.9], 300);
    await punch();
    expect(heard).toEqual(['touch @1 right @2 head', 'block hand shield @2']);
  });

  test('of a lone player slides a cube, hardly moves an anvil, and leaves what it lets go of', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 75 });
    ann.onServer.teleport([10, 0, 0]);
    const cube = sim.server.spawn('cube', { position: [10, 1.075, -0.5] });
    const anvil = sim.server.spawn('anvil', { position: [9.4, 1.075, -0.5] });
    await sim.run(4000);
    expect(sim.asleep).toBe(true);
    await ann.move('right', [10, 1.07, -0.25], 300);
    await ann.move('right', [10, 1.07, -0.7], 900);
    await ann.move('left', [9.4, 1.07, -0.25], 300);
    await ann.move('left', [9.4, 1.07, -0.7], 400);
    await sim.run(5000);
    expectNear(cube.position, [10, 1.075, -0.83], 0.05);
    expectNear(anvil.position, [9.4, 1.075, -0.5], 0.01);
    expect(sim.asleep).toBe(true);

    await ann.take(cube.id);
    await sim.settle(ann.right.release({ linear: [0, 0, 0] }));
    await sim.run(600);
    const place = [...cube.position];
    await ann.move('right', [10, 1.1, -0.3], 300);
    await sim.run(600);
    expectNear(cube.position, place, 0.005);
  });

  test('stops a ball that flies into it, and cannot press one through a table', async () => {
    const { sim, ann, bob } = await ring();
    const ball = sim.server.spawn('ball', { position: [3, 1.6, 0], linear: [-9, 0, 0] });
    const way: number[] = [];
    await sim.run(700, () => way.push(ball.position[0]));
    const least = Math.min(...way);
    expect(least).toBeGreaterThan(0.68);
    expect(least).toBeLessThan(0.85);
    expect(distance(ball.velocity.linear, [2.7, 0, 0])).toBeLessThan(1);

    ball.destroy();
    bob.room.leave();
    ann.onServer.teleport([10, 0, 0]);
    const cube = sim.server.spawn('cube', { position: [10, 1.075, -0.5] });
    await sim.run(500);
    await ann.move('right', [10, 1.5, -0.5], 300);
    await ann.move('right', [10, 1.01, -0.5], 60);
    await sim.run(6000);
    expect(cube.position[1]).toBeCloseTo(1.075, 2);
    expect(sim.asleep).toBe(true);
  });
});

describe('a blocker', () => {
  test.each([
    ['shield', 'block swing shield @2'],
    ['tray', 'hit sword @2'],
  ] as const)('that is a %s, held over the head, gives "%s"', async (kind, outcome) => {
    const { ann, bob, heard, arm, chop, raiseSword } = await ring();
    const sword = await raiseSword();
    const blocker = await arm(bob, kind);
    bob.pose({ right: at(bob.where('right'), pitch(Math.PI / 2)) });
    await bob.move('right', [0, 1.78, -1.15], 300);
    const events = ann.log('blocked');
    for (const durationMs of [80, 200, 600]) await chop(durationMs);
    expect(heard).toEqual([outcome, outcome, outcome]);
    if (kind === 'shield') expect(events[0]).toMatchObject({ object: sword, blocker, player: bob.id, by: ann.id });
  });

  test.each([
    ['shield', pitch(Math.PI / 2)],
    ['sword', [0, Math.SQRT1_2, 0, Math.SQRT1_2]],
  ] as const)(
    'that is a %s counts if it was in time on the defender’s screen, and not if late',
    async (kind, rotation) => {
      const { sim, bob, heard, arm, chop, raiseSword } = await ring();
      const sword = await raiseSword();
      await arm(bob, kind);
      const [aside, guard] = kind === 'shield' ? [0.6, 0] : [1.2, 0.45];
      let [counted, drawn] = [0, 0];
      for (let attempt = 0; attempt < ATTEMPTS + 2; attempt++) {
        const isLate = attempt >= ATTEMPTS;
        bob.pose({ right: at(bob.where('right'), rotation) });
        await bob.move('right', [aside, 1.85, -1.1], 100);
        await sim.run(300 + 7 * (attempt % 5));
        heard.length = 0;
        let [share, wasInTime] = [0, false];
        await chop(400, () => {
          const angle = 2 * Math.asin(bob.room.objects.get(sword)?.rotation[0] ?? 1);
          // It takes 67 ms, and is there from 10 to 60 ms before the blade is.
          if (share > 0 || angle < (isLate ? 0.01 : 0.72 + 0.05 * (attempt % 4))) share = Math.min(1, share + 1 / 6);
          bob.pose({ right: at([aside + (guard - aside) * share, 1.85, -1.1], rotation) });
          wasInTime ||= share > 0.99 && angle > 0.4;
        });
        // Bob's own sweep may be blocked by Ann's sword too.
        const bobs = heard.filter((each) => each.endsWith('@2'));
        if (isLate) expect(bobs).toEqual(['hit sword @2']);
        else if (wasInTime) [drawn, counted] = [drawn + 1, counted + Number(bobs.join() === `block swing ${kind} @2`)];
      }
      report(`chops blocked by a ${kind}`, counted, drawn);
    },
  );

  test('stops a throw if it was in time on the defender’s screen, with nothing behind it disturbed', async () => {
    const { sim, bob, heard, arm } = await ring(75, {
      onImpact: (_room, { other }) => void (other.id === 'table' && heard.push('table')),
    });
    await arm(bob, 'shield');
    let [counted, drawn] = [0, 0];
    for (let attempt = 0; attempt < ATTEMPTS + 1; attempt++) {
      const [speed, isStill] = [6 + (attempt % 10), attempt === 0];
      await bob.move('right', [isStill ? 0 : 0.6, 1.6, -1.6], 100);
      await sim.run(300);
      heard.length = 0;
      const ball = sim.server.spawn('ball', { position: [0, 1.6, -8], linear: [0, 0, speed] });
      let [share, wasInTime] = [0, false];
      await sim.run(6400 / speed + 500, () => {
        const leftMs = ((-1.67 - (bob.room.objects.get(ball.id)?.position[2] ?? -9)) / speed) * 1000;
        if (share > 0 || leftMs < (attempt < ATTEMPTS ? 80 : -70)) share = Math.min(1, share + 1 / 6);
        if (!isStill) bob.pose({ right: at([0.6 * (1 - share), 1.6, -1.6]) });
        wasInTime ||= share > 0.99 && leftMs > 0 && heard.length === 0;
      });
      const isBlocked = heard.join() === 'block throw shield @2' && ball.position[2] < -1.6;
      if (attempt === ATTEMPTS) expect(heard[0]).toBe('hit ball @2');
      else if (isStill) expect(isBlocked).toBe(true);
      else if (wasInTime) [drawn, counted] = [drawn + 1, counted + Number(isBlocked)];
      ball.destroy();
    }
    report('throws blocked', counted, drawn);
  });

  test('shelters a player with a quicker link who stands behind it', async () => {
    const { sim, bob, heard, arm } = await ring(0, {}, 150);
    await arm(bob, 'shield');
    await bob.walk([0.6, 0, 0], 300);
    await bob.move('right', [0.6, 1.6, -1.6], 200);
    const ball = sim.server.spawn('ball', { position: [0, 1.6, -8], linear: [0, 0, 10] });
    await sim.run(1500, () => {
      if ((bob.room.objects.get(ball.id)?.position[2] ?? -9) > -2.6) bob.pose({ right: at([0, 1.6, -1.6]) });
    });
    expect(heard).toEqual(['block throw shield @2']);
  });

  test.each([false, true])('stops a shot as either player saw it, with `solid` %s', async (solid) => {
    const { sim, ann, bob, heard, arm } = await ring();
    await arm(bob, 'shield');
    for (const x of [0.6, 0, 0.6]) {
      await bob.move('right', [x, 1.6, -0.9], 50);
      await sim.run(50);
      ann.room.send('fire', { direction: [0, 0, -1], solid });
      await sim.run(600);
    }
    expect(heard).toEqual(['shot', 'block shot shield @2', 'block shot shield @2']);
  });
});

test('a hand that rests on a player lets the room sleep, however slow its frames', async () => {
  const sim = await start(world, { frameHz: 5 });
  const [ann, bob] = [await enter(sim), await enter(sim)];
  ann.pose({ right: at(bob.where('head')) });
  await sim.run(20_000);
  expect(sim.asleep).toBe(true);
});
