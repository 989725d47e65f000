import * as vec3 from 'gl-matrix/esm/vec3.js';
import { angleBetween, newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../shared/math/vectors.ts';
import { type Body, isDynamic, MAX_DRIVE_SPEED, type Neighbourhood, radiusOf, type Subject, TICK_S } from './bodies.ts';
import { MeshBody, type Patch } from './mesh-body.ts';
import type { Rapier } from './rapier.ts';
import { addStandIns } from './stand-ins.ts';

/** In metres. For contacts that are found ahead of time, and for a body that a slow one nudges. */
const MARGIN = 0.1;
/** A body is given this much more, so that it need not be looked at on every tick. */
const SLACK = 0.1;
/** As far as a physics grip can pull in a tick. */
const DRIVEN_TRAVEL = MAX_DRIVE_SPEED * TICK_S;
/** Of the patches that one body could reach, those nearest to its path are smooth. The rest are plain. */
const MAX_SMOOTH = 32;
/** In m/s. A body this slow catches on nothing, so plain patches will do for it. */
const STILL_SPEED = 0.02;
/** Patches that nothing can reach are kept up to this number, since bodies come back. */
const MAX_SPARE = 48;

/** What a body could reach when it was last looked at. */
interface Cover {
  readonly centre: Vec3;
  /** -1 when it must be looked at again. */
  reach: number;
  patches: Patch[];
  /** The nearest of them were made smooth. */
  smooth: boolean;
}

const next = newVec3();

/**
 * Gives an engine only those patches of its meshes that a body could reach in the coming tick, so that a room pays
 * for what moves in it and not for the size of its level. A sleeping body keeps the patches round it, which are
 * made smooth only once something moves on them.
 */
export class Meshes {
  readonly #rapier: Rapier;
  readonly #neighbourhood: Pick<Neighbourhood<Subject>, 'near'>;
  readonly #up: ReadonlyVec3;
  /** The speed that gravity adds in a tick. */
  readonly #fall: number;
  readonly #meshes = new Map<Body, MeshBody>();
  /** Of each body that can touch a mesh. */
  readonly #covers = new Map<Body, Cover>();
  /** Those that must be looked at even if they do not move. */
  readonly #stale = new Set<Body>();
  /** Bodies that are yet to be made ready for meshes, which most engines never have. */
  readonly #unready = new Set<Body>();
  /** Oldest first. */
  readonly #spare = new Set<Patch>();

  constructor(rapier: Rapier, neighbourhood: Pick<Neighbourhood<Subject>, 'near'>, gravity: ReadonlyVec3) {
    this.#neighbourhood = neighbourhood;
    this.#rapier = rapier;
    this.#fall = vec3.length(gravity) * TICK_S;
    this.#up = this.#fall > 0 ? (vec3.scale(newVec3(), gravity, -1 / vec3.length(gravity)) as Vec3) : UP;
  }

  /** Call for every body that is made or changed. */
  add(body: Body): void {
    const { mode } = body.options;
    this.#unready.add(body);
    if (mode !== 'fixed' && mode !== 'moved') {
      this.#covers.set(body, { centre: newVec3(), reach: -1, patches: [], smooth: false });
      this.#stale.add(body);
    }
    if (body.item.collider.triangles === 0) return;
    const mesh = new MeshBody(this.#rapier, body, this.#up);
    this.#meshes.set(body, mesh);
    this.#expireAround(body, 0);
  }

  /** Call before a body is removed or changed. */
  remove(body: Body): void {
    for (const patch of this.#covers.get(body)?.patches ?? []) this.#release(patch);
    this.#covers.delete(body);
    this.#stale.delete(body);
    this.#unready.delete(body);
    const mesh = this.#meshes.get(body);
    this.#meshes.delete(body);
    for (const patch of mesh?.patches.values() ?? []) this.#unload(patch);
  }

  /**
   * Call before the steps of a tick, and before any step that follows `add`. `active` have their velocities in their
   * items, and `carried` are about to go from `from` to their items' poses.
   */
  cover(active: Iterable<Body>, carried: Iterable<Body>): void {
    if (this.#meshes.size === 0) return;
    for (const body of this.#unready) addStandIns(this.#rapier, body);
    this.#unready.clear();
    const travels = new Map<Body, number>();
    for (const body of active) travels.set(body, this.#travelOf(body));
    for (const body of carried) {
      const { from, item } = body;
      const turn = angleBetween(from.rotation, item.rotation);
      const travel = vec3.distance(from.position, item.position) + turn * radiusOf(body);
      travels.set(body, travel);
      if (this.#meshes.has(body)) this.#expireAround(body, travel);
    }
    const knocks = this.#knocks(travels);
    for (const body of new Set([...travels.keys(), ...knocks.keys(), ...this.#stale])) {
      const moves = knocks.has(body) || body.options.mode === 'driven' || speedOf(body) > STILL_SPEED;
      this.#update(body, (travels.get(body) ?? 0) + (knocks.get(body) ?? 0), moves && isDynamic(body));
    }
    this.#stale.clear();
    for (const patch of this.#spare) {
      if (this.#spare.size <= MAX_SPARE) break;
      this.#unload(patch);
    }
  }

  /** In any direction, since it may bounce, and its spin may turn into travel. */
  #travelOf(body: Body): number {
    const fall = this.#fall * Math.abs(body.item.kind.body?.gravityScale ?? 1);
    const travel = (speedOf(body) + fall) * TICK_S;
    return body.options.mode === 'driven' ? Math.max(travel, DRIVEN_TRAVEL) : travel;
  }

  /** How far others could send each body. What is struck can leave at twice the speed of the blow. */
  #knocks(travels: ReadonlyMap<Body, number>): Map<Body, number> {
    const knocks = new Map<Body, number>();
    const knock = (striker: Body, target: Body): void => {
      const blow = 2 * (travels.get(striker) ?? 0);
      if (blow <= MARGIN || !this.#covers.has(target)) return;
      const range = radiusOf(striker) + blow + radiusOf(target) + (travels.get(target) ?? 0);
      const travel = Math.min(blow, range - vec3.distance(striker.item.position, target.item.position));
      if (travel > (knocks.get(target) ?? 0)) knocks.set(target, travel);
    };
    for (const [body, travel] of travels) {
      if (2 * travel <= MARGIN) continue;
      // This reach finds every pair in which this body is the faster.
      for (const other of this.#neighbourhood.near(body.item.position, radiusOf(body) + 3 * travel)) {
        if (other === body) continue;
        knock(body, other);
        knock(other, body);
      }
    }
    return knocks;
  }

  #update(body: Body, travel: number, smooth: boolean): void {
    const cover = this.#covers.get(body);
    if (!cover) return;
    const { position, linear } = body.item;
    const needed = radiusOf(body) + travel + MARGIN;
    const spare = cover.reach - needed - vec3.distance(cover.centre, position);
    if (spare >= 0 && cover.reach < needed + 3 * SLACK && (cover.smooth || !smooth)) return;
    cover.smooth = smooth;
    vec3.copy(cover.centre, position);
    cover.reach = needed + SLACK;
    vec3.scaleAndAdd(next, position, linear, TICK_S);
    const found = new Map<Patch, number>();
    // A held mesh finds all of itself, which it needs in order to touch the scenery.
    for (const mesh of this.#meshes.values()) mesh.find(position, next, cover.reach, found);
    const patches = [...found].sort((a, b) => a[1] - b[1]).map(([patch]) => patch);
    for (const [rank, patch] of patches.entries()) {
      patch.users++;
      this.#spare.delete(patch);
      patch.mesh.load(patch, smooth && rank < MAX_SMOOTH);
    }
    for (const patch of cover.patches) this.#release(patch);
    cover.patches = patches;
  }

  /** For a mesh that is new or moves. */
  #expireAround(mesh: Body, travel: number): void {
    for (const [body, cover] of this.#covers) {
      if (vec3.distance(cover.centre, mesh.item.position) > cover.reach + radiusOf(mesh) + travel) continue;
      cover.reach = -1;
      this.#stale.add(body);
    }
  }

  #release(patch: Patch): void {
    if (--patch.users === 0 && patch.state !== 'absent') this.#spare.add(patch);
  }

  #unload(patch: Patch): void {
    this.#spare.delete(patch);
    patch.mesh.unload(patch);
  }
}

/** Of its fastest point, at most. */
function speedOf(body: Body): number {
  return vec3.length(body.item.linear) + vec3.length(body.item.angular) * radiusOf(body);
}
