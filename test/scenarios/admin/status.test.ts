import { box, defineWorld, sphere } from 'handhold';
import { simulate } from 'handhold/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hosts } from '../../../tools/simulator/simulate.ts';
import { textsIn } from '../private/wiretap.ts';
import { Actor, at, FLOOR, FLOOR_KIND } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
    card: { shape: box(0.1, 0.1, 0.1), solid: false, grab: {}, private: { face: 'the ace of cups' } },
  },
  objects: {
    floor: FLOOR,
    ball: { kind: 'ball', position: [9, 0.05, 0] },
    card: { kind: 'card', position: [0.25, 1.2, -0.25] },
  },
  messages: { toServer: { chat: { text: 'string' } } },
  limits: { maxBytesPerSecond: 8192 },
});

async function start(options = {}) {
  const sim = await simulate(world, { seed: 1, ...options });
  onTestFinished(sim.dispose);
  const host = hosts.get(sim)!;
  const join = async (link = {}) => new Actor(sim, await sim.join(link));
  const of = ({ id }) => host.status()!.players.find((player) => player.id === id)!;
  async function watchAsAdmin(link = {}) {
    const connect = host.connect.bind(host);
    vi.spyOn(host, 'connect').mockImplementationOnce((end, admission) => connect(end, { ...admission, admin: true }));
    return sim.watch(link);
  }
  return { sim, host, join, of, watchAsAdmin };
}

test("the status has each player's round trip and bytes, though no object moves", async () => {
  const { sim, host, join, of } = await start();
  const [near, far] = [await join({ latencyMs: 10 }), await join({ latencyMs: 200 })];
  await near.walk([1, 0, 0], 3000);
  far.link.latencyMs = 300;
  host.timeLinks();
  await near.walk([1, 0, 0], 1000);
  expect([of(near).link.roundTripMs, of(far).link.roundTripMs]).toEqual([20, 600]);
  await sim.run(3000);
  for (const player of [near, far]) {
    const { bytesUp, bytesDown } = player.room.stats;
    expect(of(player).link).toMatchObject({ bytesUp, bytesDown, thinned: false });
  }
});

test('a link that has stalled shows how long it has been waited for', async () => {
  const { host, join, of } = await start();
  const [ann, bob] = [await join(), await join()];
  await ann.walk([1, 0, 0], 3000);
  bob.link.stall(10_000);
  host.timeLinks();
  await ann.walk([1, 0, 0], 8000);
  expect(of(bob).link.roundTripMs).toBeCloseTo(8000, -2);
  expect(of(bob).link.silentMs).toBeGreaterThan(8000);
  expect(of(ann).link.silentMs).toBeLessThan(100);
});

test('it has refusals by reason, nearness to limits, timers and tasks', async () => {
  const tasks = { fail: () => Promise.reject(new Error('down')), hang: () => new Promise(() => {}) };
  const { sim, host, join, of } = await start({ tasks });
  const [cheat, fair] = [await join({ clientChecks: false }), await join()];
  cheat.pose({});
  await sim.run(200);
  const { reason } = await sim.settle(cheat.right.grab('ball'));
  cheat.room.send('chat', { text: 'x'.repeat(9000) });
  cheat.pose({ left: at([4, 1, 0]) });
  for (let i = 0; i < 150; i++) sim.server.setTimer(`t${i}`, 60_000 - 100 * i);
  for (const name of Object.keys(tasks)) sim.server.startTask(name);
  await sim.run(200);
  expect([of(cheat).refusals, of(fair).refusals]).toEqual([{ [reason]: 1, PoseRefused: expect.any(Number) }, {}]);
  expect(of(cheat).limits.bytes).toBeCloseTo(0.15, 1);
  expect(of(fair).limits).toMatchObject({ bytes: 0, messages: 0, dials: expect.closeTo(0.05, 1) });
  const { timers, tasks: unfinished } = host.status()!;
  expect([timers.total, timers.first.length, timers.first[0]]).toEqual([
    150,
    100,
    { name: 't149', dueInMs: expect.closeTo(44_900, -1) },
  ]);
  expect(unfinished.first).toMatchObject([
    { name: 'fail', running: false, failures: 1, retryInMs: expect.any(Number) },
    { name: 'hang', running: true, failures: 0, retryInMs: null },
  ]);
  await sim.run(10_000);
  expect([of(cheat).limits.bytes, host.status()!.timers.first[0].dueInMs]).toEqual([0, expect.closeTo(34_900, -1)]);
});

