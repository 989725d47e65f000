import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { LiveStroke } from '../../../../shared/api/strokes.ts';
import type { ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { type Cell, cellOf, MAX_STROKE_POINTS, pointOf } from '../../../../shared/mechanics/pens/grid.ts';
import type { Draft } from '../../../../shared/mechanics/pens/replica.ts';
import { describe, distanceToSegment } from '../../../../shared/mechanics/pens/stroke.ts';
import type { CompiledWorld } from '../../../../shared/world/compiled.ts';

/** How far a simplified line may be from what was drawn. */
const TOLERANCE = 0.001;
/** A tip that has moved less than this has not moved. */
const STILL = 0.0003;
/** The end of a straight line waits this long to be settled, in case the line goes on. */
const MAX_WAIT_MS = 300;
const MAX_WAITING = 100;

/** One of this player's strokes, until the room has stored it. */
export class Line {
  readonly start: Draft['start'];
  readonly hand: number;
  readonly view: LiveStroke;
  /** The points that simplifying has kept, and when the last was drawn. */
  readonly cells: Cell[] = [];
  settledMs = 0;
  /** When the tip last moved. */
  movedMs = 0;
  /** The requests for it that have no answer yet. */
  unanswered = 0;
  /** It is `lost` if the room has missed some of it, and `resent` once that has been sent again. */
  state: 'open' | 'ended' | 'lost' | 'resent' | 'over' = 'open';
  /** Those of `cells`, and then the ones that wait. */
  readonly #points: ReadonlyVec3[] = [];
  #waitingMs: number[] = [];

  constructor(world: CompiledWorld, start: Draft['start'], hand: number) {
    this.start = start;
    this.hand = hand;
    this.view = { id: null, ...describe(world, start), points: this.#points };
  }

  get isFull(): boolean {
    return this.#points.length >= MAX_STROKE_POINTS;
  }

  get isCrowded(): boolean {
    return this.#waitingMs.length >= MAX_WAITING;
  }

  add(point: ReadonlyVec3, nowMs: number): void {
    const last = this.#points.at(-1);
    if (last && vec3.distance(last, point) * this.start.scale < STILL) return;
    this.#points.push(point);
    this.#waitingMs.push(nowMs);
    this.movedMs = nowMs;
  }

  /** Simplifies the points that wait, and gives the cells that this adds. With `all`, none is left waiting. */
  settle(nowMs: number, all: boolean): Cell[] {
    const { scale } = this.start;
    const [points, waitingMs, first] = [this.#points, this.#waitingMs, this.cells.length];
    if (waitingMs.length === 0) return [];
    const kept = first === 0 ? [0] : [];
    addCorners(kept, points, Math.max(0, first - 1), points.length - 1, TOLERANCE / scale);
    const isOverdue = kept.length === 0 && nowMs - (waitingMs[0] as number) >= MAX_WAIT_MS;
    if ((all || isOverdue || this.isCrowded) && points.length > 1) kept.push(points.length - 1);
    const last = kept.at(-1);
    if (last === undefined) return [];
    const cells = kept.map((at) => cellOf(points[at] as ReadonlyVec3, scale));
    this.settledMs = waitingMs[last - first] as number;
    this.#waitingMs = waitingMs.slice(last + 1 - first);
    this.cells.push(...cells);
    points.splice(first, last + 1 - first, ...cells.map((cell) => pointOf(cell, scale)));
    return cells;
  }
}

/** Ramer, Douglas and Peucker's method. It adds, in order, the places of the points between the two ends that must stay. */
function addCorners(out: number[], points: readonly ReadonlyVec3[], from: number, to: number, tolerance: number): void {
  let [corner, most] = [-1, tolerance];
  for (let at = from + 1; at < to; at++) {
    const off = distanceToSegment(points[at] as ReadonlyVec3, points[from] as ReadonlyVec3, points[to] as ReadonlyVec3);
    if (off > most) [corner, most] = [at, off];
  }
  if (corner < 0) return;
  addCorners(out, points, from, corner, tolerance);
  out.push(corner);
  addCorners(out, points, corner, to, tolerance);
}
