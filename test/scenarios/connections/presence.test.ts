import { describe, expect, it } from 'vitest';
import { at, enter, expectNear, refused, start } from '../support.ts';
import { closings, doorman, hall, world } from './hall.ts';

describe('drop, resume and leave', () => {
  it('are three events, for rules and for other clients', async () => {
    const { heard, rules } = doorman();
    const sim = await start(world, { rules });
    const [ann, bob] = [await enter(sim), await enter(sim, { latencyMs: 30 })];
    const seen = (['playerDropped', 'playerResumed', 'playerLeft'] as const).map((name) => ann.log(name));
    bob.link.cut(2000);
    await sim.run(1000);
    expect([bob.room.status, ann.room.players.get(bob.id)?.away]).toEqual(['reconnecting', true]);
    await sim.run(5000);
    expect([bob.room.status, ann.room.players.get(bob.id)?.away]).toEqual(['connected', false]);
    bob.room.leave();
    await sim.run(40_000);
    expect(heard).toEqual(['join @1', 'join @2', 'drop @2', 'resume @2', 'leave @2']);
    expect(seen.map(({ length }) => length)).toEqual([1, 1, 1]);
  });

  it('keep a seat for 30 s, through an eviction, and the id for longer', async () => {
    const sim = await start(world);
    const [ann, bob] = [await enter(sim), await enter(sim)];
    bob.onServer.setData({ score: 7 });
    const cutMs = sim.nowMs;
    bob.link.cut(60_000);
    await sim.run(100);
    await sim.evict();
    await sim.run(cutMs + 29_900 - sim.nowMs);
    expect(ann.room.players.has('@2' as never)).toBe(true);
    await sim.run(200);
    expect(ann.room.players.has('@2' as never)).toBe(false);
    await sim.crash();
    await sim.run(45_000);
    expect([bob.id, bob.room.status, ann.room.players.get(bob.id)?.data]).toEqual(['@2', 'connected', { score: 7 }]);
  });

  it.each([10_000, 300_000])('bring the same player back after a headset is off for %i ms', async (offMs) => {
    const sim = await start(world, { frameHz: 20 });
    const [ann, bob] = [await enter(sim), await enter(sim)];
    await bob.take('mug');
    sim.setFrames(bob.room, false);
    bob.link.stall(offMs);
    await sim.run(offMs, () => expect(ann.room.players.size).toBeLessThanOrEqual(2));
    expect(ann.room.objects.get('mug')?.heldBy).toBeNull();
    sim.setFrames(bob.room, true);
    await sim.run(20_000, () => expect(ann.room.players.size).toBeLessThanOrEqual(2));
    expect([...ann.room.players.values()].map(({ id, away }) => [id, away])).toEqual([
      ['@1', false],
      ['@2', false],
    ]);
    expect([bob.id, bob.right.held]).toEqual(['@2', null]);
    expect(await bob.take('mug')).toMatchObject({ ok: true });
  });

  it('replay nothing after ten seconds of moving and grabbing offline', async () => {
    const grabs: string[] = [];
    const sim = await start(world, { rules: { onGrab: (_room, { object }) => void grabs.push(object.id) } });
    const ann = await enter(sim, { latencyMs: 40 });
    ann.pose({ right: at([0.2, 1.2, -0.4]) });
    const inFlight = ann.right.grab('mug');
    ann.link.cut(10_000);
    expect(await sim.settle(inFlight)).toEqual(refused('Disconnected'));
    expect(await ann.take('mug')).toEqual(refused('Disconnected'));
    expect(await sim.settle(ann.room.use('lever'))).toEqual(refused('Disconnected'));
    expect(ann.room.send('say', { value: 1 })).toBe(false);
    const { messagesUp } = ann.link;
    await ann.walk([3, 0, 0], 9000);
    await sim.run(10_000);
    expect([ann.room.status, ann.right.held, grabs]).toEqual(['connected', null, []]);
    expect(ann.link.messagesUp - messagesUp).toBeLessThan(5);
    expect(sim.server.objects.get('lever')?.state).toBe('up');
    expectNear(ann.room.me.head.position, ann.onServer.head.position, 0.5);
  });

  it('keep a grip through a drop that is shorter than the pose time-out', async () => {
    const sim = await start(world);
    const ann = await enter(sim);
    await ann.take('mug');
    ann.link.cut(0);
    await sim.run(2000);
    expect([ann.right.held, sim.server.objects.get('mug')?.heldBy]).toEqual(['mug', ann.id]);
  });

  it('back off while the network is down, and never give up', async () => {
    const sim = await start(world, { frameHz: 1 });
    let dials = 0;
    const ann = await enter(sim, { name: 'Ann' });
    const link = ann.link as unknown as { dial(...args: unknown[]): unknown };
    const { dial } = link;
    link.dial = (...args) => ++dials && dial.apply(link, args);
    ann.link.cut(600_000);
    await sim.run(608_000);
    expect(ann.room.status).toBe('connected');
    expect(dials).toBeGreaterThan(600 / 8);
    expect(dials).toBeLessThan(600 / 4 + 8);
  });
});

