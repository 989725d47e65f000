// A thousand bodies awake at once, in the room's core.
import { loadRapier } from '../../../worker/local/rapier.ts';
import { wireCores } from '../rooms/cores.ts';
import { benchGame } from '../rooms/game.ts';
import { TICK_HZ } from '../rooms/layout.ts';

const BODIES = 1000;
const POUR_TICKS = 3 * TICK_HZ;
const TICK_MS = 1000 / TICK_HZ;

export async function bodies({ seconds, motions }) {
  const pour = (metres: number) => (room, tick) => tick % POUR_TICKS === 0 && room.send('pour', { metres });
  return {
    heap: await measure(motions, seconds, pour(6)),
    overhead: await measure(motions, 3, pour(0)),
    air: await measure(motions, seconds, (room, tick) => tick === 0 && room.send('juggle', { count: BODIES })),
  };
}

/** The first three seconds, in which the code is compiled, count for bytes and not for time. */
async function measure(motions, seconds: number, stir: (room, tick: number) => void) {
  const { core, bots, totals, run } = await wireCores(benchGame({ objects: BODIES }), motions(1));
  const steps = await timeSteps();
  const ticks: { tick: number; roomMs: number; stepsMs: number; bytes: number; awake: number }[] = [];
  try {
    for (let tick = 0; tick < (3 + seconds) * TICK_HZ; tick++) {
      const before = { ...totals, stepsMs: steps.ms };
      stir(bots[0].room, tick);
      run(TICK_MS);
      ticks.push({
        tick,
        roomMs: totals.roomMs - before.roomMs,
        stepsMs: steps.ms - before.stepsMs,
        bytes: totals.bytesDown - before.bytesDown,
        awake: steps.awake(),
      });
    }
  } finally {
    steps.stop();
    core.dispose();
  }
  const sum = (some: typeof ticks, key: keyof (typeof ticks)[0]) => some.reduce((total, tick) => total + tick[key], 0);
  const timed = ticks.slice(3 * TICK_HZ).filter(({ awake }) => awake >= 0.95 * BODIES);
  if (timed.length < TICK_HZ / 2) throw new Error(`the bodies were awake for only ${timed.length} ticks`);
  // Placing every body and starting its stream takes the first ticks of a pour, which count only towards the peak.
  const streaming = timed.filter(({ tick }) => tick % POUR_TICKS > 2);
  return {
    tickMs: sum(timed, 'roomMs') / timed.length,
    stepsMs: sum(timed, 'stepsMs') / timed.length,
    meanBytes: (sum(streaming, 'bytes') * TICK_HZ) / streaming.length,
    peakBytes: Math.max(...ticks.map((_, from) => sum(ticks.slice(from, from + TICK_HZ), 'bytes'))),
  };
}

/** Adds up the time that the room spends inside Rapier's `World.step`. */
async function timeSteps() {
  const { prototype } = (await loadRapier()).World;
  const { step } = prototype;
  let world = null;
  const timer = {
    ms: 0,
    awake(): number {
      let count = 0;
      if (world?.islands) world.forEachActiveRigidBody(() => count++);
      return count;
    },
    stop: () => Object.assign(prototype, { step }),
  };
  prototype.step = function (...args) {
    const startMs = performance.now();
    step.apply(this, args);
    timer.ms += performance.now() - startMs;
    world = this;
  };
  return timer;
}
