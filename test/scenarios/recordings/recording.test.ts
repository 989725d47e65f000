import { box, defineWorld } from 'handhold';
import { hostRoom } from 'handhold/local';
import { replayRoom } from 'handhold/replay';
import { expect, onTestFinished, test } from 'vitest';
import { Host } from '../../../worker/local/host.ts';
import { loadRapier } from '../../../worker/local/rapier.ts';
import { expectErrors } from '../../support/room-errors.ts';
import { textsIn } from '../private/wiretap.ts';
import { world } from '../spectators/theatre.ts';
import { enter, start } from '../support.ts';
import { expectSight, kindsOf, paused, rolling, sight, wave } from './studio.ts';

test('players are told of a recording, late and after a sleep too, and one who is alone streams in full', async () => {
  const sim = await start(world);
  const ann = await enter(sim);
  const sentInWave = async () => {
    const before = ann.link.messagesUp;
    await wave(ann, 2000);
    return ann.link.messagesUp - before;
  };
  expect([ann.room.recording, sim.server.recording]).toEqual([false, null]);
  expect(await sentInWave()).toBeLessThan(10);
  const id = sim.server.startRecording();
  expect(id).toMatch(/^[0-9a-f]{32}$/);
  expect(sim.server.startRecording()).toBe(id);
  expect(await sentInWave()).toBeGreaterThan(55);
  await sim.evict();
  const bob = await enter(sim);
  expect([ann.room.recording, bob.room.recording, sim.server.recording]).toEqual([true, true, id]);
  expect(sim.server.spectators).toBe(0);
  sim.server.stopRecording();
  await sim.run(100);
  expect([ann.room.recording, bob.room.recording, sim.server.recording]).toEqual([false, false, null]);
  const replay = await sim.replay(id);
  const bytes = (await replay.file()).length;
  expect(await sim.recordings()).toEqual([
    { id, startedAt: expect.any(Number), durationMs: replay.durationMs, bytes, live: false },
  ]);
});

test('a sleep costs nothing, leaves no gap, and needs no new snapshot', async () => {
  const { sim, ann, id, timeMs } = await rolling();
  await wave(ann, 1000);
  await sim.run(4000);
  await sim.evict();
  const cost = () => ({ ...sim.totals, objects: sim.bucket.objects.size });
  const before = cost();
  sim.setFrames(ann.room, false);
  await sim.run(100_000);
  expect(cost()).toEqual(before);
  sim.setFrames(ann.room, true);
  await ann.take('skull');
  await ann.move('right', [0.4, 1.4, -0.3], 500);
  await sim.run(1000);
  const seen = sight(sim.server);
  sim.server.stopRecording();
  const lengthMs = timeMs();
  const replay = await paused(sim, id);
  expect(kindsOf(sim.bucket.objects.keys()).filter((kind) => kind === 'start')).toHaveLength(1);
  expect(replay.gaps).toEqual([]);
  expect(replay.durationMs).toBeCloseTo(lengthMs, -1);
  await replay.seek(Infinity);
  expectSight(replay, seen);
});

test('a room that wakes ten times a second writes an object only every two', async () => {
  const { sim } = await rolling();
  for (let act = 0; act < 100; act++) {
    sim.server.setData({ act });
    await sim.run(100);
  }
  await sim.run(3000);
  expect(sim.asleep).toBe(true);
  expect(kindsOf(sim.bucket.objects.keys()).length).toBeLessThanOrEqual(8);
});

test.each([700, 7900, 12_000, 16_050])(
  'a crash %i ms in loses under 10 s, marks the gap and repeats no number',
  async (ms) => {
    const { sim, ann, id, timeMs } = await rolling();
    await wave(ann, ms);
    const crashMs = timeMs();
    await sim.crash();
    await wave(ann, 3000);
    await sim.run(1000);
    const seen = sight(sim.server);
    sim.server.stopRecording();
    const replay = await paused(sim, id);
    expect(replay.gaps).toHaveLength(1);
    expect(crashMs - replay.gaps[0].fromMs).toBeLessThan(10_000);
    expect(replay.gaps[0].toMs).toBeGreaterThanOrEqual(crashMs - 1);
    const numbers = [...sim.bucket.objects.keys()].flatMap((key) => /\/(\d{5})_/.exec(key)?.[1] ?? []);
    expect(new Set(numbers).size).toBe(numbers.length);
    await replay.seek(Infinity);
    expectSight(replay, seen);
  },
);

