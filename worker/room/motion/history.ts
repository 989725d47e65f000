import { vec3 } from 'gl-matrix';
import { History, newSample } from '../../../shared/math/history.ts';
import { carryPose, type MutablePose, newPlacement, type Placement } from '../../../shared/math/pose.ts';
import { clamp, newQuat, newVec3, type ReadonlyVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { FRAME_TIME_SPAN } from '../../../shared/wire/downstream.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';

/** Longer than any rewind. */
const KEEP_MS = 1000;
/** How much further back than loose objects a client may draw another player's hands. */
const MAX_HAND_DELAY_MS = 300;

/** Remembers where moving objects were, so that a request is judged by what its player saw. */
export class Rewind {
  /** Objects that have moved since the last tick. */
  readonly moved = new Set<LiveObject>();
  readonly #room: RoomState;
  readonly #histories = new Map<LiveObject, History>();

  constructor(room: RoomState) {
    this.#room = room;
  }

  /** Call before changing the object's pose. */
  willMove(object: LiveObject): void {
    if (this.moved.has(object)) return;
    this.moved.add(object);
    const history = this.#histories.get(object) ?? new History();
    this.#histories.set(object, history);
    history.add(this.#room.tickMs, object, 0, false);
  }

  /** After a jump, where it was is no longer a place to take it from. */
  forget(object: LiveObject): void {
    this.#histories.delete(object);
    this.moved.delete(object);
  }

  /** Whether it has moved within the longest rewind. */
  hasMoved(object: LiveObject): boolean {
    return this.#histories.has(object);
  }

  record(): void {
    const { tickMs } = this.#room;
    for (const object of this.moved) this.#histories.get(object)?.add(tickMs, object, 0, false);
    this.moved.clear();
    const kept = { timeMs: tickMs - KEEP_MS };
    for (const [object, history] of this.#histories) if (!history.goesPast(kept)) this.#histories.delete(object);
  }

  /** The objects that have moved lately. */
  get recent(): Iterable<LiveObject> {
    return this.#histories.keys();
  }

  /** How much later than other objects clients draw one that is not sent on every tick. */
  lateMs(object: LiveObject): number {
    return (this.#room.changes.moving.get(object)?.lateTicks ?? 0) * TICK_MS;
  }

  placementAt(object: LiveObject, timeMs: number): Placement {
    const pose = this.#histories.get(object)?.read(newSample(), { timeMs }) ?? object;
    return newPlacement({ position: pose.position, rotation: pose.rotation, scale: object.scale });
  }

  /** Carries a pose along with a frame, from where that was at one time to where it was at another, or is now. */
  carry<Carried extends MutablePose>(pose: Carried, frame: LiveObject | null, fromMs: number, toMs?: number): Carried {
    if (frame)
      carryPose(pose, this.placementAt(frame, fromMs), toMs === undefined ? frame : this.placementAt(frame, toMs));
    return pose;
  }

  /** How fast a point that moves with a frame went in the last tick. */
  velocityAt(frame: LiveObject | null, point: ReadonlyVec3): Vec3 {
    const { tickMs } = this.#room;
    const { position } = this.carry({ position: newVec3(point), rotation: newQuat() }, frame, tickMs, tickMs - TICK_MS);
    return vec3.scale(position, vec3.subtract(position, point, position), 1000 / TICK_MS) as Vec3;
  }

  /** The places where a player may have been seeing an object, the likeliest first. */
  seen(
    object: LiveObject,
    player: number,
    { seenMs, sinceRelease }: { seenMs: number; sinceRelease: boolean },
  ): Placement[] {
    const { nowMs, scene, world, awake } = this.#room;
    const history = this.#histories.get(object);
    const root = scene.rootOf(scene.get(object.ride?.carrier) ?? object);
    const carrier = root.claim?.grips.length || root.mount?.player ? root.claim?.player : undefined;
    const ownView = carrier === player && root.kind.pullForce === 0;
    // A player who moves with something saw everything from where that then was.
    const frame = this.#room.players.get(player)?.frame ?? null;
    if (!(history || frame) || ownView) return [newPlacement(object)];

    const earliestMs = nowMs - world.limits.maxRewindMs;
    const behindMs =
      ((((Math.round(nowMs) - seenMs) % FRAME_TIME_SPAN) + FRAME_TIME_SPAN * 1.5) % FRAME_TIME_SPAN) -
      FRAME_TIME_SPAN / 2;
    const timeMs = clamp(sinceRelease ? object.releasedMs + seenMs : nowMs - behindMs, earliestMs, nowMs);
    if (!history) return [this.carry(newPlacement(object), frame, timeMs)];
    const aheadMs = awake.has(root) ? TICK_MS : 0;
    const poses = [{ ...history.read(newSample(), { timeMs: timeMs - this.lateMs(root) }, aheadMs), timeMs }];
    // What a hand carries is drawn on that player's own time line, which the request does not give.
    const recent =
      carrier === undefined ? [] : history.since(Math.max(earliestMs, timeMs - MAX_HAND_DELAY_MS)).reverse();
    const seen = [...poses, ...recent].map((pose) =>
      this.carry(newPlacement({ ...pose, scale: object.scale }), frame, pose.timeMs),
    );
    return carrier === undefined && !object.kind.guide ? seen : [...seen, newPlacement(object)];
  }
}
