// Figures from the simulator: the real room and the real client, on a virtual clock.
import { getHeapStatistics } from 'node:v8';
import { vec3 } from 'gl-matrix';
import { FRAME_MS } from '../../../tools/cli/bots/frames.ts';
import { motionsFor, standAt } from '../../../tools/cli/bots/motion.ts';
import { percentile } from '../../../tools/cli/bots/trail.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';
import { simulate } from '../../../tools/simulator/index.ts';
import { benchGame } from '../rooms/game.ts';
import { PLAYERS, spawnPoint, TICK_HZ } from '../rooms/layout.ts';

export const CROWD = 100;
const MOVING_OBJECTS = 100;

export async function fillRoom(motions) {
  const { world, rules } = benchGame({ players: motions.length });
  const sim = await simulate(world, { rules });
  const clients = [];
  for (const _ of motions) clients.push(await sim.join({ latencyMs: 10, jitterMs: 4 }));
  const move = (nowMs: number) => {
    for (const [i, client] of clients.entries()) {
      client.setPose(standAt(motions[i](nowMs / 1000), spawnPoint(i, clients.length)), { timeMs: nowMs });
    }
  };
  return { sim, clients, move };
}

/** What flights add to a watcher's messages: the same seconds are played with and without them. */
export async function thrown({ motions }) {
  const [THROWS, RUN_MS] = [20, 2000];
  async function watch(throwing: boolean, flightsMs: number[]) {
    const { sim, clients, move } = await fillRoom(motions(2));
    const link = sim.link(clients[0]);
    const random = seededRandom(3);
    const within = (most: number) => most * (2 * random() - 1);
    const crate = () => sim.server.objects.get('crate0');
    let bytes = 0;
    for (let i = 0; i < THROWS; i++) {
      if (throwing) crate().move({ position: [0, 1.5, 0] });
      await sim.run(FRAME_MS, move);
      const before = link.bytesDown;
      const up = 4 + within(2);
      if (throwing) crate().push({ linear: [within(6), up, within(6)], angular: [within(8), within(8), within(8)] });
      // Until it is back at the height that it left, well above anything that it could hit.
      flightsMs[i] = (2000 * up) / 9.81;
      await sim.run(flightsMs[i], move);
      bytes += link.bytesDown - before;
      await sim.run(RUN_MS - flightsMs[i], move);
    }
    sim.dispose();
    return bytes;
  }
  const flightsMs: number[] = [];
  const added = (await watch(true, flightsMs)) - (await watch(false, flightsMs));
  return { bytesPerTick: added / ((flightsMs.reduce((sum, ms) => sum + ms) * TICK_HZ) / 1000) };
}

export async function update({ seconds, motions }) {
  const { sim, clients, move } = await fillRoom(motions(PLAYERS));
  const [watcher] = clients;
  const link = sim.link(watcher);
  const heap = () => getHeapStatistics().used_heap_size;
  const frames: { ms: number; bytes: number; sent: boolean }[] = [];
  watcher.send('juggle', { count: MOVING_OBJECTS });
  sim.setFrames(watcher, false);

  function measure(work: () => void) {
    const messages = link.messagesUp;
    const before = heap();
    const startMs = performance.now();
    work();
    const ms = performance.now() - startMs;
    return { ms, bytes: heap() - before, sent: link.messagesUp > messages };
  }

  const [draw, nothing] = [() => watcher.update(), () => {}];
  await sim.run(1000 * (3 + seconds), (nowMs) => {
    move(nowMs);
    // Measuring allocates too, so an empty call is measured beside each real one.
    const [empty, frame] = [measure(nothing), measure(draw)];
    frames.push({ ...frame, bytes: frame.bytes - empty.bytes });
  });
  const moving = [...watcher.objects.values()].filter(({ position }) => position[1] > 0.2).length;
  sim.dispose();
  if (moving < 0.95 * MOVING_OBJECTS) throw new Error(`only ${moving} objects were in the air`);

  const steady = frames.slice(-Math.round((1000 * seconds) / FRAME_MS));
  const times = steady.map(({ ms }) => ms);
  // The median, because a collection inside a call makes its figure negative.
  const allocated = (sent: boolean) =>
    percentile(
      steady.filter((frame) => frame.sent === sent).map(({ bytes }) => bytes),
      0.5,
    );
  return {
    framePercent: (100 * times.reduce((sum, ms) => sum + ms)) / times.length / FRAME_MS,
    medianMs: percentile(times, 0.5),
    p99Ms: percentile(times, 0.99),
    bytesPerFrame: allocated(false),
    bytesPerSendingFrame: allocated(true),
  };
}

/** Players who have put their headsets down, so that all their poses show is tracker noise. */
export async function idle({ motions }) {
  const MINUTES = 10;
  const random = seededRandom(2);
  const resting = motions(4).map((motion) => () => {
    const body = motion(0);
    for (const pose of Object.values(body)) if (pose) pose.position[0] += 0.002 * (random() - 0.5);
    return body;
  });
  const { sim, move } = await fillRoom(resting);
  await sim.run(15_000, move);
  const before = { ...sim.totals };
  await sim.run(MINUTES * 60_000, move);
  const figures = { calls: sim.totals.calls - before.calls, rows: sim.totals.rowsWritten - before.rowsWritten };
  sim.dispose();
  return figures;
}

/** Synthetic hands never stop, so one that is drawn twice in the same place has run out of samples. */
export async function stepping({ seconds }) {
  const { sim, clients, move } = await fillRoom(motionsFor(CROWD, [], 1));
  const [watcher] = clients;
  const others = [...watcher.players.values()].filter((player) => player !== watcher.me);
  const last = others.map(() => [0, 0, 0]);
  let [drawn, stuck] = [0, 0];
  await sim.run(3000, move);
  await sim.run(1000 * Math.min(seconds, 4), (nowMs) => {
    for (const [i, { right }] of others.entries()) {
      drawn++;
      if (!right || vec3.exactEquals(right.position, last[i])) stuck++;
      else vec3.copy(last[i], right.position);
    }
    move(nowMs);
  });
  sim.dispose();
  return { stuckPercent: (100 * stuck) / drawn };
}
