import { box, defineWorld, sphere } from 'handhold';
import { replayRoom } from 'handhold/replay';
import { expect, test } from 'vitest';
import { circle, listOf, studio, trace } from '../pens/studio.ts';
import { world } from '../spectators/theatre.ts';
import { enter, start } from '../support.ts';
import { expectSight, kindsOf, paused, rolling, sight, wave } from './studio.ts';

/** Half a minute with a spectator, in which a ball is dropped and a cue is given every five seconds. */
async function show() {
  const { sim, ann, id, timeMs } = await rolling();
  const watcher = await sim.watch();
  const samples: [number, ReturnType<typeof sight>][] = [];
  await ann.take('skull');
  for (let act = 2; act < 8; act++) {
    sim.server.setData({ act });
    sim.server.broadcast('cue', { line: `act ${act}` });
    const ball = sim.server.spawn('ball', { position: [1, 1, -1], linear: [0.5, 0, 0] }).id;
    for (const ms of [1300, 3700]) {
      await wave(ann, ms);
      samples.push([timeMs(), sight(watcher)]);
    }
    await sim.run(50);
    sim.server.objects.get(ball).destroy();
  }
  sim.server.stopRecording();
  ann.room.leave();
  return { sim, id, samples };
}

test('a replay shows what a spectator saw, played through or sought in any order', async () => {
  const { sim, id, samples } = await show();
  const replay = await sim.replay(id);
  const lines: string[] = [];
  replay.on('message', ({ payload }) => lines.push(payload.line));
  expect([replay.me, replay.world, replay.timeMs, replay.live]).toEqual([null, world, 0, false]);
  for (const [timeMs, seen] of samples) {
    await sim.run(timeMs - replay.timeMs);
    replay.update();
    expectSight(replay, seen);
  }
  await sim.run(1000);
  expect(replay.timeMs).toBe(replay.durationMs);
  expect(lines).toEqual([2, 3, 4, 5, 6, 7].map((act) => `act ${act}`));
  const skull = replay.objects.get('skull');
  for (const [timeMs, seen] of [...samples.toReversed(), ...samples]) {
    await replay.seek(timeMs);
    expectSight(replay, seen);
  }
  expect(lines).toHaveLength(6);
  expect(replay.objects.get('skull')).toBe(skull);
});

test('a seek fetches one segment, and fires only the difference', async () => {
  const { sim, id, samples } = await show();
  const replay = await paused(sim, id);
  const heard: string[] = [];
  for (const name of [
    'spawned',
    'destroyed',
    'grabbed',
    'message',
    'impact',
    'playerJoined',
    'dataChanged',
    'seeked',
  ] as const)
    replay.on(name, (event) => heard.push(`${name} ${event.object?.id ?? ''}`.trim()));
  for (const [sample, expected] of [
    [10, ['dataChanged', 'spawned #6', 'seeked']],
    [4, ['destroyed #6', 'dataChanged', 'spawned #3', 'seeked']],
  ] as const) {
    sim.bucket.reads.length = heard.length = 0;
    await replay.seek(samples[sample][0]);
    await sim.run(500);
    expect(kindsOf(sim.bucket.reads)).toEqual(['key']);
    expect(heard).toEqual(expected);
  }
  await Promise.all([replay.seek(30_000), replay.seek(100)]);
  expect(replay.timeMs).toBe(100);
});

test('speed and pause change how its time passes, and bad values are refused', async () => {
  const { sim, id } = await show();
  const replay = await sim.replay(id);
  replay.speed = 8;
  await sim.run(2000);
  const fromMs = replay.timeMs;
  await sim.run(1000);
  expect(replay.timeMs - fromMs).toBeCloseTo(8000);
  replay.paused = true;
  const [timeMs, seen] = [replay.timeMs, sight(replay)];
  await sim.run(1000);
  expect([replay.timeMs, sight(replay)]).toEqual([timeMs, seen]);
  for (const speed of [0, -1, Number.NaN, 100]) expect(() => Object.assign(replay, { speed })).toThrow('speed');
  await expect(replay.seek(Number.NaN)).rejects.toThrow('seek');
  await expect(sim.replay('0'.repeat(32))).rejects.toMatchObject({ reason: 'NotFound' });
  replay.leave();
  expect(replay.status).toBe('closed');
});

test('a live recording is followed, without sitting through a sleep twice', async () => {
  const { sim, ann, id, timeMs } = await rolling();
  const replay = await sim.replay(id);
  await wave(ann, 20_000);
  expect(replay.live).toBe(true);
  expect(timeMs() - replay.timeMs).toBeLessThan(11_000);
  await sim.run(60_000);
  sim.server.setData({ act: 2 });
  await sim.run(12_000);
  expect(replay.data.act).toBe(2);
  expect((await replayRoom(await replay.file())).error).toBeNull();
  sim.server.stopRecording();
  await sim.run(3000);
  expect(replay.live).toBe(false);
});

