import * as fc from 'fast-check';
import { box, defineWorld, mesh, type Shape, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter, expectNear, FLOOR, FLOOR_KIND, plus, refused, start } from '../support.ts';
import { enterForger } from './forge.ts';
import { yard } from './yard.ts';

const world = yard();

describe('a client with its checks off takes nothing through a wall', () => {
  test.each([
    ['a hand against it', [0, 1.6, -1.6], [0, 1.2, -1.949], 'NotReachable'],
    ['a hand sunk into it', [0, 1.6, -1.6], [0, 1.2, -2.04], 'NotReachable'],
    ['a hand beyond it', [0, 1.6, -1.6], [0, 1.2, -2.11], 'InvalidPose'],
    ['head and hand beyond it', [0, 1.6, -2.5], [0, 1.2, -2.11], 'InvalidPose'],
  ])('with %s', async (_name, head, hand, reason) => {
    const sim = await start(world);
    const eve = await enterForger(sim);
    eve.pose({ head: at(head), right: at(hand) });
    await sim.run(1000);
    expect(await sim.settle(eve.right.grab('hidden'))).toEqual(refused(reason));
    expect(await sim.settle(eve.right.interact('hidden'))).toEqual(refused(reason));
  });

  // Six sheets round a cube 1 m across, whose middle is at (0, 1.2, -1).
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [i & 1, (i >> 1) & 1, i >> 2].map((bit) => bit - 0.5));
  const faces = [
    [0, 1, 3, 2],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 3, 7, 6],
    [0, 2, 6, 4],
    [1, 3, 7, 5],
  ] as const;
  const vault = (shape: Shape) =>
    defineWorld({
      kinds: { floor: FLOOR_KIND, vault: { shape }, gem: { shape: sphere(0.05), grab: {} } },
      objects: {
        floor: FLOOR,
        vault: { kind: 'vault', position: [0, 1.2, -1] },
        // It leans on the front sheet.
        gem: { kind: 'gem', position: [0, 1.2, -0.55] },
      },
    });
  const sheets = mesh(
    corners,
    faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
  );

  test.each([
    ['beyond it', [0, 1.2, -0.7], [0, 0, 1]],
    ['inside the object, pointing back', [0, 1.2, -0.505], [0, 0, 1]],
    ['inside the object, pointing on', [0, 1.2, -0.505], [0, 0, -1]],
  ])('with a ray that starts %s', async (_name, origin, direction) => {
    const sim = await start(vault(sheets));
    const eve = await enterForger(sim);
    eve.pose({ right: at([0, 1.2, -0.45]) });
    eve.forge({ aim: { origin, direction } });
    expect(await sim.settle(eve.right.grab('gem'))).toEqual(refused('NotReachable'));
  });

  test.each([
    ['sheets', sheets],
    ['a solid block', box(1, 1, 1)],
  ])('out of %s, whatever it says of its head, hand and aim', async (_name, shape) => {
    const sim = await start(vault(shape));
    const eve = await enterForger(sim);
    const near = (reach: number) => {
      const part = fc.integer({ min: -reach, max: reach }).map((mm) => mm / 1000);
      return fc.tuple(part, part, part);
    };
    const lies = await fc.sample(fc.tuple(near(1200), near(250), near(70), near(1000), fc.nat(9)), {
      seed: 4,
      numRuns: 600,
    });
    const reasons = new Set<string>();
    for (const [head, hand, origin, direction, choice] of lies) {
      const gem = [0, 1.2, -0.55];
      eve.pose({ head: at(plus(gem, head)), right: at(plus(gem, hand)) });
      eve.forge({ aim: { origin: plus(gem, origin), direction } });
      if (choice === 0) await sim.settle(eve.room.teleport(plus(plus(gem, head), [0, -0.8, -0.4])));
      const answer = await sim.settle(eve.right.grab('gem'));
      reasons.add(answer.ok ? 'taken' : answer.reason);
      const fromMiddle = plus(eve.onServer.head.position, [0, 1.2, -1], -1);
      expect(Math.max(...fromMiddle.map(Math.abs))).toBeGreaterThan(0.5);
    }
    expect([...reasons].sort()).toEqual(['InvalidPose', 'NotReachable']);
  });

  test.each(['hand', 'eyes'])('with its %s exactly on a sheet, where rounding could pick the side', async (part) => {
    for (let mm = 1000; mm < 1020; mm++) {
      const sim = await start(
        defineWorld({
          kinds: { vault: { shape: sheets }, gem: { shape: sphere(0.05), grab: {} } },
          objects: {
            vault: { kind: 'vault', position: [0, 1.5, -mm / 1000] },
            gem: { kind: 'gem', position: [0, 1.5, -mm / 1000] },
          },
        }),
      );
      const eve = await enterForger(sim);
      const z = (500 - mm) / 1000;
      if (part === 'eyes') await sim.settle(eve.room.teleport([0, 0, z]));
      for (let x = -0.4; x < 0.4; x += 0.037) {
        eve.pose({ head: null, right: at([x, 1.4, part === 'eyes' ? z - 0.3 : z]) });
        expect((await sim.settle(eve.right.grab('gem'))).ok, `at ${x}, ${z}`).toBe(false);
      }
    }
  });

  test.each(['touch', 'ray'])('and cannot carry or drop through one what it holds by %s', async (by) => {
    const sim = await start(world);
    const eve = await enterForger(sim);
    if (by === 'touch') await eve.take('ball');
    else await sim.settle(eve.right.grab('ball'));
    const ball = sim.server.objects.get('ball');
    const nearSide = () => expect(ball?.position[2]).toBeGreaterThan(-1.95);
    expect(ball?.heldBy).toBe(eve.id);
    await eve.walk([0, 0.3, -1.6], 500);
    await eve.move('right', plus(eve.where('right'), [0, 0, -1]), 400, nearSide);
    eve.pose({ right: at([0, 1.4, -1.9], [0, -Math.SQRT1_2, 0, Math.SQRT1_2]) });
    await sim.run(100, nearSide);
    void eve.right.release({ linear: [0, 0, -25] });
    await sim.run(1000, nearSide);
  });
});