test('a crash before anything is stored, or before the end is, still gives a whole recording', async () => {
  const { sim, ann, id } = await rolling();
  sim.bucket.down = true;
  await wave(ann, 500);
  await sim.crash();
  sim.bucket.down = false;
  await wave(ann, 3000);
  sim.bucket.down = true;
  sim.server.stopRecording();
  await sim.run(100);
  await sim.crash();
  sim.bucket.down = false;
  await sim.run(3000);
  expect(await sim.recordings()).toMatchObject([{ id, live: false }]);
  const replay = await sim.replay(id);
  expect([replay.live, replay.error, replay.gaps.length, replay.players.size]).toEqual([false, null, 2, 1]);
});

test('a short outage of the bucket loses nothing, and a resting room soon stops trying', async () => {
  const sim = await start(world, { frameHz: 30, rules: { onJoin: (room) => room.startRecording() } });
  sim.bucket.down = true;
  const ann = await enter(sim);
  await wave(ann, 9000);
  sim.setFrames(ann.room, false);
  await sim.run(30_000);
  const { calls } = sim.totals;
  await sim.run(30_000);
  expect(sim.totals.calls).toBe(calls);
  expect(sim.logs.filter(({ event }) => event === 'recordingDelayed')).toHaveLength(1);
  sim.bucket.down = false;
  const id = sim.server.recording;
  sim.server.stopRecording();
  expect((await sim.replay(id)).gaps).toEqual([]);
});

test.each([{ down: true }, { latencyMs: 1e9 }])(
  'with a bucket of %o, play goes on and memory is bounded',
  async (fault) => {
    const { sim, ann, id } = await rolling();
    await sim.run(500);
    Object.assign(sim.bucket, fault);
    ann.room.leave();
    const line = 'x'.repeat(4000);
    await sim.run(10_000, () => {
      for (let i = 0; i < 10; i++) sim.server.broadcast('cue', { line });
      sim.server.stayAwake(100);
    });
    expect(await (await enter(sim)).take('skull')).toMatchObject({ ok: true });
    expect(sim.logs.filter(({ event }) => event === 'recordingGap')).toHaveLength(1);
    Object.assign(sim.bucket, { down: false, latencyMs: 50 });
    await sim.run(35_000);
    const seen = sight(sim.server);
    sim.server.stopRecording();
    const replay = await paused(sim, id);
    // Of the 12 MB that were sent.
    expect((await replay.file()).length).toBeLessThan(6.5 * 2 ** 20);
    expect(replay.gaps).toHaveLength(1);
    await replay.seek(Infinity);
    expectSight(replay, seen);
  },
);

test('a rule that throws neither starts a recording nor stops one', async () => {
  expectErrors('ruleFailed');
  const failing = (act) => (room) => {
    act(room);
    throw new Error('no');
  };
  const ended: unknown[] = [];
  const calls = {
    start: failing((room) => room.startRecording()),
    swap: failing((room) => [room.stopRecording(), room.startRecording()]),
  };
  const sim = await start(world, { rules: { calls, onRecordingEnd: (_room, event) => ended.push(event) } });
  const ann = await enter(sim);
  await expect(sim.call('start')).rejects.toThrow('no');
  await sim.run(500);
  expect([sim.server.recording, ann.room.recording, sim.bucket.objects.size]).toEqual([null, false, 0]);
  const id = sim.server.startRecording();
  await expect(sim.call('swap')).rejects.toThrow('no');
  await sim.run(500);
  expect([sim.server.recording, ann.room.recording, ended]).toEqual([id, true, []]);
  expect(await sim.recordings()).toMatchObject([{ id, live: true }]);
});

test('one rule can end a round, reset the room and record the next', async () => {
  const { sim, id } = await rolling();
  const { server } = sim;
  server.spawn('prop', { position: [0, 1, -1] });
  await sim.run(500);
  sim.server.stopRecording();
  const [next] = [sim.server.startRecording(), sim.server.reset()];
  await sim.run(2500);
  const [first, second] = [await paused(sim, id), await paused(sim, next)];
  for (const replay of [first, second]) await replay.seek(Infinity);
  expect([first.live, first.objects.size, second.live, second.objects.size]).toEqual([false, 4, true, 3]);
});

test.each([
  ['TooLong', { maxDurationMs: 3000 }],
  ['TooLarge', { maxBytes: 3000 }],
])('a limit ends a recording as %s, with a log line and a rule', async (reason, limits) => {
  const ended: unknown[] = [];
  const { sim, ann, id } = await rolling({ rules: { onRecordingEnd: (_room, event) => ended.push(event) } }, limits);
  await wave(ann, 18_000);
  expect(ended).toEqual([{ id, reason }]);
  expect(sim.logs).toContainEqual({ level: 'warn', event: 'recordingEnded', reason });
  expect(ann.room.recording).toBe(false);
  const [{ live, durationMs }] = await sim.recordings();
  expect(live).toBe(false);
  expect(durationMs).toBeLessThanOrEqual(reason === 'TooLong' ? 3000 : 17_000);
});

