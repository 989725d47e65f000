import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Branch, Triangles } from '../../shared/math/triangles.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { type Edge, type Ridge, surveyEdge } from './edges.ts';
import { facesOfPeak } from './peaks.ts';

type Corners = readonly [Vec3, Vec3, Vec3];

/** In metres. Triangles that come this near to each other are joined. */
const TOLERANCE = 0.001;
const FIN_WIDTH = 0.001;
/** Undersides are lowered out of reach of what stands above, which Rapier would now and then take to be below them. */
const UNDERSIDE_DROP = 0.007;
/** Walls are lowered a little, or a flat thing would clip the top of one that ends under its floor. */
const WALL_DROP = 0.001;
/** A face is a wall if its normal rises or falls less than this. */
const WALL_RISE = 0.1;
/** No wedge is sharper than this, since Rapier goes by the sum of its two normals. */
const MAX_WEDGE = (2 * Math.PI) / 3;
/** Where fewer faces meet, their wedges cover the point between them. */
const MIN_PEAK_FACES = 5;
/** Any direction that no face is likely to lie along. */
const ASKEW: ReadonlyVec3 = [Math.SQRT2, Math.PI, Math.E];

/**
 * Remakes triangles so that nothing catches on the edges between them.
 *
 * With FIX_INTERNAL_EDGES, Rapier makes a triangle one-sided and lets it push only along its normal, except at an edge
 * that it shares. It gets that exception wrong where triangles are wound differently, or meet in threes or in a hollow.
 * So each triangle is given once for each side, sharing nothing. Thin wedges and caps stand in for ridges and peaks.
 */
export class Smoothed {
  /** Three for each triangle, in the mesh's own space. */
  readonly points: ReadonlyVec3[] = [];
  readonly #triangles: Triangles;
  readonly #metre: number;
  readonly #up: ReadonlyVec3;
  /** Enough to tell two corners apart, since Rapier joins those that are equal as 32-bit floats. */
  readonly #nudge: number;
  readonly #finWidth: number;
  readonly #ridgeEnds = new Map<string, ReadonlyVec3>();

