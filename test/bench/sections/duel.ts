import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_ERROR_DEG, MAX_ERROR_MM, percentile } from '../../../tools/cli/bots/trail.ts';
import { PLAYERS, TICK_HZ } from '../rooms/layout.ts';
import { snapshotBytes } from '../rooms/meter.ts';
import { Audience, overloadOf, play } from '../rooms/watch.ts';

export const PEER_FOLDER = join(import.meta.dirname, '../peer');
const OBSERVERS = 4;
const SETTLING_MS = 4000;
const TICK_TOLERANCE_HZ = 0.5;

export function installPeer() {
  if (existsSync(join(PEER_FOLDER, 'node_modules/.package-lock.json'))) return;
  console.error('Installing Colyseus into test/bench/peer.');
  execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: PEER_FOLDER, stdio: ['ignore', 2, 2] });
}

async function startSide(name: string) {
  if (name === 'peer') installPeer();
  return (await import(name === 'peer' ? '../peer/side.ts' : '../rooms/side.ts')).startSide();
}

/** One run of one side, on a server of its own. */
export async function runSide(name: string, { seconds, motions }) {
  const side = await startSide(name);
  const audience = new Audience(PLAYERS, OBSERVERS);
  const bots = [];
  try {
    for (const [i, motion] of motions(PLAYERS).entries()) {
      bots.push(await side.joinBot(i, motion, audience.listenerFor(i)));
      audience.trails.set(bots[i].id, bots[i].trail);
    }
    const { rooms, ...totals } = await play(bots, [audience], side.pid, seconds);
    await Promise.all(bots.map((bot) => bot.leave()));
    return { ...rooms[0], ...totals };
  } finally {
    await side.stop();
  }
}

/** Why a run does not count. Each test is written so that NaN fails it. */
export function faultsOf(run): string[] {
  return [
    !(Math.abs(run.tickHz - TICK_HZ) <= TICK_TOLERANCE_HZ) && `it ticked at ${run.tickHz.toFixed(1)} Hz`,
    !(run.worstMm <= MAX_ERROR_MM) && `a decoded position was off by ${run.worstMm.toFixed(2)} mm`,
    !(run.worstDeg <= MAX_ERROR_DEG) && `a decoded rotation was off by ${run.worstDeg.toFixed(3)} degrees`,
    run.mismatched > 0 && `${run.mismatched} decoded poses had lost or gained a hand`,
    !(run.poseHz >= TICK_HZ / 2) && `only ${run.poseHz.toFixed(1)} poses a second arrived for each player`,
    ...overloadOf(run),
  ].filter(Boolean);
}

/** The median of each figure, but the worst of the errors. */
export function summarise(runs: Record<string, number>[]) {
  const over = (key: string) =>
    percentile(
      runs.map((run) => run[key]),
      key.startsWith('worst') ? 1 : 0.5,
    );
  return { ...Object.fromEntries(Object.keys(runs[0]).map((key) => [key, over(key)])), runs };
}

/** What the first player into an empty room is sent, before and after every object has been moved. */
export async function snapshotsOf(name: string) {
  const side = await startSide(name);
  try {
    const untouched = await snapshotBytes(side.enter);
    const mover = await side.enter();
    mover.send('scatter', {});
    await sleep(SETTLING_MS);
    await mover.leave();
    await sleep(200);
    return { untouched, moved: await snapshotBytes(side.enter) };
  } finally {
    await side.stop();
  }
}