test('a room that sleeps past the limit on length records nothing of its next visit', async () => {
  const { sim, ann, id } = await rolling({}, { maxDurationMs: 10_000 });
  ann.room.leave();
  await sim.evict();
  await sim.run(20_000);
  await enter(sim, { name: 'Bob' });
  const replay = await paused(sim, id);
  await replay.seek(Infinity);
  expect([replay.durationMs, replay.live, replay.players.size, replay.gaps]).toEqual([10_000, false, 0, []]);
});

test('bad limits, and too many recordings that the bucket lacks, are refused by name', async () => {
  const { sim } = await rolling();
  expect(() => sim.server.startRecording({ maxBytes: 2 ** 40 })).toThrow('startRecording.maxBytes');
  const cycle = () => {
    for (let i = 0; i < 9; i++) [sim.server.stopRecording(), sim.server.startRecording()];
  };
  expect(cycle).toThrow('8 earlier recordings are still on their way');
  expect(await sim.recordings()).toHaveLength(8);
});

test('it holds no private data, secret, token, account, message to one player or code', async () => {
  const secretive = defineWorld({
    kinds: {
      card: { shape: box(0.1, 0.1, 0.1), grab: {}, private: { face: '' }, showToHolder: true },
      safe: { shape: box(1, 1, 1), use: { state: 'shut', usableIf: [({ data }) => data.word === 'HIDDEN code'] } },
    },
    objects: { card: { kind: 'card', position: [0.25, 1.2, -0.4] } },
    playerPrivate: { role: 'HIDDEN first role' },
    messages: { toClient: { cue: { line: 'string' } } },
  });
  const sim = await start(secretive);
  const id = sim.server.startRecording();
  const ann = await enter(sim, { ticket: { account: 'HIDDEN account' } });
  sim.server.objects.get('card').setPrivate({ face: 'HIDDEN face' });
  sim.server.setSecret('key', 'HIDDEN secret');
  ann.onServer.setPrivate({ role: 'HIDDEN role' });
  ann.onServer.send('cue', { line: 'HIDDEN whisper' });
  sim.server.broadcast('cue', { line: 'for everyone' });
  await ann.take('card');
  await wave(ann, 9000);
  expect(ann.room.objects.get('card').private).toEqual({ face: 'HIDDEN face' });
  sim.server.stopRecording();
  const text = textsIn(await (await sim.replay(id)).file());
  expect(kindsOf(sim.bucket.objects.keys())).toContain('key');
  expect(text).toContain('for everyone');
  expect(text).not.toContain('HIDDEN');
  expect(text).not.toContain(ann.room.resumeToken);
});

test("a copy of a room's rows does not go on with its recording", async () => {
  const { sim } = await rolling();
  await sim.run(500);
  for (const options of [{ storage: [...sim.storage] }, { storage: sim.storage, roomName: 'copy' }]) {
    const copy = await start(world, options);
    await enter(copy);
    expect([copy.server.recording, copy.bucket.objects.size]).toEqual([null, 0]);
  }
});

test('a simulated deploy goes on with the recording, and leaves the old bucket alone', async () => {
  const { sim, id } = await rolling();
  sim.server.setData({ act: 2 });
  await sim.run(12_000);
  const keys = [...sim.bucket.objects.keys()];
  const next = await start(world, { storage: sim.storage, frameHz: 30 });
  await enter(next);
  expect(next.server.recording).toBe(id);
  next.server.setData({ act: 3 });
  next.server.stopRecording();
  expect(next.server.startRecording()).not.toBe(id);
  const replay = await paused(next, id);
  await replay.seek(1000);
  expect(replay.data.act).toBe(2);
  await replay.seek(Infinity);
  expect([replay.data.act, replay.live, replay.error, replay.gaps]).toEqual([3, false, null, []]);
  expect([...sim.bucket.objects.keys()]).toEqual(keys);
});

test('a local room records, lists, deletes, and plays after it has been left', async () => {
  const room = await hostRoom(world, { name: 'Ann', roomName: '../a b' });
  onTestFinished(room.leave);
  const dropped = room.server.startRecording();
  expect(await room.recordings()).toMatchObject([{ id: dropped, live: true }]);
  expect(room.recording).toBe(true);
  expect([await room.deleteRecording(dropped), await room.deleteRecording(dropped)]).toEqual([true, false]);
  expect([room.recording, await room.recordings()]).toEqual([false, []]);
  const id = room.server.startRecording();
  await room.recordings();
  room.server.setData({ act: 2 });
  room.leave();
  const replay = await replayRoom(await (await room.replay(id)).file(), { world });
  await replay.seek(Infinity);
  expect([replay.data.act, replay.live, replay.error]).toEqual([2, false, null]);
  expect(await room.recordings()).toMatchObject([{ id, live: false }]);
});

