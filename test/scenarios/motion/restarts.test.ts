import { box } from 'handhold';
import { describe, expect, test } from 'vitest';
import { block, soup } from '../physics/floors.ts';
import { at, distance, expectNear, plus, start, yaw } from '../support.ts';
import { arrive, noting, open, yard } from './yard.ts';

const onDeck = (kind, at = [0, 0.05, 0]) =>
  yard(
    {
      deck: { kind, position: at },
      crate: { kind: 'crate', position: plus(at, [1, 0.2, 1]) },
      key: { kind: 'key', position: plus(at, [0, 0.075, -0.5]) },
    },
    { spawns: [plus(at, [-1, 0.05, 0])] },
  );

/** How far a thing is from the middle of the deck, across and up. */
function offset({ position }, deck) {
  const [x, y, z] = plus(position, deck.position, -1);
  return [Math.hypot(x, z), y, 0];
}

describe.each([
  ['lift', 24],
  ['cart', 48],
  ['carousel', 6],
])('a crash while a %s is on its way', (kind, travel) => {
  test.each([
    ['before a checkpoint', 2000, false],
    ['after one', 6500, false],
    ["after the deck's own row was written", 3000, true],
  ])('%s leaves rider, cargo and what was held on it', async (_when, crashMs, writes) => {
    const { sim, ann, object } = await open(onDeck(kind));
    await ann.walk([0.6, 0, 0], 300);
    object('key').move({ position: ann.where('right') });
    await sim.run(120);
    expect((await sim.settle(ann.right.grab('key'))).ok).toBe(true);
    object('deck').setTravel(travel, 8000);
    await sim.run(crashMs);
    if (writes) object('deck').setData({ seen: true });
    await sim.run(50);
    await sim.crash();
    await sim.run(12_000);
    const deck = object('deck');
    expect(deck.travel).toBe(travel);
    expect(ann.onServer.standingOn).toBe('deck');
    expect(offset(ann.onServer.head, deck)[1]).toBeCloseTo(1.65, 1);
    expectNear(ann.where('head'), ann.onServer.head.position, 0.02);
    expectNear(offset(object('crate'), deck), [Math.SQRT2, 0.2, 0], 0.1);
    expect(offset(object('key'), deck)[0]).toBeLessThan(1.5);
    expect(offset(object('key'), deck)[1]).toBeCloseTo(0.075, 1);
  });
});

test('a deploy that moves a deck takes its rider and cargo along', async () => {
  const { sim, ann, object } = await open(onDeck('lift'));
  object('deck').setTravel(3, 1000);
  await sim.run(8000);
  const next = await start(onDeck('lift', [9, 0.05, 0]), { storage: sim.storage });
  await next.run(2000);
  expectNear(next.server.players.get(ann.id).head.position, [8, 4.7, 0], 0.02);
  expectNear(next.server.objects.get('crate').position, [10, 3.25, 1], 0.02);
});

test.each([1000, 6000, 8100, 9000])(
  'an arrival is heard once, with a crash %i ms into 8 s of travel',
  async (crashMs) => {
    const world = yard({
      lever: { kind: 'lever', position: [5, 1, 5], drives: 'lift' },
      lift: { kind: 'lift', position: [9, 0, 0] },
    });
    const onTravel = (room, { object, travel }) => {
      if (travel === (object.id === 'lift' ? 30 : 1)) room.setData({ heard: [...room.data.heard, object.id] });
    };
    const { sim, object } = await open(world, { onTravel });
    object('lever').setTravel(1, 8000);
    await sim.run(crashMs);
    const before = object('lever').travel;
    await sim.crash();
    expect(before - object('lever').travel).toBeGreaterThanOrEqual(0);
    expect(before - object('lever').travel).toBeLessThan(5.1 / 8);
    await sim.run(10_000);
    expect(sim.server.data.heard).toEqual(['lever', 'lift']);
  },
);

