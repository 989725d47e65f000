import { box, defineWorld, type RoomObject, type Rules, sphere } from 'handhold';
import { expect, it } from 'vitest';
import { pointOn } from '../../support/joints.ts';
import {
  type Actor,
  at,
  copy,
  distance,
  enter,
  expectNear,
  FLOOR,
  FLOOR_KIND,
  plus,
  refused,
  start,
} from '../support.ts';

const definition = {
  kinds: {
    floor: FLOOR_KIND,
    wall: { shape: box(0.15, 2.5, 3) },
    sofa: {
      shape: box(2, 0.6, 0.8),
      body: { mass: 40 },
      grab: { players: 2, hands: 2 },
      interact: true,
      private: { note: '' },
      showToHolder: true,
      sockets: { seat: { position: [0, 0.4, 0], reserve: true } },
    },
    cushion: { shape: sphere(0.1), body: { mass: 1 }, grab: {} },
  },
  objects: {
    floor: FLOOR,
    // A doorway 1 m wide, 3 m along X.
    north: { kind: 'wall', position: [3, 1.25, -2] },
    south: { kind: 'wall', position: [3, 1.25, 2] },
    sofa: { kind: 'sofa', position: [0, 0.3, 0] },
    cushion: { kind: 'cushion', parent: 'sofa', socket: 'seat' },
  },
  spawns: [
    [1.3, 0, 0],
    [-1.3, 0, 0],
    [0, 0, 0.7],
  ],
  limits: { idleTimeoutMs: 8000 },
} as const;
const world = defineWorld(definition);
type Carrier = Actor<typeof world>;
const ENDS = [
  [1, 0.1, 0],
  [-1, 0.1, 0],
  [0, 0.1, 0.4],
] as const;

async function setUp(latenciesMs = [50, 150], rules: Rules<typeof world> = {}) {
  const sim = await start(world, { rules });
  const players: Carrier[] = [];
  for (const latencyMs of latenciesMs) players.push(await enter(sim, { latencyMs, jitterMs: latencyMs / 10 }));
  const sofa = () => sim.server.objects.get('sofa') as NonNullable<ReturnType<typeof sim.server.objects.get<'sofa'>>>;
  const take = async (player: Carrier): Promise<unknown> => {
    player.pose({ right: at(pointOn(sofa(), ENDS[players.indexOf(player)] ?? [])) });
    await sim.run(100);
    return sim.settle(player.right.grab('sofa'));
  };
  /** Calls `check` after each frame has been drawn. */
  const move = async (moves: [Carrier, number[]][], durationMs: number, check?: () => void, handOnly = false) => {
    const frames = Math.round(durationMs / 14);
    for (let frame = 0; frame < frames; frame++) {
      for (const [player, by] of moves) {
        const step = plus([0, 0, 0], by, 1 / frames);
        if (handOnly) player.pose({ right: at(plus(player.where('right'), step)) });
        else player.shift(step);
      }
      await sim.run(14);
      check?.();
    }
  };
  const lift = async (...who: Carrier[]): Promise<void> => {
    for (const player of who) expect(await take(player)).toMatchObject({ ok: true });
    await move(
      who.map((player) => [player, [0, 0.5, 0]]),
      700,
      undefined,
      true,
    );
    await sim.run(1000);
  };
  const [ann, bob, cy] = players as [Carrier, Carrier, Carrier];
  return { sim, ann, bob, cy, sofa, take, move, lift };
}

const drawn = ({ room }: Carrier): RoomObject => room.objects.get('sofa') as RoomObject;

