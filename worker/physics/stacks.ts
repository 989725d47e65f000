import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ReadonlyVec3 } from '../../shared/math/vectors.ts';
import { type Body, lookAhead, type Neighbourhood, radiusOf, type Subject, TICK_S } from './bodies.ts';
import { convexPiecesOf, extentOf } from './colliders.ts';
import { supportOf } from './contacts.ts';
import { CONTACT_MARGIN, SLOP } from './tolerances.ts';

/** Half the thickness of the thickest thing that counts as a sheet. */
const THIN = 0.0025;
/** Rapier's lowest dominance. */
const MAX_LEVEL = 127;

/**
 * Keeps piles of cards, coins and paper at their height. Rapier's contacts are springs, which under a deck's weight give
 * by more than a card is thick. So each body in such a pile is given less dominance than the one under it: it is
 * held up as if by a fixed thing, and passes no weight down.
 */
export class Stacks<Item extends Subject> {
  readonly #neighbourhood: Neighbourhood<Item>;
  readonly #up: ReadonlyVec3;
  /** Those above 0. */
  readonly #levels = new Map<Body<Item>, number>();
  readonly #sheets = new Set<Body<Item>>();

  constructor(neighbourhood: Neighbourhood<Item>, up: ReadonlyVec3) {
    this.#neighbourhood = neighbourhood;
    this.#up = up;
  }

  add(body: Body<Item>): void {
    if (body.options.mode === 'free' && body.item.collider.coreRadius * body.item.scale <= THIN) this.#sheets.add(body);
  }

  remove(body: Body<Item>): void {
    this.#sheets.delete(body);
    this.#levels.delete(body);
  }

  /** Call for the bodies that are about to move, and for those that have just been put in at rest. */
  rank(bodies: Iterable<Body<Item>>): void {
    if (this.#sheets.size + this.#levels.size === 0) return;
    const height = ({ from }: Body<Item>): number => vec3.dot(from.position, this.#up);
    const loose = [...bodies].filter(({ options }) => options.mode === 'free').sort((a, b) => height(a) - height(b));
    const waiting = new Set(loose);
    for (const body of loose) {
      waiting.delete(body);
      // The raised edge of a card would fall through the top of a deck before Rapier saw it coming.
      if (this.#sheets.has(body)) lookAhead(body, this.#isTilted(body));
      const level = this.#levelFor(body, (other) => !waiting.has(other) && height(other) <= height(body));
      if (level === this.#levelOf(body)) continue;
      if (level > 0) this.#levels.set(body, level);
      else this.#levels.delete(body);
      body.rigid.setDominanceGroup(-level);
    }
  }

  /** The whole of each pile that these bodies may touch in the coming tick, if any of it is asleep. */
  pilesToWake(bodies: Iterable<Body<Item>>): Body<Item>[] {
    if (this.#levels.size === 0) return [];
    const seen = new Set<Body<Item>>();
    const waking: Body<Item>[] = [];
    for (const body of bodies) {
      if (seen.has(body)) continue;
      const pile = [body];
      for (const member of pile) {
        const reach = 2 * CONTACT_MARGIN + 2 * vec3.length(member.recent[0].linear) * TICK_S;
        for (const other of this.#piledNear(member, reach)) if (!seen.has(other) && seen.add(other)) pile.push(other);
      }
      const loose = pile.filter(({ options }) => options.mode === 'free');
      if (loose.some(({ rigid }) => rigid.isSleeping())) waking.push(...loose);
    }
    return waking;
  }

  #piledNear(body: Body<Item>, reach: number): Body<Item>[] {
    return this.#neighbourhood
      .near(body.item.position, radiusOf(body) + reach)
      .filter((other) => other !== body && (this.#sheets.has(other) || this.#levels.has(other)));
  }

  #isTilted({ item, from, depth }: Body<Item>): boolean {
    const top = vec3.dot(from.position, this.#up) + depth + SLOP;
    return convexPiecesOf(item.collider, item.scale, from).some((piece) => extentOf(piece, item.scale, this.#up) > top);
  }

  #levelOf(body: Body<Item>): number {
    return this.#levels.get(body) ?? 0;
  }

  #levelFor(body: Body<Item>, isLower: (other: Body<Item>) => boolean): number {
    const reach = CONTACT_MARGIN + vec3.length(body.item.linear) * TICK_S;
    const piled = this.#piledNear(body, reach).sort((a, b) => this.#levelOf(b) - this.#levelOf(a));
    const base = piled.find((other) => isLower(other) && supportOf(other, body, this.#up, reach));
    if (base) return Math.min(MAX_LEVEL, this.#levelOf(base) + 1);
    // Nothing stops a body with more dominance, so one that flies at something heavier in a pile has to yield.
    const heavier = (other: Body<Item>): boolean => this.#levels.has(other) && massOf(other) > massOf(body);
    return reach > 2 * CONTACT_MARGIN && piled.some(heavier) ? MAX_LEVEL : 0;
  }
}

function massOf({ item }: Body): number {
  return item.kind.body?.mass ?? 0;
}