test('an administrator who watches, reads and times links changes no outcome, and wakes nothing', async () => {
  async function play(isWatched: boolean) {
    const seen = [];
    const rules = { onRelease: (room) => void seen.push(room.spectators) };
    const { sim, host, join, watchAsAdmin } = await start({ rules });
    const ann = await join({ latencyMs: 40 });
    if (isWatched) await watchAsAdmin();
    const look = () => isWatched && [host.status(), host.timeLinks()];
    await sim.run(2000 - sim.nowMs);
    await ann.walk([0, 0, 0.01], 500, look);
    await sim.settle(ann.right.grab('card'), look);
    sim.server.objects.get('ball').move({ position: [2, 2, 0] });
    await ann.walk([1, 0, 0], 3000, look);
    await sim.settle(ann.right.release(), look);
    await sim.run(5000, look);
    // With nobody else there, a player's poses are not worth a tick.
    await ann.walk([1, 0, 0], 2000, look);
    await sim.run(5000, look);
    const poses = [...sim.server.objects.values()].map(({ position }) => [...position]);
    const { ticks, rowsWritten } = host.status()!.counters;
    return { poses, seen, ticks, rowsWritten, asleep: sim.asleep };
  }
  const alone = await play(false);
  expect(alone).toMatchObject({ seen: [0], asleep: true });
  const watched = await play(true);
  expect(watched).toEqual({ ...alone, ticks: watched.ticks });
  // Any call may find, between two ticks, that the second is no longer needed.
  expect(alone.ticks - watched.ticks).toBeOneOf([0, 1]);
});

test('an NPC with only an administrator for company stops walking, as in an empty room', async () => {
  const onArrive = (_room, { npc }) => npc.walkTo([npc.head.position[0] > 2 ? 0 : 4, 0, 3]);
  const { sim, watchAsAdmin } = await start({ rules: { onArrive }, frameHz: 10 });
  await watchAsAdmin();
  sim.server.addNpc('guard').walkTo([4, 0, 3]);
  await sim.run(70_000);
  expect(sim.asleep).toBe(true);
  await sim.watch();
  await sim.run(500);
  expect(sim.asleep).toBe(false);
});

test('an administrator is sent nothing private, watches through hibernation, and has a limit of their own', async () => {
  const { sim, host, join, watchAsAdmin } = await start();
  const heard = [];
  const admin = await watchAsAdmin({ tap: (_direction, bytes) => void heard.push(textsIn(bytes)) });
  const ann = await join({ name: 'Annabel' });
  sim.server.objects.get('card').showTo([ann.id]);
  await sim.evict();
  await sim.run(1000);
  ann.pose({});
  await sim.run(200);
  await sim.settle(ann.right.grab('card'));
  await sim.run(200);
  expect([admin.objects.get('card').heldBy, host.status()!.spectators]).toEqual([ann.id, 0]);
  expect(ann.room.objects.get('card').private).toEqual({ face: 'the ace of cups' });
  expect(heard.join()).toContain('Annabel');
  expect(heard.join() + JSON.stringify(host.status())).not.toContain('ace of cups');
  for (let i = 1; i < 8; i++) await watchAsAdmin();
  await expect(watchAsAdmin()).rejects.toMatchObject({ reason: 'RoomFull' });
  expect((await sim.watch()).status).toBe('connected');
});

test('a client that hardly reads for a second is not taken for a narrow link', async () => {
  const { sim, join, of } = await start({ frameHz: 30 });
  const [ann, bob] = [await join(), await join()];
  await ann.walk([1, 0, 0], 1000);
  // As a busy page does, it takes in a message now and then.
  bob.link.downBytesPerSecond = 30;
  await ann.walk([0.1, 0, 0], 200);
  await sim.run(1000);
  bob.link.downBytesPerSecond = Infinity;
  await ann.walk([1, 0, 0], 2000);
  expect(of(bob).link.thinned).toBe(false);
});

test('a link is shown as thinned only while it misses ticks', async () => {
  const { sim, join, of } = await start({ frameHz: 30 });
  const [ann, bob] = [await join(), await join()];
  await ann.walk([1, 0, 0], 1000);
  bob.link.downBytesPerSecond = 250;
  await ann.during(4000, () => {
    const shaken = () => at([0.25, 1.2 + 0.2 * Math.sin(sim.nowMs ** 2), -0.3 + 0.2 * Math.sin(sim.nowMs)]);
    ann.pose({ left: shaken(), right: shaken() });
  });
  expect(of(bob).link.thinned).toBe(true);
  bob.link.downBytesPerSecond = Infinity;
  await sim.run(20_000);
  expect([sim.asleep, of(bob).link.thinned]).toEqual([true, false]);
});
