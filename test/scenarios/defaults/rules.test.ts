import { box, combineRules, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { arrive, noting, open, yard } from '../motion/yard.ts';
import { expectNear, refused, start } from '../support.ts';

const key = { kind: 'key', position: [0, 0.025, -0.4] };
const eventsIn = (sim, name) => sim.logs.filter(({ event }) => event === name);

async function tryKey(canGrab) {
  const game = await open(yard({ key }), combineRules({ canGrab }, { canGrab: () => true }));
  await game.ann.walk([0, -0.8, 0], 300);
  const rejected = game.ann.log('rejected');
  return { ...game, rejected, answer: await game.ann.take('key') };
}

test.each([undefined, null, 0, 1, {}])('a veto that returns %o refuses, and is logged by name', async (verdict) => {
  const { sim, answer } = await tryKey(() => verdict);
  expect(answer).toEqual(refused('Unavailable'));
  expect(eventsIn(sim, 'vetoUnclear')).toMatchObject([{ level: 'warn', rule: 'canGrab' }]);
});

test('a veto’s words reach the client, cut to their limit', async () => {
  const { sim, answer, rejected } = await tryKey(() => 'Not your turn');
  expect(answer).toEqual({ ...refused('Unavailable'), message: 'Not your turn' });
  expect(rejected).toMatchObject([{ request: 'grab', message: 'Not your turn' }]);
  expect(eventsIn(sim, 'vetoUnclear')).toEqual([]);
  expect((await tryKey(() => '🙂'.repeat(999))).answer.message).toBe('🙂'.repeat(200));
});

test('the log names whoever is turned away, and they read why', async () => {
  const sim = await start(yard(), { rules: { canJoin: () => 'Members only' } });
  await expect(sim.join({ name: 'Eve', ticket: { account: 'eve' } })).rejects.toThrow('Members only');
  expect(eventsIn(sim, 'closed')).toMatchObject([{ reason: 'Refused', account: 'eve', name: 'Eve' }]);
});

test('onJoin comes before any other rule hears of the player', async () => {
  const rules = noting({ onJoin: (room) => room.setData({ heard: [...room.data.heard, 'joined'] }) });
  const { sim } = await open(yard({ gate: { kind: 'gate', position: [0, 2, 0] } }), rules);
  expect(sim.server.data.heard).toEqual(['joined', '@1 in gate']);
});

test('drops, departures and lost grips give their reasons', async () => {
  const reasons = [];
  const note = (_room, { reason }) => void reasons.push(reason);
  const { sim, ann } = await open(yard({ key }, { limits: { awayTimeoutMs: 2000 } }), { onDrop: note, onLeave: note });
  await ann.walk([0, -0.8, 0], 300);
  await ann.take('key');
  ann.link.stall(1000);
  await sim.run(1500);
  expect(eventsIn(sim, 'gripLost')).toMatchObject([
    { object: 'key', reason: 'TrackingLost', cause: expect.stringContaining('no pose came') },
  ]);
  await sim.crash();
  await sim.run(1500);
  ann.link.cut(60_000);
  await sim.run(3000);
  (await sim.join()).leave();
  const kicked = await sim.join();
  sim.server.players.get(kicked.me.id).kick();
  await sim.run(100);
  expect(reasons).toEqual(['Restarted', 'Closed', 'TimedOut', 'Left', 'Kicked']);
  expect(eventsIn(sim, 'dropped').map(({ reason }) => reason)).toEqual(['Restarted', 'Closed']);
});

test('rules see the hands of a player who is alone with an NPC', async () => {
  const { sim, ann } = await open(yard(), { onStart: (room) => void room.addNpc('clerk', { place: [0, 0, -2] }) });
  await ann.move('right', [0.3, 1.9, -0.3], 300);
  await sim.run(300);
  expectNear(ann.onServer.right.position, [0.3, 1.9, -0.3]);
  await sim.run(5000);
  expect(sim.asleep).toBe(true);
});

const arena = yard(
  {
    key,
    cart: { kind: 'cart', position: [6, 0.05, 0] },
    cargo: { kind: 'crate', position: [6, 0.25, 0] },
    knob: { kind: 'lever', parent: 'cart', position: [1, 1, 0] },
    vase: { kind: 'vase', position: [-3, 1, 0] },
    card: { kind: 'card', position: [0, 1.2, -0.4] },
    gate: { kind: 'gate', position: [-3, 2, 0] },
  },
  {
    kinds: {
      vase: { shape: sphere(0.1), solid: false, damage: { health: 2 }, data: { cracks: 0 } },
      card: { shape: box(0.1, 0.1, 0.01), grab: {}, private: { rank: 0 }, use: { state: 'up', states: ['down'] } },
    },
    playerData: { coins: 0 },
  },
);

const state = (room) =>
  [...room.objects.values()]
    .sort((a, b) => a.id.localeCompare(b.id))
    .map((each) => [
      each.id,
      each.position.map((value) => Math.round(value * 100) + 0),
      ...['scale', 'travel', 'data', 'state', 'health', 'grabbable', 'heldBy', 'attachedTo'].map((name) => each[name]),
    ]);

test.each(['in the same frame', 'later', 'after a crash'])(
  'a reset %s restores every object for everyone',
  async (when) => {
    const sim = await start(arena, { frameHz: 30, relays: true });
    const ann = await arrive(sim);
    const watcher = await sim.watch();
    const first = state(sim.server);
    const object = (id) => sim.server.objects.get(id);
    await ann.take('card');
    object('cart').setTravel(5, 500);
    await sim.run(1000);
    ann.onServer.setData({ coins: 3 });
    object('key').move({ scale: 2 });
    object('key').attach(ann.id, 'belt');
    await sim.run(200);
    expect(ann.onServer.attached.map(({ id }) => id)).toEqual(['key']);
    object('card').setPrivate({ rank: 9 });
    object('card').showTo('everyone');
    object('card').setState('down');
    object('cargo').setGrabbable(false);
    object('vase').setData({ cracks: 1 });
    for (const id of ['vase', 'knob', 'key']) object(id).destroy();
    sim.server.spawn('crate', { position: [2, 1, 2] });
    if (when !== 'in the same frame') await sim.run(300);
    if (when === 'after a crash') await sim.crash();
    if (when === 'after a crash') await sim.run(2000);

    sim.server.reset();
    await sim.run(1500);
    for (const room of [sim.server, ann.room, watcher, await sim.watch(), await sim.join()])
      expect(state(room)).toEqual(first);
    expect([object('card').private, ann.room.objects.get('card').private]).toEqual([{ rank: 0 }, null]);
    for (const room of [sim.server, ann.room])
      expect(room.inside('gate').objects.map(({ id }) => id)).toEqual(['vase']);
    expect(ann.room.me.data).toEqual({ coins: 3 });
    await sim.crash();
    await sim.run(1000);
    expect(state(sim.server)).toEqual(first);
  },
);

test('a reset is stored whole at once, and costs nothing for what has not changed', async () => {
  const { sim, object } = await open(arena);
  object('cargo').push({ linear: [0, 2, 4] });
  await sim.run(8000);
  sim.server.reset();
  await sim.run(30);
  await sim.crash();
  await sim.run(8000);
  expectNear(object('cargo').position, [6, 0.25, 0]);
  const { rowsWritten } = sim.totals;
  sim.server.reset();
  await sim.run(100);
  expect(sim.totals.rowsWritten).toBe(rowsWritten);
});
