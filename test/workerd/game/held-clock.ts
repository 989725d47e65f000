import { Room as PlainRoom } from './worker.ts';

export { Directory, default } from './worker.ts';

// The test game on the clock of Cloudflare's network, which never passes a pending timer. Local workerd's does.
const real = { now: Date.now, setTimeout: setTimeout.bind(globalThis), clearTimeout: clearTimeout.bind(globalThis) };
const dueTimes = new Map<number, number>();
Date.now = () => Math.min(real.now(), ...dueTimes.values());
globalThis.setTimeout = (run, delayMs = 0) => {
  const dueMs = Date.now() + delayMs;
  const timer = real.setTimeout(() => {
    run();
    dueTimes.delete(timer);
  }, dueMs - real.now());
  dueTimes.set(timer, dueMs);
  return timer;
};
globalThis.clearTimeout = (timer) => {
  dueTimes.delete(timer);
  real.clearTimeout(timer);
};

export class Room extends PlainRoom {
  /** Each dial after the first stalls the room. */
  fetch(request) {
    const stallMs = this.ctx.getWebSockets().length > 0 ? 1500 : 0;
    for (const untilMs = real.now() + stallMs; real.now() < untilMs; );
    return super.fetch(request);
  }
}
