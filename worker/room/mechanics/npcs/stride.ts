import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider, rayToCollider } from '../../../../shared/math/collider.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../../shared/math/vectors.ts';
import { isBorneBy } from '../../../../shared/scene/decks.ts';
import { EYE_HEIGHT, MAX_SLOPE_COSINE, STEP_HEIGHT } from '../../../../shared/world/limits.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { byObstacle, isObstacle, type ObstacleParts } from '../navigation/obstacles.ts';

/** The body is a column of spheres. It is a little slimmer than the navmesh's, so that it fits wherever that leads. */
const RADIUS = 0.2;
const SPHERES = [0.68, 1.02, 1.36];
/** It moves no farther at once, so it cannot pass through a sheet. */
const MAX_STRIDE = 0.15;
const MAX_PUSHES = 3;
const SKIN = 1e-3;
/** Ground is looked for from this high, so that the top of a table is seen for what it is. */
const HIPS = 1;
/** How far to each side there may be ground that bridges a crack, and along which lines. */
const SPANS = [0.12, 0.25, 0.4];
const LINES = [0, 2, 1, 3].map((i) => [Math.cos((i * Math.PI) / 4), Math.sin((i * Math.PI) / 4)] as const);
/** A step that the ground refuses is tried again at these angles, to go along the edge. */
const SWERVES = [0, 0.6, -0.6, 1.25, -1.25];
/** From the eyes to the top of the head. */
const CROWN = 0.1;
const DUCK_AHEAD = 0.1;
/** The navmesh has each cell's highest point, so a step beside a slope is really higher, by this run of the slope. */
const SLOPE_RUN = 0.3;
const MAX_LIFT = 0.3;
const DOWN: ReadonlyVec3 = [0, -1, 0];

const to = newVec3();
const origin = newVec3();
const normal = newVec3();
const centre = newVec3();
const surface = newVec3();
const found = newVec3();

/** Moves a body over the true ground and along the true walls, wherever the navmesh or a crowd may lead it. */
export class Strider {
  readonly #room: ObstacleParts;
  readonly #near: LiveObject[] = [];
  /** Of the ground that was last found. */
  #isSteep = false;
  /** How much higher than usual a step may be, and so the knees are, on the ground of this stride. */
  #lift = 0;

  constructor(room: ObstacleParts) {
    this.#room = room;
  }

  /** Call before the other methods, with how far the body may go from here. */
  approach(player: LivePlayer, feet: ReadonlyVec3, range: number): void {
    const room = this.#room;
    const near = this.#near;
    near.length = 0;
    this.#lift = 0;
    vec3.set(origin, feet[0], feet[1] + HIPS, feet[2]);
    for (const object of room.scene.indexOf(byObstacle).near(origin, HIPS + STEP_HEIGHT + MAX_LIFT + range)) {
      const { solid, guide } = object.kind;
      if (solid ? guide || !isBorneBy(room.scene, object, player.number) : isObstacle(room, object)) near.push(object);
    }
  }

  /** Moves `feet` as much of the way as it can. A body that has left its route keeps off steep ground. */
  go(feet: Vec3, wayX: number, wayZ: number, isAstray: boolean): void {
    const count = Math.max(1, Math.ceil(Math.sqrt(wayX * wayX + wayZ * wayZ) / MAX_STRIDE));
    for (let i = 0; i < count; i++) {
      this.#lift = 0;
      vec3.set(to, feet[0] + wayX / count, feet[1], feet[2] + wayZ / count);
      let fits = this.#isInTheOpen() && !(isAstray && this.#isSteep);
      if (!fits) this.#surfaceAt(feet[0], feet[1], feet[2]);
      for (let tried = 0; tried < SWERVES.length && !fits; tried++) {
        const [cos, sin] = [Math.cos(SWERVES[tried]!), Math.sin(SWERVES[tried]!)];
        const share = Math.max(cos, 0.5) / count;
        vec3.set(to, feet[0] + share * (wayX * cos - wayZ * sin), feet[1], feet[2] + share * (wayX * sin + wayZ * cos));
        fits = this.#fit(feet) && !(isAstray && this.#isSteep);
      }
      if (!fits) return;
      vec3.copy(feet, to);
    }
  }