test('clockwork turns on through a sleep, and the clock is that of the room', async () => {
  const mill = defineWorld({
    kinds: { sail: { shape: box(1, 0.1, 0.1), handle: { type: 'wheel', axis: [0, 0, 1], motor: { speed: 0.5 } } } },
    objects: { sail: { kind: 'sail', position: [0, 3, -3] } },
  });
  const sim = await start(mill, { frameHz: 10 });
  const id = sim.server.startRecording();
  const startMs = sim.nowMs;
  const watcher = await sim.watch();
  const samples: number[][] = [];
  for (const ms of [5000, 1000, 70_000, 70_000]) {
    await sim.run(ms);
    samples.push([sim.nowMs - startMs, watcher.objects.get('sail').travel, sim.server.nowMs]);
  }
  sim.server.stopRecording();
  const replay = await paused(sim, id);
  for (const [timeMs, travel, nowMs] of [...samples, ...samples.toReversed()]) {
    await replay.seek(timeMs);
    expect(Math.abs(replay.objects.get('sail').travel - travel)).toBeLessThan(0.02);
    expect(Math.abs(replay.nowMs - nowMs)).toBeLessThan(40);
  }
});

test('it goes on across a deploy that removes a kind, and its file needs no world', async () => {
  const { sim, ann, id, timeMs } = await rolling();
  await wave(ann, 1000);
  await sim.run(4000);
  const [beforeMs, before] = [timeMs(), sight(sim.server)];
  await sim.run(100);
  const next = defineWorld({
    kinds: { orb: { shape: sphere(0.2) } },
    objects: { orb: { kind: 'orb', position: [0, 1, -2] } },
    limits: { idleTimeoutMs: 50_000 },
  });
  await sim.deploy(next);
  await enter(sim, { name: 'Bob' });
  await sim.run(1000);
  const after = sight(sim.server);
  sim.server.stopRecording();
  const replay = await sim.replay(id);
  const spawned: string[] = [];
  replay.on('spawned', ({ object }) => spawned.push(object.id));
  await sim.run(replay.durationMs + 100);
  expect([replay.world, spawned, replay.gaps]).toEqual([next, ['orb'], []]);
  expectSight(replay, after);
  const alone = await replayRoom(new Blob([await replay.file()]));
  for (const [ms, seen, { hash }] of [
    [Infinity, after, next],
    [beforeMs, before, world],
  ] as const) {
    await alone.seek(ms);
    expectSight(alone, seen);
    expect(alone.world.hash).toBe(hash);
  }
});

test('a room of 3,000 objects does not repeat its snapshot, even when it sleeps', async () => {
  const sim = await start(world, { frameHz: 30 });
  const ann = await enter(sim);
  for (let i = 0; i < 3000; i++) sim.server.spawn('prop', { position: [(i % 50) - 25, 3, i / 100] });
  await sim.run(500);
  const id = sim.server.startRecording();
  for (let visit = 0; visit < 3; visit++) {
    await wave(ann, 10_000);
    await sim.evict();
  }
  const seen = sight(sim.server);
  const replay = await paused(sim, id);
  expect(new Set(kindsOf(sim.bucket.objects.keys()).slice(2))).toEqual(new Set(['more']));
  await replay.seek(Infinity);
  expectSight(replay, seen);
});

test('strokes grow, come and go with a seek, and 2,000 of them are stored once', async () => {
  const { sim, ann } = await studio({ frameHz: 30 });
  const { server } = sim;
  for (let i = 0; i < 2000; i++)
    server.addStroke({
      color: '#000000',
      width: 0.01,
      points: [
        [i / 100, 1, 3],
        [i / 100, 2, 3],
      ],
    });
  await sim.run(200);
  const id = sim.server.startRecording();
  const startMs = sim.nowMs;
  await trace(ann, circle(0.2, 0.5), 2000);
  const drawingMs = sim.nowMs - startMs - 500;
  await wave(ann, 17_000);
  const strokes = listOf(sim.server);
  sim.server.stopRecording();
  const replay = await paused(sim, id);
  const heard: string[] = [];
  for (const name of ['drawn', 'erased'] as const) replay.on(name, () => heard.push(name));
  await replay.seek(Infinity);
  expect([strokes.length, listOf(replay)]).toEqual([2001, strokes]);
  await replay.seek(drawingMs);
  expect([replay.strokes.size, replay.liveStrokes.length, heard]).toEqual([2000, 1, ['drawn', 'erased']]);
  await replay.seek(0);
  expect(replay.liveStrokes).toEqual([]);
  expect(kindsOf(sim.bucket.objects.keys())).toEqual(['world', 'start', 'more', 'more', 'more', 'end']);
});

test('a segment that is lost from the bucket is a gap, and a damaged one ends the replay there', async () => {
  const { sim, id, samples } = await show();
  await sim.recordings();
  const keys = [...sim.bucket.objects.keys()].filter((key) => key.includes('_key_'));
  sim.bucket.objects.delete(keys[0]);
  sim.bucket.objects.get(keys.at(-1))[100] ^= 1;
  const replay = await sim.replay(id);
  const errors: string[] = [];
  replay.on('failed', ({ error }) => errors.push(error.message));
  replay.speed = 16;
  await sim.run(3000);
  expect(errors).toEqual(['Damaged: a segment does not match its checksum']);
  expect(replay.gaps).toHaveLength(1);
  expect(replay.timeMs).toBe(Number(keys.at(-1).split('_')[2]));
  await replay.seek(samples[1][0]);
  expectSight(replay, samples[1][1]);
});
