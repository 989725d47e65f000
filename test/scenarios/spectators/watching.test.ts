import { describe, expect, it } from 'vitest';
import { at, enter, expectNear, start } from '../support.ts';
import { expectInStep, heard, theatre, world } from './theatre.ts';

describe.each([false, true])('a spectator, with relays %s,', (relays) => {
  const open = (of = world) => start(of, { relays });

  it('sees a grab and a flight as they happen, and has no seat, body or request', async () => {
    const sim = await open(theatre({ maxPlayers: 1 }));
    const watcher = await sim.watch({ latencyMs: 50 });
    const grabs = heard(watcher, 'grabbed');
    const actor = await enter(sim, { name: 'Yorick' });
    await actor.take('skull');
    await actor.move('right', [0.3, 1.5, -0.3], 300);
    const ball = sim.server.spawn('ball', { position: [2, 3, 0] });
    await sim.run(600);
    expect(watcher.objects.get(ball.id)?.position[1]).toBeLessThan(2.5);
    expect(watcher.objects.get(ball.id)?.position[1]).toBeGreaterThan(ball.position[1]);
    expect(grabs).toEqual([{ object: 'skull', player: actor.id, source: 'right' }]);
    await sim.run(4000);
    expectInStep(sim, watcher);
    expect(watcher.me).toBeNull();
    expect([...actor.room.players.keys()]).toEqual([actor.id]);
    for (const request of ['hands', 'send', 'use', 'teleport', 'setPose']) expect(watcher).not.toHaveProperty(request);
  });

  it('has a player who is alone stream, but only while someone watches', async () => {
    const sim = await open();
    const actor = await enter(sim);
    await sim.run(2000);
    await sim.evict();
    const watcher = await sim.watch();
    await actor.move('left', [-0.3, 1.4, -0.2], 500);
    await sim.run(500);
    expectNear(watcher.players.get(actor.id)?.left?.position, [-0.3, 1.4, -0.2]);
    expect(sim.server.spectators).toBe(1);
    watcher.leave();
    await sim.run(2000);
    expect(sim.server.spectators).toBe(0);
    const before = actor.link.messagesUp;
    await actor.move('left', [-0.3, 1.1, -0.2], 500);
    expect(actor.link.messagesUp).toBe(before);
  });

  it("hears broadcasts, and not one player's messages", async () => {
    const sim = await open();
    const actor = await enter(sim);
    const watcher = await sim.watch();
    const messages = heard(watcher, 'message');
    actor.onServer.send('cue', { line: 'aside' });
    sim.server.broadcast('cue', { line: 'to all' });
    await sim.run(200);
    expect(messages).toEqual([{ type: 'cue', payload: { line: 'to all' } }]);
  });

  it('writes no row, and stays through a sleep', async () => {
    const sim = await open();
    sim.server.setData({ act: 2 });
    await sim.run(100);
    await sim.watch();
    await sim.run(10_000);
    const rows = [...sim.storage];
    const watcher = await sim.watch();
    const drops = heard(watcher, 'dropped');
    await sim.run(20_000);
    await sim.evict();
    await sim.run(20_000);
    expect([...sim.storage]).toEqual(rows);
    sim.server.setData({ act: 3 });
    await sim.run(300);
    expect([watcher.data.act, drops]).toEqual([3, []]);
  });

  it('is closed for sending a pose, which reaches nobody', async () => {
    const sim = await open();
    const actor = await enter(sim);
    const watcher = await sim.watch();
    const closes = heard(watcher, 'closed');
    actor.link.tap = (direction, bytes) => void (direction === 'up' && sim.link(watcher).inject(bytes));
    actor.pose({ right: at([0.3, 1.3, -0.2]) });
    await sim.run(300);
    expect(closes).toEqual([{ reason: 'Malformed', message: 'a spectator cannot change anything' }]);
    expect(sim.server.players.size).toBe(1);
  });

  it('comes back after a crash of the room or a cut of its own link', async () => {
    const sim = await open();
    const actor = await enter(sim);
    const watcher = await sim.watch();
    await sim.crash();
    await sim.run(2000);
    await actor.walk([1, 0, 0], 500);
    await sim.run(1000);
    expectInStep(sim, watcher);
    sim.link(watcher).cut();
    sim.server.objects.get('crown')?.destroy();
    await sim.run(5000);
    expectInStep(sim, watcher);
  });

  it('is refused if it has another world', async () => {
    const sim = await open();
    await expect(sim.watch({ world: theatre({ nearRadius: 0.2 }) })).rejects.toMatchObject({ reason: 'WorldMismatch' });
  });
});

it('serves 32 spectators with no relay, and says so to the next', async () => {
  const sim = await start(world);
  const watchers = [];
  for (let i = 0; i < 32; i++) watchers.push(await sim.watch());
  await expect(sim.watch()).rejects.toThrow('RoomFull: a room with no relays serves at most 32 spectators');
  watchers[0].leave();
  await sim.watch();
  await enter(sim);
});
