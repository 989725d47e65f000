import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clamp, newVec3, type ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import type { BallState } from '../../../../shared/mechanics/strikes/contact.ts';
import type { Path } from '../../../../shared/mechanics/strikes/path.ts';
import type { ShownObject } from '../../state.ts';

/** How far along a flight the next bat is looked for, and in what steps. */
export const HORIZON_MS = 1500;
const STRIDE_MS = 32;
/** A ball that passes this near to a bat may be struck: it is an arm's length and a step. */
const REACH = 1.8;
/** The contact may come this much before or after the ball is nearest to where the bat is drawn. */
const EARLY_MS = 130;
const LATE_MS = 150;
/** Two bats that it passes within this time of each other are both going for it. */
const TOGETHER_MS = 200;
/** The pace changes the lag no faster than it would to be done in this time. */
const QUICKEST_MS = 40;
const MIN_PACE = 0.15;
const MAX_PACE = 1.5;
/** A lag that no bat asks for is made up over this time. */
const CATCH_UP_MS = 1000;

/** A held bat, and how far behind the room's own picture a ball must be drawn for it to be seen meeting that bat. */
export interface Receiver {
  readonly position: ReadonlyVec3;
  /** Null for this player's own bat, which needs no lag and does not mind a lead. */
  readonly lagMs: number | null;
  /** Whether its holder began the flight. */
  readonly launched: boolean;
}

const state: BallState = { position: newVec3(), linear: newVec3(), angular: newVec3() };

/**
 * How fast to draw a flight, as a share of real time. On its way to another player it is drawn slowly, so that it gets
 * there when the news of that player's strike can. On its way to this player it keeps its true speed. By `meetingMs`, the
 * age at which it comes to something that moves, it is in step with the room's picture.
 */
export function paceOf(
  path: Path<ShownObject>,
  ageMs: number,
  lagMs: number,
  receivers: readonly Receiver[],
  meetingMs: number,
): number {
  const paceTo = (dueMs: number, wantedMs: number): number => {
    const leftMs = Math.max(QUICKEST_MS, dueMs - ageMs);
    return clamp(leftMs / Math.max(leftMs + wantedMs - lagMs, 1), MIN_PACE, MAX_PACE);
  };
  if (receivers.length === 0 && lagMs >= 0 && meetingMs === Infinity) return paceTo(ageMs + CATCH_UP_MS, 0);
  const lastMs = path.reach(ageMs + HORIZON_MS);
  let next: { receiver: Receiver; ageMs: number; distance: number } | null = null;
  for (const receiver of receivers) {
    const pass = nearestPass(path, Math.max(ageMs - LATE_MS, receiver.launched ? LATE_MS : 0), lastMs, receiver);
    if (!pass) continue;
    const together = next !== null && Math.abs(pass.ageMs - next.ageMs) < TOGETHER_MS;
    if (!next || (together ? pass.distance < next.distance : pass.ageMs < next.ageMs)) next = { receiver, ...pass };
  }
  if (meetingMs < (next?.ageMs ?? Infinity)) return paceTo(meetingMs, 0);
  if (next) return paceTo(next.ageMs - EARLY_MS, next.receiver.lagMs ?? Math.min(0, lagMs));
  // Where the path ends, only the room's own picture goes on, so any lead must be gone by then.
  if (lagMs < 0) return lastMs < ageMs + HORIZON_MS ? paceTo(lastMs, 0) : 1;
  return paceTo(ageMs + CATCH_UP_MS, 0);
}

/** The first time that the ball stops getting nearer to a bat within its holder's reach. */
function nearestPass(
  path: Path<ShownObject>,
  fromMs: number,
  toMs: number,
  { position }: Receiver,
): { ageMs: number; distance: number } | null {
  let distance = vec3.distance(path.read(state, fromMs).position, position);
  let isClosing = false;
  for (let ageMs = fromMs; ageMs < toMs; ageMs += STRIDE_MS) {
    const next = vec3.distance(path.read(state, ageMs + STRIDE_MS).position, position);
    if (isClosing && next >= distance && distance < REACH) return { ageMs, distance };
    isClosing = next < distance;
    distance = next;
  }
  return isClosing && distance < REACH ? { ageMs: toMs, distance } : null;
}
