import type { ReadonlyVec3 } from '../../shared/math/vectors.ts';
import type { Body } from './bodies.ts';
import type { Rapier } from './rapier.ts';

/** Keeps track of an engine's bodies for the sake of its meshes, which for now are given to it whole. */
export class Meshes {
  readonly #bodies = new Set<Body>();

  constructor(_rapier: Rapier, _gravity: ReadonlyVec3) {}

  /** Call for every body that is made. */
  add(body: Body): void {
    this.#bodies.add(body);
  }

  /** Call before a body is removed. */
  remove(body: Body): void {
    this.#bodies.delete(body);
  }

  /**
   * Call before the steps of a tick, and before any step that follows `add`. `active` have their velocities in their
   * items, and `carried` are about to go from `from` to their items' poses.
   */
  cover(_active: Iterable<Body>, _carried: Iterable<Body>): void {}
}
