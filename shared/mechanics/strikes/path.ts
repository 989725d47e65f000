import * as vec3 from 'gl-matrix/esm/vec3.js';
import { applyAir } from '../../math/air.ts';
import type { Collider } from '../../math/collider.ts';
import type { Placement } from '../../math/pose.ts';
import { clamp, newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import { LINEAR_DAMPING, ROLLING_RESISTANCE } from '../../math/velocity.ts';
import type { Scene } from '../../scene/scene.ts';
import { isHeld, type SceneObject } from '../../scene/state.ts';
import type { Kind } from '../../world/compiled.ts';
import { ignores, passes } from '../../world/filters.ts';
import { type BallState, bounce, copyState, gapTo, INERTIA, isPuck, placeOf, radiusOf, SKIN } from './contact.ts';
import { canHit } from './definition.ts';

export const STEP_MS = 8;
const STEP_S = STEP_MS / 1000;
/** Enough for a table tennis ball to roll at the fastest that anything goes. */
const MAX_MOVES = 64;
/** Slower than this on a surface, a ball is left for the physics engine to bring to rest. */
const REST_SPEED = 0.05;
/** A gentler touch is part of rolling. */
const MIN_REPORTED_SPEED = 0.2;
/** In m/s². A surface that takes less of a ball's weight is only beside it. */
const MIN_LOAD = 0.1;

export interface Bounce<Item> {
  readonly ageMs: number;
  readonly other: Item;
  /** Where they touched. */
  readonly position: Vec3;
  readonly speed: number;
}

interface Node extends BallState {
  readonly ageMs: number;
  /** Whether it is at the end of a step, which is where a path can go on from. */
  readonly whole: boolean;
}

interface Piece<Item> {
  readonly object: Item;
  readonly collider: Collider;
  readonly at: Readonly<Placement>;
  /** The ball bounces off it. Anything else ends the path. */
  readonly isScenery: boolean;
}

/** What a path needs to know of the side that it is worked out on. */
export interface Surroundings<Item extends SceneObject> {
  readonly scene: Scene<Item>;
  /** Whether scenery is on the move. */
  isMoving(object: Item): boolean;
  /** Whether something loose or moving is in the way. */
  obstructs(object: Item): boolean;
}

const heading = newVec3();
const normal = newVec3();
const support = newVec3();

/**
 * Where a ball goes from a given state: through the air, and bouncing and rolling on scenery. The room and every client
 * work it out in the same fixed steps, as far as they need it. It ends where only the physics engine can say more.
 */
export class Path<Item extends SceneObject> {
  readonly bounces: Bounce<Item>[] = [];
  #hasEnded = false;
  readonly #ball: Item;
  readonly #surroundings: Surroundings<Item>;
  readonly #nodes: Node[] = [];

  constructor(surroundings: Surroundings<Item>, ball: Item, state: Parameters<typeof copyState>[0], ageMs = 0) {
    this.#ball = ball;
    this.#surroundings = surroundings;
    this.restate(state, ageMs);
  }

  /** The earliest age that it still has. */
  get firstMs(): number {
    return (this.#nodes[0] as Node).ageMs;
  }

  /** Works it out up to this age. Returns how far it got, which is less if it has ended. */
  reach(ageMs: number): number {
    while (!this.#hasEnded && this.#last.ageMs < ageMs) this.#hasEnded = !this.#step();
    return Math.min(ageMs, this.#last.ageMs);
  }

  /** The ball at this age, or at the nearest that the path has. */
  read(out: BallState, ageMs: number): BallState {
    this.reach(ageMs);
    const next = this.#indexAfter(ageMs);
    const from = this.#nodes[Math.max(0, next - 1)] as Node;
    const to = this.#nodes[next] ?? from;
    const share = to === from ? 0 : (ageMs - from.ageMs) / (to.ageMs - from.ageMs);
    vec3.lerp(out.position, from.position, to.position, share);
    vec3.lerp(out.linear, from.linear, to.linear, share);
    vec3.lerp(out.angular, from.angular, to.angular, share);
    return out;
  }

  /** Carries on from this state. `ageMs` is a whole number of steps. */
  restate(state: Parameters<typeof copyState>[0], ageMs: number): void {
    if (this.#nodes.length > 0) this.#dropAfter(ageMs);
    this.#nodes.push({ ...copyState(state), ageMs, whole: true });
  }

  /** Has what comes after this age worked out again, since the scene may have changed. */
  forgetAfter(ageMs: number): void {
    this.#dropAfter(Math.max(this.firstMs, Math.ceil(ageMs / STEP_MS) * STEP_MS));
  }

  forgetBefore(ageMs: number): void {
    this.#nodes.splice(0, this.#indexAfter(Math.floor(ageMs / STEP_MS) * STEP_MS) - 1);
    while (this.bounces[0] && this.bounces[0].ageMs < ageMs) this.bounces.shift();
  }

  get #last(): Node {
    return this.#nodes.at(-1) as Node;
  }

  #indexAfter(ageMs: number): number {
    let [low, high] = [0, this.#nodes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#nodes[middle] as Node).ageMs > ageMs) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  #dropAfter(ageMs: number): void {
    const nodes = this.#nodes;
    nodes.length = this.#indexAfter(ageMs);
    while (nodes.at(-1)?.whole === false) nodes.pop();
    while ((this.bounces.at(-1)?.ageMs ?? -1) >= ageMs) this.bounces.pop();
    this.#hasEnded = false;
  }

  /** Half of the forces, the move, and the other half. False if the path ends instead. */
  #step(): boolean {
    const ball = this.#ball;
    const { ageMs } = this.#last;
    const state = copyState(this.#last);
    this.#accelerate(state);
    const pieces = this.#piecesNear(state);
    const longest = 0.8 * ball.collider.coreRadius * ball.scale;
    let rollsOn: Item | null = null;
    /** In m/s², if a surface that bears it has `rolling`. */
    let braking = -1;
    for (let leftS = STEP_S, moves = 0; leftS > 0; moves++) {
      let seconds = leftS;
      for (const { object, collider, at, isScenery } of pieces) {
        const speed = vec3.length(state.linear);
        const gap = gapTo(ball, state.position, collider, at, speed * leftS + SKIN, normal);
        if (gap === Infinity) continue;
        const closing = -vec3.dot(state.linear, normal);
        // The nearest way out of something that a ball is buried in may lead through the floor.
        if (moves === MAX_MOVES || gap < -longest / 2 || (gap <= SKIN && !isScenery)) {
          this.#dropAfter(ageMs);
          return false;
        }
        // The gap to a flat or convex shape closes no sooner than this. A mesh can hide another face behind the nearest.
        seconds = Math.min(seconds, Math.max(gap, longest) / speed, gap > SKIN && closing > 0 ? gap / closing : leftS);
        if (gap > SKIN) continue;
        vec3.scaleAndAdd(state.position, state.position, normal, Math.max(0, -gap));
        if (closing < MIN_REPORTED_SPEED) {
          rollsOn = object;
          vec3.copy(support, normal);
          braking = Math.max(braking, this.#brakingOn(object));
          bounce(ball, state, normal, object.kind, ORIGIN);
        } else {
          this.#bounce(state, object, ageMs + (STEP_S - leftS) * 1000);
          // The other pieces were judged by the old velocity.
          seconds = 0;
        }
      }
      vec3.scaleAndAdd(state.position, state.position, state.linear, seconds);
      leftS -= seconds;
    }
    this.#accelerate(state);
    if (rollsOn) this.#roll(state, rollsOn, braking < 0 ? ROLLING_RESISTANCE : braking);
    this.#nodes.push({ ...state, ageMs: ageMs + STEP_MS, whole: true });
    return !rollsOn || vec3.length(state.linear) > REST_SPEED;
  }

  #accelerate(state: BallState): void {
    const { body } = this.#ball.kind;
    if (!body) return;
    const { gravity } = this.#surroundings.scene.world;
    vec3.scaleAndAdd(state.linear, state.linear, gravity, (body.gravityScale * STEP_S) / 2);
    applyAir(state, body, STEP_S / 2);
  }

  #bounce(state: BallState, other: Item, ageMs: number): void {
    const ball = this.#ball;
    this.#nodes.push({ ...copyState(state), ageMs, whole: false });
    const speed = bounce(ball, state, normal, other.kind, ORIGIN);
    this.#nodes.push({ ...copyState(state), ageMs, whole: false });
    const depth = Math.abs(normal[1]) === 1 ? ball.collider.coreRadius * ball.scale : radiusOf(ball);
    const position = vec3.scaleAndAdd(newVec3(), state.position, normal, -depth) as Vec3;
    this.bounces.push({ ageMs, other, position, speed });
  }

  /** How hard a surface at `normal` slows the ball. It is -1 for a wall, and for a surface that does not say. */
  #brakingOn({ kind: { surface } }: Item): number {
    if (surface?.rolling === undefined) return -1;
    const { gravity } = this.#surroundings.scene.world;
    const load = -vec3.dot(gravity, normal) * (this.#ball.kind.body?.gravityScale ?? 1);
    // A slope speeds a ball up by the same share of its pull, so the two balance where the slope equals `rolling`.
    return load > MIN_LOAD ? (surface.rolling * load) / (1 + INERTIA) : -1;
  }

  #roll(state: BallState, surface: Item, braking: number): void {
    const ball = this.#ball;
    const { linear, angular } = state;
    if (-vec3.dot(linear, support) < MIN_REPORTED_SPEED) bounce(ball, state, support, surface.kind, ORIGIN);
    const resistance = isPuck(ball) ? 0 : braking / Math.max(vec3.length(linear), REST_SPEED);
    const kept = clamp(1 - ((ball.kind.body?.damping ?? 1) * LINEAR_DAMPING + resistance) * STEP_S, 0, 1);
    vec3.scale(linear, linear, kept);
    vec3.scale(angular, angular, kept);
  }

  #piecesNear({ position, linear }: BallState): Piece<Item>[] {
    const ball = this.#ball;
    const { scene, isMoving, obstructs } = this.#surroundings;
    const reach = vec3.length(linear) * STEP_S + ball.collider.radius * ball.scale + SKIN;
    const pieces: Piece<Item>[] = [];
    for (const object of scene.shapes.near(position, reach)) {
      const root = scene.rootOf(object);
      const isLoose = !root.kind.guide && (root.kind.body !== null || root.kind.portable);
      // The engine has no body for what rides on a player or a loose object.
      if (root === ball || root.mount?.player || (isLoose && root !== object)) continue;
      if (isLoose && isHeld(root) && canHit(root.kind, ball.kind)) continue;
      if (passes(object.kind, ball.kind)) continue;
      const isFixed = !isLoose && !isMoving(object);
      if (!isFixed && !obstructs(object)) continue;
      const isScenery = isFixed && !(isPuck(ball) && object.collider.triangles > 0);
      addPieces(pieces, { object, collider: object.collider, at: object, isScenery }, ball.kind, position, reach);
    }
    return pieces;
  }
}

/** A compound's parts go in one by one, so that a ball that rolls on one of them meets the others exactly. */
function addPieces<Item>(
  pieces: Piece<Item>[],
  piece: Piece<Item>,
  ball: Kind,
  point: ReadonlyVec3,
  reach: number,
): void {
  const { collider, at } = piece;
  if (vec3.length(vec3.subtract(heading, point, at.position)) > collider.radius * at.scale + reach) return;
  const { shape, parts } = collider;
  if (!parts) pieces.push(piece);
  for (const [index, part] of parts?.entries() ?? []) {
    if (shape.type === 'compound' && ignores(shape.parts[index]?.ignores, ball)) continue;
    addPieces(pieces, { ...piece, collider: part.collider, at: placeOf(part, at) }, ball, point, reach);
  }
}
