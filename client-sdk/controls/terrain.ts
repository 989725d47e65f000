import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../shared/math/collider.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../shared/math/vectors.ts';
import { firstHit, type Hit } from '../../shared/scene/rays.ts';
import type { SceneObject } from '../../shared/scene/state.ts';
import { MAX_DROP } from '../../shared/world/limits.ts';
import type { ClientState, ShownObject } from '../core/state.ts';

const DOWN: ReadonlyVec3 = [0, -1, 0];

const origin = newVec3();

/** The solids that the local player walks on and into. */
export class Terrain {
  readonly #client: ClientState;

  constructor(client: ClientState) {
    this.#client = client;
  }

  ray(from: ReadonlyVec3, direction: ReadonlyVec3, max: number): Hit<SceneObject> | null {
    return firstHit(this.#client.scene.solids, from, direction, max, this.#isCarried);
  }

  below(x: number, y: number, z: number, max: number = MAX_DROP): Hit<SceneObject> | null {
    return this.ray(vec3.set(origin, x, y, z) as Vec3, DOWN, max);
  }

  /** The height of the ceiling. Infinity if there is none within `max`, or the point is inside a solid. */
  ceiling(x: number, y: number, z: number, max: number): number {
    return y + (this.ray(vec3.set(origin, x, y, z) as Vec3, UP, max)?.distance || Infinity);
  }

  /** The distance to the nearest solid, up to `max`. Its nearest point goes to `out`. */
  clearance(point: ReadonlyVec3, max: number, out: Vec3): number {
    let least = max;
    for (const solid of this.#client.scene.solids.near(point, max)) {
      if (!this.#isCarried(solid)) least = Math.min(least, nearestOnCollider(solid.collider, solid, point, least, out));
    }
    return least;
  }

  /** What goes wherever the player goes can neither stop them nor hold them up. A door that they hold stays put. */
  readonly #isCarried = (solid: ShownObject): boolean => {
    const { scene, me, world } = this.#client;
    if (!world.limits.wallChecks) return true;
    const root = scene.rootOf(solid);
    return root.mount ? root.mount.player === me.number : me.sources.some(({ held }) => held === root);
  };
}