it('lets two hold it through one claim, and refuses a third', async () => {
  const heard: string[] = [];
  const hear =
    (name: string) =>
    (_room: unknown, { player }: { player: { id: string } }): void =>
      void heard.push(`${name} ${player.id}`);
  const names = ['onGrab', 'onGripStart', 'onGripEnd', 'onRelease'];
  const { sim, ann, bob, cy, sofa, take } = await setUp(
    [20, 40, 20],
    Object.fromEntries(names.map((name) => [name, hear(name)])),
  );
  sofa().setPrivate({ note: 'mind the step' });
  await take(ann);
  await take(bob);
  expect(await take(cy)).toEqual(refused('Claimed'));
  await sim.run(200);
  for (const object of [sofa(), drawn(ann), drawn(bob), drawn(cy)])
    expect(object).toMatchObject({ holders: [ann.id, bob.id], heldBy: ann.id, claimedBy: ann.id });
  expect([ann, bob, cy].map((player) => drawn(player).private?.note)).toEqual([
    'mind the step',
    'mind the step',
    undefined,
  ]);
  expect(sim.server.claimed.map(({ id }) => id)).toEqual(['sofa', 'cushion']);
  expect(await sim.settle(bob.right.interact())).toMatchObject({ ok: true });

  await sim.settle(ann.right.release());
  await sim.run(200);
  expect(drawn(cy)).toMatchObject({ holders: [bob.id], heldBy: bob.id });
  expect([ann.right.held, bob.right.held, drawn(ann).private]).toEqual([null, 'sofa', null]);
  expect(sim.server.objects.get('cushion')).toMatchObject({ claimedBy: bob.id, linkedTo: 'sofa' });
  await sim.settle(bob.right.release());
  expect(sim.server.claimed).toEqual([]);
  expect(heard).toEqual([
    'onGrab @1',
    'onGripStart @1',
    'onGripStart @2',
    'onGripEnd @1',
    'onGripEnd @2',
    'onRelease @2',
  ]);
});

it('gives the last place to the first of two who race for it, and passes a place that is offered', async () => {
  const { sim, ann, bob, cy, sofa, take } = await setUp([20, 20, 80]);
  await take(ann);
  for (const [i, player] of [bob, cy].entries()) player.pose({ right: at(pointOn(sofa(), ENDS[i + 1] ?? [])) });
  await sim.run(300);
  const answers = await sim.settle(Promise.all([bob.right.grab('sofa'), cy.right.grab('sofa')]));
  expect(answers).toMatchObject([{ ok: true }, refused('Claimed')]);
  expect(cy.right.held).toBeNull();

  const released = ann.log('released');
  await sim.settle(bob.right.offer(cy.id));
  await sim.run(200);
  expect(await take(cy)).toMatchObject({ ok: true });
  expect(sofa().holders).toEqual([ann.id, cy.id]);
  expect(released).toMatchObject([{ player: bob.id, reason: 'Passed' }]);
});

it('is dragged by one, and lifted by two', async () => {
  const { sim, ann, bob, sofa, move, lift } = await setUp([20, 20]);
  await lift(ann);
  await move([[ann, [0.8, 0, 0]]], 1200);
  await sim.run(500);
  expectNear(pointOn(sofa(), ENDS[0]), ann.where('right'), 0.05);
  expect(pointOn(sofa(), [-1, -0.3, 0])[1]).toBeLessThan(0.01);
  await move([[bob, [0.8, 0, 0]]], 500);
  await lift(bob);
  for (const end of [-1, 1]) expect(pointOn(sofa(), [end, -0.3, 0])[1]).toBeGreaterThan(0.4);
});

it('goes through a doorway at round trips of 100 and 300 ms, with each end drawn in its own hand', async () => {
  const { sim, ann, bob, sofa, move, lift } = await setUp();
  await lift(ann, bob);
  const check = (): void => {
    for (const [i, player] of [ann, bob].entries())
      expectNear(pointOn(drawn(player), ENDS[i] ?? []), player.where('right'), 0.02);
  };
  await move(
    [
      [ann, [5.5, 0, 0]],
      [bob, [5.5, 0, 0]],
    ],
    5500,
    check,
  );
  for (let part = 0; part < 4; part++) {
    const [from, to] = [part, part + 1].map((each) => [
      Math.cos((each * Math.PI) / 8),
      0,
      Math.sin((each * Math.PI) / 8),
    ]);
    const by = plus(to ?? [], from ?? [], -1);
    await move(
      [
        [ann, by],
        [bob, plus([0, 0, 0], by, -1)],
      ],
      500,
      check,
    );
  }
  await sim.run(500);
  expect(sofa().holders).toEqual([ann.id, bob.id]);
  expectNear(sofa().position, [5.5, 0.8, 0], 0.1);
});

