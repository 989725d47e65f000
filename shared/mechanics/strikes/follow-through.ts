import * as vec3 from 'gl-matrix/esm/vec3.js';
import { directionToLocal, type Pose, pointToLocal, pointToRoom, ROOM_FRAME } from '../../math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import type { SceneObject } from '../../scene/state.ts';
import { type Outcome, UPTURNED } from './swing.ts';

/** A bat has stopped once it has gained less than this in this time. */
const STOPPED = { metres: 0.003, ms: 100 };
/** A bat or a ball has turned round once it has come back this far. */
const TURNED = 0.03;
const MAX_STROKE_MS = 2500;

interface Stroke {
  readonly bat: SceneObject;
  readonly deck: Pose;
  /** The way that the ball was hit, in the deck's frame. Distances are along it. */
  readonly direction: ReadonlyVec3;
  /** Where it was hit, in the bat's frame. */
  readonly face: ReadonlyVec3;
  readonly startMs: number;
  advancedMs: number;
  batFurthest: number;
  ballFurthest: number;
}

const point = newVec3();

/**
 * The strokes that are still going on. A putter catches up with a ball that grass slows, or passes one that latency
 * has drawn slowly, and neither is a second strike.
 */
export class FollowThroughs {
  readonly #strokes = new Map<SceneObject, Stroke>();

  has(bat: SceneObject, ball: SceneObject): boolean {
    return this.#strokes.get(ball)?.bat === bat;
  }

  /** Call at a strike, with the bat's pose at the contact and the deck that its holder rides on. */
  begin(bat: SceneObject, at: Pose, ball: SceneObject, outcome: Outcome, deck: Pose | null, nowMs: number): void {
    const direction = vec3.subtract(newVec3(), outcome.state.position, outcome.position) as Vec3;
    vec3.normalize(direction, direction);
    // The ball would fall through a bat that is under it.
    if (direction[1] > UPTURNED) return void this.#strokes.delete(ball);
    this.#strokes.set(ball, {
      bat,
      deck: deck ?? ROOM_FRAME,
      direction: directionToLocal(direction, deck ?? ROOM_FRAME, direction),
      face: pointToLocal(newVec3(), at, outcome.position),
      startMs: nowMs,
      advancedMs: nowMs,
      batFurthest: -Infinity,
      ballFurthest: -Infinity,
    });
  }

  /** Call before each sweep. A stroke ends when the ball comes back, or when the bat stops or turns behind it. */
  update(nowMs: number): void {
    for (const [ball, stroke] of this.#strokes) {
      const along = (at: ReadonlyVec3): number => vec3.dot(pointToLocal(point, stroke.deck, at), stroke.direction);
      const batAt = along(pointToRoom(point, stroke.bat, stroke.face));
      const ballAt = along(ball.position);
      if (batAt > stroke.batFurthest + STOPPED.metres) Object.assign(stroke, { batFurthest: batAt, advancedMs: nowMs });
      stroke.ballFurthest = Math.max(stroke.ballFurthest, ballAt);
      const isSpent = nowMs - stroke.advancedMs > STOPPED.ms || batAt < stroke.batFurthest - TURNED;
      const isBack = ballAt < stroke.ballFurthest - TURNED;
      if (isBack || (isSpent && ballAt > batAt) || nowMs - stroke.startMs > MAX_STROKE_MS) this.#strokes.delete(ball);
    }
  }
}
