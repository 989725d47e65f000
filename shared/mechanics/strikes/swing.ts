import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Refusal } from '../../api/reasons.ts';
import { directionToLocal, newPlacement, type Placement, type Pose, pointToRoom } from '../../math/pose.ts';
import * as quat from '../../math/quat.ts';
import { GRAZE, SLOP, timeOfImpact } from '../../math/time-of-impact.ts';
import {
  angleBetween,
  clampLength,
  newQuat,
  newVec3,
  RADIANS_PER_DEGREE,
  type ReadonlyVec3,
  rotationFromTurn,
  turnBetween,
  type Vec3,
} from '../../math/vectors.ts';
import { MAX_SPEED, noVelocity } from '../../math/velocity.ts';
import type { Scene } from '../../scene/scene.ts';
import { isWalledOff } from '../../scene/sight.ts';
import type { Claim, Grip, SceneObject, ScenePlayer, SceneSource } from '../../scene/state.ts';
import { asSent, type BallState, bounce, copyState, gapTo, isPuck, radiusOf } from './contact.ts';
import { ballState, MAX_FRAME_MS, moment, type Swing, swing as swingCodec } from './schema.ts';

/** A bat cannot strike the flight that it has begun until it is this old. Until then it is still the same contact. */
export const SAME_CONTACT_MS = 30;
/** What the room allows for rounding, between a bat and the ball and between a swing and the poses that end it. */
const TOLERANCE = { gap: GRAZE, seconds: 0.0005, metres: 0.03, radians: 0.05 };
/** In m/s. No hand is this fast, so it is tracking that has jumped. */
const MAX_HAND_SPEED = 40;
/** A ball that would leave an upturned bat more slowly than this is being carried, which is the engine's job. */
const CARRYING_SPEED = 0.5;
/** A face is upturned if its normal rises by more than this. */
export const UPTURNED = 0.5;

/** A contact that was found in one frame. */
export interface Contact {
  /** How far through the frame. */
  readonly share: number;
  readonly swing: Swing;
  readonly agoMs: number;
}

export interface Outcome {
  /** The ball as it leaves the bat. */
  readonly state: BallState;
  /** Where they touched, and how fast they closed. */
  readonly position: Vec3;
  readonly speed: number;
  readonly isCarried: boolean;
}

const placed = newPlacement();
const normal = newVec3();
const work = newVec3();

/** Where a bat at this pose is held. A swing turns about that point, and the limits on speed apply to it. */
function handOn(bat: SceneObject, pose: Pose): Vec3 {
  const claim = bat.claim as Claim;
  const { offset } = claim.grips[0] as Grip;
  const scale = bat.scale / claim.scale;
  return pointToRoom(newVec3(), pose, directionToLocal(work, offset, offset.position), -scale);
}

/**
 * Sweeps a held bat from `from` to where it is, against a ball that `ballAt` places for each share of that frame.
 * `ballTravel` is at least how far the ball goes in it. A ball that starts out touching the bat is not met.
 */
export function findContact(
  bat: SceneObject,
  from: Pose,
  frameMs: number,
  ball: SceneObject,
  ballAt: (share: number) => ReadonlyVec3,
  ballTravel: number,
  firstShare = 0,
): Contact | null {
  const [start, end] = [handOn(bat, from), handOn(bat, bat)];
  const jumped = vec3.distance(start, end) > (MAX_HAND_SPEED * frameMs) / 1000;
  if (jumped) return findContact(bat, bat, frameMs, ball, ballAt, ballTravel, firstShare);
  const turn = turnBetween(newVec3(), from.rotation, bat.rotation);
  const length = vec3.distance(end, bat.position) + bat.collider.radius * bat.scale;
  const travel = vec3.distance(start, end) + vec3.length(turn) * length + ballTravel;

  placed.scale = bat.scale;
  let gap = Infinity;
  const gapAt = (share: number): number => {
    quat.multiply(placed.rotation, rotationFromTurn(placed.rotation, turn, share), from.rotation);
    vec3.zero(placed.position);
    const hand = handOn(bat, placed);
    vec3.subtract(placed.position, vec3.lerp(placed.position, start, end, share), hand);
    gap = gapTo(ball, ballAt(share), bat.collider, placed, travel + SLOP, normal);
    return gap;
  };
  const share = timeOfImpact(gapAt, travel, firstShare);
  // A contact at the very end of one frame is the next one's, so only a real overlap counts as an old one.
  if (share === null || (share === firstShare && gap < -SLOP)) return null;
  const linear = vec3.scale(newVec3(), vec3.subtract(work, end, start), 1000 / frameMs) as Vec3;
  const swing = asSent(swingCodec, { pose: placed, linear, angular: vec3.scale(turn, turn, 1000 / frameMs) as Vec3 });
  return { share, swing, agoMs: asSent(moment, (1 - share) * frameMs) };
}