test.each(['worn', 'on a worn thing', 'held on a cart'])(
  'a crossing of what is %s is not repeated by a crash',
  async (how) => {
    const world = yard(
      {
        deck: { kind: 'cart', position: [0, 0.05, 0] },
        key: { kind: 'key', position: [0, 0.125, -0.5] },
        crate: { kind: 'crate', position: [-9, 0.15, 0] },
        base: { kind: 'base', position: [5, 2, 0] },
      },
      { spawns: [[0, 0.1, 0]], kinds: { base: { shape: box(4, 8, 4), zone: { tags: ['key'], players: false } } } },
    );
    const { sim, ann, object } = await open(world);
    await arrive(sim);
    object('key').move({ position: ann.where('right') });
    if (how === 'worn') object('key').attach(ann.id, 'belt');
    if (how === 'on a worn thing') {
      object('crate').attach(ann.id, 'belt');
      object('key').attach('crate');
    }
    await sim.run(120);
    if (how === 'held on a cart') await sim.settle(ann.right.grab('key'));
    await sim.run(6000);
    if (how === 'held on a cart') object('deck').setTravel(5, 1500);
    else await ann.walk([5, 0, 0], 1500);
    await sim.run(how === 'held on a cart' ? 1200 : 300);
    expect(sim.server.data.heard).toEqual(['key in base']);
    await sim.crash();
    await sim.run(4000);
    expect(sim.server.data.heard).toEqual(['key in base']);
  },
);

describe('a player who comes back', () => {
  async function reload(sim, ann, crashes) {
    await sim.run(7000);
    ann.link.cut(1e7);
    if (crashes) await sim.crash();
    const room = await sim.join({ resumeToken: ann.room.resumeToken });
    const moved = [];
    room.on('moved', (event) => moved.push(event));
    await sim.run(200);
    return moved[0];
  }

  test.each([false, true])('is on the floor that they walked to, facing as they were (crash: %s)', async (crashes) => {
    const kinds = { loft: { shape: box(4, 0.2, 4) }, table: { shape: box(0.6, 0.8, 0.6) } };
    const objects = { loft: { kind: 'loft', position: [5, 2.9, 0] }, table: { kind: 'table', position: [5, 3.4, 0] } };
    const { sim, ann } = await open(yard(objects, { kinds }));
    ann.onServer.setFlying(true);
    await ann.walk([0, 3, 0], 1000);
    await ann.walk([5, 0, 0], 2000);
    ann.onServer.setFlying(false);
    await ann.during(1000, (share) => ann.pose({ head: at(ann.where('head'), yaw(share * Math.PI)) }));
    const { position, rotation, cause } = await reload(sim, ann, crashes);
    expect(cause).toBe('spawn');
    expectNear(position, [5, 3, 0], 0.02);
    expect(Math.abs(rotation[1])).toBeGreaterThan(0.95);
  });

  test('on a page that stayed open is not turned', async () => {
    const { sim, ann } = await open(yard());
    const moved = ann.log('moved');
    await sim.crash();
    await sim.run(3000);
    expect(moved).toMatchObject([{ cause: 'resume', rotation: null }]);
  });

  const pillars = { box: box(2, 4, 2), mesh: soup(block([-1, -2, -1], [1, 2, 1])) };
  const built = (shape, more = {}) =>
    yard({ pillar: { kind: 'pillar', position: [6, 2, 0] } }, { kinds: { pillar: { shape } }, ...more });

  test.each([
    ['box', false],
    ['mesh', false],
    ['mesh', true],
  ])('starts at a spawn if a deploy has put a %s where they were (seat lost: %s)', async (shape, left) => {
    const { sim, ann } = await open(yard());
    await ann.walk([6, 0, 0], 2000);
    await sim.run(7000);
    ann.link.cut(1e7);
    if (left) await sim.run(40_000);
    const next = await start(built(pillars[shape]), { storage: sim.storage, rules: noting() });
    const back = await next.join({ resumeToken: ann.room.resumeToken });
    expectNear(next.server.players.get(back.me.id).head.position, [0, 1.6, 0]);
  });

  test('stays in a cell that they were shut in before the deploy', async () => {
    const { sim, ann } = await open(built(pillars.mesh));
    ann.onServer.teleport([6, 0, 0]);
    await sim.run(1000);
    const next = await start(built(pillars.mesh, { playerData: { added: 1 } }), { storage: sim.storage });
    expect(distance(next.server.players.get(ann.id).head.position, [6, 1.6, 0])).toBeLessThan(0.01);
  });
});
