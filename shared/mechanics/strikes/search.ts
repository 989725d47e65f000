import { vec3 } from 'gl-matrix';
import type { Pose } from '../../math/pose.ts';
import { newVec3, ORIGIN } from '../../math/vectors.ts';
import type { Requests } from '../../mechanic.ts';
import { hasParent } from '../../scene/mounts.ts';
import { isHeld, type SceneObject, type SceneSource } from '../../scene/state.ts';
import { asSent, type BallState, canFly, copyState } from './contact.ts';
import { canHit } from './definition.ts';
import type { Path } from './path.ts';
import { moment } from './schema.ts';
import { findContact, SAME_CONTACT_MS } from './swing.ts';

/** The stretch of a flight that one frame shows. */
export interface Stretch<Item extends SceneObject> {
  readonly number: number;
  readonly path: Path<Item>;
  /** The bat that began the flight. */
  readonly bat: Item | null;
  readonly fromMs: number;
  readonly toMs: number;
}

const state: BallState = { position: newVec3(), linear: newVec3(), angular: newVec3() };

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
 * The strike, if any, of a source's bat that has come from `from` in this frame. A ball with no stretch is at rest.
 * `seen` is the ball at the contact.
 */
export function findStrike<Item extends SceneObject>(
  source: SceneSource,
  from: Pose,
  frameMs: number,
  ball: Item,
  stretch: Stretch<Item> | null,
): { readonly request: Requests['strike']; readonly seen: BallState } | null {
  const bat = source.held;
  if (!bat || !canHit(bat.kind, ball.kind) || isHeld(ball) || hasParent(ball.mount) || !canFly(ball)) return null;
  const { fromMs = 0, toMs = 0, path } = stretch ?? {};
  const earliestMs = stretch?.bat === bat ? SAME_CONTACT_MS : 0;
  if (toMs < earliestMs) return null;
  const ageAt = (share: number): number => fromMs + (toMs - fromMs) * share;
  const ballAt = (ageMs: number): BallState =>
    path?.read(state, ageMs) ?? copyState({ position: ball.position, linear: ORIGIN, angular: ORIGIN });
  // A bounce on the way only slows it.
  const fastest = Math.max(vec3.length(ballAt(fromMs).linear), vec3.length(ballAt(toMs).linear));
  const travel = (fastest * (toMs - fromMs)) / 1000;
  const firstShare = fromMs < earliestMs ? (earliestMs - fromMs) / (toMs - fromMs) : 0;
  const contact = findContact(bat, from, frameMs, ball, (share) => ballAt(ageAt(share)).position, travel, firstShare);
  if (!contact) return null;
  const { share, swing, agoMs } = contact;
  const ageMs = asSent(moment, Math.max(earliestMs, ageAt(share)));
  return {
    request: { source: source.index, object: ball.index, flight: stretch?.number ?? null, ageMs, swing, agoMs },
    seen: copyState(ballAt(ageMs)),
  };
}
