import { describe, expect, it } from 'vitest';
import { stage } from '../manipulation/stage.ts';
import { start } from '../support.ts';
import { recorder, world } from './game.ts';

describe.each([
  ['the room', (room) => room, () => null, { score: 0 }],
  ['an object', (room) => room.objects.get('other'), () => 'other', { colour: 'blue' }],
  ['a player', (room, id) => room.players.get(id), (id) => id, { team: 'none' }],
])('data on %s', (_, holderIn, idOf, first) => {
  async function setUp() {
    const scene = await stage(world);
    const { sim, ann, bob } = scene;
    const everywhere = () => [sim.server, ann.room, bob.room].map((room) => holderIn(room, ann.id).data);
    const set = (...args) => holderIn(sim.server, ann.id).setData(...args);
    return { ...scene, set, expectData: (data) => expect(everywhere()).toEqual([data, data, data]) };
  }

  it('is patched, reaches everyone, and is stored before anyone sees it', async () => {
    const { sim, ann, bob, set, expectData } = await setUp();
    expectData(first);
    const changes = bob.log('dataChanged');
    const list = [1, { deep: true }];
    set({ list, gone: 1 });
    list.push('not copied');
    set({ gone: undefined, [Object.keys(first)[0]]: undefined });
    await sim.run(60);
    expect(changes.at(-1)).toEqual({ id: idOf(ann.id) });
    await sim.crash();
    await sim.run(2000);
    expectData({ list: [1, { deep: true }] });
  });

  it('costs nothing when it does not change', async () => {
    const { sim, bob, set, rest } = await setUp();
    await rest();
    const before = [bob.link.bytesDown, sim.totals.rowsWritten];
    set(first);
    await sim.run(200);
    expect([bob.link.bytesDown, sim.totals.rowsWritten]).toEqual(before);
  });

  it('that is transient costs no write, lasts through a sleep, and not through a restart', async () => {
    const { sim, set, rest, expectData } = await setUp();
    set({ kept: 1 });
    await rest();
    sim.server.stayAwake(3000);
    const written = sim.totals.rowsWritten;
    for (let heat = 1; heat <= 20; heat++) {
      set({ heat, kept: 2 }, { transient: true });
      await sim.run(100);
    }
    expect(sim.totals.rowsWritten).toBe(written);
    await sim.evict();
    expectData({ ...first, heat: 20, kept: 2 });
    sim.server.stayAwake(3000);
    await sim.run(100);
    await sim.crash();
    await sim.run(2000);
    expectData({ ...first, kept: 1 });
  });
});

it('a secret is stored and never sent', async () => {
  const { sim, ann, rest, survive } = await stage(world);
  await rest();
  const before = ann.link.bytesDown;
  sim.server.setSecret('code', 'swordfish');
  sim.server.setSecret('spare', 1);
  await sim.run(200);
  sim.server.setSecret('spare', undefined);
  expect(ann.link.bytesDown).toBe(before);
  const plain = await stage(world);
  await plain.rest();
  const sizes = [];
  for (const each of [sim, plain.sim]) sizes.push(each.link(await each.join()).bytesDown);
  expect(sizes[0]).toBe(sizes[1]);
  await survive();
  expect(sim.server.secrets).toEqual({ code: 'swordfish' });
});

describe('a timer', () => {
  it('fires once, on time and with its data, without keeping the room awake', async () => {
    const { heard, rules } = recorder('onTimer');
    const { sim, rest } = await stage(world, { rules });
    await rest();
    sim.server.setTimer('bell', 60_000, { rings: 3 });
    await sim.evict();
    const { calls } = sim.totals;
    await sim.run(59_900);
    expect([heard, sim.totals.calls]).toEqual([[], calls]);
    await sim.run(200);
    await sim.crash();
    await sim.run(3000);
    expect(heard).toEqual([['onTimer', { name: 'bell', data: { rings: 3 } }]]);
  });

  it('that is overdue after a restart fires exactly once', async () => {
    const rules = { onTimer: (room) => room.setData({ score: room.data.score + 1 }) };
    const sim = await start(world, { rules });
    sim.server.setTimer('bell', 1000);
    await sim.run(100);
    await sim.crash();
    sim.jumpClock(5000);
    await sim.run(100);
    await sim.crash();
    await sim.run(3000);
    expect(sim.server.data.score).toBe(1);
  });

  it('is replaced by one of the same name, can be cleared, and can set itself again', async () => {
    const fired = [];
    const onTimer = (room, { name, data }) => {
      fired.push(`${name}${data ?? ''}`);
      if (name === 'beat' && data < 3) room.setTimer('beat', 400, data + 1);
    };
    const sim = await start(world, { rules: { onTimer } });
    sim.server.setTimer('bell', 100);
    sim.server.setTimer('bell', 600);
    sim.server.setTimer('never', 200);
    sim.server.clearTimer('never');
    sim.server.setTimer('beat', 0, 1);
    await sim.run(3000);
    expect(fired).toEqual(['beat1', 'beat2', 'bell', 'beat3']);
  });
});
