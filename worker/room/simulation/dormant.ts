import * as vec3 from 'gl-matrix/esm/vec3.js';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { LiveObject } from '../state/live-object.ts';

/** Up to this many objects, the engine simply has them all. */
const FEW = 200;
const CELL = 3;
/** Larger bodies are never left out, so a body is always within this of its cell. */
const MAX_RADIUS = 0.75;
/** For a hand's sweep, and for what a body that wakes may be resting on. */
const MARGIN = 0.75;

const cellOf = (coordinate: number): number => Math.floor(coordinate / CELL);
const keyOf = (x: number, z: number): number => x * 2 ** 20 + z;

/**
 * Resting bodies that the physics engine has not been given, since even a sleeping body costs it time on every step.
 * They are kept in columns, so that a stack goes in together when something comes near.
 */
export class Dormant {
  readonly #cells = new Map<number, Set<LiveObject>>();
  readonly #homes = new Map<LiveObject, Set<LiveObject>>();

  /** False if the body should go into the engine now. */
  keep(object: LiveObject, objectsInRoom: number): boolean {
    if (objectsInRoom <= FEW || object.collider.radius * object.scale > MAX_RADIUS) return false;
    const key = keyOf(cellOf(object.position[0]), cellOf(object.position[2]));
    const cell = this.#cells.get(key) ?? new Set();
    this.#cells.set(key, cell.add(object));
    this.#homes.set(object, cell);
    return true;
  }

  /** Returns whether it was here. */
  remove(object: LiveObject): boolean {
    this.#homes.get(object)?.delete(object);
    return this.#homes.delete(object);
  }

  /** Takes out whatever a moving object could meet within two ticks. */
  takeNear({ position, linear, collider, scale }: LiveObject, into: LiveObject[]): void {
    if (this.#homes.size === 0) return;
    const reach = collider.radius * scale + (vec3.length(linear) * 2 * TICK_MS) / 1000 + MAX_RADIUS + MARGIN;
    for (let x = cellOf(position[0] - reach); x <= cellOf(position[0] + reach); x++) {
      for (let z = cellOf(position[2] - reach); z <= cellOf(position[2] + reach); z++) {
        for (const object of this.#cells.get(keyOf(x, z)) ?? []) if (this.remove(object)) into.push(object);
      }
    }
  }

  clear(): void {
    this.#cells.clear();
    this.#homes.clear();
  }
}
