import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clamp, newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import type { Terrain } from './terrain.ts';

export const BODY_RADIUS = 0.25;
const MIN_RADIUS = 0.05;
/** Enough for a corner, where getting clear of one wall leads into the other. */
const MAX_PUSHES = 4;
/** A push goes this much too far, so that rounding never leaves the body touching. */
const SKIN = 1e-4;

const centre = newVec3();
const surface = newVec3();
const direction = newVec3();

/** The part of a player that collides: a column of spheres from knee height to the top of the head. */
export class Capsule {
  readonly #terrain: Terrain;
  /** Each one's height over the feet, and the gap that it must keep. */
  readonly #spheres: { height: number; gap: number }[] = [];
  readonly #feet = newVec3();
  #radius = BODY_RADIUS;

  constructor(terrain: Terrain) {
    this.#terrain = terrain;
  }

  /** Stands it on `feet`. Real people lean into virtual things, so it may overlap them, but never gets any deeper. */
  place(feet: ReadonlyVec3, bottom: number, top: number): void {
    const radius = clamp((top - bottom) / 2, MIN_RADIUS, BODY_RADIUS);
    const length = Math.max(0, top - bottom - 2 * radius);
    const gaps = Math.ceil(length / BODY_RADIUS);
    this.#radius = radius;
    vec3.copy(this.#feet, feet);
    this.#spheres.length = 0;
    for (let i = 0; i <= gaps; i++) {
      const height = top - radius - (length * i) / (gaps || 1);
      this.#spheres.push({ height, gap: this.#clearance(feet, height) });
    }
  }

  /** Shifts `to` sideways until the capsule fits there. `settle` sets its height after each shift. False if it cannot. */
  fit(to: Vec3, settle: (to: Vec3) => void): boolean {
    for (let pushes = 0; pushes <= MAX_PUSHES; pushes++) {
      settle(to);
      const sphere = this.#spheres.find(({ height, gap }) => this.#clearance(to, height) < gap - 1e-9);
      if (!sphere) return !this.#crosses(to);
      const [x, y, z] = vec3.subtract(direction, centre, surface) as Vec3;
      const across = Math.hypot(x, z);
      if (across < 1e-6 || sphere.gap <= 0) return false;
      const push = (Math.sqrt(Math.max(0, sphere.gap ** 2 - y * y)) - across + SKIN) / across;
      to[0] += x * push;
      to[2] += z * push;
    }
    return false;
  }

  /** Leaves the sphere's centre in `centre`, and the point nearest to it in `surface`. */
  #clearance(feet: ReadonlyVec3, height: number): number {
    vec3.set(centre, feet[0], feet[1] + height, feet[2]);
    return this.#terrain.clearance(centre, this.#radius, surface);
  }

  /** A sphere that is already almost through a sheet would find the far side no deeper. */
  #crosses(to: ReadonlyVec3): boolean {
    const feet = this.#feet;
    const distance = vec3.distance(feet, to);
    vec3.normalize(direction, vec3.subtract(direction, to, feet));
    return this.#spheres.some(({ height, gap }) => {
      vec3.set(centre, feet[0], feet[1] + height, feet[2]);
      return gap > 0 && gap < distance && this.#terrain.ray(centre, direction, distance) !== null;
    });
  }
}