it.each(['lets go', 'drops out', 'leaves', 'teleports'])('does not jump when one who is walking %s', async (how) => {
  const { sim, ann, bob, sofa, move, lift } = await setUp([150, 50]);
  await lift(ann, bob);
  await move(
    [
      [ann, [-1, 0, 0]],
      [bob, [-1, 0, 0]],
    ],
    1000,
  );
  if (how === 'lets go') void ann.right.release();
  if (how === 'drops out') ann.link.cut(20_000);
  if (how === 'leaves') ann.room.leave();
  if (how === 'teleports') ann.onServer.teleport([0, 0, 8]);
  const viewers = how === 'lets go' ? [ann, bob] : [bob];
  const ends = (): number[][] => viewers.flatMap((viewer) => ENDS.map((end) => pointOn(drawn(viewer), end)));
  let last = ends();
  await move([[bob, [-0.3, 0, 0]]], 2000, () => {
    for (const [i, end] of ends().entries()) {
      const [x, y, z] = plus(end, last[i] ?? [], -1);
      expect(Math.hypot(x, z)).toBeLessThan(0.035);
      // The free end falls half a metre.
      expect(Math.abs(y)).toBeLessThan(0.09);
    }
    last = ends();
    expectNear(pointOn(drawn(bob), ENDS[1]), bob.where('right'), 0.02);
  });
  expect(sofa().holders).toEqual([bob.id]);
  expect(sim.server.players.get(bob.id)?.held('right')?.id).toBe('sofa');
});

it('stays calm in a tug of war, until one is pulled off it', async () => {
  const { sim, ann, bob, sofa, move, lift } = await setUp();
  await lift(ann, bob);
  await move(
    [
      [ann, [0.2, 0, 0]],
      [bob, [-0.2, 0, 0]],
    ],
    500,
  );
  await sim.run(1500);
  await sim.run(2000, () => expect(Math.hypot(...sofa().velocity.linear)).toBeLessThan(0.05));
  expect(sofa().holders).toHaveLength(2);
  await move([[bob, [-2.5, 0, 0]]], 2500, () => expect(Math.hypot(...sofa().velocity.linear)).toBeLessThan(3));
  await sim.run(500);
  expect(sofa().holders).toHaveLength(1);
});

it('cannot be thrown far, whatever the client says', async () => {
  const { sim, ann, sofa, lift } = await setUp([20]);
  await lift(ann);
  void ann.right.release({ linear: [-25, 0, 0], angular: [60, 0, 0] });
  await sim.run(2000);
  expect(distance(sofa().position, [0, 0.3, 0])).toBeLessThan(1);
});

it('lets the room sleep while both sit still, and is still in both hands after that', async () => {
  const { sim, ann, bob, sofa, move, lift } = await setUp([20, 40]);
  await lift(ann, bob);
  const where = copy(sofa().position);
  await sim.run(12_000);
  expect(sim.asleep).toBe(true);
  await sim.evict();
  expect(sofa().holders).toEqual([ann.id, bob.id]);
  expectNear(sofa().position, where, 0.01);
  await move([[ann, [0, 0.2, 0]]], 500, undefined, true);
  await sim.run(1500);
  expect(sofa().holders).toEqual([ann.id, bob.id]);
  for (const [i, player] of [ann, bob].entries())
    expectNear(pointOn(sofa(), ENDS[i] ?? []), player.where('right'), 0.04);
});

it('needs a body', () => {
  const kinds = { sofa: { shape: box(1, 1, 1), grab: { players: 2 } } };
  expect(() => defineWorld({ kinds, objects: {} })).toThrow(/kinds.sofa.body: expected a body/);
});
