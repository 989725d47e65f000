import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Scene } from '../../../../shared/scene/scene.ts';
import { firstSolid, NOBODY, newBlock } from '../../../../shared/scene/sight.ts';
import { MAX_DROP } from '../../../../shared/world/limits.ts';
import { MAX_STATURE } from '../../motion/ground.ts';

/** A search goes from point to point of a grid, and tries at most this many steps. */
const CELL = 0.5;
const MAX_STEPS = 1500;
/** The distance that is left counts for this much more. The way is then a little longer, and found far sooner. */
const GREED = 1.5;
/** A line with solids this near on both sides runs through a crack. */
const CRACK = 0.1;
/** The eyes keep to the head's height where the ground lets them, and otherwise between these heights above it. */
const LOWEST = 0.7;
const HIGHEST = 2;
/** Ground this near holds the eyes up, so they cross a gap that is narrower than a body. */
const BODY = 0.25;
/** A straight way is checked for drops this far ahead. */
const LOOK_AHEAD = 4;
const AROUND = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => [x, z] as const)).filter(([x, z]) => x || z);

const block = newBlock();

interface Step {
  readonly from: Step | null;
  readonly point: Vec3;
  readonly length: number;
  readonly promise: number;
}

/** Finds ways for eyes that have been left behind. It only advises: each move is still checked as any other is. */
export class Ways {
  stepsTried = 0;
  readonly #scene: Scene;
  /** Whether the player can fall. */
  readonly #falls: boolean;

  constructor(scene: Scene, falls: boolean) {
    this.#scene = scene;
    this.#falls = falls;
  }

  /** How far the eyes can go straight towards `to` without falling. It is `to` itself if they can go all the way. */
  shortOfDrop(from: ReadonlyVec3, to: ReadonlyVec3): ReadonlyVec3 {
    if (!this.#falls) return to;
    const length = vec3.distance(from, to);
    let last = from;
    for (let gone = BODY; gone <= LOOK_AHEAD; gone += BODY) {
      const next = gone < length ? (vec3.lerp(newVec3(), from, to, gone / length) as Vec3) : to;
      // Eyes that are over a drop already have nothing to lose.
      if (this.#isOverDrop(next)) return this.#isOverDrop(from) ? to : newVec3(last);
      if (next === to) return to;
      last = next;
    }
    return last;
  }

  isDirect(from: ReadonlyVec3, to: ReadonlyVec3): boolean {
    return this.#isOpen(from, to) && this.shortOfDrop(from, to) === to;
  }

  /** The corners of a way from the eyes to the head, or null. */
  find(eyes: ReadonlyVec3, head: ReadonlyVec3): ReadonlyVec3[] | null {
    if (this.#depthUnder(head) === 0 || this.#isOverDrop(head)) return null;
    const reached = new Set<string>();
    const keyOf = ([x, y, z]: ReadonlyVec3): string =>
      `${Math.round((x - eyes[0]) / CELL)} ${Math.round((y - head[1]) / HIGHEST)} ${Math.round((z - eyes[2]) / CELL)}`;
    /** The most promising last. */
    const waiting: Step[] = [{ from: null, point: newVec3(eyes), length: 0, promise: 0 }];
    for (let step = waiting.pop(); step && this.stepsTried < MAX_STEPS; step = waiting.pop()) {
      const { from, point } = step;
      if (reached.has(keyOf(point))) continue;
      this.stepsTried++;
      if (from && !(this.#stand(point, head[1]) && !reached.has(keyOf(point)) && this.#isOpen(from.point, point)))
        continue;
      reached.add(keyOf(point));
      if (vec3.distance(point, head) <= 2 * CELL && this.isDirect(point, head)) return this.#corners(step, head);
      for (const [x, z] of AROUND) {
        const next: Vec3 = [point[0] + x * CELL, point[1], point[2] + z * CELL];
        if (reached.has(keyOf(next))) continue;
        const length = step.length + CELL * Math.hypot(x, z);
        const promise = length + GREED * vec3.distance(next, head);
        waiting.splice(waiting.findLastIndex((other) => other.promise > promise) + 1, 0, {
          from: step,
          point: next,
          length,
          promise,
        });
      }
    }
    return null;
  }

  /** Gives a point the height at which a walker's eyes would be there. False for a pit. */
  #stand(point: Vec3, headY: number): boolean {
    const depth = this.#depthUnder(point);
    if (depth === 0) return false;
    if (!this.#falls || depth === Infinity) {
      point[1] += Math.max(-CELL, Math.min(CELL, headY - point[1]));
      return true;
    }
    if (depth > MAX_STATURE && !this.#isOverDrop(point)) return true;
    const groundY = point[1] - depth;
    point[1] = Math.max(groundY + LOWEST, Math.min(groundY + HIGHEST, headY));
    return depth <= MAX_STATURE || headY - groundY <= MAX_STATURE;
  }

  /** Leaves out each point that can be passed by in a straight line. */
  #corners(end: Step, head: ReadonlyVec3): ReadonlyVec3[] {
    const points: ReadonlyVec3[] = [newVec3(head)];
    for (let step: Step | null = end; step; step = step.from) points.unshift(step.point);
    const corners = points.slice(0, 1);
    for (const [i, point] of points.entries()) {
      const next = points[i + 1];
      if (i > 0 && next && !this.isDirect(corners.at(-1) as ReadonlyVec3, next)) corners.push(point);
    }
    return [...corners.slice(1), points.at(-1) as ReadonlyVec3];
  }

  #isOpen(from: ReadonlyVec3, to: ReadonlyVec3): boolean {
    const across = vec3.subtract(newVec3(), to, from);
    vec3.normalize(across, vec3.cross(across, across, UP));
    const isBlocked = (by: number): boolean => {
      const shifted = (point: ReadonlyVec3): Vec3 => vec3.scaleAndAdd(newVec3(), point, across, by) as Vec3;
      return firstSolid(this.#scene, shifted(from), shifted(to), NOBODY, null) !== null;
    };
    return !isBlocked(0) && !(isBlocked(CRACK) && isBlocked(-CRACK));
  }

  /** With no ground below at all, nobody falls. */
  #isOverDrop(point: ReadonlyVec3): boolean {
    const depth = this.#falls ? this.#depthUnder(point) : 0;
    if (depth <= MAX_STATURE || depth === Infinity) return false;
    return AROUND.every(
      ([x, z]) => this.#depthUnder([point[0] + x * BODY, point[1], point[2] + z * BODY]) > MAX_STATURE,
    );
  }

  #depthUnder(point: ReadonlyVec3): number {
    const bottom: Vec3 = [point[0], point[1] - MAX_DROP, point[2]];
    return firstSolid(this.#scene, point, bottom, NOBODY, null, block) ? block.distance : Infinity;
  }
}
