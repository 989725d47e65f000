import { describe, expect, it } from 'vitest';
import { type Actor, at, distance, enter, start } from '../support.ts';
import { expectInStep, heard, type Watcher, world } from './theatre.ts';

type Sim = Awaited<ReturnType<typeof start<typeof world>>>;
/** Their keep-alives are most of what there is to simulate, so a thousand take a while. */
const IDLE = Number(process.env.SPECTATORS ?? 110);
const open = (options = {}) => start(world, { relays: true, ...options });
const wave = (actors: Actor<typeof world>[]) => (nowMs: number) => {
  for (const [i, actor] of actors.entries())
    actor.pose({ right: at([0.25 + 0.1 * Math.cos(nowMs / 170 + i), 1.2 + 0.2 * Math.sin(nowMs / 300 + i), -0.2]) });
};

/** They all dial at once, and draw no frames, which would be most of the cost of these tests. */
async function crowd(sim: Sim, count: number) {
  const watchers: Watcher[] = [];
  for (let i = 0; i < count; i++) {
    watchers.push(await sim.watch());
    sim.setFrames(watchers[i], false);
  }
  return watchers;
}

async function evictAll(sim: Sim) {
  await sim.run(8000);
  expect([sim, ...sim.relays].filter(({ asleep }) => !asleep)).toHaveLength(0);
  await sim.evict();
  for (const relay of sim.relays) relay.evict();
}

