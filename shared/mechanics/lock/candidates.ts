import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { LockReason } from '../../api/reasons.ts';
import type { Player, RoomObject } from '../../api/views.ts';
import { directionToLocal, type Placement, type Pose } from '../../math/pose.ts';
import { FORWARD, newVec3, RADIANS_PER_DEGREE, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import type { Scene } from '../../scene/scene.ts';
import { firstSolid, NOBODY } from '../../scene/sight.ts';
import type { SceneObject } from '../../scene/state.ts';
import type { Data } from '../../world/json.ts';
import { matchesTags } from '../../world/tags.ts';
import type { LockSettings } from './definition.ts';
import { spotsOn } from './spots.ts';

/** The soft lock moves only to a candidate that scores this much better. */
const HYSTERESIS = 0.1;
/** Something this close to the eyes is in no direction. */
const INSIDE_HEAD = 0.2;
/** A target that spreads less than this from its origin in the view is as good as a point, and far cheaper as one. */
const SMALL_DEG = 5;

/** An object or a player that might be locked. */
export interface Target {
  readonly ref: number;
  readonly view: RoomObject | Player;
  readonly object: SceneObject | null;
  readonly point: ReadonlyVec3;
  /** Where the object's shape is taken to be, if not where it is now. */
  readonly at?: Placement;
  readonly targetable: boolean;
}

export interface Seeker {
  readonly number: number;
  readonly head: Pose;
  readonly view: Player;
  /** The room's. */
  readonly data: Data;
  /** In metres and in tens of degrees, for what rounding on the wire may have changed. */
  readonly tolerance: number;
  /** The rules' veto. */
  allows?(target: Target): boolean;
  conditionThrew?(error: unknown): void;
}

export interface Candidate {
  readonly ref: number;
  readonly score: number;
  /** Where it is in the view, in radians to the right and up. */
  readonly x: number;
  readonly y: number;
}

/** A point on a target, as a seeker sees it. */
interface Spot {
  readonly point: ReadonlyVec3;
  readonly distance: number;
  readonly angleDeg: number;
}

export type Fault = Extract<LockReason, 'TargetInvalid' | 'OutOfRange' | 'OutOfSight'>;

/** Every filter but the view cone, which a held lock is free of. */
export function faultOf(scene: Scene, seeker: Seeker, target: Target): Fault | null {
  const settings = scene.world.lock as LockSettings;
  if (!isEligible(settings, seeker, target)) return 'TargetInvalid';
  const near = spotsInRange(settings, seeker, target);
  if (near.length === 0) return 'OutOfRange';
  return near.some((spot) => isInSight(scene, seeker, target, spot)) ? null : 'OutOfSight';
}

/** Null unless it can be acquired now. It is scored by its most central spot that passes every filter. */
export function candidateOf(scene: Scene, seeker: Seeker, target: Target): Candidate | null {
  const settings = scene.world.lock as LockSettings;
  const { coneDeg, distance: range, weights } = settings;
  const maxDeg = coneDeg / 2 + 10 * seeker.tolerance;
  if (vec3.distance(seeker.head.position, target.point) < INSIDE_HEAD) return null;
  const inView = spotsInRange(settings, seeker, target, maxDeg).filter(({ angleDeg }) => angleDeg <= maxDeg);
  if (inView.length === 0 || !isEligible(settings, seeker, target)) return null;
  const spot = inView.sort((a, b) => a.angleDeg - b.angleDeg).find((each) => isInSight(scene, seeker, target, each));
  if (!spot) return null;
  const { angleDeg, distance } = spot;
  const priority = target.object?.kind.target?.priority ?? 0;
  const score =
    weights.angle * (1 - angleDeg / (coneDeg / 2)) +
    weights.distance * (1 - distance / range) +
    weights.priority * priority;
  return { ref: target.ref, score, ...bearingOf(seeker.head, target.point) };
}

/** The best first. `soft` keeps its place against anything that is only a little better. */
export function poolOf(scene: Scene, seeker: Seeker, targets: Iterable<Target>, soft: number | null): Candidate[] {
  const rank = ({ ref, score }: Candidate): number => score + (ref === soft ? HYSTERESIS : 0);
  return [...targets].flatMap((target) => candidateOf(scene, seeker, target) ?? []).sort((a, b) => rank(b) - rank(a));
}

export function bearingOf(head: Pose, point: ReadonlyVec3): { x: number; y: number } {
  const [x, y, z] = viewOf(head, point);
  return { x: Math.atan2(x, -z), y: Math.atan2(y, Math.hypot(x, z)) };
}

/** The target's point, and those of its shape unless that looks small, or is wholly out of range or further round than `maxDeg`. */
function spotsInRange(settings: LockSettings, { head, tolerance }: Seeker, target: Target, maxDeg = 180): Spot[] {
  const range = settings.distance + tolerance;
  const points = [target.point];
  if (target.object) {
    const { collider } = target.object;
    const at = target.at ?? target.object;
    const radius = collider.radius * at.scale;
    const { distance, angleDeg } = spotAt(head, at.position);
    const spreadDeg = radius < distance ? Math.asin(radius / distance) / RADIANS_PER_DEGREE : 180;
    const mayPass = distance - radius <= range && angleDeg - spreadDeg <= maxDeg;
    if (mayPass && spreadDeg >= SMALL_DEG) points.push(...spotsOn(collider, at, head));
  }
  return points.map((point) => spotAt(head, point)).filter(({ distance }) => distance <= range);
}

function spotAt(head: Pose, point: ReadonlyVec3): Spot {
  const local = viewOf(head, point);
  return { point, distance: vec3.length(local), angleDeg: vec3.angle(local, FORWARD) / RADIANS_PER_DEGREE };
}

function isInSight(scene: Scene, { head }: Seeker, { object }: Target, { point }: Spot): boolean {
  return !firstSolid(scene, head.position, point, NOBODY, object);
}

function viewOf(head: Pose, point: ReadonlyVec3): Vec3 {
  return directionToLocal(newVec3(), head, vec3.subtract(newVec3(), point, head.position) as Vec3);
}

function isEligible({ tags, teamKey, targetableIf }: LockSettings, seeker: Seeker, target: Target): boolean {
  if (!target.targetable || target.view === seeker.view || (target.object && !matchesTags(target.object.kind, tags)))
    return false;
  const team = teamKey === null ? null : (seeker.view.data[teamKey] ?? null);
  if (team !== null && team === target.view.data[teamKey as string]) return false;
  try {
    for (const test of targetableIf)
      if (!test({ player: seeker.view, target: target.view, data: seeker.data })) return false;
  } catch (error) {
    seeker.conditionThrew?.(error);
    return false;
  }
  return seeker.allows?.(target) ?? true;
}
