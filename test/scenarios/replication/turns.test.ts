import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { at, copy, distance, enter, expectNear, FLOOR, FLOOR_KIND, start } from '../support.ts';

const drifting = { mass: 1, gravityScale: 0, damping: 0.05 };
const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    mote: { shape: box(0.1, 0.1, 0.1), body: drifting, grab: {} },
    ball: { shape: sphere(0.05), body: drifting, tags: ['ball'] },
    bat: { shape: box(0.1, 0.1, 0.5), grab: {}, strike: { hits: ['ball'] } },
  },
  objects: { floor: FLOOR },
});

/** Motes drift along X at 1 m/s, far from Ann. */
async function swarm(count) {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 20 });
  const drift = (kind, position, linear = [1, 0, 0]) => {
    const object = sim.server.spawn(kind, { position });
    object.push({ linear });
    return object;
  };
  const motes = Array.from({ length: count }, (_, i) =>
    drift('mote', [0, 1 + Math.floor(i / 20) / 2, 8 + (i % 20) / 2]),
  );
  const behind = (object, room = ann.room) => distance(room.objects.get(object.id).position, object.position);
  return { sim, ann, motes, drift, behind };
}

test('past 100 moving bodies the far ones take turns, and are drawn late but without a stall', async () => {
  const rates = [];
  for (const count of [100, 400]) {
    const { sim, ann, motes, behind } = await swarm(count);
    await sim.run(1000);
    const before = ann.link.bytesDown;
    const xs = [];
    await sim.run(1000, () => xs.push(ann.room.objects.get(motes[7].id).position[0]));
    rates.push(ann.link.bytesDown - before);
    const speeds = xs.slice(1).map((x, i) => (x - xs[i]) * xs.length);
    expect(Math.min(...speeds)).toBeGreaterThan(0.8);
    expect(Math.max(...speeds)).toBeLessThan(1.2);
    expect(Math.max(...motes.map((mote) => behind(mote)))).toBeLessThan(count > 100 ? 0.25 : 0.1);
  }
  expect(rates[1]).toBeLessThan(1.6 * rates[0]);
});

test('what is near, strikable or just thrown keeps the full rate', async () => {
  const { sim, ann, motes, drift, behind } = await swarm(400);
  const thrown = sim.server.spawn('mote', { position: [0.25, 1.2, -0.4] });
  await sim.run(200);
  await ann.take(thrown.id);
  void ann.right.release({ linear: [0, 0, -2] });
  const [near, ball] = [drift('mote', [-1.5, 1.6, 0.5]), drift('ball', [0, 1, -20])];
  await sim.run(2000);
  expect(behind(motes[0])).toBeGreaterThan(0.15);
  expect(distance(thrown.position, ann.where('head'))).toBeGreaterThan(3);
  for (const object of [near, ball]) expect(behind(object)).toBeLessThan(0.1);
  expect(behind(thrown)).toBeLessThan(0.2);
});

test('a late player, a spectator and a slow link follow the turns, and everything ends exact', async () => {
  const { sim, ann, motes, behind } = await swarm(250);
  await sim.run(500);
  const [bob, slow] = [await enter(sim), await enter(sim)];
  const spectator = await sim.watch();
  slow.link.downBytesPerSecond = 6000;
  await sim.run(3000);
  for (const mote of motes) for (const room of [bob.room, spectator]) expect(behind(mote, room)).toBeLessThan(0.4);
  await sim.run(6000);
  for (const mote of motes) mote.push({ linear: mote.velocity.linear.map((part) => -part) });
  await sim.run(10_000);
  for (const room of [ann.room, bob.room, slow.room, spectator])
    for (const mote of motes) expect(behind(mote, room)).toBeLessThan(0.0001);
});

test('a far body is judged where its player drew it', async () => {
  const { sim, ann, drift } = await swarm(600);
  sim.server.players.get(ann.id).setLimits('right', { maxOriginDistance: 20 });
  const mote = drift('mote', [-4, 1.2, -8], [3, 0, 0]);
  await sim.run(1500);
  const drawn = copy(ann.room.objects.get(mote.id).position);
  expect(distance(drawn, mote.position)).toBeGreaterThan(0.6);
  ann.pose({ right: at(drawn) });
  expect(await sim.settle(ann.right.grab(mote.id))).toMatchObject({ ok: true });
  expectNear(mote.position, drawn, 0.15);
});
