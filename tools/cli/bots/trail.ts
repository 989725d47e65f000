import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Pose } from '../../../shared/math/pose.ts';
import { angleBetween, RADIANS_PER_DEGREE } from '../../../shared/math/vectors.ts';
import { PARTS } from './motion.ts';

export const MAX_ERROR_MM = 1;
export const MAX_ERROR_DEG = 0.25;
/** Two seconds' worth at 30 Hz. */
const KEPT = 64;

export type SeenBody = Readonly<Record<(typeof PARTS)[number], Pose | null>>;

interface Sent {
  readonly frameMs: number;
  readonly body: SeenBody;
  readonly headX: number;
}

/** The frames that one player has lately sent, newest first. */
export class Trail {
  readonly sent: Sent[] = [];

  add(frameMs: number, body: SeenBody): void {
    if (this.sent[0]?.body === body) return;
    this.sent.unshift({ frameMs, body, headX: body.head?.position[0] ?? Number.NaN });
    this.sent.length = Math.min(this.sent.length, KEPT);
  }
}

/**
 * Finds each decoded pose among those that its player sent, which gives its age and its error.
 * Nothing is added to the messages for this, and the same method serves any protocol.
 */
export class Sightings {
  latenciesMs: number[] = [];
  count = 0;
  worstMm = 0;
  worstDeg = 0;
  /** Sightings in which a hand that was sent is not shown, or the other way round. */
  mismatched = 0;

  add(trail: Trail, seen: SeenBody, decodedMs: number): void {
    let best: { sent: Sent; mm: number; deg: number; misfit: number } | null = null;
    let fits = 0;
    const headX = seen.head?.position[0] ?? Number.NaN;
    for (const sent of trail.sent) {
      // Once a frame fits, one number rules out most of the rest.
      if (fits > 0 && 1000 * Math.abs(sent.headX - headX) > MAX_ERROR_MM) continue;
      const mm = 1000 * worst(sent.body, seen, (a, b) => vec3.distance(a.position, b.position));
      if (best && mm / MAX_ERROR_MM > Math.max(1, best.misfit)) continue;
      const deg = worst(sent.body, seen, (a, b) => angleBetween(a.rotation, b.rotation)) / RADIANS_PER_DEGREE;
      const misfit = Math.max(mm / MAX_ERROR_MM, deg / MAX_ERROR_DEG);
      if (misfit <= 1) fits++;
      if (!best || misfit < best.misfit) best = { sent, mm, deg, misfit };
    }
    if (!best) return;
    const { sent, mm, deg } = best;
    this.count++;
    this.worstMm = Math.max(this.worstMm, mm);
    this.worstDeg = Math.max(this.worstDeg, deg);
    if (!sent.body.left !== !seen.left || !sent.body.right !== !seen.right) this.mismatched++;
    // A player who keeps still sends poses that cannot be told apart, so their age is unknown.
    if (fits === 1) this.latenciesMs.push(decodedMs - sent.frameMs);
  }

  reset(): void {
    Object.assign(this, new Sightings());
  }
}

function worst(sent: SeenBody, seen: SeenBody, measure: (a: Pose, b: Pose) => number): number {
  let most = -1;
  for (const part of PARTS) if (sent[part] && seen[part]) most = Math.max(most, measure(sent[part], seen[part]));
  return most < 0 ? Infinity : most;
}

/** NaN if there are no values. */
export function percentile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(share * values.length) - 1)] ?? Number.NaN;
}
