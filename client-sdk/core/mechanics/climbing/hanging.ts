import * as vec3 from 'gl-matrix/esm/vec3.js';
import { pointToRoom } from '../../../../shared/math/pose.ts';
import { clampLength, newVec3, ORIGIN, type ReadonlyVec3, UP, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Hold } from '../../../../shared/mechanics/climbing/schema.ts';
import { firstSolid, NOBODY, newBlock } from '../../../../shared/scene/sight.ts';
import type { Client } from '../../core.ts';
import type { Carrier, LocalSource, Riding, ShownObject } from '../../state.ts';

/** A hand that has really gone this far from its hold has let go. */
const MAX_SLIP = 0.6;
/** The eyes keep this far from what the body is pulled against. */
const CLEARANCE = 0.12;
/** The time over which the speed of a pull is measured. */
const PULL_MS = 30;
/** A player who lets go more slowly than this, with their eyes over a ledge, is helped on to it. */
const GENTLE = 2;
const OVER_THE_EDGE = 0.3;
const MANTLE_SPEED = 3;

const block = newBlock();

/** Moves the body so that the latest hand stays on its hold. */
export class Hanging implements Carrier {
  object!: ShownObject;
  point: ReadonlyVec3 = ORIGIN;
  /** The velocity that the arms are giving the body. */
  readonly pull = newVec3();
  readonly #client: Client;
  readonly #drop: (source: LocalSource) => void;
  #holds: readonly Hold[] = [];
  /** By source, where the real hand is from its hold. Only the latest hand moves the body, so the other may stray. */
  readonly #slips = new Map<number, Vec3>();
  /** The way that is left on to a ledge. */
  #mantle: Vec3 | null = null;
  #steppedMs = Number.NaN;

  constructor(client: Client, drop: (source: LocalSource) => void) {
    this.#client = client;
    this.#drop = drop;
  }

  /** Call when the holds may have changed. `thrown` is what the arms give the body, if that was the last one. */
  follow(holds: readonly Hold[], thrown: ReadonlyVec3 = ORIGIN): void {
    const client = this.#client;
    const had = this.#holds.length > 0;
    this.#holds = holds.filter(({ object }) => client.scene.get(object));
    for (const source of this.#slips.keys())
      if (!holds.some((hold) => hold.source === source)) this.#slips.delete(source);
    for (const hold of this.#holds) if (!this.#slips.has(hold.source)) this.#slips.set(hold.source, this.#slipOf(hold));
    const last = this.#holds.at(-1);
    if (last) {
      if (!had) vec3.zero(this.pull);
      Object.assign(this, { object: client.scene.get(last.object), point: last.point });
      this.#mantle = null;
      client.carrier = this;
    } else if (had && client.carrier === this) {
      this.#mantle = vec3.length(thrown) < GENTLE ? this.#wayOnToLedge() : null;
      if (!this.#mantle) this.#leave(thrown);
    }
  }

  /** A rope would spin its climber round. */
  get turns(): boolean {
    return !this.#client.scene.rootOf(this.object).kind.body;
  }

  step(frameMs: number): void {
    const { me, input } = this.#client;
    const riding = this.#client.riding as Riding;
    if (this.#mantle) {
      const by = newVec3(this.#mantle);
      clampLength(by, (MANTLE_SPEED * frameMs) / 1000);
      riding.shift(by);
      if (vec3.length(vec3.subtract(this.#mantle, this.#mantle, by)) < 1e-3) this.#leave(ORIGIN);
      return;
    }
    // Poses that stand from an earlier frame are on their holds already, and say nothing of the real hands.
    const isFresh = input.timeMs !== this.#steppedMs;
    this.#steppedMs = input.timeMs;
    const last = this.#holds.at(-1) as Hold;
    const hand = me.sources[last.source] as LocalSource;
    const by = newVec3();
    if (isFresh && hand.tracked)
      this.#slide(vec3.subtract(by, this.#slips.get(last.source) as Vec3, this.#slipOf(last)) as Vec3);
    riding.shift(by);
    if (frameMs > 0)
      vec3.lerp(this.pull, this.pull, vec3.scale(by, by, 1000 / frameMs), 1 - Math.exp(-frameMs / PULL_MS));
    for (const hold of this.#holds) {
      const source = me.sources[hold.source] as LocalSource;
      const slip = this.#slipOf(hold);
      if (!source.tracked) continue;
      if (isFresh) this.#slips.set(hold.source, slip);
      if (vec3.length(slip) > MAX_SLIP || !source.enabled) this.#drop(source);
      else this.putOn(hold);
    }
  }

  /** The room and the other players are shown the hand on its hold. */
  putOn(hold: Hold): void {
    const source = this.#client.me.sources[hold.source] as LocalSource;
    for (const { position } of [source, source.raw]) vec3.copy(position, this.#placeOf(hold));
  }

  /** Takes out of a move what would bring the eyes into a solid. */
  #slide(by: Vec3): void {
    const { scene, me, world } = this.#client;
    const eyes = me.head.position;
    for (let tries = 0; tries < 3 && world.limits.wallChecks; tries++) {
      const length = vec3.length(by);
      const ahead = vec3.scaleAndAdd(newVec3(), eyes, by, 1 + CLEARANCE / length) as Vec3;
      if (length < 1e-6 || !firstSolid(scene, eyes, ahead, NOBODY, null, block) || block.distance === 0) return;
      vec3.scaleAndAdd(by, by, block.normal, tries < 2 ? -vec3.dot(by, block.normal) : 0);
      if (tries === 2) vec3.zero(by);
    }
  }

  /** The level way from the eyes to over the ledge that the hand was on, if the eyes are above it. */
  #wayOnToLedge(): Vec3 | null {
    const { scene, me } = this.#client;
    const eyes = me.head.position;
    const hold = pointToRoom(newVec3(), this.object, this.point, this.object.scale);
    const way: Vec3 = [hold[0] - eyes[0], 0, hold[2] - eyes[2]];
    vec3.scale(way, way, 1 + OVER_THE_EDGE / (vec3.length(way) || 1));
    const over = vec3.add(newVec3(), eyes, way) as Vec3;
    const isLedgeUnder = (top: ReadonlyVec3): boolean =>
      !!firstSolid(scene, top, [top[0], hold[1] - OVER_THE_EDGE, top[2]], NOBODY, null, block) &&
      vec3.dot(block.normal, UP) > 0.7;
    if (eyes[1] < hold[1] || isLedgeUnder(eyes) || firstSolid(scene, eyes, over, NOBODY, null)) return null;
    return isLedgeUnder(over) ? way : null;
  }

  #leave(thrown: ReadonlyVec3): void {
    const client = this.#client;
    this.#mantle = null;
    client.carrier = null;
    client.events.emit('pushed', { velocity: newVec3(thrown) });
  }

  #placeOf({ object, point }: Hold): Vec3 {
    const shown = this.#client.scene.get(object) ?? this.object;
    return pointToRoom(newVec3(), shown, point, shown.scale);
  }

  #slipOf(hold: Hold): Vec3 {
    const place = this.#placeOf(hold);
    return vec3.subtract(place, (this.#client.me.sources[hold.source] as LocalSource).raw.position, place) as Vec3;
  }
}