  constructor(triangles: Triangles, branch: Branch, scale: number, up: ReadonlyVec3) {
    this.#triangles = triangles;
    this.#metre = 1 / scale;
    this.#up = up;
    this.#nudge = Math.max(1e-5 / scale, 1e-6 * vec3.distance(branch.min, branch.max));
    this.#finWidth = Math.max(FIN_WIDTH / scale, 100 * this.#nudge);
    for (let slot = branch.start; slot < branch.end; slot++) this.#addTriangle(slot);
    for (const point of this.#ridgeEnds.values()) this.#addCap(point);
  }

  #addTriangle(slot: number): void {
    const corners: Corners = [newVec3(), newVec3(), newVec3()];
    this.#triangles.read(slot, ...corners);
    const [a, b, c] = corners;
    const normal = cross(minus(b, a), minus(c, a));
    const twiceArea = vec3.length(normal);
    const longest = Math.max(vec3.distance(a, b), vec3.distance(b, c), vec3.distance(c, a));
    // So thin a triangle has no normal to speak of, and its neighbours close over it.
    if (twiceArea <= this.#nudge * longest) return;
    vec3.scale(normal, normal, 1 / twiceArea);
    const tolerance = TOLERANCE * this.#metre;
    const grown = corners.map((corner) => newVec3(corner));
    for (const [i, from] of corners.entries()) {
      const [to, opposite] = [corners[(i + 1) % 3], corners[(i + 2) % 3]] as [Vec3, Vec3];
      const along = unit(minus(to, from));
      const edge = { slot, from, length: vec3.distance(from, to), along, inward: cross(normal, along), normal };
      const { ridges, crack } = surveyEdge(this.#triangles, edge, tolerance);
      for (const ridge of ridges) this.#addWedges(edge, ridge);
      if (ridges.length > 0) for (const end of [from, to]) this.#ridgeEnds.set(end.join(), end);
      // A ball is held up only by a triangle that is under its centre, so cracks are closed.
      const growth = Math.min(((crack + this.#nudge) * edge.length) / twiceArea, (10 * tolerance) / longest);
      for (const j of [i, (i + 1) % 3]) grown[j] = plus(grown[j] as Vec3, minus(corners[j] as Vec3, opposite), growth);
    }
    const middle = vec3.lerp(newVec3(), vec3.lerp(newVec3(), a, b, 0.5), c, 1 / 3) as Vec3;
    const apart = grown.map((corner) => plus(corner, minus(corner, middle), (2 * this.#nudge) / longest));
    // A copy of this triangle, however it is wound, must not put its front on the corners of this back.
    const [front, back] = vec3.dot(normal, ASKEW) > 0 ? [grown, apart] : [apart, grown];
    this.#add(front, [normal]);
    this.#add(back.reverse(), [vec3.negate(newVec3(), normal) as Vec3]);
  }

  /** A wedge is two fins that share an edge. It pushes in any direction between their normals. */
  #addWedges(edge: Edge, { start, end, first, last }: Ridge): void {
    const round = (angle: number): Vec3 =>
      plus(vec3.scale(newVec3(), edge.inward, Math.cos(angle)) as Vec3, edge.normal, Math.sin(angle));
    const normals = [round(first + Math.PI / 2), round(last - Math.PI / 2)];
    const wedges = Math.ceil((last - first - Math.PI) / MAX_WEDGE);
    const bend = (last - first - Math.PI) / wedges;
    const middle = plus(edge.from, edge.along, (start + end) / 2);
    for (let i = 0; i < wedges; i++) {
      const from = plus(edge.from, edge.along, start - i * this.#nudge);
      const to = plus(edge.from, edge.along, end + i * this.#nudge);
      this.#add([from, to, plus(middle, round(first + i * bend), this.#finWidth)], normals);
      this.#add([to, from, plus(middle, round(first + (i + 1) * bend + Math.PI), this.#finWidth)], normals);
    }
  }

  /** A cap is a tiny pyramid of three faces, a little blunter than the peak. */
  #addCap(tip: ReadonlyVec3): void {
    const faces = facesOfPeak(this.#triangles, tip, TOLERANCE * this.#metre);
    if (faces.length < MIN_PEAK_FACES) return;
    const axis = unit(faces.reduce((sum, normal) => plus(sum, normal, 1)));
    const slope = 0.7 * Math.min(Math.PI / 2, Math.max(...faces.map((normal) => vec3.angle(normal, axis))));
    const across = unit(cross(axis, ASKEW));
    const base = plus(tip, axis, (-this.#finWidth * Math.tan(slope)) / 2);
    const foot = (i: number): Vec3 => {
      const angle = (2 * Math.PI * (i % 3)) / 3;
      const width = this.#finWidth;
      return plus(plus(base, across, width * Math.cos(angle)), cross(axis, across), width * Math.sin(angle));
    };
    for (let i = 0; i < 3; i++) this.#add([tip, foot(i), foot(i + 1)], faces);
  }

  /** `normals` are those of the faces that the triangle stands for or between. */
  #add(corners: readonly ReadonlyVec3[], normals: readonly ReadonlyVec3[]): void {
    const rise = Math.max(...normals.map((normal) => vec3.dot(normal, this.#up)));
    const drop = (rise < -WALL_RISE ? UNDERSIDE_DROP : rise < WALL_RISE ? WALL_DROP : 0) * this.#metre;
    for (const corner of corners) this.points.push(plus(corner, this.#up, -drop));
  }
}

function minus(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

function plus(a: ReadonlyVec3, b: ReadonlyVec3, times: number): Vec3 {
  return [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
}

function cross(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return vec3.cross(newVec3(), a, b) as Vec3;
}

function unit(vector: Vec3): Vec3 {
  return vec3.normalize(vector, vector) as Vec3;
}