describe('a client with its checks off takes nothing from far away', () => {
  test('by a hand alone', async () => {
    const sim = await start(world);
    expect(await (await enterForger(sim)).take('far')).toEqual(refused('InvalidPose'));
  });

  test('by a ray that starts at the object', async () => {
    const sim = await start(world);
    const eve = await enterForger(sim);
    eve.forge({ aim: { origin: [0, 1.2, 19.5], direction: [0, 0, 1] } });
    expect(await sim.settle(eve.right.grab('far'))).toEqual(refused('NotReachable'));
  });

  test('by its head, sooner than the eyes could travel', async () => {
    const sim = await start(world);
    const eve = await enterForger(sim);
    eve.edit = ({ packet }) => {
      packet.gapMs += 5000;
    };
    eve.pose({ head: at([0, 1.2, 20]) });
    let answer = await sim.settle(eve.right.grab('far'));
    while (!answer.ok && sim.nowMs < 5000) {
      eve.pose({ right: at(plus(eve.onServer.head.position, [0, 0, 1.49])) });
      answer = await sim.settle(eve.right.grab('far'));
    }
    expect(answer.ok).toBe(true);
    // 19.95 m, less the burst, the arm and the ray with its tolerance, at 10 m/s.
    expect(sim.nowMs).toBeGreaterThan((19.95 - 2 - 1.5 - 3.05) * 100);
  });

  test('by claiming to have seen it long ago', async () => {
    const sim = await start(world);
    const eve = await enterForger(sim);
    eve.pose({ right: at([-0.7, 0.85, 0]) });
    sim.server.objects.get('ball')?.push({ linear: [0, 5, 15] });
    await sim.run(750);
    for (const fields of [{ seenMs: Math.round(sim.server.nowMs - 750) % 65_536 }, { seenMs: 0, sinceRelease: true }]) {
      eve.forge({ ...fields, aim: null });
      expect(await sim.settle(eve.right.grab('ball'))).toEqual(refused('NotReachable'));
    }
  });
});

test('a client with its checks off cannot take, trigger, release or offer what another player holds', async () => {
  const sim = await start(world);
  const [ann, eve] = [await enter(sim), await enterForger(sim)];
  let index: unknown;
  eve.edit = ({ request }) => {
    if (request?.type === 'grab') index ??= request.object;
  };
  await ann.take('orb');
  expect(await eve.take('orb')).toEqual(refused('Claimed'));
  expect(await sim.settle(eve.right.interact('orb'))).toEqual(refused('Claimed'));
  await eve.take('spare');
  eve.forge({ object: index, grip: 1 });
  expect(await sim.settle(eve.right.offer())).toEqual(refused('InvalidTarget'));
  expect(await sim.settle(eve.right.release())).toEqual(refused('InvalidTarget'));
  expect(sim.server.objects.get('orb')).toMatchObject({ heldBy: ann.id, offeredTo: null });
  expectNear(sim.server.objects.get('orb')?.position, [0.3, 1.2, -0.4]);
});
