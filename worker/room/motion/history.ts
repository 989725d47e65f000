import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Collider, NO_SHAPE } from '../../../shared/math/collider.ts';
import { History, newSample, type Sample } from '../../../shared/math/history.ts';
import {
  carryPose,
  type MutablePose,
  newPlacement,
  type Placement,
  pointToRoom,
  poseToRoom,
} from '../../../shared/math/pose.ts';
import { newQuat, newVec3, type ReadonlyVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import type { Mount } from '../../../shared/scene/state.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';
import { isPlayer, type Thing } from './carriers.ts';
import { isClockwork } from './clockwork.ts';
import type { TickMoves } from './moves.ts';
import { Trail } from './trail.ts';

type Parts = Pick<RoomState, 'scene' | 'players' | 'nowMs' | 'tickMs' | 'undo'>;

/** Longer than any rewind. */
const KEEP_MS = 1000;

interface Past {
  readonly poses: History;
  /** The shapes that it has had, oldest first. It had none before it was spawned. */
  shapes: { readonly collider: Collider; readonly untilMs: number }[];
  lastTeleportMs: number;
}

/** Remembers where things were, so that what a player does is judged by what they saw. */
export class PoseHistory {
  readonly #room: Parts;
  readonly #pasts = new Map<LiveObject, Past>();
  readonly #trails = new WeakMap<LivePlayer, Trail>();
  readonly #renewedMs = new WeakMap<Thing, number>();

  constructor(room: Parts) {
    this.#room = room;
  }

  /** The objects that have moved or changed lately. Some have since been destroyed. */
  get recent(): Iterable<LiveObject> {
    return this.#pasts.keys();
  }

  has(object: LiveObject): boolean {
    return this.#pasts.has(object);
  }

  /** Call before an object's first move in a tick, and before each teleport. */
  willMove(object: LiveObject, mode: 'sweep' | 'teleport'): void {
    this.#pastOf(object).poses.restUntil(this.#room.tickMs - (mode === 'teleport' ? TICK_MS : 0));
  }

  teleported(object: LiveObject): void {
    const past = this.#pastOf(object);
    const { tickMs, undo } = this.#room;
    const to = newPlacement(object);
    undo.keep(past);
    past.lastTeleportMs = tickMs;
    undo.onSuccess(() => past.poses.add(tickMs, to, 0, true));
  }

  /** Call when an object has been spawned, destroyed or given another shape. */
  reshaped(object: LiveObject, collider: Collider): void {
    const { nowMs, tickMs } = this.#room;
    const past = this.#pastOf(object);
    past.poses.restUntil(tickMs);
    // Clients show such a change as soon as they hear of it, while they draw motion a tick late.
    const kept = past.shapes.filter(({ untilMs }) => untilMs > nowMs - KEEP_MS);
    this.#room.undo.keep(past);
    past.shapes = [...kept, { collider, untilMs: nowMs - TICK_MS }];
  }

  /** The rules have started a thing afresh, as in a respawn. Whoever still sees it where it was can do nothing to it. */
  renew(thing: Thing): void {
    this.#room.undo.keepEntry(this.#renewedMs, thing);
    this.#renewedMs.set(thing, this.#room.nowMs);
    for (const child of isPlayer(thing) ? thing.claims : thing.children) this.renew(child);
  }

  /** Whether what was seen of a thing at this time has been renewed or destroyed since. */
  isOutdated(thing: Thing, timeMs: number): boolean {
    return (!isPlayer(thing) && thing.destroyed) || timeMs < (this.#renewedMs.get(thing) ?? -Infinity);
  }

  record(moves: TickMoves): void {
    const { tickMs, players } = this.#room;
    for (const [object, { swept }] of moves.objects)
      if (swept) this.#pastOf(object).poses.add(tickMs, object, 0, false);
    for (const player of players.values()) this.trailOf(player).record(tickMs);
    const kept = { timeMs: tickMs - KEEP_MS };
    for (const [object, { poses }] of this.#pasts) if (!poses.goesPast(kept)) this.#pasts.delete(object);
  }

  /** Past its newest pose, an object goes on straight for at most `aheadMs`. Clockwork is known at any time. */
  poseAt(object: LiveObject, timeMs: number, aheadMs = 0): Placement {
    if (object.mount && isClockwork(this.#room.scene, object)) return this.#clockworkAt(object, object.mount, timeMs);
    const pose = this.#pasts.get(object)?.poses.read(newSample(), { timeMs }, aheadMs) ?? object;
    return newPlacement({ position: pose.position, rotation: pose.rotation, scale: object.scale });
  }

  shapeAt(object: LiveObject, timeMs: number): Collider {
    const earlier = this.#pasts.get(object)?.shapes.find(({ untilMs }) => timeMs < untilMs);
    return earlier?.collider ?? (object.destroyed ? NO_SHAPE : object.collider);
  }

  posesSince(object: LiveObject, timeMs: number): Sample[] {
    return this.#pasts.get(object)?.poses.since(timeMs) ?? [];
  }

  teleportedSince(object: LiveObject, timeMs: number): boolean {
    return (this.#pasts.get(object)?.lastTeleportMs ?? -Infinity) >= timeMs;
  }

  trailOf(player: LivePlayer): Trail {
    let trail = this.#trails.get(player);
    if (!trail) {
      trail = new Trail(player, this.#room.tickMs);
      this.#trails.set(player, trail);
    }
    return trail;
  }

  /** A rider is drawn on their deck, which is drawn with the objects, at `objectsMs`. */
  eyesAt(player: LivePlayer, timeMs: number, objectsMs: number): Vec3 {
    const trail = this.trailOf(player);
    const eyes = trail.eyesAt(timeMs);
    return trail.frame ? pointToRoom(eyes, this.poseAt(trail.frame, objectsMs), eyes) : eyes;
  }

  /** The same for a hand. */
  handAt(player: LivePlayer, hand: LiveSource, timeMs: number, objectsMs: number): Vec3 {
    const trail = this.trailOf(player);
    const point = trail.handAt(hand, timeMs);
    return trail.frame ? pointToRoom(point, this.poseAt(trail.frame, objectsMs), point) : point;
  }

  /** Carries a pose along with a frame, from where that was at one time to where it was at another. Null is now. */
  carry<Carried extends MutablePose>(
    pose: Carried,
    frame: LiveObject | null,
    fromMs: number | null,
    toMs: number | null = null,
  ): Carried {
    if (frame)
      carryPose(
        pose,
        fromMs === null ? frame : this.poseAt(frame, fromMs),
        toMs === null ? frame : this.poseAt(frame, toMs),
      );
    return pose;
  }

  /** How fast a point that moves with a frame went in the last tick. A teleport gives it no speed. */
  velocityAt(frame: LiveObject | null, point: ReadonlyVec3): Vec3 {
    const { tickMs } = this.#room;
    if (!frame || this.teleportedSince(frame, tickMs - TICK_MS / 2)) return newVec3();
    const { position } = this.carry({ position: newVec3(point), rotation: newQuat() }, frame, tickMs, tickMs - TICK_MS);
    return vec3.scale(position, vec3.subtract(position, point, position), 1000 / TICK_MS) as Vec3;
  }

  #clockworkAt(object: LiveObject, { offset }: Mount, timeMs: number): Placement {
    const { kind, scale, travel } = object;
    const parent = this.#room.scene.parentOf(object);
    const at = newPlacement({ ...offset, scale });
    if (parent) poseToRoom(at, this.poseAt(parent, timeMs), at, parent.scale);
    kind.guide?.move(at, kind.guide.travelAt?.(timeMs) ?? travel, scale);
    return at;
  }

  #pastOf(object: LiveObject): Past {
    let past = this.#pasts.get(object);
    if (!past) {
      past = { poses: new History(), shapes: [], lastTeleportMs: -Infinity };
      past.poses.add(this.#room.tickMs - TICK_MS, object, 0, false);
      this.#room.undo.keepEntry(this.#pasts, object);
      this.#pasts.set(object, past);
    }
    return past;
  }
}
