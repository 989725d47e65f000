import type { PhysicsHooks, ShapeContact, World } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { rayToCollider } from '../../shared/math/collider.ts';
import { newPlacement, pointToLocal, pointToRoom } from '../../shared/math/pose.ts';
import { newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { noVelocity } from '../../shared/math/velocity.ts';
import { mayPass } from '../../shared/world/filters.ts';
import {
  areJoined,
  type Body,
  bodyOf,
  isDynamic,
  isHeld,
  type Neighbourhood,
  radiusOf,
  readPose,
  readVelocity,
  type Subject,
  setVelocity,
  strikes,
  sweepIfFast,
  TICK_S,
  velocityOf,
} from './bodies.ts';
import { closestContact, supportOf } from './contacts.ts';
import { findEscape, MAX_ESCAPE, type Placed } from './escapes.ts';
import { filterContacts } from './pieces.ts';
import { readVector, toVector } from './rapier.ts';
import { APPROACH, CONTACT_MARGIN, SLOP } from './tolerances.ts';

const STILL = 0.05;
const ESCAPE_SPEED = 3;
/** A body that has not got out by then is stuck, and must be left to rest. */
const ESCAPE_S = 1.5;
const CLEARING_S = 0.2;
/** The index has a held thing where it will be after this tick, and the engine has it where it is now. */
const HAND_TRAVEL = 1;
/** In m/s. A ball that meets its bat faster than this has to be struck. */
const CARRYING_SPEED = 1;
const COMPUTE_IMPULSE = 1;

/** What is known of a loose body and a mover that are near each other. */
interface Pair {
  /** They pass through each other, until they are apart. */
  passing: boolean;
  /** Until then, a body that began in the mover also passes its other parts, as a shot passes a muzzle. */
  clearingUntilS: number;
  /** The body is a ball that lies on its bat. At any other time they pass, so that only a strike moves it. */
  carried: boolean;
  /** At the last look. Negative while they overlap. */
  gap: number;
  /** The body's core in the mover's frame, at the last look. */
  core: Vec3 | null;
  escape: { readonly velocity: Vec3; readonly untilS: number } | null;
}

const newPair = (): Pair => ({
  passing: false,
  carried: false,
  clearingUntilS: 0,
  gap: Infinity,
  core: null,
  escape: null,
});

const moverAt = newPlacement() as Placed;
const bodyAt = newPlacement() as Placed;
const carried = newVec3();
const normal = newVec3();
const velocity = noVelocity();
const arm = newVec3();
const work = newVec3();

/**
 * Keeps loose bodies from passing through movers: what is held, and what the room is moving. Rapier sweeps only the
 * loose body's own motion, so steps are cut short enough for each meeting to be seen as a shallow overlap.
 */
export class Sweeps<Item extends Subject> {
  /** To pass to each step. */
  readonly hooks: PhysicsHooks;
  readonly #neighbourhood: Neighbourhood<Item>;
  readonly #up: ReadonlyVec3;
  /** By mover, and then by loose body. */
  #pairs = new Map<Item, Map<Item, Pair>>();
  #watched: { mover: Body<Item>; near: [Body<Item>, Pair][] }[] = [];
  readonly #met = new Set<Body<Item>>();
  #timeS = 0;

  constructor(world: World, neighbourhood: Neighbourhood<Item>, up: ReadonlyVec3) {
    this.#up = up;
    this.#neighbourhood = neighbourhood;
    const itemOf = (handle: number): Item => bodyOf<Item>(world.getRigidBody(handle))?.item as Item;
    const { passes } = this;
    this.hooks = {
      filterContactPair(_first, _second, firstBody, secondBody): number | null {
        const [a, b] = [itemOf(firstBody), itemOf(secondBody)];
        return passes(a, b) || passes(b, a) ? null : COMPUTE_IMPULSE;
      },
      filterIntersectionPair: () => true,
    };
  }

  readonly passes = (mover: Item, loose: Item): boolean => this.#pairs.get(mover)?.get(loose)?.passing ?? false;

  /** How many pairs each slice of this tick looks at. */
  get load(): number {
    return this.#watched.reduce((sum, { near }) => sum + near.length, 0);
  }

  /** Movers that something is passing through. They have to be watched even if they stand still. */
  get passed(): Item[] {
    return [...this.#pairs]
      .filter(([, pairs]) => [...pairs.values()].some(({ passing }) => passing))
      .map(([mover]) => mover);
  }

  /** Call when an item's body is started afresh, since it may have jumped. */
  forgetPlace(item: Item): void {
    for (const pair of this.#pairs.get(item)?.values() ?? []) pair.core = null;
    for (const pairs of this.#pairs.values()) {
      const pair = pairs.get(item);
      if (pair) pair.core = null;
    }
  }

  /** Lets a new body pass the held things that it starts inside, and `source`, which it has come out of. */
  letOut(body: Body<Item>, source: Item | null): void {
    for (const held of this.#neighbourhood.near(body.item.position, radiusOf(body) + HAND_TRAVEL)) {
      if (!isHeld(held) || (held.item !== source && !closestContact(held, body, 0))) continue;
      const pair = { ...newPair(), passing: true, clearingUntilS: this.#timeS + CLEARING_S };
      this.#pairs.set(held.item, (this.#pairs.get(held.item) ?? new Map()).set(body.item, pair));
      filterContacts(held, true);
    }
  }

  /** Call before a tick, to find what the movers may meet in it. `fastest` is the speed of the fastest loose body. */
  watch(movers: Iterable<Body<Item>>, fastest: number): void {
    const before = this.#pairs;
    this.#pairs = new Map();
    this.#watched = [];
    for (const mover of movers) {
      const { item, from } = mover;
      // What one mover hits may fly at twice its speed into another.
      const travel = 2 * vec3.distance(from.position, item.position) + (vec3.length(item.linear) + fastest) * TICK_S;
      const bodies = this.#neighbourhood.near(item.position, radiusOf(mover) + travel + APPROACH);
      const near = bodies
        .filter((body) => isDynamic(body) && body !== mover && !areJoined(mover, body))
        .map((body): [Body<Item>, Pair] => [body, before.get(item)?.get(body.item) ?? newPair()]);
      if (near.length === 0) {
        filterContacts(mover, false);
        continue;
      }
      this.#pairs.set(item, new Map(near.map(([body, pair]) => [body.item, pair])));
      this.#watched.push({ mover, near });
    }
  }

  /** Call before each slice. Returns how long it may be, up to `mostS`. `wake` hears of bodies that are met. */
  limit(mostS: number, wake: (body: Body<Item>) => void): number {
    let seconds = mostS;
    for (const { mover, near } of this.#watched) {
      readPlacement(moverAt, mover);
      const { linear, angular } = velocityOf(mover);
      for (const [body, pair] of near) {
        readPlacement(bodyAt, body);
        vec3.subtract(arm, bodyAt.position, moverAt.position);
        vec3.add(carried, linear, vec3.cross(carried, angular, arm));
        const apart = vec3.length(arm) - radiusOf(mover) - radiusOf(body);
        this.#keepOnItsSide(mover, body, pair);
        readVelocity(velocity, body);
        // A ball's spin brings no part of it nearer.
        const spinning = radiusOf(body) > body.depth ? vec3.distance(angular, velocity.angular) * radiusOf(body) : 0;
        let speed = vec3.distance(carried, velocity.linear) + spinning;
        const within = speed * mostS + APPROACH;
        const contact = apart < within ? closestContact(mover, body, within) : null;
        sweepIfFast(body, velocity.linear);
        const keepsPace = apart < 0 && vec3.distance(carried, velocity.linear) < vec3.length(velocity.linear) / 2;
        if (keepsPace) this.#met.add(body);

        const pushing = contact ? vec3.dot(readVector(normal, contact.normal1), carried) : 0;
        const touching = contact !== null && contact.distance < CONTACT_MARGIN;
        const backing = touching && pushing > 0 ? this.#backingOf(mover, body, normal, pushing * mostS) : null;
        this.#update(mover, body, pair, contact, backing, apart < 0);
        if (pair.escape) wake(body);
        if (!contact || pair.passing) continue;
        // Rapier starts on a woken body's contacts a step late.
        if (speed > STILL && contact.distance < 2 * speed * mostS) wake(body);
        // A body that is driven against something keeps pace with the mover only by sinking into that.
        if (backing) speed = Math.max(speed, pushing);
        const clear = contact.distance > 0 ? Math.max(contact.distance, CONTACT_MARGIN / 2) : SLOP;
        seconds = Math.min(seconds, (clear + body.depth / 4) / speed);
        if (vec3.length(carried) > STILL) this.#met.add(body);
      }
      filterContacts(
        mover,
        near.some(([, pair]) => pair.passing),
      );
    }
    // Rapier would hold a bullet back at a mover that is keeping pace with it.
    for (const body of this.#met) sweepIfFast(body, ORIGIN);
    this.#met.clear();
    return seconds;
  }

  /** Call after each slice. */
  advance(seconds: number): void {
    this.#timeS += seconds;
  }

  /** Soft contacts let a light body be squashed through a mover by a heavy one. It is put back as it was. */
  #keepOnItsSide(mover: Body<Item>, body: Body<Item>, pair: Pair): void {
    const core = pointToRoom(newVec3(), bodyAt, bodyAt.collider.core, bodyAt.scale);
    const was = pair.core && pointToRoom(newVec3(), moverAt, pair.core);
    pair.core = pointToLocal(newVec3(), moverAt, core);
    if (!was || pair.passing || pair.gap > APPROACH || body.options.mode !== 'free') return;
    if (mayPass(mover.item, body.item)) return;
    const length = vec3.distance(core, was);
    vec3.scale(work, vec3.subtract(work, core, was), 1 / length);
    const hit = length > 0 ? rayToCollider(moverAt.collider, moverAt, was, work, length, normal) : 0;
    if (hit === 0 || hit === Infinity) return;
    const backing = this.#backingOf(mover, body, normal, length);
    if (backing) return this.#squeezeOut(mover, body, pair, backing);
    pointToLocal(pair.core, moverAt, was);
    vec3.scaleAndAdd(bodyAt.position, bodyAt.position, work, -length);
    body.rigid.setTranslation(toVector(bodyAt.position), true);
    setVelocity(body, { linear: carried, angular: newVec3() });
  }

  /** The normal of a surface that keeps the body from giving way by `distance` in this direction. */
  #backingOf(mover: Body<Item>, body: Body<Item>, direction: ReadonlyVec3, distance: number): Vec3 | null {
    const core = pointToRoom(newVec3(), bodyAt, bodyAt.collider.core, bodyAt.scale);
    const found = newVec3();
    let nearest = radiusOf(body) + distance + CONTACT_MARGIN;
    let backing: Vec3 | null = null;
    for (const other of this.#obstacles(mover, body, core, nearest)) {
      const hit = rayToCollider(other.collider, other, core, direction, nearest, found);
      if (hit === Infinity) continue;
      nearest = hit;
      backing = found;
    }
    return backing;
  }

  #obstacles(mover: Body<Item>, body: Body<Item>, point: ReadonlyVec3, radius: number): Item[] {
    return this.#neighbourhood
      .near(point, radius)
      .flatMap((other) => (other === mover || isDynamic(other) || mayPass(other.item, body.item) ? [] : other.item));
  }

  /** Nothing can stop the mover, so it passes over the body, which slides out from under it if it can. */
  #squeezeOut(mover: Body<Item>, body: Body<Item>, pair: Pair, backing: ReadonlyVec3): void {
    if (isDynamic(mover)) return;
    const way =
      findEscape(bodyAt, moverAt, backing, this.#obstacles(mover, body, bodyAt.position, MAX_ESCAPE)) ?? newVec3();
    vec3.scale(way, vec3.normalize(way, way), ESCAPE_SPEED);
    pair.passing = true;
    pair.escape = { velocity: way, untilS: this.#timeS + ESCAPE_S };
  }

  /** Whether a ball has come gently onto the top of a bat, and nothing else bears it. */
  #liesOn(bat: Body<Item>, ball: Body<Item>, pair: Pair): boolean {
    if (!pair.carried && vec3.distance(carried, velocity.linear) > CARRYING_SPEED) return false;
    const bears = (other: Body<Item>): boolean =>
      other !== bat && other !== ball && !!supportOf(other, ball, this.#up, CONTACT_MARGIN);
    return (
      !!supportOf(bat, ball, this.#up, APPROACH) &&
      !this.#neighbourhood.near(bodyAt.position, radiusOf(ball) + CONTACT_MARGIN).some(bears)
    );
  }

  #update(
    mover: Body<Item>,
    body: Body<Item>,
    pair: Pair,
    contact: ShapeContact | null,
    backing: ReadonlyVec3 | null,
    close: boolean,
  ): void {
    const gap = contact?.distance ?? Infinity;
    if (strikes(mover, body)) {
      pair.carried = gap < APPROACH && this.#liesOn(mover, body, pair);
      Object.assign(pair, { gap, passing: !pair.carried, escape: null });
      return;
    }
    // The solver stops any approach that it can, so an overlap that goes on growing is a squeeze.
    const sinking = pair.gap < 0 && gap < Math.min(pair.gap, -Math.max(SLOP, body.depth / 3));
    pair.gap = body.rigid.isSleeping() ? Math.max(gap, 0) : gap;
    if (backing && sinking && !pair.passing) this.#squeezeOut(mover, body, pair, backing);
    if (pair.escape) {
      const over = gap > 0 || this.#timeS > pair.escape.untilS;
      setVelocity(body, { linear: over ? newVec3() : pair.escape.velocity, angular: newVec3() });
      if (over) pair.escape = null;
    }
    const clearing = close && this.#timeS < pair.clearingUntilS;
    if (!clearing) pair.clearingUntilS = 0;
    const walledOff =
      contact !== null &&
      isHeld(mover) &&
      this.#neighbourhood.reachesThroughWall(mover.item, moverAt, justInside(work, contact));
    const isRowing = contact !== null && this.#neighbourhood.carriesBearer(mover.item, body.item);
    pair.passing = (pair.passing && gap <= 0) || clearing || walledOff || isRowing;
  }
}

/** A point in the body, by the contact. The mover's own may be under the floor that the body lies on. */
function justInside(out: Vec3, { point2 }: ShapeContact): Vec3 {
  const core = pointToRoom(newVec3(), bodyAt, bodyAt.collider.core, bodyAt.scale);
  const distance = vec3.distance(readVector(out, point2), core);
  return vec3.lerp(out, out, core, Math.min(1, APPROACH / distance)) as Vec3;
}

function readPlacement(out: Placed, body: Body): void {
  readPose(out, body);
  out.scale = body.item.scale;
  out.collider = body.item.collider;
}
