import { box, defineWorld, type ServerRoom } from 'handhold';
import { describe, expect, it } from 'vitest';
import { bareRoom, helloFor } from '../connections/bare.ts';
import { type Hall, hall, world } from '../connections/hall.ts';
import { enter, expectNear, start } from '../support.ts';

describe('a room that nobody was admitted to', () => {
  it('writes nothing and sets no alarm, whatever its rules did on starting', async () => {
    let starts = 0;
    const room = await bareRoom(world, {
      onStart(server) {
        starts++;
        server.setSecret('password', 'Ann');
        server.setTimer('bell', 1000);
        server.spawn('ball', { position: [0, 2, 0] });
      },
      canJoin: (server, { name }) => name === server.secrets.password,
    });
    const outputs = [
      room.open('a'),
      room.send('a', new Uint8Array([1, 2, 3])),
      room.open('b'),
      room.send('b', helloFor(hall({ maxPlayers: 2 }))),
      room.greet('c', { name: 'Eve' }),
      room.wait(60_000),
    ];
    expect(outputs.flatMap(({ closes }) => closes)).toHaveLength(3);
    for (const { saves, nextTickMs, nextWakeMs } of outputs)
      expect([saves.size, nextTickMs, nextWakeMs]).toEqual([0, null, null]);

    const { saves } = room.greet('d', { name: 'Ann' });
    const keys = ['meta', 'player:1', 'secret:password', 'timer:bell', 'object:["ball","#1"]'];
    expect([[...saves.keys()], starts]).toEqual([expect.arrayContaining(keys), 1]);
  });
});

describe('a change', () => {
  const mug = (room: ServerRoom<Hall>) => room.objects.get('mug');
  const changes: [string, (room: ServerRoom<Hall>) => unknown, (room: ServerRoom<Hall>) => unknown][] = [
    ['state', (room) => room.objects.get('lever')?.setState('down'), (room) => room.objects.get('lever')?.state],
    ["an object's data", (room) => mug(room)?.setData({ full: true }), (room) => mug(room)?.data],
    [
      "a player's data",
      (room) => [...room.players.values()][0]?.setData({ n: 1 }),
      (room) => [...room.players.values()][0]?.data,
    ],
    ["the room's data", (room) => room.setData({ n: 1 }), (room) => room.data],
    ['a flag', (room) => mug(room)?.setGrabbable(false), (room) => mug(room)?.grabbable],
    ['a parent', (room) => mug(room)?.attach('lever'), (room) => mug(room)?.attachedTo],
    ['place', (room) => mug(room)?.move({ position: [3, 2, 1] }), (room) => mug(room)?.position],
    ['a spawn', (room) => room.spawn('mug', { position: [0, 1, 3] }), (room) => [...room.objects.keys()]],
    ['a destroy', (room) => mug(room)?.destroy(), (room) => [...room.objects.keys()]],
  ];

  it.each(changes)('of %s is in storage before its frame leaves the room', async (_, change, read) => {
    const sim = await start(world, { rules: { messages: { say: (room) => void change(room) } } });
    const ann = await enter(sim);
    const rows = sim.storage;
    const before = JSON.stringify(read(sim.server));
    const atSend: Map<string, string>[] = [];
    ann.link.tap = (direction) => void (direction === 'down' && atSend.push(new Map(rows)));
    ann.room.send('say', { value: 1 });
    await sim.run(50);
    const after = JSON.stringify(read(sim.server));
    expect([after === before, atSend.length > 0]).toEqual([false, true]);
    expect(JSON.stringify(read((await start(world, { storage: atSend[0] })).server))).toBe(after);
  });

  it("takes its object's pose along, newer than the checkpoint's", async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    await ann.take('mug');
    await ann.walk([1, 0, 0], 5500);
    await ann.walk([0, 0, 2], 1000);
    await sim.run(100);
    const place = [...(mug(sim.server)?.position ?? [])];
    mug(sim.server)?.setData({ full: true });
    await sim.crash();
    expectNear(mug(sim.server)?.position, place, 0.0001);
  });

  it('that is transient costs no write of its own, lasts through sleep and not through a restart', async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    sim.server.setData({ n: 0 });
    sim.server.stayAwake(2000);
    await sim.run(100);
    const { rowsWritten } = sim.totals;
    await sim.run(1000, (nowMs) => sim.server.setData({ n: nowMs }, { transient: true }));
    expect(sim.totals.rowsWritten).toBe(rowsWritten);
    await sim.evict();
    expect(sim.server.data).toEqual({ n: expect.closeTo(1200, -3) });
    sim.server.setData({ other: 1 });
    await sim.crash();
    await sim.run(1000);
    await sim.evict();
    expect([sim.server.data, ann.room.data]).toEqual(Array(2).fill({ n: 0, other: 1 }));
  });
});

describe('poses', () => {
  it('are written as one row every 5 s, and so are never older than that', async () => {
    const sim = await start(world, { frameHz: 30 });
    const [ann] = [await enter(sim), await enter(sim)];
    await ann.take('mug');
    const { rowsWritten } = sim.totals;
    const moments: { storage: Map<string, string>; x: number }[] = [];
    for (let second = 0; second < 21; second++) {
      await ann.walk([1, 0, 0], 1000);
      moments.push({ storage: new Map(sim.storage), x: ann.where('head')[0] });
    }
    expect(sim.totals.rowsWritten - rowsWritten).toBe(4);
    for (const { storage, x } of moments) {
      const { server } = await start(world, { storage });
      expect(mug(server)?.position[0]).toBeGreaterThan(x - 5.1);
      expect(server.players.get(ann.id)?.head.position[0]).toBeGreaterThan(x - 5.1);
    }
  });

  const mug = (room: ServerRoom<Hall>) => room.objects.get('mug');

  it('are written before sleep, exactly', async () => {
    const sim = await start(world);
    sim.server.objects.get('ball')?.push({ linear: [1, 1, 0] });
    while (!sim.asleep) await sim.run(30);
    const { position, rotation } = sim.server.objects.get('ball') ?? {};
    await sim.crash();
    const ball = sim.server.objects.get('ball');
    expect([ball?.position, ball?.rotation, sim.asleep]).toEqual([position, rotation, true]);
  });

  it('of a lone walker are written although the room never ticks', async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    await ann.walk([4, 0, 0], 2000);
    await sim.run(5000);
    await sim.crash();
    expectNear(ann.onServer.head.position, [4, 1.6, 0], 0.5);
  });

  it('of thousands of objects never outgrow a row', async () => {
    const ids = Array.from({ length: 2500 }, (_, i) => `peg${i}`);
    const pegs = defineWorld({
      kinds: { peg: { shape: box(0.1, 0.1, 0.1), solid: false } },
      objects: Object.fromEntries(ids.map((id, i) => [id, { kind: 'peg', position: [i, 5, 0] }] as const)),
    });
    let steered = false;
    const sim = await start(pegs, {
      frameHz: 5,
      rules: {
        onTick(room) {
          if (!steered) for (const peg of room.objects.values()) peg.steer({ position: [peg.position[0], 6, 0] });
          steered = true;
        },
      },
    });
    sim.server.stayAwake(50);
    await sim.run(2000);
    await sim.crash();
    expect(JSON.parse(sim.storage.get('checkpoint') ?? '').objects).toHaveLength(2000);
    expect([...sim.server.objects.values()].filter(({ position }) => position[1] === 6)).toHaveLength(2500);
  });
});