/** Checks a contact against the player's poses and limits, and works out the bounce. `seen` is the ball just before. */
export function checkStrike(
  scene: Scene,
  player: ScenePlayer,
  source: SceneSource,
  ball: SceneObject,
  seen: BallState,
  { swing, agoMs }: Omit<Contact, 'share'>,
): Outcome | Refusal {
  const { held: bat, limits } = source;
  if (!bat || !source.valid || !(agoMs >= 0 && agoMs <= MAX_FRAME_MS)) return 'InvalidPose';
  const hand = handOn(bat, swing.pose);
  if (!leadsTo(bat, hand, swing, agoMs / 1000)) return 'InvalidPose';
  if (vec3.distance(player.head.position, hand) > limits.maxOriginDistance + TOLERANCE.metres) return 'NotReachable';

  const at: Placement = newPlacement({ ...swing.pose, scale: bat.scale });
  const tolerance = TOLERANCE.gap + vec3.length(seen.linear) * TOLERANCE.seconds;
  const gap = gapTo(ball, seen.position, bat.collider, at, tolerance, normal);
  if (Math.abs(gap) > tolerance || isOutOfSight(scene, source, bat, at, seen.position)) return 'NotReachable';

  const position = vec3.scaleAndAdd(newVec3(), seen.position, normal, -radiusOf(ball)) as Vec3;
  const { linear, angular } = noVelocity();
  clampLength(vec3.copy(linear, swing.linear) as Vec3, limits.maxThrowSpeed);
  clampLength(vec3.copy(angular, swing.angular) as Vec3, limits.maxAngularSpeedDeg * RADIANS_PER_DEGREE);
  vec3.add(linear, linear, vec3.cross(work, angular, vec3.subtract(work, position, hand)));
  const state = copyState(seen);
  const speed = bounce(ball, state, normal, bat.kind, linear);
  if (speed <= 0) return 'NotReachable';
  if (isPuck(ball)) state.angular[0] = state.angular[2] = 0;
  clampLength(state.linear, MAX_SPEED);
  const isCarried =
    normal[1] > UPTURNED && vec3.dot(vec3.subtract(work, state.linear, linear), normal) < CARRYING_SPEED;
  return { state: copyState(asSent(ballState, state)), position, speed, isCarried };
}

/** Whether the swing, carried on for this long, ends where the bat is. */
function leadsTo(bat: SceneObject, hand: ReadonlyVec3, { pose, linear, angular }: Swing, seconds: number): boolean {
  const rotation = rotationFromTurn(newQuat(), angular, seconds);
  quat.multiply(rotation, rotation, pose.rotation);
  const end = vec3.scaleAndAdd(newVec3(), hand, linear, seconds);
  return (
    vec3.length(linear) <= MAX_HAND_SPEED + 1 &&
    vec3.distance(end, handOn(bat, bat)) <= TOLERANCE.metres &&
    angleBetween(rotation, bat.rotation) <= TOLERANCE.radians
  );
}

/** The accepted hand must have a clear way to the ball: straight, or by way of the bat, as round the edge of a table. */
function isOutOfSight(scene: Scene, hand: Pose, bat: SceneObject, at: Placement, ball: ReadonlyVec3): boolean {
  if (!isWalledOff(scene, hand.position, ball, bat, null)) return false;
  const core = pointToRoom(newVec3(), at, bat.collider.core, at.scale);
  return isWalledOff(scene, hand.position, core, bat, null) || isWalledOff(scene, core, ball, bat, null);
}
