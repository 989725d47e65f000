import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../../shared/math/collider.ts';
import { newPlacement } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { newQuat, newVec3, type ReadonlyVec3, rotationFromTurn } from '../../../shared/math/vectors.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import { passes } from '../../../shared/world/filters.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { Client } from '../core.ts';
import type { ShownObject } from '../state.ts';

/** How far a mover may come while a flight is looked along. */
const RANGE = 3;
/** Nearer than this is a meeting. The searches step by at least half of it, so they miss none. */
const MARGIN = 0.04;

const at = newPlacement();
const turn = newQuat();
const unused = newVec3();

/** Whether the room's picture of it, or of what it is fixed to, is on the move or about to be. */
export function isMoving(client: Client, object: ShownObject | null): boolean {
  if (!object) return false;
  const { scene, moving, playout } = client;
  const moves = moving.has(object) || object.history?.goesPast(playout) || object.kind.guide?.travelAt;
  return !!moves || isMoving(client, scene.get(object.mount?.object));
}

/** The things near a flight that are drawn moving at the room's time, while the flight is drawn at its own. */
export function moversNear(client: Client, flying: ShownObject, distance: number): ShownObject[] {
  const { scene } = client;
  return scene.shapes.near(flying.position, distance + RANGE).filter((other) => {
    const root = scene.rootOf(other);
    const hasOwnTime = root.drawnAs || root.forecast || (isHeld(root) && !root.kind.guide);
    return root !== flying && !hasOwnTime && isMoving(client, other) && !passes(other.kind, flying.kind);
  });
}

/** A stretch of flight. Its times count from the moment at which the room's picture is drawn. */
export interface Course {
  readonly fromMs: number;
  readonly toMs: number;
  readonly radius: number;
  /** The most that it reaches, in m/s. */
  readonly speed: number;
  /** How far ahead of the room's picture it may be drawn, and how far behind. */
  readonly leadMs: number;
  readonly lagMs: number;
  positionAt(timeMs: number): ReadonlyVec3;
}

/**
 * When a flight first touches a mover, either where that will really be or where it will be drawn. From there on the
 * two must be drawn at one time. Infinity if it never does.
 */
export function firstMeeting({ renderPoses, scene }: Client, movers: readonly ShownObject[], course: Course): number {
  const { leadMs, lagMs } = course;
  let firstMs = Infinity;
  for (const mover of movers) {
    const { linear, angular } = renderPoses.velocityOf(mover);
    const pace = (vec3.length(linear) + vec3.length(angular) * mover.collider.radius * mover.scale) / 1000;
    // The room hands a ball to its engine on a near miss too, which takes in a tick of the mover's way.
    const radius = course.radius + pace * TICK_MS;
    const sweep = pace * (leadMs + lagMs);
    // A loose thing tumbles as it goes straight on. Anything else that turns goes round a hinge or a bend.
    const bends = scene.rootOf(mover).kind.falls ? 0 : 1;
    at.scale = mover.scale;
    for (let timeMs = course.fromMs; timeMs <= Math.min(course.toMs, firstMs); ) {
      const point = course.positionAt(timeMs);
      let least = Infinity;
      for (let moverMs = timeMs - leadMs; moverMs <= timeMs + lagMs && least >= MARGIN; ) {
        const half = (bends * vec3.length(angular) * moverMs) / 2000;
        vec3.transformQuat(at.position, linear, rotationFromTurn(turn, angular, (bends * moverMs) / 2000));
        vec3.scaleAndAdd(at.position, mover.position, at.position, ((Math.sin(half) / half || 1) * moverMs) / 1000);
        quat.multiply(at.rotation, rotationFromTurn(turn, angular, moverMs / 1000), mover.rotation);
        const gap = Math.min(
          1 + sweep,
          nearestOnCollider(mover.collider, at, point, radius + 1 + sweep, unused) - radius,
        );
        least = Math.min(least, gap);
        moverMs += gap / 2 / pace;
      }
      if (least < MARGIN) firstMs = timeMs;
      timeMs += Math.max(least, MARGIN) / 2 / (pace + course.speed / 1000);
    }
  }
  return firstMs;
}