describe('a client that goes silent without closing', () => {
  it('loses its claims, is noticed within 15 s by an awake room, and then loses its seat', async () => {
    const sim = await start(world, { frameHz: 30 });
    const [ann, bob] = [await enter(sim), await enter(sim)];
    await bob.take('mug');
    void bob.room.use('lever');
    await sim.run(100);
    expect(sim.server.claimed).toHaveLength(2);
    bob.link.stall(1e6);
    sim.server.stayAwake(20_000);
    await sim.run(15_000);
    expect([bob.onServer.away, bob.room.status, sim.server.claimed]).toEqual([true, 'reconnecting', []]);
    await sim.run(30_000);
    expect([ann.room.players.size, closings(sim)]).toEqual([1, ['Silent']]);
  });

  it.each(['before', 'during'])('%s hibernation has its seat freed as soon as the room wakes', async (when) => {
    const sim = await start(hall({ maxPlayers: 2 }), { frameHz: 10 });
    const [ann, bob] = [await enter(sim), await enter(sim)];
    if (when === 'before') bob.link.stall(1e6);
    await sim.evict();
    bob.link.stall(1e6);
    await sim.run(60_000);
    const cat = await enter(sim);
    expect([...ann.room.players.keys()]).toEqual([ann.id, cat.id]);
    expect(closings(sim)).toEqual(['Silent']);
  });
});

describe('a second socket for one player', () => {
  it('replaces the first, which is told not to dial again', async () => {
    const sim = await start(world);
    const first = await enter(sim, { ticket: { account: 'ann' } });
    const closed = first.log('closed');
    const second = await enter(sim, { ticket: { account: 'ann' } });
    await sim.run(20_000);
    expect(closed).toMatchObject([{ reason: 'Replaced' }]);
    expect([second.id, second.room.status, sim.server.players.size]).toEqual([first.id, 'connected', 1]);
  });

  it('gets its own seat in a full room, and is not harmed by what the first one sends late', async () => {
    const { heard, rules } = doorman();
    const sim = await start(hall({ maxPlayers: 1 }), { rules });
    const first = await enter(sim);
    first.link.stall(2000);
    const { resumeToken } = first.room;
    first.room.leave();
    const second = await enter(sim, { resumeToken });
    await second.take('mug');
    await sim.run(3000);
    expect([second.id, second.onServer.away, second.right.held]).toEqual(['@1', false, 'mug']);
    expect(heard).toEqual(['join @1', 'resume @1']);
  });
});

describe('a resume token', () => {
  it.each(['connected', 'away'])('is revoked by a kick while %s, also after a crash', async (state) => {
    const sim = await start(world);
    const ann = await enter(sim);
    const { resumeToken } = ann.room;
    const closed = ann.log('closed');
    if (state === 'away') ann.link.cut(1000);
    await sim.run(100);
    ann.onServer.kick('bye');
    await sim.run(100);
    await sim.crash();
    await sim.run(5000);
    expect(closed).toMatchObject([{ reason: state === 'away' ? 'Unauthorized' : 'Kicked' }]);
    await expect(sim.join({ resumeToken })).rejects.toMatchObject({ reason: 'Unauthorized' });
  });

  it('does not open a room that has filled up since its seat was freed', async () => {
    const sim = await start(hall({ maxPlayers: 1, awayTimeoutMs: 1000 }));
    const ann = await enter(sim);
    const closed = ann.log('closed');
    ann.link.cut(3000);
    await sim.run(1500);
    await enter(sim);
    await sim.run(10_000);
    expect(closed).toMatchObject([{ reason: 'RoomFull' }]);
  });
});
