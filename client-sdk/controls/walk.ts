import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { EYE_HEIGHT, type Limits } from '../../shared/world/limits.ts';
import type { Room } from '../core/api.ts';
import { internalsOf } from '../internals.ts';
import { BODY_RADIUS, Capsule } from './capsule.ts';
import { Glide } from './glide.ts';
import { Terrain } from './terrain.ts';

/** 0.4 m, and a little for rounding. */
const STEP_HEIGHT = 0.405;
/** The cosine of 60 degrees. */
const STEEPEST = 0.5;
/** From the eyes to the top of the head. */
const CROWN = 0.1;
/** The body moves no farther at once, so it cannot pass through a sheet. */
const MAX_STRIDE = 0.1;
/** Ground this little under the feet is not worth checking for a crack. */
const SMALL_DROP = 0.05;
/** How far ahead the head looks for a lintel to duck under. */
const DUCK_AHEAD = 0.2;
/** How quickly the view follows the feet, per second. */
const EASING = 20;
const GRAVITY = 9.81;
/** Points round the feet, just inside the body. Each lies opposite the one four places on. */
const RING = Array.from({ length: 8 }, (_, i) =>
  [Math.cos, Math.sin].map((part) => 0.96 * BODY_RADIUS * part((i * Math.PI) / 4)),
) as [number, number][];

const feet = newVec3();
const to = newVec3();

/**
 * Walks a player through the room's solids, in a headset or at a desk. It keeps no position of its own, so the rig may
 * be moved between frames.
 */
export class Walker {
  readonly subscriptions: (() => void)[];
  readonly #limits: Limits;
  readonly #glide: Glide;
  readonly #terrain: Terrain;
  readonly #capsule: Capsule;
  /** How far the feet are above the rig's floor: the view eases over steps, and ducks under ceilings. */
  #lag = 0;
  /** In m/s. Null at rest, so that a player who leans over an edge, or is put in mid-air, stays there. */
  #fallSpeed: number | null = null;
  /** The ceiling is to be checked even though the player stands still. */
  #placed = true;
  /** The height of the eyes over the feet, as far as the body is concerned. */
  #eyeHeight = 0;

  constructor(room: Room) {
    this.#limits = room.world.limits;
    this.#glide = new Glide(room);
    this.#terrain = new Terrain(internalsOf(room).client);
    this.#capsule = new Capsule(this.#terrain);
    this.subscriptions = this.#glide.subscriptions;
  }

  /** Call when the rig's floor has been put at a new height. */
  placed(): void {
    this.#lag = 0;
    this.#fallSpeed = null;
    this.#placed = true;
  }

  /** Call after a correction has raised the rig by `rise`. A head that is pushed down leaves the feet on the ground. */
  corrected(head: ReadonlyVec3, floorY: number, rise: number): void {
    const ground = this.#terrain.below(...head)?.position[1] ?? floorY;
    this.#lag = Math.max(0, Math.min(this.#lag - rise, ground - floorY));
    this.#placed = true;
  }

  /** Whether there is ground under the head, within a step of the feet or above them. */
  isSupported(head: ReadonlyVec3, floorY: number): boolean {
    return this.#terrain.below(...head, head[1] - floorY - this.#lag + STEP_HEIGHT) !== null;
  }

  /** Lets the player drop to the ground, as after a step. */
  fall(): void {
    this.#fallSpeed ??= 0;
  }

