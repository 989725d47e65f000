import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clamp, clampLength, newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { noVelocity } from '../../shared/math/velocity.ts';
import {
  areJoined,
  type Body,
  isDynamic,
  type Neighbourhood,
  radiusOf,
  type Subject,
  TICK_S,
  velocityOf,
} from './bodies.ts';
import { supportOf } from './contacts.ts';
import { filterContacts } from './pieces.ts';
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
/** In radians a second. */
const MIN_TURNING = 1e-4;

interface Ride<Item extends Subject> {
  readonly carrier: Body<Item>;
  /** The part of its velocity that it has been given to keep up. */
  given: Vec3 | null;
  airborneS: number;
}

const velocity = noVelocity();
const shared = newVec3();
const turning = newVec3();
const rest = newVec3();

/**
 * Loose bodies that lie in or on something that is held or moved. They stay loose, so they can be poured, shaken and
 * knocked off, but they feel no inertia from the carrier's travel: a stick starts and stops a player at once.
 */
export class Riders<Item extends Subject> {
  readonly #neighbourhood: Neighbourhood<Item>;
  readonly #up: ReadonlyVec3;
  readonly #passes: (mover: Item, loose: Item) => boolean;
  #rides = new Map<Body<Item>, Ride<Item>>();

  constructor(neighbourhood: Neighbourhood<Item>, up: ReadonlyVec3, passes: (mover: Item, loose: Item) => boolean) {
    this.#passes = passes;
    this.#neighbourhood = neighbourhood;
    this.#up = up;
  }

  get isEmpty(): boolean {
    return this.#rides.size === 0;
  }

  /** Each rider, with its carrier. */
  all(): Map<Item, Item> {
    return new Map([...this.#rides].map(([rider, { carrier }]) => [rider.item, carrier.item]));
  }

  /** Call when a rider has been stopped, or is no longer loose. */
  forget(body: Body<Item>): void {
    this.#rides.delete(body);
  }

  /** The bodies that lie on a carrier, or on one another, and on nothing fixed. */
  lyingOn(carrier: Body<Item>): Set<Body<Item>> {
    const group = new Set([carrier]);
    for (const lower of group) {
      const position = lower === carrier ? carrier.from.position : lower.item.position;
      for (const upper of this.#neighbourhood.near(position, radiusOf(lower) + TOUCHING)) {
        if (group.size > MAX_RIDERS || group.has(upper) || upper.options.mode !== 'free') continue;
        if (this.#passes(carrier.item, upper.item) || areJoined(carrier, upper)) continue;
        if (!supportOf(lower, upper, this.#up, TOUCHING)) continue;
        // An assembly rides whole or not at all.
        const load = [...(upper.joined?.members ?? [upper])] as Body<Item>[];
        if (load.every((body) => body.options.mode === 'free' && !this.#isGrounded(body, carrier)))
          for (const body of load) group.add(body);
      }
    }
    group.delete(carrier);
    return group;
  }

  /** Call before a tick. */
  update(carriers: ReadonlySet<Body<Item>>): void {
    const before = this.#rides;
    this.#rides = new Map();
    for (const carrier of carriers) {
      for (const body of this.lyingOn(carrier)) {
        const known = before.get(body);
        if (this.#rides.has(body)) continue;
        if (known?.carrier === carrier) this.#rides.set(body, Object.assign(known, { airborneS: 0 }));
        else if (slipOf(body, carrier) < MAX_SLIP) this.#rides.set(body, { carrier, given: null, airborneS: 0 });
      }
    }
    for (const [body, ride] of before) {
      if (this.#rides.has(body)) continue;
      ride.airborneS += TICK_S;
      if (carriers.has(ride.carrier) && ride.airborneS <= AIRBORNE_S) this.#rides.set(body, ride);
      else filterContacts(body, false);
    }
  }

  /** Call before each step, once carriers have their velocities. `travel` is the velocity that is to be free of inertia. */
  keepUp(travel: ReadonlyMap<Item, ReadonlyVec3>, stepS: number, wake: (body: Body<Item>) => void): void {
    for (const [body, ride] of this.#rides) {
      const { linear, angular } = velocityOf(ride.carrier);
      // Rapier reuses the contacts of bodies that keep their places on each other, and does not turn them with those.
      filterContacts(body, vec3.length(angular) > MIN_TURNING);
      vec3.copy(shared, sharedPart(linear, travel.get(ride.carrier.item) ?? ORIGIN));
      vec3.subtract(rest, linear, shared);
      vec3.scaleAndAdd(rest, rest, this.#up, -vec3.dot(rest, this.#up));
      clampLength(rest, GENTLE_SPEED);
      vec3.add(shared, shared, rest);
      vec3.cross(turning, angular, vec3.subtract(turning, body.from.position, ride.carrier.from.position));
      vec3.subtract(velocity.linear, readVector(velocity.linear, body.rigid.linvel()), turning);
      ride.given ??= sharedPart(shared, velocity.linear);
      const { given } = ride;
      if (vec3.length(shared) + vec3.length(given) < 1e-3) continue;
      // One that something has held back has no velocity to give up.
      if (vec3.distance(velocity.linear, given) > MAX_SLIP) vec3.copy(given, sharedPart(given, velocity.linear));
      vec3.subtract(velocity.linear, velocity.linear, given);
      // The extra makes good what damping will take.
      vec3.scaleAndAdd(velocity.linear, velocity.linear, shared, 1 + body.rigid.linearDamping() * stepS);
      vec3.copy(given, shared);
      body.rigid.setLinvel(toVector(vec3.add(turning, turning, velocity.linear) as Vec3), true);
      wake(body);
    }
  }

  /** Call after each slice. Rapier has moved each rider in a straight line, which on a turning carrier leads outwards. */
  bend(seconds: number): void {
    for (const [{ rigid, filtered }, { carrier }] of this.#rides) {
      if (!filtered) continue;
      const { angular } = velocityOf(carrier);
      vec3.subtract(rest, readVector(rest, rigid.linvel()), readVector(shared, carrier.rigid.linvel()));
      vec3.cross(rest, angular, rest);
      vec3.scaleAndAdd(rest, readVector(shared, rigid.translation()), rest, (seconds * seconds) / 2);
      rigid.setTranslation(toVector(rest), false);
      // Damping is meant for its turning on the carrier, so it gets back what it has lost of the carrier's own.
      const lost = 1 - 1 / (1 + rigid.angularDamping() * seconds);
      rigid.setAngvel(toVector(vec3.scaleAndAdd(rest, readVector(rest, rigid.angvel()), angular, lost) as Vec3), false);
    }
  }

  #isGrounded(body: Body<Item>, carrier: Body<Item>): boolean {
    return this.#neighbourhood
      .near(body.item.position, radiusOf(body))
      .some((other) => other !== carrier && !isDynamic(other) && supportOf(other, body, this.#up, GROUNDED));
  }
}

/** How fast a body moves over the part of a carrier that it is at. */
function slipOf({ item }: Body, { from, recent: [{ linear, angular }] }: Body): number {
  vec3.cross(rest, angular, vec3.subtract(rest, item.position, from.position));
  return vec3.distance(item.linear, vec3.add(rest, rest, linear));
}

/** As much of `whole` as `other` also has. */
function sharedPart(whole: ReadonlyVec3, other: ReadonlyVec3): Vec3 {
  const share = clamp(vec3.dot(whole, other) / vec3.squaredLength(whole) || 0, 0, 1);
  return vec3.scale(newVec3(), whole, share) as Vec3;
}