describe('a relay', () => {
  it('gives a late joiner the room as it is, in mid-flight, without asking the room', async () => {
    const sim = await open();
    const [ann, bob] = [await enter(sim), await enter(sim)];
    const early = await sim.watch();
    await ann.take('skull');
    bob.onServer.setData({ role: 'ghost' });
    sim.server.objects.get('crown')?.destroy();
    sim.server.broadcast('cue', { line: 'before its time' });
    const ball = sim.server.spawn('ball', { position: [2, 6, 0] });
    await sim.run(300, wave([ann, bob]));

    const { link } = sim.relays[0];
    link.stall(200, 'up');
    const joining = sim.nowMs;
    const late = await sim.watch();
    expect(sim.nowMs - joining).toBeLessThan(50);
    const messages = heard(late, 'message');
    await sim.run(400, wave([ann, bob]));
    const places = (watcher: Watcher) => [watcher.objects.get(ball.id), watcher.players.get(bob.id)?.right];
    for (const [i, place] of places(late).entries())
      expect(distance(place.position, places(early)[i].position)).toBeLessThan(0.15);
    await sim.run(5000);
    expectInStep(sim, late);
    expect(messages).toEqual([]);
  });

  it('is sent one message a tick, however many watch and whatever the players ask', async () => {
    const sim = await open();
    const actors = [await enter(sim), await enter(sim)];
    await crowd(sim, 150);
    expect(sim.relays.map(({ spectators }) => spectators)).toEqual([100, 50]);
    await sim.run(1500, wave(actors));
    expect(sim.server.spectators).toBe(150);
    const before = sim.relays.map(({ link }) => link.messagesDown);
    let act = 0;
    await sim.run(2000, (nowMs) => {
      wave(actors)(nowMs);
      sim.server.setData({ act: ++act }, { transient: true });
    });
    for (const [i, { link }] of sim.relays.entries())
      expect(Math.abs(link.messagesDown - before[i] - 60)).toBeLessThan(2);
  });

  it('sends a crowd two ticks in each message, and holds back neither an event nor the last pose', async () => {
    const sim = await open();
    await crowd(sim, 60);
    const [watcher, slow] = [await sim.watch(), await sim.watch({ downBytesPerSecond: 200 })];
    // Last, since ticks that a lone player's pose has started race with the next poses, and two then fall in one.
    const actor = await enter(sim);
    const messages = heard(watcher, 'message');
    await sim.run(1000, wave([actor]));
    const { messagesDown } = sim.link(watcher);
    const drawn: string[] = [];
    await sim.run(2000, (nowMs) => {
      wave([actor])(nowMs);
      drawn.push(String(watcher.players.get(actor.id)?.right?.position));
    });
    expect(Math.abs(sim.link(watcher).messagesDown - messagesDown - 30)).toBeLessThan(2);
    // The benchmark holds players to the same share of frames in which a moving hand sticks.
    expect(new Set(drawn).size).toBeGreaterThan(0.99 * drawn.length);
    for (let ticks = 1; ticks <= 2; ticks++) {
      sim.server.broadcast('cue', { line: 'now' });
      await sim.run(50, wave([actor]));
      expect(messages).toHaveLength(ticks);
      await actor.walk([0.2, 0, 0], (3 + ticks) * 33.3);
      await sim.run(400);
      expectInStep(sim, watcher);
      await sim.run(100, wave([actor]));
    }
    await sim.run(5000);
    expectInStep(sim, slow);
  });

  it('retires once it is empty, and newcomers fill the first that has space', async () => {
    const sim = await open();
    const actors = [await enter(sim), await enter(sim)];
    const watchers = await crowd(sim, 102);
    for (const watcher of watchers.slice(99)) watcher.leave();
    await crowd(sim, 1);
    await sim.run(7000, wave(actors));
    expect(sim.relays.map(({ spectators, asleep }) => [spectators, asleep])).toEqual([
      [100, false],
      [0, true],
    ]);
    expect(sim.server.spectators).toBe(100);
  });

  it(`runs no code for ten minutes with ${IDLE} idle spectators, who all see the next movement`, async () => {
    const sim = await open({ frameHz: 10 });
    const actor = await enter(sim);
    const watchers = await crowd(sim, IDLE);
    const drops = watchers.map((watcher) => heard(watcher, 'dropped'));
    expect(sim.relays).toHaveLength(Math.ceil(IDLE / 100));
    await evictAll(sim);
    const totals = { ...sim.totals };
    await sim.run(600_000);
    expect(sim.totals).toEqual(totals);

    await actor.walk([1, 0, 0], 500);
    await sim.run(1000);
    for (const watcher of watchers) watcher.update();
    const seen = watchers.filter(({ players }) => distance(players.get(actor.id).head.position, [1, 1.6, 0]) < 0.01);
    expect([seen.length, drops.flat().length, sim.server.spectators]).toEqual([IDLE, 0, IDLE]);
  }, 120_000);

  it.each([
    ['awake', false],
    ['evicted', true],
  ])('whose clock is set back while it is %s still drops the silent, and only them', async (_, evicted) => {
    const sim = await open();
    const actor = await enter(sim);
    const [watcher, silent] = [await sim.watch(), await sim.watch()];
    const drops = heard(watcher, 'dropped');
    await sim.run(60_000);
    if (evicted) await evictAll(sim);
    sim.relays[0].jumpClock(-3_600_000);
    sim.link(silent).stall(600_000);
    await sim.run(25_000, wave([actor]));
    expect([sim.relays[0].spectators, sim.server.spectators, drops.length]).toEqual([1, 1, 0]);
    await sim.run(8000);
    expect(sim.relays[0].asleep).toBe(true);
    expectInStep(sim, watcher);
  });

  it('passes on what woke it, with no snapshot and nothing lost', async () => {
    const sim = await open();
    const actor = await enter(sim);
    sim.server.objects.get('crown')?.setData({ label: 'x'.repeat(5000) });
    const watcher = await sim.watch();
    const [messages, grabs] = [heard(watcher, 'message'), heard(watcher, 'grabbed')];
    await evictAll(sim);
    const { bytesDown } = sim.link(watcher);
    sim.server.broadcast('cue', { line: 'curtain' });
    await actor.take('skull');
    await sim.run(500);
    expect([messages.length, grabs.length]).toEqual([1, 1]);
    expect(sim.link(watcher).bytesDown - bytesDown).toBeLessThan(1000);
    expectInStep(sim, watcher);
    expectInStep(sim, await sim.watch().then(async (late) => sim.run(300).then(() => late)));
  });

  it("gives the room's time to those who come after a long sleep, even as it is being woken", async () => {
    const sim = await open();
    const watchers = [await sim.watch()];
    for (let i = 0; i < 20; i++) await sim.watch();
    await sim.run(200_000);
    watchers.push(await sim.watch());
    expect(sim.relays[0].asleep).toBe(true);
    sim.relays[0].link.stall(2000);
    sim.server.setData({ act: 2 });
    await sim.run(1000);
    watchers.push(await sim.watch());
    await sim.run(2000);
    sim.server.setData({ act: 3 });
    await sim.run(200);
    for (const watcher of watchers) {
      expectInStep(sim, watcher);
      expect(Math.abs(watcher.nowMs - sim.server.nowMs)).toBeLessThan(250);
    }
  });

  it('hears a timer in a room with no players, and that transient data is gone', async () => {
    const sim = await open({ rules: { onTimer: (room) => room.broadcast('cue', { line: 'five minutes' }) } });
    const watcher = await sim.watch();
    const messages = heard(watcher, 'message');
    sim.server.setData({ act: 2 }, { transient: true });
    sim.server.setTimer('call', 30_000);
    await evictAll(sim);
    expect(watcher.data.act).toBe(2);
    await sim.run(30_000);
    expect(messages).toHaveLength(1);
    expectInStep(sim, watcher);
  });

  it('hears what a crash has undone, though it fell asleep while the room was still ticking', async () => {
    const sim = await open();
    const watcher = await sim.watch();
    await sim.run(100);
    sim.server.stayAwake(60_000);
    sim.server.setData({ act: 2 }, { transient: true });
    await sim.run(8000);
    expect([sim.asleep, sim.relays[0].asleep, watcher.data.act]).toEqual([false, true, 2]);
    await sim.crash();
    await enter(sim);
    await sim.run(500);
    expectInStep(sim, watcher);
  });

  it('tells the room when the last spectator of a sleeping relay leaves', async () => {
    const sim = await open();
    const watcher = await sim.watch();
    await evictAll(sim);
    watcher.leave();
    await sim.run(1000);
    expect([sim.server.spectators, sim.relays[0].asleep]).toEqual([0, true]);
  });

  it.each(['crash', 'evict', 'cut', 'changeNetwork'])(
    'loses nobody to a %s, and the players never notice',
    async (fault) => {
      const sim = await open();
      const actors = [await enter(sim), await enter(sim)];
      const watchers = [await sim.watch(), await sim.watch({ latencyMs: 80 })];
      const noticed = actors.map((actor) => actor.log('dropped'));
      await sim.run(500, wave(actors));
      const [relay] = sim.relays;
      (fault in relay ? relay : relay.link)[fault]();
      const { messagesDown } = actors[0].link;
      sim.server.setData({ act: 2 });
      await sim.run(12_000, wave(actors));
      expect(actors[0].link.messagesDown - messagesDown).toBeGreaterThan(355);
      await sim.run(1000);
      for (const watcher of watchers) expectInStep(sim, watcher);
      expect([noticed.flat(), sim.server.spectators]).toEqual([[], 2]);
    },
  );

  it('has its spectators reconnect while it cannot reach the room', async () => {
    const sim = await open();
    const watcher = await sim.watch();
    sim.relays[0].link.cut(30_000);
    await sim.run(20_000);
    expect(watcher.status).toBe('reconnecting');
    sim.server.setData({ act: 2 });
    await sim.run(30_000);
    expectInStep(sim, watcher);
  });
});