  /** Call in every frame. Turns the level `step` that the player wants, which may be zero, into the rig's movement. */
  move(step: Vec3, head: ReadonlyVec3, floorY: number, seconds: number): void {
    this.#glide.step(step, head, seconds);
    if (!this.#limits.wallChecks) return;
    const length = vec3.length(step);
    if (length > 0) this.fall();
    if (this.#fallSpeed === null && this.#lag === 0 && !this.#placed) return;
    this.#placed = false;
    const standing = head[1] - floorY;
    vec3.set(feet, head[0], floorY + this.#lag, head[2]);
    this.#eyeHeight = Math.min(head[1] - feet[1], EYE_HEIGHT - CROWN);
    if (this.#fallSpeed !== null) this.#travel(step, standing, seconds);

    const y = feet[1] + this.#eyeHeight;
    const ahead = length > 0 ? DUCK_AHEAD / length : 0;
    const reach = Math.max(standing, head[1] - feet[1]) + CROWN;
    const highest = (by: number): number =>
      this.#terrain.ceiling(feet[0] + step[0] * by, y, feet[2] + step[2] * by, reach) - CROWN - standing;
    const limit = highest(0);
    const goal = Math.min(feet[1], limit, ahead > 0 ? highest(ahead) : Infinity);
    const eased = Math.abs(goal - floorY) < 0.001 ? goal : goal + (floorY - goal) * Math.exp(-EASING * seconds);
    const height = Math.min(eased, limit);
    this.#lag = feet[1] - height;
    vec3.set(step, feet[0] - head[0], height - floorY, feet[2] - head[2]);
  }

  /** Moves `feet` by the step and by gravity. */
  #travel(step: ReadonlyVec3, standing: number, seconds: number): void {
    // The room lets the eyes go only so fast, and walking needs its share of that.
    const speed = Math.min((this.#fallSpeed as number) + GRAVITY * seconds, 0.7 * this.#limits.maxMoveSpeed);
    const strides = Math.ceil(Math.max(vec3.length(step), speed * seconds) / MAX_STRIDE);
    let falling = seconds === 0;
    for (let i = 0; i < strides; i++) {
      const [x, y, z] = feet;
      const eyesY = y + this.#eyeHeight;
      // Anyone ducks as far as a player of the usual height would have to, and no farther.
      const top = Math.min(standing + CROWN, EYE_HEIGHT, this.#terrain.ceiling(x, eyesY, z, EYE_HEIGHT) - y);
      // Someone who has really walked into a table must be able to leave it, so their body starts above it.
      const under = this.#terrain.below(x, eyesY, z, this.#eyeHeight)?.position[1] ?? y;
      this.#capsule.place(feet, Math.max(STEP_HEIGHT, under - y), top);
      const settle = (at: Vec3): void => {
        const ground = this.#groundAt(at[0], at[2]);
        falling = ground < y - STEP_HEIGHT;
        at[1] = falling ? Math.max(ground, y - (speed * seconds) / strides) : ground;
      };
      vec3.scaleAndAdd(to, feet, step, 1 / strides);
      this.#avoidSlope(to);
      let fits = this.#capsule.fit(to, settle);
      // A wall that stops the step must not stop the fall.
      if (!fits) fits = this.#capsule.fit(vec3.copy(to, feet) as Vec3, settle);
      if (fits) vec3.copy(feet, to);
      else falling = false;
    }
    this.#fallSpeed = falling ? speed : null;
  }

  /** Takes the uphill part out of a stride on to ground that is too steep, unless it is only the lip of a step. */
  #avoidSlope(at: Vec3): void {
    const eyesY = feet[1] + this.#eyeHeight;
    const hit = this.#terrain.below(at[0], eyesY, at[2], this.#eyeHeight);
    if (!hit || hit.normal[1] >= STEEPEST) return;
    const [x, , z] = vec3.normalize(hit.normal, vec3.set(hit.normal, hit.normal[0], 0, hit.normal[2])) as Vec3;
    const beyond = this.#terrain.below(at[0] - x * BODY_RADIUS, eyesY, at[2] - z * BODY_RADIUS);
    if (!beyond || beyond.position[1] <= feet[1] + STEP_HEIGHT) return;
    vec3.scaleAndAdd(at, at, hit.normal, Math.max(0, (feet[0] - at[0]) * x + (feet[2] - at[2]) * z));
  }

  /** The height at which feet that come from `feet` would stand. Where there is no ground, the floor goes on. */
  #groundAt(x: number, z: number): number {
    const y = feet[1];
    const eyesY = y + this.#eyeHeight;
    const ground = this.#terrain.below(x, eyesY, z)?.position[1] ?? y;
    if (ground > y + STEP_HEIGHT) return y;
    if (ground > y - SMALL_DROP) return ground;
    const ring = RING.map(([across, along]) => {
      const hit = this.#terrain.below(x + across, y + STEP_HEIGHT, z + along, 2 * STEP_HEIGHT);
      return hit && hit.distance > 0 ? Math.min(y, hit.position[1]) : -Infinity;
    });
    // A drop begins only when the whole body is past the edge.
    if (ground < y - STEP_HEIGHT) return Math.max(ground, ...ring);
    // Ground on two opposite sides bridges a crack.
    return Math.max(ground, ...ring.slice(4).map((height, i) => Math.min(height, ring[i] as number)));
  }
}