const cards = defineWorld({
  kinds: { card: { shape: box(0.1, 0.1, 0.1), private: { face: '' } } },
  objects: { card: { kind: 'card', position: [0, 1, -3] } },
  data: { score: 0 },
  messages: { toClient: { cue: { line: 'string' } } },
});

test.each(['earlier', 'in the same rule'])(
  'a recording begun %s ends at the call, and the next begins there',
  async (when) => {
    function nextRound(room) {
      const card = room.objects.get('card');
      const first = room.startRecording();
      room.setData({ score: 99 });
      card.setPrivate({ face: 'old card' });
      card.showTo('everyone');
      room.broadcast('cue', { line: 'game over' });
      room.stopRecording();
      room.broadcast('cue', { line: 'interval' });
      room.reset();
      room.setData({ score: 1 });
      card.setPrivate({ face: 'new card' });
      card.showTo('everyone');
      const second = room.startRecording();
      room.broadcast('cue', { line: 'new game' });
      return [first, second];
    }
    const sim = await start(cards, { frameHz: 30, rules: { calls: { nextRound } } });
    const ann = await enter(sim);
    if (when === 'earlier') sim.server.startRecording();
    await sim.run(3000);
    const ends: unknown[] = [];
    for (const id of (await sim.call('nextRound')) as string[]) {
      const replay = await paused(sim, id);
      await replay.seek(Infinity);
      const text = textsIn(await replay.file());
      const held = ['old card', 'game over', 'interval', 'new card', 'new game'].filter((word) => text.includes(word));
      ends.push([replay.data.score, replay.objects.get('card').private.face, replay.error, held]);
    }
    expect(ends).toEqual([
      [99, 'old card', null, ['old card', 'game over']],
      [1, 'new card', null, ['new card', 'new game']],
    ]);
    expect(ann.room.data.score).toBe(1);
  },
);

test('calls made together on sim.server are sent together, as those of a rule are', async () => {
  const sim = await start(cards);
  sim.server.objects.get('card').setPrivate({ face: 'old card' });
  const id = sim.server.startRecording();
  await sim.run(500);
  sim.server.objects.get('card').showTo('everyone');
  sim.server.objects.get('card').setPrivate({ face: 'new card' });
  sim.server.stopRecording();
  const text = textsIn(await (await sim.replay(id)).file());
  expect([text.includes('old card'), text.includes('new card')]).toEqual([false, true]);
});

test.each([
  ['a sleep', 0, false],
  ['a sleep, with the bucket down', 0, true],
  ['a quiet spell awake', 40_000, false],
])('a crash after %s does not count that as lost', async (_name, awakeMs, down) => {
  const sim = await start(cards, { frameHz: 5 });
  const id = sim.server.startRecording();
  const startMs = sim.nowMs;
  if (awakeMs) sim.server.stayAwake(awakeMs);
  await sim.run(30_000);
  if (!awakeMs) await sim.evict();
  const wokeMs = sim.nowMs - startMs;
  sim.bucket.down = down;
  sim.server.stayAwake(9000);
  await sim.run(down ? 8500 : 1500, (score) => sim.server.setData({ score }));
  await sim.crash();
  sim.bucket.down = false;
  sim.server.setData({ score: -1 });
  await sim.run(500);
  sim.server.stopRecording();
  const replay = await replayRoom(await (await sim.replay(id)).file(), { world: cards });
  await replay.seek(Infinity);
  expect([replay.gaps.length, replay.data.score, replay.error]).toEqual([1, -1, null]);
  expect(replay.gaps[0].fromMs).toBeGreaterThanOrEqual(wokeMs - 1);
  expect(replay.gaps[0].fromMs).toBeLessThanOrEqual(wokeMs + 201);
});

test('with no bucket, startRecording in a rule says which binding is missing', async () => {
  const never = () => () => {};
  const host = new Host({
    world: cards,
    rules: { calls: { record: (room) => room.startRecording() } },
    rapier: await loadRapier(),
    rows: new Map(),
    clock: { now: () => 0, setTimer: never },
    ...{ timeOfDay: () => 0, setAlarm: never, random: () => 0.5, log() {}, dispatch: (handler) => handler() },
  });
  await expect(host.call('record')).rejects.toThrow(/startRecording: .* bound to the Worker as RECORDINGS/);
  expect(host.open().recording).toBeNull();
  host.evict();
});