describe.each([true, false])('a slow spectator, with relays %s,', (relays) => {
  it('stays close behind at a lower rate, and costs the others nothing', async () => {
    const sim = await open({ relays });
    const actors = [];
    for (let i = 0; i < 6; i++) actors.push(await enter(sim));
    const [quick, slow] = [await sim.watch(), await sim.watch({ downBytesPerSecond: 700 })];
    const [messages, drops] = [heard(slow, 'message'), heard(slow, 'dropped')];
    await sim.run(8000, wave(actors));
    const before = [quick, slow].map((watcher) => sim.link(watcher).messagesDown);
    for (let i = 0; i < 4; i++) {
      sim.server.spawn('ball', { position: [2 + i, 3, 0] });
      sim.server.broadcast('cue', { line: `${i}` });
      await sim.run(1000, wave(actors));
      expect(messages).toHaveLength(i + 1);
    }
    const [quickHz, slowHz] = [quick, slow].map((watcher, i) => (sim.link(watcher).messagesDown - before[i]) / 4);
    expect(quickHz).toBeGreaterThanOrEqual(30);
    expect(slowHz).toBeGreaterThan(5);
    expect(slowHz).toBeLessThan(25);
    await actors[0].walk([0.5, 0, 0], 200);
    await sim.run(8000);
    expectInStep(sim, slow);
    expect(drops).toEqual([]);
  });

  it('gets the last poses though its link was busy when the room fell still', async () => {
    const sim = await open({ relays, frameHz: 30 });
    const actors = [await enter(sim), await enter(sim), await enter(sim)];
    const slow = await sim.watch({ downBytesPerSecond: 400 });
    for (const count of [41, 46, 53]) {
      await sim.run(1000, wave(actors));
      // These are still queuing when the room goes to sleep.
      for (let i = 0; i < count; i++) {
        sim.server.broadcast('cue', { line: 'x'.repeat(40) });
        await sim.run(34, wave(actors));
      }
      await actors[0].walk([0.5, 0, 0], 200);
      await sim.run(14_000);
      expectInStep(sim, slow);
    }
  });
});
