import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Branch, rayMeetsBranch, type Triangles } from '../../shared/math/triangles.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';

/** An edge of one triangle, in the mesh's own space. */
export interface Edge {
  readonly slot: number;
  readonly from: ReadonlyVec3;
  readonly length: number;
  /** Unit vectors: along the edge, into its triangle, and out of the triangle's face. */
  readonly along: ReadonlyVec3;
  readonly inward: ReadonlyVec3;
  readonly normal: ReadonlyVec3;
}

/** A stretch of an edge that stands out. Angles go round the edge, from `inward` towards `normal`. */
export interface Ridge {
  readonly start: number;
  end: number;
  /** The open air lies between these angles, which are more than half a turn apart. */
  readonly first: number;
  readonly last: number;
}

/** Another triangle, where it leads away from a stretch of the edge. */
interface Neighbour {
  readonly slot: number;
  readonly start: number;
  readonly end: number;
  readonly angle: number;
}

const TURN = 2 * Math.PI;
/** In radians. A smaller bend is flat. */
const FLAT = 0.001;
/** A neighbour within this angle of the triangle itself is a copy of it, such as its back. */
const COPY = 0.02;

const corners: [Vec3, Vec3, Vec3] = [newVec3(), newVec3(), newVec3()];
const face = newVec3();
const side = newVec3();
const work = newVec3();
const stretch = { start: 0, end: 0 };

/**
 * Finds where an edge stands out, and how wide a crack lies beside it. Neighbours are whatever comes within
 * `tolerance`, so winding, welding and T-junctions make no difference. Of two that form a ridge, only one reports it.
 */
export function surveyEdge(triangles: Triangles, edge: Edge, tolerance: number): { ridges: Ridge[]; crack: number } {
  const neighbours: Neighbour[] = [];
  let crack = 0;
  const visit = (branch: Branch): void => {
    if (!rayMeetsBranch(branch, edge.from, edge.along, edge.length, tolerance)) return;
    if (branch.low && branch.high) {
      visit(branch.low);
      visit(branch.high);
      return;
    }
    for (let slot = branch.start; slot < branch.end; slot++) {
      if (slot === edge.slot) continue;
      triangles.read(slot, corners[0], corners[1], corners[2]);
      if (liesAlong(edge, tolerance)) crack = Math.max(crack, addNeighbour(neighbours, slot, edge, tolerance));
    }
  };
  visit(triangles.root());
  return { ridges: ridgesAmong(neighbours, edge, tolerance), crack: Math.min(crack, tolerance) };
}

/** Whether the edge runs on the triangle in `corners` for more than a touch. Sets `face` and `stretch`. */
function liesAlong({ from, along, length }: Edge, tolerance: number): boolean {
  const least = Math.min(length / 2, 4 * tolerance);
  for (const corner of corners) vec3.subtract(corner, corner, from);
  const [a, b, c] = corners;
  stretch.start = Math.max(0, Math.min(vec3.dot(a, along), vec3.dot(b, along), vec3.dot(c, along)));
  stretch.end = Math.min(length, Math.max(vec3.dot(a, along), vec3.dot(b, along), vec3.dot(c, along)));
  if (stretch.end - stretch.start < least) return false;
  vec3.normalize(face, vec3.cross(face, vec3.subtract(side, b, a), vec3.subtract(work, c, a)));
  if (vec3.squaredLength(face) === 0) return false;
  clip(face, a, along, tolerance);
  clip(vec3.negate(side, face) as Vec3, a, along, tolerance);
  for (let i = 0; i < 3 && stretch.end - stretch.start >= least; i++) {
    const corner = corners[i] as Vec3;
    vec3.normalize(side, vec3.cross(side, vec3.subtract(side, corners[(i + 1) % 3] as Vec3, corner), face));
    clip(side, corner, along, tolerance);
  }
  return stretch.end - stretch.start >= least;
}

/** Cuts `stretch` down to what is no more than `tolerance` in front of a plane. */
function clip(normal: ReadonlyVec3, point: ReadonlyVec3, along: ReadonlyVec3, tolerance: number): void {
  const room = vec3.dot(normal, point) + tolerance;
  const rate = vec3.dot(normal, along);
  if (rate > 0) stretch.end = Math.min(stretch.end, room / rate);
  else if (rate < 0) stretch.start = Math.max(stretch.start, room / rate);
  else if (room < 0) stretch.end = -Infinity;
}

/** A triangle that the edge lies across leads away on both sides. Returns how far short of the edge it stops. */
function addNeighbour(into: Neighbour[], slot: number, edge: Edge, tolerance: number): number {
  vec3.normalize(side, vec3.cross(side, face, edge.along));
  const [a, b, c] = corners;
  const low = Math.min(vec3.dot(a, side), vec3.dot(b, side), vec3.dot(c, side));
  const high = Math.max(vec3.dot(a, side), vec3.dot(b, side), vec3.dot(c, side));
  const least = Math.min(tolerance, (high - low) / 2);
  const angle = Math.atan2(vec3.dot(side, edge.normal), vec3.dot(side, edge.inward));
  if (high >= least) into.push({ slot, ...stretch, angle: (angle + TURN) % TURN });
  if (-low >= least) into.push({ slot, ...stretch, angle: angle + Math.PI });
  return Math.max(low, -high);
}

function ridgesAmong(all: readonly Neighbour[], edge: Edge, tolerance: number): Ridge[] {
  const neighbours = all.filter(({ angle }) => angle > COPY && angle < TURN - COPY);
  const cuts = [0, edge.length];
  for (const { start, end } of neighbours) cuts.push(start, end);
  cuts.sort((a, b) => a - b);
  const ridges: Ridge[] = [];
  for (let i = 1; i < cuts.length; i++) {
    const start = cuts[i - 1] as number;
    const end = cuts[i] as number;
    if (end - start < Math.min(edge.length / 4, tolerance)) continue;
    const ridge = ridgeBetween(neighbours, edge.slot, start, end);
    if (!ridge) continue;
    const before = ridges.at(-1);
    const same = before && Math.abs(before.first - ridge.first) + Math.abs(before.last - ridge.last) < FLAT;
    if (same && start - before.end < 2 * tolerance) before.end = end;
    else ridges.push(ridge);
  }
  return ridges;
}

function ridgeBetween(neighbours: readonly Neighbour[], slot: number, start: number, end: number): Ridge | null {
  let front: Neighbour | undefined;
  let back: Neighbour | undefined;
  for (const neighbour of neighbours) {
    if (neighbour.start > start || neighbour.end < end) continue;
    if (!front || neighbour.angle < front.angle) front = neighbour;
    if (!back || neighbour.angle > back.angle) back = neighbour;
  }
  if (!front || !back) return { start, end, first: 0, last: TURN };
  if (front.angle > Math.PI + FLAT && slot < front.slot) return { start, end, first: 0, last: front.angle };
  if (back.angle < Math.PI - FLAT && slot < back.slot) return { start, end, first: back.angle, last: TURN };
  return null;
}
