import { vec3 } from 'gl-matrix';
import { clamp, clampLength, newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { noVelocity } from '../../shared/math/velocity.ts';
import { type Body, isDynamic, type Neighbourhood, radiusOf, readVelocity, type Subject, TICK_S } from './bodies.ts';
import { supports } from './contacts.ts';
import { readVector, toVector } from './rapier.ts';
import { SLOP, TOUCHING } from './tolerances.ts';

/** Of one carrier. Any more are left to plain friction. */
const MAX_RIDERS = 256;
/** Less than a thin tray's floor, so that what lies in the tray is not also on the table under it. */
const GROUNDED = SLOP / 2;
/** A faster body is bouncing off the carrier, not lying on it. */
const MAX_SLIP = 1;
/** A rider that is jolted into the air still rides for this long. */
const AIRBORNE_S = 0.15;
/** Sideways motion up to this speed does not disturb riders, since poses arrive too unevenly for friction to cope. */
const GENTLE_SPEED = 1;

interface Ride<Item> {
  readonly carrier: Item;
  /** The part of its velocity that it has been given to keep up. */
  given: Vec3 | null;
  airborneS: number;
}

const velocity = noVelocity();
const carrierVelocity = noVelocity();
const shared = newVec3();
const rest = newVec3();

/**
 * Loose bodies that lie in or on something that is held or moved. They stay loose, so they can be poured, shaken and
 * knocked off, but they feel no inertia from the carrier's travel: a stick starts and stops a player at once.
 */
export class Riders<Item extends Subject> {
  readonly #neighbourhood: Neighbourhood<Item>;
  readonly #up: ReadonlyVec3;
  #rides = new Map<Item, Ride<Item>>();

  constructor(neighbourhood: Neighbourhood<Item>, up: ReadonlyVec3) {
    this.#neighbourhood = neighbourhood;
    this.#up = up;
  }

  get isEmpty(): boolean {
    return this.#rides.size === 0;
  }

  /** Each rider, with its carrier. */
  all(): Map<Item, Item> {
    return new Map([...this.#rides].map(([rider, { carrier }]) => [rider, carrier]));
  }

  /** Call when a rider has been stopped, or is no longer loose. */
  forget(item: Item): void {
    this.#rides.delete(item);
  }

  /** The bodies that lie on a carrier, or on one another, and on nothing fixed. */
  lyingOn(carrier: Body<Item>): Set<Body<Item>> {
    const group = new Set([carrier]);
    for (const lower of group) {
      const position = lower === carrier ? carrier.from.position : lower.item.position;
      for (const upper of this.#neighbourhood.near(position, radiusOf(lower) + TOUCHING)) {
        if (group.size > MAX_RIDERS || group.has(upper) || upper.options.mode !== 'free') continue;
        if (supports(lower, upper, this.#up, TOUCHING) && !this.#isGrounded(upper, carrier)) group.add(upper);
      }
    }
    group.delete(carrier);
    return group;
  }

  /** Call before a tick. */
  update(carriers: Iterable<Body<Item>>): void {
    const before = this.#rides;
    const present = new Set<Item>();
    this.#rides = new Map();
    for (const carrier of carriers) {
      present.add(carrier.item);
      for (const body of this.lyingOn(carrier)) {
        const known = before.get(body.item);
        if (this.#rides.has(body.item)) continue;
        if (known?.carrier === carrier.item) this.#rides.set(body.item, Object.assign(known, { airborneS: 0 }));
        else if (vec3.distance(body.item.linear, carrier.recent[0].linear) < MAX_SLIP)
          this.#rides.set(body.item, { carrier: carrier.item, given: null, airborneS: 0 });
      }
    }
    for (const [item, ride] of before) {
      if (this.#rides.has(item) || !present.has(ride.carrier)) continue;
      ride.airborneS += TICK_S;
      if (ride.airborneS <= AIRBORNE_S) this.#rides.set(item, ride);
    }
  }

  /** Call before each step, once carriers have their velocities. `travel` is the velocity that is to be free of inertia. */
  keepUp(
    bodies: ReadonlyMap<Item, Body<Item>>,
    travel: ReadonlyMap<Item, ReadonlyVec3>,
    stepS: number,
    wake: (body: Body<Item>) => void,
  ): void {
    for (const [item, ride] of this.#rides) {
      const { carrier } = ride;
      const body = bodies.get(item) as Body<Item>;
      const mover = bodies.get(carrier) as Body<Item>;
      if (isDynamic(mover)) readVelocity(carrierVelocity, mover);
      const { linear } = isDynamic(mover) ? carrierVelocity : mover.sweep;
      vec3.copy(shared, sharedPart(linear, travel.get(carrier) ?? ORIGIN));
      vec3.subtract(rest, linear, shared);
      vec3.scaleAndAdd(rest, rest, this.#up, -vec3.dot(rest, this.#up));
      clampLength(rest, GENTLE_SPEED);
      vec3.add(shared, shared, rest);
      readVector(velocity.linear, body.rigid.linvel());
      ride.given ??= sharedPart(shared, velocity.linear);
      const { given } = ride;
      if (vec3.length(shared) + vec3.length(given) < 1e-3) continue;
      // One that something has held back has no velocity to give up.
      if (vec3.distance(velocity.linear, given) > MAX_SLIP) vec3.copy(given, sharedPart(given, velocity.linear));
      vec3.subtract(velocity.linear, velocity.linear, given);
      // The extra makes good what damping will take.
      vec3.scaleAndAdd(velocity.linear, velocity.linear, shared, 1 + body.rigid.linearDamping() * stepS);
      vec3.copy(given, shared);
      body.rigid.setLinvel(toVector(velocity.linear), true);
      wake(body);
    }
  }

  #isGrounded(body: Body<Item>, carrier: Body<Item>): boolean {
    return this.#neighbourhood
      .near(body.item.position, radiusOf(body))
      .some((other) => other !== carrier && !isDynamic(other) && supports(other, body, this.#up, GROUNDED));
  }
}

/** As much of `whole` as `other` also has. */
function sharedPart(whole: ReadonlyVec3, other: ReadonlyVec3): Vec3 {
  const share = clamp(vec3.dot(whole, other) / vec3.squaredLength(whole) || 0, 0, 1);
  return vec3.scale(newVec3(), whole, share) as Vec3;
}
