import { setTimeout as sleep } from 'node:timers/promises';

export const MAX_WARM_UP_SECONDS = 30;
/** Pose rates have settled after one step, which is enough for a figure that is not a time. */
export const STEP_SECONDS = 3;
/** A compiler works in bursts, so each of the two spans that are compared is this many steps. */
const SPAN = 2;
const MAX_FALL = 0.05;

/** Waits until a server's use of CPU has stopped falling, or for `mostSeconds`. Returns how long that took. */
export async function warmUp(
  cpuSeconds: () => number,
  mostSeconds = MAX_WARM_UP_SECONDS,
  wait: (ms: number) => unknown = sleep,
): Promise<number> {
  const readings = [cpuSeconds()];
  const usedIn = (spansAgo: number) => readings.at(-1 - SPAN * spansAgo) - readings.at(-1 - SPAN * (spansAgo + 1));
  const isSteady = () => readings.length > 2 * SPAN && usedIn(0) >= (1 - MAX_FALL) * usedIn(1);
  let seconds = 0;
  for (; seconds < mostSeconds && !isSteady(); seconds += STEP_SECONDS) {
    await wait(1000 * STEP_SECONDS);
    readings.push(cpuSeconds());
  }
  return seconds;
}
