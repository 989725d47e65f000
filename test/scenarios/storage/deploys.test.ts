import { box, defineWorld, type KindDefinition, type Rules, type World, type WorldDefinition } from 'handhold';
import { type Simulation, simulate } from 'handhold/testing';
import { describe, expect, it } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { expectNear, FLOOR, FLOOR_KIND, start } from '../support.ts';

/** How far aside a dropped cube may end up. */
const BOUNCE = 0.1;
const shape = box(0.1, 0.1, 0.1);
const KINDS = {
  floor: FLOOR_KIND,
  gem: { shape, body: { mass: 1 }, grab: { points: { top: {}, side: {} } }, damage: { health: 10 }, target: {} },
  rack: { shape, sockets: { top: { position: [0, 0.1, 0] } } },
  door: { shape, use: { state: 'shut', states: ['jammed'], actions: { shut: { next: 'open' } } } },
} satisfies Record<string, KindDefinition>;
const OBJECTS = {
  floor: FLOOR,
  gem: { kind: 'gem', position: [1, 0.05, 0] },
  rack: { kind: 'rack', position: [2, 1, 0] },
  door: { kind: 'door', position: [3, 1, 0] },
};

/** The first world, with these parts replaced. An undefined kind or object is left out. */
function version({ kinds = {}, objects = {}, ...rest }: Record<string, object> = {}): World {
  const laid = (base: object, over: object) =>
    Object.fromEntries(Object.entries({ ...base, ...over }).filter(([, value]) => value));
  return defineWorld({ kinds: laid(KINDS, kinds), objects: laid(OBJECTS, objects), ...rest } as WorldDefinition);
}
const first = version();

async function deploy(from: Simulation | null, world: World, rules?: Rules): Promise<Simulation> {
  await from?.run(6000);
  const sim = await start(world, { storage: from?.storage, rules, frameHz: 10 });
  await sim.run(6000);
  return sim;
}

function get(sim: Simulation, id: string) {
  const object = sim.server.objects.get(id);
  if (!object) throw new Error(`there is no ${id}`);
  return object;
}

