import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Refusal } from '../../api/reasons.ts';
import type { ConditionContext } from '../../api/use.ts';
import type { Player } from '../../api/views.ts';
import { rayToCollider } from '../../math/collider.ts';
import { pointToLocal, pointToRoom } from '../../math/pose.ts';
import { FORWARD, newQuat, newVec3, RADIANS_PER_DEGREE, yawOf } from '../../math/vectors.ts';
import type { Measure, Scene } from '../../scene/scene.ts';
import { isWalledOff, NOBODY, newBlock } from '../../scene/sight.ts';
import { isHeld, type SceneObject, type ScenePlayer } from '../../scene/state.ts';
import type { Data } from '../../world/json.ts';
import type { Limits } from '../../world/limits.ts';
import type { Action, Side, UseSettings } from './definition.ts';
import type { UseDefaults } from './schema.ts';

export type Tolerances = Pick<
  Limits,
  'distanceToleranceScale' | 'distanceTolerance' | 'angleToleranceDeg' | 'holdToleranceMs'
>;
export const EXACT: Tolerances = {
  distanceToleranceScale: 0,
  distanceTolerance: 0,
  angleToleranceDeg: 0,
  holdToleranceMs: 0,
};

/** Who is asking, with what either side knows about them. */
export interface User {
  readonly player: ScenePlayer;
  readonly view: Player;
  /** The room's. */
  readonly data: Data;
  readonly defaults: UseDefaults;
  readonly tolerances: Tolerances;
  /** The server skips conditions that are client-only. */
  readonly isClient: boolean;
  /** An NPC skips the distance, angle and hold checks. */
  readonly isExempt: boolean;
  conditionThrew?(error: unknown): void;
}

export interface UseAttempt<Item extends SceneObject = SceneObject> {
  readonly object: Item | null;
  readonly side: number;
  readonly action: number;
  readonly sinceLastMs: number;
  /** The key is stale, or the player is in a use that they cannot end. */
  readonly busy: boolean;
  /** Null if no hold was announced. */
  readonly heldMs: number | null;
}

/** When neither the kind nor the player has one. */
const FACING_DEG = 120;
// Sides that meet exactly leave no gap between them.
const SEAM_DEG = 1e-6;
/** Nearer than this on the level, a point is in every direction. */
const OVERHEAD = 0.05;

const point = newVec3();
const work = newVec3();
const yaw = newQuat();
const block = newBlock();

/** Usable kinds, by how far away they can be used. */
export const byUseRange: Measure = ({ use }) => use && { size: Math.hypot(...use.point), margin: use.distance };

/** Gives the first reason that applies. The order is part of the API. */
export function checkUse(scene: Scene, user: User, attempt: UseAttempt): Refusal | null {
  const { object } = attempt;
  const { player, tolerances } = user;
  const { limits } = scene.world;
  const lenient = !user.isClient && !limits.serverValidation;
  if (!lenient && attempt.sinceLastMs < limits.minActionIntervalMs) return 'Cooldown';
  if (!object) return 'ObjectInvalid';
  const use = object.kind.use;
  if (!use) return 'NotUsable';
  const side = use.sides[attempt.side];
  if (!side) return 'BadSide';
  const action = side.actions[attempt.action];
  if (!action) return 'NoActionForState';
  if (!lenient && !object.usable) return 'NotUsable';
  if (attempt.busy || (object.claim && object.claim.player !== player.number)) return 'Occupied';
  if (lenient) return null;
  if (action.name !== object.state) return 'NoActionForState';
  if (!user.isExempt) {
    if (!isOnSide(player, object, side, tolerances)) return 'BadSide';
    if (!isInRange(player, object, use, tolerances)) return 'OutOfRange';
    if (!isFacing(user, object, use, tolerances)) return 'BadAngle';
  }
  if (!isInSight(scene, player, object, use)) return 'ConditionFailed';
  const meets = (index: number): boolean =>
    passes(user, object, index, use.visibleIf) && passes(user, object, index, use.usableIf);
  if (!meets(attempt.side)) return 'ConditionFailed';
  if (!user.isExempt && !isOnSide(player, object, side, EXACT)) {
    // The tolerance must not let someone who stands outside a door be judged as inside.
    const actual = use.sides.findIndex((other) => isOnSide(player, object, other, EXACT));
    if (actual >= 0 && !meets(actual)) return 'ConditionFailed';
  }
  const holdMs = holdMsOf(object, user.defaults);
  const heldEnough = attempt.heldMs !== null && attempt.heldMs >= holdMs - tolerances.holdToleranceMs;
  return holdMs === 0 || user.isExempt || heldEnough ? null : 'HoldTooShort';
}

/** Whether the player should be shown a prompt for it, usable or not. */
export function isVisible(scene: Scene, user: User, object: SceneObject): boolean {
  const { player } = user;
  const use = object.kind.use;
  return (
    use !== null &&
    object.usable &&
    object.use === null &&
    hasAction(use, object.state) &&
    (object.claim?.player ?? player.number) === player.number &&
    isInRange(player, object, use, EXACT) &&
    isFacing(user, object, use, EXACT) &&
    isInSight(scene, player, object, use) &&
    passes(user, object, chooseAction(player, object).side, use.visibleIf)
  );
}

