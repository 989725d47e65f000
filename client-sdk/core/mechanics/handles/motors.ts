import { clamp } from '../../../../shared/math/vectors.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Client } from '../../core.ts';

/** The share of real time by which a motor may run slow or fast. It keeps up with any gradual change of the playout. */
const MAX_SLEW = 0.25;
/** A larger step is a clock that has been set. */
const MAX_STEP_MS = 500;
const SILENCE_MS = 2000;

/** The room time at which motors are drawn: that of the loose things, but without the steps that it takes after a pause. */
export function motorClock(client: Client): () => number {
  const { playout, roomClock } = client;
  let offsetMs = Number.NaN;
  let readMs = client.nowMs;
  let heardMs = client.roomHeardMs;
  return () => {
    const { nowMs, roomMs, roomHeardMs } = client;
    // The two clocks drift apart in a silence, and what ends one need not be a tick.
    if (roomHeardMs - heardMs > SILENCE_MS && client.online) playout.observe(roomMs, TICK_MS, roomHeardMs);
    heardMs = roomHeardMs;
    // The last frames before a silence may have been held up, and no more will come to show it.
    if (nowMs - roomHeardMs > SILENCE_MS) {
      const { roundTripMs } = client.sender.cadence;
      const arrivingMs = roomClock.read(nowMs, roundTripMs) - roundTripMs / 2 - roomClock.baseMs;
      if (arrivingMs - playout.timeMs > MAX_STEP_MS) playout.observe(arrivingMs, TICK_MS, nowMs);
    }
    const wantedMs = nowMs - roomClock.baseMs - playout.timeMs;
    const stepMs = wantedMs - offsetMs;
    const mostMs = MAX_SLEW * (nowMs - readMs);
    offsetMs = Math.abs(stepMs) < MAX_STEP_MS ? offsetMs + clamp(stepMs, -mostMs, mostMs) : wantedMs;
    readMs = nowMs;
    return Number.isFinite(offsetMs) ? nowMs - offsetMs : 0;
  };
}
