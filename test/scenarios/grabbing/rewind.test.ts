import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { at, copy, enter, FLOOR, FLOOR_KIND, refused, start } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
    baton: { shape: box(0.05, 0.05, 0.05), solid: false, grab: {} },
  },
  objects: { floor: FLOOR, baton: { kind: 'baton', position: [-1, 1.2, -0.5] } },
  limits: { rayReach: 0 },
});

/** Reaches for a falling ball on the frame on which it is drawn at the hand. */
async function catchBall(roundTripMs: number, jitterMs: number, seed: number) {
  const sim = await start(world, { seed });
  const ann = await enter(sim, { latencyMs: roundTripMs / 2, jitterMs });
  await sim.run(7 * seed);
  const { id } = sim.server.spawn('ball', { position: [0, 4, -0.5] });
  let answer: ReturnType<typeof ann.right.grab> | undefined;
  await sim.run(2500, () => {
    const seen = ann.room.objects.get(id)?.position;
    if (answer || !seen || seen[1] > 1.6) return;
    ann.pose({ right: at(seen) });
    answer = ann.right.grab(id);
  });
  return answer;
}

test.each([0, 10, 40])('a falling ball is caught at a 400 ms round trip with %i ms of jitter', async (jitterMs) => {
  for (let seed = 1; seed <= 8; seed++) expect(await catchBall(400, jitterMs, seed)).toMatchObject({ ok: true });
});

test('a view that is older than the limit is not believed', async () => {
  expect(await catchBall(700, 0, 1)).toEqual(refused('NotReachable'));
});

/** Reaches for where the client drew an offered baton `agoMs` before, as it is carried past. */
async function takeBaton(roundTripMs: number, agoMs: number) {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 20 });
  const bob = await enter(sim, { latencyMs: roundTripMs / 2, jitterMs: 10, clientChecks: false });
  await ann.take('baton');
  await sim.settle(ann.right.offer());
  let seen: { place: number[]; atMs: number } | undefined;
  let answer: ReturnType<typeof bob.right.grab> | undefined;
  await ann.walk([4, 0, 0], 2000, () => {
    const place = copy(bob.room.objects.get('baton').position);
    if (place[0] >= 0) seen ??= { place, atMs: sim.nowMs };
    if (answer || !seen || sim.nowMs < seen.atMs + agoMs) return;
    bob.pose({ right: at(seen.place) });
    answer = bob.right.grab('baton');
  });
  return sim.settle(answer);
}

test('what is carried past can be taken at a 400 ms round trip', async () => {
  expect(await takeBaton(400, 0)).toMatchObject({ ok: true });
});

test('a quick link does not get the whole rewind for what is carried', async () => {
  expect(await takeBaton(20, 500)).toEqual(refused('NotReachable'));
});
