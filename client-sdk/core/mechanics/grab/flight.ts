import * as vec3 from 'gl-matrix/esm/vec3.js';
import { applyAir } from '../../../../shared/math/air.ts';
import { nearestOnCollider, rayToCollider } from '../../../../shared/math/collider.ts';
import { copyPlacement, newPlacement, type Placement, pointToRoom } from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import { newQuat, newVec3, rotationFromTurn, smoothstep, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Velocity } from '../../../../shared/math/velocity.ts';
import type { Scene } from '../../../../shared/scene/scene.ts';
import { passes } from '../../../../shared/world/filters.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Client } from '../../core.ts';
import { firstMeeting, isMoving, moversNear } from '../../render/movers.ts';
import type { Forecast, ShownObject } from '../../state.ts';

/**
 * A throw starts a round trip ahead of the room's own picture of it. It runs up to this much slow until
 * that picture has caught up, because the only other way to meet is to go backwards.
 */
const MAX_SLOWING = 0.25;
const SLOWING_FROM_MS = 100;
const SLOWING_BY_MS = 400;
const MAX_STEP_MS = 50;

const next = newPlacement();
const turn = newQuat();
const from = newVec3();
const to = newVec3();
const heading = newVec3();
const found = newVec3();

/** What this player has just let go of, drawn ahead of the room until the room's own picture reaches it. */
export class Flight implements Forecast {
  readonly pose: Placement;
  travel: number;
  readonly velocity: Velocity;
  /** How far along it is. */
  timeMs = 0;
  /** The room's time at the release, once the room has answered. */
  startMs: number | null = null;
  readonly #client: Client;
  readonly #object: ShownObject;
  #drawnMs: number;
  readonly #releasedMs: number;
  #hit = false;

  constructor(client: Client, object: ShownObject, velocity: Velocity) {
    const { nowMs } = client;
    this.#client = client;
    this.#object = object;
    this.velocity = { linear: newVec3(velocity.linear), angular: newVec3(velocity.angular) };
    this.pose = newPlacement(object);
    this.travel = object.travel;
    this.#drawnMs = nowMs;
    this.#releasedMs = nowMs;
  }

  isCaughtUpBy(playoutMs: number): boolean {
    // The room's picture cuts the corner of a bounce. Joined before that tick, it would carry this one into the wall.
    const flownMs = this.timeMs + (this.#hit ? TICK_MS : 0);
    const leadMs = this.#object.kind.dragging?.leadMs(this.#object, this.#drawnMs - this.#releasedMs) ?? flownMs;
    return this.startMs !== null && playoutMs >= this.startMs + leadMs;
  }

  advance(scene: Scene, nowMs: number): void {
    const { kind } = this.#object;
    const frameMs = Math.min(MAX_STEP_MS, nowMs - this.#drawnMs);
    this.#drawnMs = nowMs;
    if (kind.dragging) this.travel = kind.dragging.settle(this.#object, this.travel, frameMs);
    if (this.#hit || !kind.falls || frameMs <= 0) return;

    const stepMs = frameMs * (1 - MAX_SLOWING * smoothstep(SLOWING_FROM_MS, SLOWING_BY_MS, nowMs - this.#releasedMs));
    const seconds = stepMs / 1000;
    const { linear, angular } = this.velocity;
    if (kind.body) applyAir(this.velocity, kind.body, seconds);
    const fall = (kind.body?.gravityScale ?? 1) * seconds;
    copyPlacement(next, this.pose);
    vec3.scaleAndAdd(next.position, next.position, linear, seconds);
    vec3.scaleAndAdd(next.position, next.position, scene.world.gravity, (fall * seconds) / 2);
    vec3.scaleAndAdd(linear, linear, scene.world.gravity, fall);
    // The room turns a shaft into its flight, so the hand's spin would only have to be taken back.
    if (!kind.embed) quat.multiply(next.rotation, rotationFromTurn(turn, angular, seconds), next.rotation);

    const share = Math.min(this.#clearShare(scene), this.#shareBeforeMovers(stepMs));
    vec3.lerp(this.pose.position, this.pose.position, next.position, share);
    quat.copy(this.pose.rotation, next.rotation);
    this.timeMs += stepMs * share;
    this.#hit = share < 1;
  }

  /** Only the room's picture can show how it fares with something that moves, so it waits short of that. */
  #shareBeforeMovers(stepMs: number): number {
    const client = this.#client;
    const { scene, me, playout, sender } = client;
    const object = this.#object;
    const distance = vec3.distance(this.pose.position, next.position);
    // A throw from a deck is carried along with it and its cargo.
    if (isMoving(client, scene.get(me.frame?.index))) return 1;
    const startsInMs =
      this.startMs === null
        ? sender.cadence.roundTripMs + playout.delayMs + this.#releasedMs - this.#drawnMs
        : this.startMs - playout.timeMs;
    const leadMs = Math.max(0, startsInMs + this.timeMs);
    const meetingMs = firstMeeting(client, moversNear(client, object, distance), {
      fromMs: leadMs,
      toMs: leadMs + stepMs,
      radius: object.collider.coreRadius * next.scale,
      speed: (1000 * distance) / stepMs,
      leadMs,
      lagMs: 0,
      positionAt: (timeMs) => vec3.lerp(to, this.pose.position, next.position, (timeMs - leadMs) / stepMs) as Vec3,
    });
    return (meetingMs - leadMs) / stepMs;
  }

  /** How much of the step to `next` can be taken before meeting anything. */
  #clearShare(scene: Scene): number {
    const object = this.#object;
    const { embed } = object.kind;
    const leading = embed?.tip ?? object.collider.core;
    const radius = embed ? 0 : object.collider.coreRadius * next.scale;
    pointToRoom(from, this.pose, leading, next.scale);
    pointToRoom(to, next, leading, next.scale);
    const length = vec3.distance(from, to);
    if (length === 0) return 1;
    vec3.scale(heading, vec3.subtract(heading, to, from), 1 / length);
    let share = 1;
    for (const other of scene.shapes.along(from, heading, length, radius)) {
      if ((other.claim && !other.kind.solid) || scene.isWithin(other, object) || passes(other.kind, object.kind))
        continue;
      const collider = other.collider.against?.(object.kind) ?? other.collider;
      const hit = rayToCollider(collider, other, from, heading, length + radius, found);
      if (hit > 0 && hit < Infinity) share = Math.min(share, Math.max(0, hit - radius) / length);
      // A glancing approach sinks in long before the middle's path meets anything.
      const gap = share < 1 ? Infinity : nearestOnCollider(collider, other, to, radius * 0.8, found);
      if (gap < Infinity && gap < nearestOnCollider(collider, other, from, Infinity, found)) share = 0;
    }
    return share;
  }
}
