import { box, defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { arrive, KINDS, noting, open, yard } from '../motion/yard.ts';
import { expectNear, start } from '../support.ts';

const eventsIn = (sim, name) => sim.logs.filter(({ event }) => event === name);
const ticket = { account: 'ann' };
const holders = (sim) => [sim.server, sim.server.objects.get('till'), ...sim.server.players.values()];
const shop = (data) =>
  defineWorld({
    kinds: { till: { shape: box(1, 1, 1), data } },
    objects: { till: { kind: 'till', position: [3, 0, 0] } },
    data,
    playerData: data,
    messages: { toServer: { slide: { x: 'number' } } },
  });

async function deploy(sim, world, options = {}) {
  await sim.run(100);
  const next = await start(world, { storage: sim.storage, frameHz: 10, ...options });
  await next.join({ ticket });
  return next;
}

test('what was set stays through deploys, and the rest follows the world', async () => {
  let sim = await start(shop({ coins: 10, prices: [1], stock: { hats: 1 }, sign: 'a' }));
  await sim.join({ ticket });
  for (const holder of holders(sim)) for (const coins of [4, 10]) holder.setData({ coins, sign: undefined });
  for (const price of [2, 3]) {
    sim = await deploy(sim, shop({ coins: 50, prices: [price], stock: { hats: price }, sign: 'b' }));
    for (const holder of holders(sim)) {
      expect(holder.data).toEqual({ coins: 10, prices: [price], stock: { hats: price } });
      holder.setData({ coins: 10 });
    }
  }
});

test('a stored value of another type stays, and is logged by name', async () => {
  const sim = await start(shop({ coins: 10, best: null }));
  await sim.join({ ticket });
  for (const holder of holders(sim)) holder.setData({ coins: 4, best: 1 });
  const next = await deploy(sim, shop({ coins: { gold: 0 }, best: null }));
  expect(next.server.data.coins).toBe(4);
  expect(eventsIn(next, 'storedTypeDiffers').map(({ name }) => name)).toEqual([
    'data.coins',
    'playerData.coins',
    'kinds.till.data.coins',
  ]);
});

const note = { ...KINDS.key, private: { pin: 0 } };

test('renamed kinds and objects keep all that was stored, once and for good', async () => {
  const named = (kind, cart, mat, was = {}) =>
    yard(
      {
        [cart]: { kind: 'cart', position: [0, 0.05, 0], was: was.cart },
        [mat]: { kind: 'mat', parent: cart, position: [0, 0.2, 0], was: was.mat },
      },
      { kinds: { [kind]: { ...note, was: was.kind } }, spawns: [[0, 0.1, 0]] },
    );
  let sim = await start(named('note', 'cart', 'mat'), { rules: noting(), frameHz: 10 });
  await sim.join({ ticket });
  const spawned = sim.server.spawn('note', { position: [1, 1, 1] });
  spawned.setPrivate({ pin: 7 });
  spawned.attach('cart');
  sim.server.objects.get('cart').setTravel(3, 1000);
  await sim.run(8000);
  for (const was of [{ kind: ['memo', 'note'], cart: 'cart', mat: 'mat' }, {}]) {
    sim = await deploy(sim, named('sticky', 'wagon', 'rug', was), { rules: noting() });
    await sim.run(500);
    const { objects, keptAside, players, data } = sim.server;
    const { kind, attachedTo, position, private: own } = objects.get(spawned.id);
    expect([kind, attachedTo, own, keptAside]).toEqual(['sticky', 'wagon', { pin: 7 }, []]);
    expectNear(position, [4, 1, 1]);
    expect([players.get('@1').standingOn, data.heard]).toEqual(['wagon', ['@1 in mat']]);
  }
});

test('a former name that something still has is refused', () => {
  expect(() => yard({}, { kinds: { note: { ...note, was: 'key' } } })).toThrow('kinds.note.was');
});

test('what is kept aside is logged, has its pose and private data, and can be discarded', async () => {
  const sim = await start(yard({}, { kinds: { note } }), { frameHz: 10 });
  await sim.join({ ticket });
  sim.server.spawn('note', { position: [1, 1, 1], scale: 2 }).setPrivate({ pin: 7 });
  await sim.run(8000);
  const next = await deploy(sim, yard());
  expect(eventsIn(next, 'keptAside')).toMatchObject([{ kind: 'note', count: 1, ids: ['#1'] }]);
  const [kept] = next.server.keptAside;
  expect(kept).toMatchObject({ private: { pin: 7 }, scale: 2 });
  expectNear(kept.position, [1, 0.05, 1], 0.1);
  kept.discard();
  expect(next.server.keptAside).toEqual([]);
  await next.run(100);
  expect([...next.storage].join()).not.toContain('note');
});

test('a stream of transient changes writes few rows, and outlasts the eviction of an empty room', async () => {
  const slide = (room, { payload }) => room.setData(payload, { transient: true });
  const sim = await start(shop({ x: 0 }), { rules: { messages: { slide } }, frameHz: 20 });
  const ann = await sim.join();
  await sim.run(2000);
  const before = sim.totals.rowsWritten;
  await sim.run(5000, (x) => ann.send('slide', { x }));
  ann.send('slide', { x: -1 });
  await sim.run(2000);
  expect(sim.totals.rowsWritten - before).toBeLessThanOrEqual(3);
  ann.leave();
  await sim.run(500);
  await sim.evict();
  expect(sim.server.data.x).toBe(-1);
});

test('transient data never comes back over a later stored value', async () => {
  const sim = await start(shop({ x: 0 }));
  (await sim.join()).leave();
  sim.server.setData({ x: 1 }, { transient: true });
  await sim.run(2000);
  sim.server.stayAwake(5000);
  sim.server.setData({ x: 2 });
  await sim.run(100);
  await sim.crash();
  expect(sim.server.data.x).toBe(2);
});

test('a room’s downtime uses up no seat, and a player who does lose one is told', async () => {
  const { sim, ann } = await open(yard({}, { limits: { awayTimeoutMs: 10_000 } }), {});
  const lost = ann.log('seatLost');
  await arrive(sim);
  ann.link.cut(12_000);
  await sim.run(500);
  sim.stallServer(11_000);
  await sim.crash();
  await sim.run(22_000);
  expect([ann.room.status, lost, eventsIn(sim, 'left')]).toEqual(['connected', [], []]);
  ann.link.cut(11_000);
  await sim.run(22_000);
  expect([ann.room.status, lost]).toEqual(['connected', [{}]]);
});

const held = {
  card: { shape: box(0.1, 0.1, 0.01), body: { mass: 0.01, gravityScale: 0 }, grab: {} },
  mace: { shape: box(0.1, 0.1, 0.1), body: { mass: 1, gravityScale: 0 }, grab: { mode: 'physics' } },
  latch: {
    shape: box(0.1, 0.1, 0.1),
    handle: { type: 'slider', axis: [1, 0, 0], range: [0, 1], spring: true },
    grab: {},
  },
};

test.each(Object.keys(held))(
  'a still player keeps a %s while the room sleeps, and others may take it',
  async (kind) => {
    const world = yard({ it: { kind, position: [0, 1.2, -0.4] } }, { kinds: held, limits: { idleTimeoutMs: 3000 } });
    const { sim, ann, object } = await open(world, {});
    const bob = await arrive(sim);
    const released = ann.log('released');
    await ann.take('it');
    await ann.move('right', [0.2, 1.2, -0.4], 300);
    expect((await bob.take('it')).reason).toBe('Claimed');
    await sim.run(8000);
    const { calls } = sim.totals;
    await sim.run(5000);
    expect([sim.asleep, sim.totals.calls]).toEqual([true, calls]);
    await sim.evict();
    await sim.run(2000);
    expectNear(object('it').position, [0.2, 1.2, -0.4], 0.01);
    await ann.move('right', [0.4, 1.2, -0.4], 300);
    await sim.run(500);
    expectNear(bob.room.objects.get('it').position, [0.4, 1.2, -0.4], 0.02);
    expect([released, (await bob.take('it')).reason]).toEqual([[], 'Claimed']);
    await sim.run(5000);
    expect((await bob.take('it')).ok).toBe(true);
    expect(released).toMatchObject([{ reason: 'Passed' }]);
  },
);

test('an idle grip ends when its player drops', async () => {
  const world = yard(
    { it: { kind: 'card', position: [0, 1.2, -0.4] } },
    { kinds: held, limits: { idleTimeoutMs: 3000 } },
  );
  const { sim, ann, object } = await open(world, {});
  await ann.take('it');
  await sim.run(6000);
  ann.link.cut(60_000);
  await sim.run(2000);
  expect(object('it').heldBy).toBeNull();
});

test('a body that has only settled follows a new world, and one that was moved stays', async () => {
  const at = (x) => yard({ a: { kind: 'crate', position: [x, 0.2, 2] }, b: { kind: 'crate', position: [x, 0.2, 4] } });
  const sim = await start(at(1), { frameHz: 10 });
  await sim.join({ ticket });
  sim.server.objects.get('b').move({ position: [2, 0.2, 4] });
  await sim.run(7000);
  const { server } = await deploy(sim, at(5));
  expect(['a', 'b'].map((id) => Math.round(server.objects.get(id).position[0]))).toEqual([5, 2]);
});