describe('a deploy with a changed world', () => {
  it('adds new objects and data keys, and keeps the state of the rest under the same ids', async () => {
    const before = await deploy(null, version({ data: { round: 0, gone: 1 } }));
    get(before, 'door').setState('open');
    get(before, 'gem').move({ position: [5, 1, 5] });
    before.server.spawn('gem', { position: [6, 0.05, 6], data: { cut: 'rose' } });
    before.server.setData({ round: 3, gone: undefined });
    const objects = { aaa: { kind: 'aaa', position: [9, 1, 9] }, rack: { kind: 'rack', position: [2, 2, 0] } };
    const sim = await deploy(
      before,
      version({ kinds: { aaa: { shape } }, objects, data: { round: 0, gone: 1, added: 2 } }),
    );
    const client = await sim.join();
    expect([...client.objects.keys()].sort()).toEqual(['#1', 'aaa', 'door', 'floor', 'gem', 'rack']);
    expect([client.objects.get('door')?.state, client.objects.get('#1')?.data]).toEqual(['open', { cut: 'rose' }]);
    expect(client.data).toEqual({ round: 3, added: 2 });
    expectNear(client.objects.get('gem')?.position, [5, 0.05, 5], BOUNCE);
    expectNear(client.objects.get('rack')?.position, [2, 2, 0]);
  });

  it('drops what has lost the thing it stood on', async () => {
    const gem = { kind: 'gem', position: [3, 1.1, 0] };
    const before = await deploy(null, version({ objects: { gem } }));
    expectNear(get(before, 'gem').position, [3, 1.1, 0]);
    expectNear(
      get(await deploy(before, version({ objects: { gem, door: undefined } })), 'gem').position,
      [3, 0.05, 0],
      BOUNCE,
    );
  });

  it.each([
    ['leaves them out', version({ kinds: { gem: undefined }, objects: { gem: undefined } })],
    [
      'gives the id another kind',
      version({ kinds: { gem: undefined }, objects: { gem: { kind: 'rack', position: [0, 3, 0] } } }),
    ],
  ])('keeps objects aside while it %s', async (_, without) => {
    const before = await deploy(null, first);
    for (const [x, gem] of [get(before, 'gem'), before.server.spawn('gem', { position: [0, 1, 0] })].entries()) {
      gem.setData({ x });
      gem.move({ position: [x, 1, 7] });
    }
    const between = await deploy(before, without);
    expect(between.server.keptAside).toMatchObject([
      { id: 'gem', kind: 'gem', data: { x: 0 } },
      { id: '#1', kind: 'gem', data: { x: 1 } },
    ]);
    between.server.objects.get('gem')?.destroy();
    get(between, 'rack').move({ position: [0, 4, 0] });
    expect(between.server.spawn('rack', { position: [0, 5, 0] }).id).toBe('#2');
    const after = await deploy(await deploy(between, without), first);
    for (const [x, id] of ['gem', '#1'].entries()) {
      expect(get(after, id).data).toEqual({ x });
      expectNear(get(after, id).position, [x, 0.05, 7], BOUNCE);
    }
    expect(after.server.keptAside).toEqual([]);
  });

  it("never lets an older checkpoint's pose overtake a row that was set aside", async () => {
    const before = await deploy(null, first);
    get(before, 'gem').push({ linear: [1, 2, 0] });
    await before.run(6000);
    get(before, 'gem').move({ position: [8, 0.05, 8] });
    const between = await start(version({ objects: { gem: undefined } }), { storage: before.storage });
    get(between, 'rack').move({ position: [0, 4, 0] });
    expectNear(get(await deploy(between, first), 'gem').position, [8, 0.05, 8]);
  });

  it('keeps a destroyed object destroyed when it leaves the world and returns', async () => {
    const before = await deploy(null, first);
    get(before, 'gem').destroy();
    const after = await deploy(await deploy(before, version({ objects: { gem: undefined } })), first);
    expect(after.server.objects.has('gem')).toBe(false);
  });

  const fewerStates = version({ kinds: { door: { shape, use: { ...KINDS.door.use, states: [] } } } });

  it.each([
    ['its data changes', 'jammed'],
    ['its state changes', 'shut'],
  ])('that lacks a state name keeps it aside: if %s meanwhile, it comes back %s', async (what, state) => {
    const before = await deploy(null, first);
    get(before, 'door').setState('jammed');
    const between = await deploy(before, fewerStates);
    expect(get(between, 'door').state).toBe('shut');
    get(between, 'door').setData({ painted: true });
    for (const next of what.includes('state') ? ['open', 'shut'] : []) {
      get(between, 'door').setState(next);
      await between.run(0);
    }
    const door = get(await deploy(between, first), 'door');
    expect([door.state, door.data]).toEqual([state, { painted: true }]);
  });

  it.each([
    ['socket', version({ kinds: { rack: { shape } } })],
    ['parent', version({ objects: { rack: undefined } })],
  ])('that lacks a %s frees what sat in it, and seats that again when it is back', async (_, without) => {
    const before = await deploy(null, first);
    get(before, 'gem').attach('rack', 'top');
    const between = await deploy(before, without);
    expect(get(between, 'gem').attachedTo).toBeNull();
    get(between, 'gem').setData({ dusty: true });
    const gem = get(await deploy(between, first), 'gem');
    expect([gem.attachedTo, gem.socket, gem.data]).toEqual(['rack', 'top', { dusty: true }]);
    expectNear(gem.position, [2, 1.1, 0]);
  });

  it('keeps flags, health and grip points that a kind has no place for meanwhile', async () => {
    const before = await deploy(null, first);
    get(before, 'gem').damage(3);
    get(before, 'gem').setTargetable(false);
    get(before, 'gem').setGripPointEnabled('side', false);
    get(before, 'gem').setGrabbable(false);
    const between = await deploy(before, version({ kinds: { gem: { shape } } }));
    get(between, 'gem').setData({ dusty: true });
    const after = await deploy(between, first);
    const gem = get(after, 'gem');
    expect([gem.health, gem.targetable, gem.grabbable]).toEqual([7, false, false]);
    expect(after.storage.get('object:["gem","gem"]')).toContain('"closedPoints":["side"]');
  });

  it("keeps a player's settings for a source that it lacks", async () => {
    const withGaze = version({ sources: ['gaze'] });
    const before = await deploy(null, withGaze);
    const { me, resumeToken } = await before.join();
    before.server.players.get(me.id)?.setLimits('gaze', { maxThrowSpeed: 1 });
    const between = await deploy(before, first);
    await between.join({ resumeToken });
    const client = await (await deploy(between, withGaze)).join({ resumeToken });
    expect([client.me.id, client.hands.gaze?.limits.maxThrowSpeed]).toEqual([me.id, 1]);
  });

  it('does not put a new object in a socket that is taken, then or later', async () => {
    const before = await deploy(null, first);
    get(before, 'gem').attach('rack', 'top');
    const sim = await deploy(before, version({ objects: { agate: { kind: 'gem', parent: 'rack', socket: 'top' } } }));
    expect([get(sim, 'gem').socket, get(sim, 'agate').socket]).toEqual(['top', null]);
    get(sim, 'gem').destroy();
    await sim.evict();
    expect(get(sim, 'agate').socket).toBeNull();
  });

  it('lets clients in when new keys would take stored data over its limit', async () => {
    const before = await deploy(null, first);
    const notes = 'x'.repeat(16_300);
    before.server.setData({ notes });
    const sim = await deploy(before, version({ data: { a: 1, motto: 'y'.repeat(200) } }));
    expect((await sim.join()).data).toEqual({ a: 1, notes });
  });
});

describe("a game's own data version", () => {
  const migrating = (calls: number[]): Rules => ({
    dataVersion: 2,
    onMigrate(room, { from }) {
      calls.push(from);
      room.setData({ coins: Number(room.data.gold) * 10, gold: undefined });
    },
  });

  it('migrates a stored room once, and a new room never', async () => {
    const calls: number[] = [];
    const before = await deploy(null, first);
    before.server.setData({ gold: 4 });
    const sim = await deploy(before, first, migrating(calls));
    await sim.crash();
    expect((await sim.join()).data).toEqual({ coins: 40 });
    await deploy(await deploy(null, first, migrating(calls)), first, migrating(calls));
    expect(calls).toEqual([0]);
  });

  it('must be a number', async () => {
    await expect(simulate(first, { rules: { dataVersion: '2' as never } })).rejects.toThrow('rules.dataVersion');
  });

  it('keeps the room closed and untouched if the migration throws, until one works', async () => {
    expectErrors('storageUnreadable');
    const rules: { -readonly [Name in keyof Rules]: Rules[Name] } = {};
    const sim = await deploy(null, first, rules);
    sim.server.setData({ gold: 4 });
    await sim.crash();
    const before = new Map(sim.storage);
    rules.dataVersion = 2;
    rules.onMigrate = (room) => {
      room.setData({ gold: undefined });
      throw new Error('half done');
    };
    await expect(sim.join()).rejects.toThrow(/StorageUnreadable: onMigrate failed: half done/);
    expect(sim.storage).toEqual(before);
    Object.assign(rules, migrating([]));
    expect((await sim.join()).data).toEqual({ coins: 40 });
    await expect(simulate(first, { storage: sim.storage })).rejects.toThrow('of version 2, and these rules are of 0');
  });
});