/** A door that stays open for good has nothing more to offer, and a prompt would only mislead. */
function hasAction({ sides }: UseSettings, state: string | null): boolean {
  for (const { actions } of sides) for (const { name } of actions) if (name === state) return true;
  return false;
}

/** The side and action to ask for. If none fits, the nearest miss, so that the check names what is wrong. */
export function chooseAction(
  player: ScenePlayer,
  object: SceneObject | null,
  anySide = false,
): { side: number; action: number } {
  if (!object) return { side: 0, action: 0 };
  let best = { side: 0, action: 0, rank: -1 };
  for (const [index, side] of (object.kind.use?.sides ?? []).entries()) {
    const action = side.actions.findIndex(({ name }) => name === object.state);
    const rank = (isOnSide(player, object, side, EXACT) ? 2 : 0) + (action < 0 ? 0 : anySide ? 3 : 1);
    if (rank > best.rank) best = { side: index, action: Math.max(0, action), rank };
  }
  return best;
}

/** Whether this player may `tell` it things. */
export function isOwnedByUser({ use }: SceneObject, player: number): boolean {
  return use?.player === player && use.owns;
}

export function actionOf(
  { kind }: SceneObject,
  choice: { readonly side: number; readonly action: number },
): Action | undefined {
  return kind.use?.sides[choice.side]?.actions[choice.action];
}

export function isInRange(player: ScenePlayer, object: SceneObject, use: UseSettings, tolerances: Tolerances): boolean {
  const reach = use.distance * (1 + tolerances.distanceToleranceScale) + tolerances.distanceTolerance;
  return vec3.distance(player.head.position, pointToRoom(point, object, use.point, object.scale)) <= reach;
}

/** The angle from the line of sight to the object, up and down included. It ranks candidates. */
export function gazeAngle({ head }: ScenePlayer, object: SceneObject, use: UseSettings): number {
  vec3.subtract(point, pointToRoom(point, object, use.point, object.scale), head.position);
  return vec3.angle(point, vec3.transformQuat(work, FORWARD, head.rotation));
}

export function holdMsOf({ kind }: SceneObject, defaults: UseDefaults): number {
  return kind.use ? (kind.use.holdMs ?? defaults.holdMs ?? 0) : 0;
}

function isFacing({ player, defaults }: User, object: SceneObject, use: UseSettings, tolerances: Tolerances): boolean {
  const widthDeg = use.facingDeg ?? defaults.facingDeg ?? FACING_DEG;
  return facingDeg(player, object, use) <= widthDeg / 2 + tolerances.angleToleranceDeg;
}

/** On the level, so that a lever at the hip or a coin on the floor is faced without looking down. */
function facingDeg({ head, number }: ScenePlayer, object: SceneObject, use: UseSettings): number {
  // A torch is switched on wherever the hand is.
  if (isHeld(object) && object.claim?.player === number) return 0;
  vec3.subtract(point, pointToRoom(point, object, use.point, object.scale), head.position);
  point[1] = 0;
  if (vec3.length(point) < OVERHEAD) return 0;
  return vec3.angle(point, vec3.transformQuat(work, FORWARD, yawOf(yaw, head.rotation))) / RADIANS_PER_DEGREE;
}

function isOnSide({ head }: ScenePlayer, object: SceneObject, side: Side, tolerances: Tolerances): boolean {
  pointToLocal(point, object, head.position);
  const turns = (Math.atan2(point[0], point[2]) / RADIANS_PER_DEGREE - side.directionDeg) / 360;
  return Math.abs(turns - Math.round(turns)) * 360 <= side.widthDeg / 2 + tolerances.angleToleranceDeg + SEAM_DEG;
}

function isInSight(scene: Scene, { head }: ScenePlayer, object: SceneObject, use: UseSettings): boolean {
  pointToRoom(point, object, use.point, object.scale);
  if (!use.lineOfSight || !isWalledOff(scene, head.position, point, NOBODY, object, block)) return true;
  // A switch is often set into a wall, so seeing its face is enough.
  vec3.normalize(point, vec3.subtract(point, point, head.position));
  return rayToCollider(object.collider, object, head.position, point, block.distance - 0.002, work) < Infinity;
}

function passes(user: User, object: SceneObject, side: number, conditions: UseSettings['usableIf']): boolean {
  try {
    for (const { test, clientOnly } of conditions) {
      if ((user.isClient || !clientOnly) && !test(contextOf(user, object, side))) return false;
    }
    return true;
  } catch (error) {
    user.conditionThrew?.(error);
    return false;
  }
}

function contextOf({ player, view, data }: User, object: SceneObject, side: number): ConditionContext {
  const held = new Set(player.sources.flatMap((source) => source.held?.view ?? []));
  return { object: object.view, player: view, side, held: [...held], data };
}
