import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, type Pose } from '../../math/pose.ts';
import { turnBetween } from '../../math/vectors.ts';
import type { Requests } from '../../mechanic.ts';
import { hasParent } from '../../scene/mounts.ts';
import { isHeld, type SceneObject, type SceneSource } from '../../scene/state.ts';
import { FRAME_TIME_SPAN } from '../../wire/downstream.ts';
import { asSent, type BallState, canFly, copyState, newState } from './contact.ts';
import { canHit } from './definition.ts';
import { moment } from './schema.ts';
import { findContact, SAME_CONTACT_MS } from './swing.ts';

/** The stretch of a ball's way that one frame shows. */
export interface Stretch {
  /** Of the flight. Without one, the ball rests or the engine moves it, and the times are the room's own. */
  readonly number: number | null;
  readonly path: Track;
  /** The bat that began the flight. */
  readonly bat: SceneObject | null;
  readonly fromMs: number;
  readonly toMs: number;
}

export interface Track {
  read(out: BallState, timeMs: number): BallState;
}

/** A velocity is measured over this long before its moment. */
const MEASURE_MS = 2;

const state = newState();

/** The way of a ball that has no flight, from its poses at each tick. */
export function trackOf(poseAt: (timeMs: number) => Pose): Track {
  return {
    read(out, timeMs): BallState {
      const before = newPose(poseAt(timeMs - MEASURE_MS));
      const { position, rotation } = poseAt(timeMs);
      vec3.copy(out.position, position);
      vec3.scale(out.linear, vec3.subtract(out.linear, position, before.position), 1000 / MEASURE_MS);
      vec3.scale(out.angular, turnBetween(out.angular, before.rotation, rotation), 1000 / MEASURE_MS);
      return out;
    },
  };
}

/** The bats that a player holds, each with the source that took it first. */
export function batsOf<Source extends SceneSource>({
  sources,
}: {
  readonly sources: readonly Source[];
}): [Source, NonNullable<Source['held']>][] {
  const bats: [Source, NonNullable<Source['held']>][] = [];
  for (const source of sources) {
    const { held } = source;
    if (held?.kind.strike && held.claim?.grips[0]?.source === source.index) bats.push([source, held]);
  }
  return bats;
}

/**
 * The strike, if any, of a source's bat that has come from `from` in this frame.
 * `seen` is the ball at the contact.
 */
export function findStrike(
  source: SceneSource,
  from: Pose,
  frameMs: number,
  ball: SceneObject,
  stretch: Stretch,
): { readonly request: Requests['strike']; readonly seen: BallState } | null {
  const bat = source.held;
  if (!bat || !canHit(bat.kind, ball.kind) || isHeld(ball) || hasParent(ball.mount) || !canFly(ball)) return null;
  const { number, fromMs, toMs, path } = stretch;
  const earliestMs = number === null ? -Infinity : stretch.bat === bat ? SAME_CONTACT_MS : 0;
  if (toMs < earliestMs) return null;
  const ageAt = (share: number): number => fromMs + (toMs - fromMs) * share;
  const ballAt = (ageMs: number): BallState => path.read(state, ageMs);
  // A bounce on the way only slows it.
  const fastest = Math.max(vec3.length(ballAt(fromMs).linear), vec3.length(ballAt(toMs).linear));
  const travel = (fastest * (toMs - fromMs)) / 1000;
  const firstShare = fromMs < earliestMs ? (earliestMs - fromMs) / (toMs - fromMs) : 0;
  const contact = findContact(bat, from, frameMs, ball, (share) => ballAt(ageAt(share)).position, travel, firstShare);
  if (!contact) return null;
  const { share, swing, agoMs } = contact;
  const contactMs = Math.max(earliestMs, ageAt(share));
  const roundsMs = number === null ? Math.floor(contactMs / FRAME_TIME_SPAN) * FRAME_TIME_SPAN : 0;
  const ageMs = asSent(moment, contactMs - roundsMs);
  return {
    request: { source: source.index, object: ball.index, flight: number, ageMs, swing, agoMs },
    seen: copyState(ballAt(roundsMs + ageMs)),
  };
}
