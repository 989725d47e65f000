import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { at, distance, enter, FLOOR, FLOOR_KIND, type Point, start } from '../support.ts';

const folder = process.env.HANDHOLD_MOTION;
const sports = process.env.HANDHOLD_SPORTS;
const motions = folder ? globSync('**/*.csv', { cwd: folder }).map((name) => join(folder, name)) : [];
const files = sports ? [...motions, join(sports, 'swings.csv')] : motions;

const world = defineWorld({
  kinds: { floor: FLOOR_KIND, ball: { shape: sphere(0.05), body: { mass: 0.2, gravityScale: 0 }, grab: {} } },
  objects: {
    floor: FLOOR,
    left: { kind: 'ball', position: [0, 1, -1] },
    right: { kind: 'ball', position: [1, 1, -1] },
  },
});

/** Rows of seconds, then position and rotation for the head, the left hand and the right. */
function read(file: string) {
  const rows = readFileSync(file, 'utf8').trim().split('\n').slice(1);
  return rows.map((line) => {
    const row = line.split(',').map(Number);
    const pose = (from: number) => at(row.slice(from, from + 3), row.slice(from + 3, from + 7));
    return { timeMs: 1000 * (row[0] as number), poses: { head: pose(1), left: pose(8), right: pose(15) } };
  });
}

test.skipIf(!folder)('HANDHOLD_MOTION names a folder of recordings', () => {
  expect(motions).not.toEqual([]);
});

test.for(files)(
  '%s, replayed with both hands full, is never corrected, and has no sample refused and nothing dropped',
  async (name) => {
    const frames = read(name);
    const sim = await start(world);
    const [ann, bob] = [await enter(sim, { latencyMs: 40, jitterMs: 20 }), await enter(sim)];
    const faults = [ann.log('released'), ann.log('corrected'), ann.log('rejected')];
    ann.pose(frames[0]?.poses ?? {});
    await sim.run(500);
    for (const hand of ['left', 'right'] as const) {
      sim.server.objects.get(hand)?.move({ position: ann.where(hand) });
      await sim.run(400);
      expect((await sim.settle(ann.room.hands[hand].grab(hand))).ok).toBe(true);
    }

    // A refused sample leaves the room with an old pose, so each of its poses must be one that was sent lately.
    const recent: Record<'left' | 'right', Point[]> = { left: [], right: [] };
    const startMs = sim.nowMs;
    let next = 0;
    await sim.run(frames.at(-1)?.timeMs ?? 0, (nowMs) => {
      for (const hand of ['left', 'right'] as const) {
        recent[hand] = [...recent[hand].slice(-11), ann.where(hand)];
        const accepted = ann.onServer[hand]?.position ?? [];
        expect(ann.room.hands[hand].valid).toBe(true);
        // A hand that sinks into the floor is accepted on top of it.
        const gaps = recent[hand].map((sent) =>
          distance(accepted, [sent[0], (sent[1] as number) < 0 ? 0.01 : sent[1], sent[2]] as Point),
        );
        expect(Math.min(...gaps), `${hand} at ${nowMs - startMs} ms`).toBeLessThan(0.002);
      }
      for (let frame = frames[next]; frame && frame.timeMs <= nowMs - startMs; frame = frames[++next])
        ann.pose(frame.poses, { timeMs: frame.timeMs });
    });
    expect(faults.flat()).toEqual([]);
    expect([bob.room.objects.get('left')?.heldBy, bob.room.objects.get('right')?.heldBy]).toEqual([ann.id, ann.id]);

    // The room has been checking the ground all along.
    ann.pose({ head: at([0, 4, 0]) });
    await sim.run(3000);
    expect(faults[1]).not.toEqual([]);
  },
);