  /** The height of the ground within a step of `y`, or NaN. */
  groundAt(x: number, y: number, z: number): number {
    const under = this.#surfaceAt(x, y, z);
    if (under > y + STEP_HEIGHT + this.#lift) return Number.NaN;
    if (under > -Infinity) return under;
    const beside = (towardsX: number, towardsZ: number): number =>
      SPANS.map((span) => this.#surfaceAt(x + span * towardsX, y, z + span * towardsZ)).find(
        (height) => Math.abs(height - y) <= STEP_HEIGHT,
      ) ?? Number.NaN;
    for (const [alongX, alongZ] of LINES) {
      const height = Math.max(beside(alongX, alongZ), beside(-alongX, -alongZ));
      this.#isSteep = false;
      if (!Number.isNaN(height)) return height;
    }
    return Number.NaN;
  }

  /** How high the eyes can be, up to `stature`. They duck a little before a lintel, having come `from` there. */
  eyeHeight(feet: ReadonlyVec3, from: ReadonlyVec3, stature: number): number {
    vec3.set(origin, feet[0], feet[1] + stature, feet[2]);
    const isClose = ({ collider }: LiveObject, at: number): boolean =>
      nearestOnCollider(collider, this.#near[at]!, origin, RADIUS, found) < Infinity;
    if (stature <= EYE_HEIGHT && !this.#near.some(isClose)) return stature;
    const ahead = DUCK_AHEAD / (Math.hypot(feet[0] - from[0], feet[2] - from[2]) || 1);
    let clear = Math.max(stature, EYE_HEIGHT) + CROWN - HIPS;
    for (const by of [0, ahead]) {
      vec3.set(origin, feet[0] + (feet[0] - from[0]) * by, feet[1] + HIPS, feet[2] + (feet[2] - from[2]) * by);
      for (const object of this.#near)
        if (object.kind.solid)
          clear = Math.min(clear, rayToCollider(object.collider, object, origin, UP, clear, found) || clear);
    }
    return Math.min(stature, HIPS + clear - CROWN);
  }

  #surfaceAt(x: number, y: number, z: number): number {
    vec3.set(origin, x, y + HIPS, z);
    let depth = Infinity;
    for (const object of this.#near) {
      const max = Math.min(depth, HIPS + STEP_HEIGHT + MAX_LIFT);
      if (object.kind.solid) depth = Math.min(depth, rayToCollider(object.collider, object, origin, DOWN, max, normal));
    }
    this.#isSteep = normal[1] < MAX_SLOPE_COSINE - 1e-3;
    const slope =
      depth >= HIPS - SKIN && depth < Infinity && !this.#isSteep ? Math.hypot(normal[0], normal[2]) / normal[1] : 0;
    this.#lift = Math.max(this.#lift, Math.min(SLOPE_RUN * slope, MAX_LIFT));
    return depth > HIPS + STEP_HEIGHT + this.#lift ? -Infinity : y + HIPS - depth;
  }

  /** Nearly every stride is, and takes two queries. Puts `to` on the ground. */
  #isInTheOpen(): boolean {
    const ground = this.#surfaceAt(to[0], to[1], to[2]);
    if (Math.abs(ground - to[1]) > STEP_HEIGHT) return false;
    to[1] = ground;
    vec3.set(origin, to[0], ground + SPHERES[1]!, to[2]);
    const reach = SPHERES[1]! - SPHERES[0]! + RADIUS;
    return this.#near.every((object) => nearestOnCollider(object.collider, object, origin, reach, found) === Infinity);
  }

  /** Shifts `to` sideways until the body fits there. One that something has closed on may leave, but gets no deeper. */
  #fit(from: ReadonlyVec3): boolean {
    for (let pushes = 0; ; pushes++) {
      const ground = this.groundAt(to[0], from[1], to[2]);
      to[1] = Number.isNaN(ground) ? from[1] : ground;
      const gap = this.#clearance(to);
      if (gap >= RADIUS) return !Number.isNaN(ground) && (pushes === 0 || !this.#crosses(from));
      const [x, y, z] = vec3.subtract(origin, centre, surface) as Vec3;
      const across = Math.sqrt(x * x + z * z);
      if (pushes === MAX_PUSHES || across < 1e-6)
        return !Number.isNaN(ground) && gap >= this.#clearance(from) && !this.#crosses(from);
      const push = gap < 0 ? -MAX_STRIDE : Math.min(Math.sqrt(RADIUS ** 2 - y * y) - across + SKIN, MAX_STRIDE);
      to[0] += (x * push) / across;
      to[2] += (z * push) / across;
    }
  }

  /** Leaves the centre of the sphere that has least room in `centre`, and the point nearest to it in `surface`. */
  #clearance(feet: ReadonlyVec3): number {
    let least = RADIUS;
    for (const height of SPHERES) {
      vec3.set(origin, feet[0], feet[1] + Math.max(height, SPHERES[0]! + this.#lift), feet[2]);
      for (const object of this.#near) {
        const gap = nearestOnCollider(object.collider, object, origin, least, surface);
        if (gap >= least) continue;
        least = gap;
        vec3.copy(centre, origin);
      }
    }
    return least;
  }

  /** A sphere that was almost through a sheet would be pushed out on the far side. */
  #crosses(from: ReadonlyVec3): boolean {
    const length = vec3.distance(from, to);
    const way = vec3.normalize(centre, vec3.subtract(centre, to, from)) as Vec3;
    return SPHERES.some((height) => {
      vec3.set(origin, from[0], from[1] + height, from[2]);
      return this.#near.some((object) => {
        const distance = length > 0 ? rayToCollider(object.collider, object, origin, way, length, found) : Infinity;
        return distance > 0 && distance < Infinity;
      });
    });
  }
}
