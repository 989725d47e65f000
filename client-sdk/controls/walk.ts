import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clampLength, newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { EYE_HEIGHT, MAX_FALL_SPEED, MAX_SLOPE_COSINE, STEP_HEIGHT } from '../../shared/world/limits.ts';
import type { Room } from '../core/api.ts';
import type { Client } from '../core/core.ts';
import { internalsOf } from '../internals.ts';
import { BODY_RADIUS, Capsule } from './capsule.ts';
import { Glide } from './glide.ts';
import { Terrain } from './terrain.ts';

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
/** How quickly a push along the ground dies away, per second. */
const DRAG = 6;
/** How far the head may really go beyond the ground, as over a balcony's rail, before the player falls. */
const MAX_LEAN = 0.6;
/** Points round the feet, just inside the body. Each lies opposite the one four places on. */
const RING = Array.from({ length: 8 }, (_, i) =>
  [Math.cos, Math.sin].map((part) => 0.96 * BODY_RADIUS * part((i * Math.PI) / 4)),
) as [number, number][];

const feet = newVec3();
const to = newVec3();
const way = newVec3();

/**
 * Walks a player through the room's solids, in a headset or at a desk. It keeps no position of its own, so the rig may
 * be moved between frames.
 */
export class Walker {
  readonly subscriptions: (() => void)[];
  readonly #room: Room;
  readonly #client: Client;
  readonly #glide: Glide;
  readonly #terrain: Terrain;
  readonly #capsule: Capsule;
  /** From gravity and from pushes. */
  readonly #velocity = newVec3();
  /** Where the head last had ground under it. */
  readonly #foothold = newVec3();
  /** How far the feet are above the rig's floor: the view eases over steps, and ducks under ceilings. */
  #lag = 0;
  #isAirborne = false;
  /** The height at which the player left the ground. Where there is none below, the floor goes on there. */
  #leftY = 0;
  /** The ceiling is to be checked even though the player stands still. */
  #placed = true;
  #wasCarried = false;
  /** The height of the eyes over the feet, as far as the body is concerned. */
  #eyeHeight = 0;

