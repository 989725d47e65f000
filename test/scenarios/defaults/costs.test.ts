import { box, defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { Dice } from '../../sim/soak/dice.ts';
import { arrive, KINDS, open, yard } from '../motion/yard.ts';
import { start } from '../support.ts';

const chat = defineWorld({
  kinds: { board: { shape: box(1, 1, 1) } },
  objects: { board: { kind: 'board', position: [3, 0, 0] } },
  messages: { toServer: { say: { text: 'string' }, shout: {} }, toClient: { said: { text: 'string' } } },
});
const rules = {
  messages: {
    say: (room, { payload }) => room.broadcast('said', payload),
    shout: (room) => room.broadcast('said', { text: 'x'.repeat(15_000) }),
  },
};
const closes = (sim) =>
  sim.logs.filter(({ event }) => event === 'closed').map(({ player, reason }) => `${player} ${reason}`);

test.each([
  ['long messages are held back by their own client', 'say', { text: 'x'.repeat(15_000) }, []],
  ['short ones that cause long ones close their sender for a while', 'shout', {}, ['@1 TooManyBytes']],
])('%s, and a bystander keeps up', async (_, type, payload, closed) => {
  const sim = await start(chat, { rules, frameHz: 60 });
  const loud = await sim.join();
  const ann = await sim.join({ downBytesPerSecond: 300_000 });
  let heardMs = 0;
  ann.on('message', () => (heardMs = sim.nowMs));
  await sim.run(2500, () => loud.send(type, payload));
  const stoppedMs = sim.nowMs;
  await sim.run(12_000);
  expect(closes(sim).slice(0, 1)).toEqual(closed);
  expect(closes(sim).join()).not.toContain('@2');
  expect(heardMs - stoppedMs).toBeLessThan(500);
  expect(loud.status).toBe('connected');
});

test('a message on every frame at 120 Hz is delivered, while the player moves', async () => {
  let count = 0;
  const sim = await start(chat, { rules: { messages: { say: () => void count++ } }, frameHz: 120 });
  const [ann] = [await arrive(sim), await sim.join()];
  let sent = 0;
  await ann.walk([0, 0, 60], 50_000, () => ann.room.send('say', { text: String(sent++) }));
  await sim.run(200);
  expect([count, closes(sim)]).toEqual([sent, []]);
});

test('writes that change nothing store nothing', async () => {
  const objects = { shield: { kind: 'shield', position: [3, 1, 0] }, lever: { kind: 'lever', position: [5, 1, 0] } };
  const { sim, ann, object } = await open(yard(objects), {});
  const write = () => {
    object('shield').move({ position: [3, 2, 0] });
    object('lever').setTravel(0.5);
    object('lever').setData({ list: [1] });
    sim.server.setSecret('code', [1]);
    ann.onServer.setLimits('left', { maxThrowSpeed: 3 });
    ann.onServer.setTags('left', ['key']);
    ann.onServer.setSourceEnabled('left', true);
    ann.onServer.setUseDefaults({ holdMs: 5 });
    return sim.run(7000);
  };
  await write();
  const { rowsWritten } = sim.totals;
  await write();
  expect(sim.totals.rowsWritten).toBe(rowsWritten);
});

test('the victim of a hit does not pay for its rows', async () => {
  const onHit = (room) => {
    for (let i = 0; i < 200; i++) room.setSecret(`hit ${i}`, true);
  };
  const { sim, ann } = await open(yard({}, { playerBody: {}, limits: { maxRowsPerHour: 100 } }), { onHit });
  sim.server.spawn('ball', { position: [0, 1.6, -2], linear: [0, 0, 8] });
  await sim.run(1000);
  await ann.walk([1, 0, 0], 500);
  expect([Object.keys(sim.server.secrets).length, closes(sim)]).toEqual([200, []]);
});

test('secrets cannot be changed in place, and take any key', async () => {
  const { server } = await start(chat);
  server.setSecret('__proto__', 1);
  expect(() => Object.assign(server.secrets, { a: 1 })).toThrow('setSecret');
  expect([Object.entries(server.secrets), 'toString' in server.secrets]).toEqual([[['__proto__', 1]], false]);
});

test('the count of triangles follows spawns and removals', async () => {
  const world = yard();
  const triangles = KINDS.ground.shape.indices.length / 3;
  const { server } = await start(defineWorld({ ...world.definition, limits: { maxTriangles: 2 * triangles } }));
  const spawn = () => server.spawn('ground', { position: [0, -5, 0] });
  const second = spawn();
  expect(spawn).toThrow('TooManyTriangles');
  second.destroy();
  expect(spawn).not.toThrow();
});

test.each(['room', 'object', 'player'])('a growing drawing on the %s sends only its new points', async (on) => {
  const sim = await start(chat, { frameHz: 30 });
  const ann = await sim.join();
  const holder = (room) => ({ room, object: room.objects.get('board'), player: room.players.get(ann.me.id) })[on];
  const strokes = [[]];
  await sim.run(10_000, (nowMs) => {
    if (strokes.at(-1).push([Math.round(nowMs), 1, 2]) === 100) strokes.push([]);
    holder(sim.server).setData({ title: 'x'.repeat(500), strokes });
  });
  await sim.run(100);
  expect(holder(ann).data.strokes).toEqual(strokes);
  expect(sim.link(ann).bytesDown).toBeLessThan(25_000);
});

test('any run of changes leaves players and spectators with the room’s data', async () => {
  const dice = new Dice(1);
  const key = () => dice.pick(['a', 'b', '__proto__', '7', 'é']);
  const fresh = () => dice.pick([null, 1, 'text'.repeat(9), [], [1, 1, 2], {}, [[]], { a: [0] }]);
  const change = (value) => {
    if (dice.chance(0.1) || value === null || typeof value !== 'object') return fresh();
    if (!Array.isArray(value)) {
      const changed = key();
      const entries = [
        ...Object.entries(value),
        [changed, change(Object.hasOwn(value, changed) ? value[changed] : null)],
      ];
      return Object.fromEntries(dice.chance(0.2) ? entries.slice(1).reverse() : entries);
    }
    const [from, at] = [dice.below(2), dice.pick([value.length - 1, dice.below(value.length)])];
    return [...value.map((item, i) => (i === at ? change(item) : item)).slice(from), fresh()].slice(0, 12);
  };
  const sim = await start(chat, { frameHz: 30, relays: true });
  const rooms = [await sim.join(), await sim.watch()];
  const holders = (room) => [room, room.objects.get('board'), room.players.get('@1')];
  for (let round = 0; round < 300; round++) {
    for (const holder of holders(sim.server)) holder.setData({ doc: change(holder.data.doc ?? {}) });
    await sim.run(dice.pick([0, 100]));
    if (round % 100 === 99) rooms.push(await sim.watch());
    if (round % 10 > 0 && round % 100 !== 99) continue;
    await sim.run(200);
    const texts = (room) => holders(room).map(({ data }) => JSON.stringify(data));
    for (const room of rooms) expect(texts(room)).toEqual(texts(sim.server));
  }
});