  constructor(room: Room) {
    const velocity = this.#velocity;
    this.#room = room;
    this.#client = internalsOf(room).client;
    this.#glide = new Glide(room);
    this.#terrain = new Terrain(this.#client);
    this.#capsule = new Capsule(this.#terrain);
    this.subscriptions = [
      ...this.#glide.subscriptions,
      room.on('carried', ({ by }) => vec3.add(this.#foothold, this.#foothold, by)),
      room.on('moved', () => vec3.zero(velocity)),
      room.on('pushed', (push) => {
        // A jump pad throws a player equally high, however fast they came down on it.
        if (push.velocity[1] > 0) velocity[1] = Math.max(0, velocity[1]);
        clampLength(vec3.add(velocity, velocity, push.velocity) as Vec3, MAX_FALL_SPEED);
      }),
    ];
  }

  /** Whether a resume has left the eyes at about this height, so that the rig can keep its own. */
  isLevelWith(headY: number): boolean {
    return Math.abs(this.#client.me.head.position[1] - headY) < MAX_LEAN;
  }

  /** Call when the rig's floor has been put at a new height. */
  placed(): void {
    this.#lag = 0;
    this.#placed = true;
    this.#isAirborne = false;
  }

  /** Call after a correction has raised the rig by `rise`. Whichever way the head is put, the feet end on the ground. */
  corrected(head: ReadonlyVec3, floorY: number, rise: number): void {
    const ground = this.#terrain.below(...head)?.position[1] ?? floorY;
    this.#lag = Math.max(0, Math.min(rise > STEP_HEIGHT ? Infinity : this.#lag - rise, ground - floorY));
    this.#placed = true;
  }

  /** Call in every frame. Turns the `step` that the player wants, which may be zero, into the rig's movement. */
  move(step: Vec3, head: ReadonlyVec3, floorY: number, seconds: number): void {
    const { carrier } = this.#client;
    this.#glide.step(step, head, seconds);
    const length = vec3.length(step);
    // A climber's feet are wherever there is ground under the eyes.
    if (this.#wasCarried) this.corrected(head, floorY, Infinity);
    this.#wasCarried = !!carrier;
    if (carrier) {
      carrier.walk?.(length);
      vec3.zero(step);
      vec3.zero(this.#velocity);
      return this.placed();
    }
    const standing = head[1] - floorY;
    vec3.set(feet, head[0], floorY + this.#lag, head[2]);
    this.#eyeHeight = Math.min(head[1] - feet[1], EYE_HEIGHT - CROWN);
    const travels = !this.#hasFooting() || length > 0 || this.#isAirborne || vec3.length(this.#velocity) > 0;
    if (!travels && this.#lag === 0 && !this.#placed) return;
    this.#placed = false;
    const flown = travels ? this.#travel(step, standing, seconds) : 0;

    const y = feet[1] + this.#eyeHeight;
    const ahead = length > 0 ? DUCK_AHEAD / length : 0;
    const reach = Math.max(standing, head[1] + flown - feet[1]) + CROWN;
    const highest = (by: number): number =>
      this.#terrain.ceiling(feet[0] + step[0] * by, y, feet[2] + step[2] * by, reach) - CROWN - standing;
    const limit = highest(0);
    const goal = Math.min(feet[1], limit, ahead > 0 ? highest(ahead) : Infinity);
    const behind = floorY + flown - goal;
    const height = Math.min(Math.abs(behind) < 0.001 ? goal : goal + behind * Math.exp(-EASING * seconds), limit);
    this.#lag = feet[1] - height;
    vec3.set(step, feet[0] - head[0], height - floorY, feet[2] - head[2]);
  }

  /** Whether a player who does not move stays up. Without ground checks, one who is put in mid-air does. */
  #hasFooting(): boolean {
    const foothold = this.#foothold;
    const isOverGround = ([x, , z]: ReadonlyVec3): unknown =>
      this.#terrain.below(x, feet[1] + this.#eyeHeight, z, this.#eyeHeight + STEP_HEIGHT);
    if (!this.#client.world.limits.groundChecks) return true;
    if (isOverGround(feet)) return !!vec3.copy(foothold, feet);
    return vec3.distance(foothold, feet) <= MAX_LEAN && !!isOverGround(foothold);
  }

  /** Moves `feet` by the step and by the velocity. Returns how far up they went through the air. */
  #travel(step: ReadonlyVec3, standing: number, seconds: number): number {
    const { gravity, limits } = this.#client.world;
    const velocity = this.#velocity;
    const pull = this.#room.me.flying ? 0 : Math.min(0, gravity[1]) * seconds;
    vec3.scaleAndAdd(way, step, velocity, seconds)[1] += (pull * seconds) / 2;
    // Without ground checks, the room counts a fall against the speed limit, and walking needs its share of that.
    velocity[1] = Math.max(velocity[1] + pull, -(limits.groundChecks ? MAX_FALL_SPEED : 0.7 * limits.maxMoveSpeed));
    const strides = Math.ceil(vec3.length(way) / MAX_STRIDE);
    let flown = 0;
    for (let i = 0; i < strides; i++) {
      const [x, y, z] = feet;
      const eyesY = y + this.#eyeHeight;
      const wasAirborne = this.#isAirborne;
      const headroom = this.#terrain.ceiling(x, eyesY, z, EYE_HEIGHT) - y;
      if (way[1] > 0 && headroom < standing + CROWN + MAX_STRIDE) way[1] = velocity[1] = 0;
      if (!wasAirborne) this.#leftY = y;
      // Anyone ducks as far as a player of the usual height would have to, and no farther.
      const top = Math.min(standing + CROWN, EYE_HEIGHT, headroom);
      // Someone who has really walked into a table must be able to leave it, so their body starts above it.
      const under = this.#terrain.below(x, eyesY, z, this.#eyeHeight)?.position[1] ?? y;
      this.#capsule.place(feet, Math.max(STEP_HEIGHT, under - y), top);
      const settle = (at: Vec3): void => {
        const ground = this.#groundAt(at[0], at[2]);
        const airY = y + way[1] / strides;
        // Feet that are on the ground follow it down a step.
        this.#isAirborne = ground < (wasAirborne || airY > y ? airY : y - STEP_HEIGHT);
        at[1] = this.#isAirborne ? airY : ground;
      };
      vec3.scaleAndAdd(to, feet, way, 1 / strides);
      this.#avoidSlope(to);
      // A wall that stops the step must not stop the fall.
      if (this.#capsule.fit(to, settle) || this.#capsule.fit(vec3.copy(to, feet) as Vec3, settle)) vec3.copy(feet, to);
      else this.#isAirborne = false;
      if (this.#isAirborne) flown += feet[1] - y;
      else way[1] = velocity[1] = 0;
    }
    if (!this.#isAirborne || pull === 0)
      vec3.scale(velocity, velocity, vec3.length(velocity) > 0.05 ? Math.exp(-DRAG * seconds) : 0);
    // A player who is alone sends little, and the room is waiting for the landing.
    if (flown !== 0) this.#client.sender.need();
    return flown;
  }

  /** Takes the uphill part out of a stride on to ground that is too steep, unless it is only the lip of a step. */
  #avoidSlope(at: Vec3): void {
    const eyesY = feet[1] + this.#eyeHeight;
    const hit = this.#terrain.below(at[0], eyesY, at[2], this.#eyeHeight);
    if (!hit || hit.normal[1] >= MAX_SLOPE_COSINE) return;
    const [x, , z] = vec3.normalize(hit.normal, vec3.set(hit.normal, hit.normal[0], 0, hit.normal[2])) as Vec3;
    const beyond = this.#terrain.below(at[0] - x * BODY_RADIUS, eyesY, at[2] - z * BODY_RADIUS);
    if (!beyond || beyond.position[1] <= feet[1] + STEP_HEIGHT) return;
    vec3.scaleAndAdd(at, at, hit.normal, Math.max(0, (feet[0] - at[0]) * x + (feet[2] - at[2]) * z));
  }

  /** The height at which feet that come from `feet` would stand. Where there is no ground, the floor goes on. */
  #groundAt(x: number, z: number): number {
    const y = feet[1];
    const eyesY = y + this.#eyeHeight;
    const ground = this.#terrain.below(x, eyesY, z)?.position[1] ?? Math.min(y, this.#leftY);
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
