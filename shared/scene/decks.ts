import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../math/vectors.ts';
import { byShape, type Measure, type Scene } from './scene.ts';
import { shareOf } from './shares.ts';
import { type Block, firstSolid, NOBODY, newBlock } from './sight.ts';
import { isHeld, type SceneObject } from './state.ts';

// A deck is an object whose kind `carries` players.

/** A deck that is nearer to the eyes than this is being leant over, and one that is further is not yet underfoot. */
const MIN_DEPTH = 0.7;
export const MAX_DEPTH = 2.3;

const below = newVec3();
const unused = newBlock();

export const byDeck: Measure = (kind) => (kind.carries ? byShape(kind) : null);

/** The deck under a point, or the one that the solid under it is attached to. `ground` is left with that solid's surface. */
export function deckBelow<Item extends SceneObject>(
  scene: Scene<Item>,
  top: ReadonlyVec3,
  ground = unused,
): Item | null {
  let deck = firstSolid(scene, top, vec3.scaleAndAdd(below, top, UP, -MAX_DEPTH) as Vec3, NOBODY, null, ground);
  while (deck && !deck.kind.carries) deck = scene.parentOf(deck);
  return deck;
}

/** The deck that would carry a player with these eyes. Someone who is already on `current` may crouch as low as they like. */
export function deckUnder<Item extends SceneObject>(
  scene: Scene<Item>,
  player: number,
  eyes: ReadonlyVec3,
  current: Item | null,
  ground: Block = unused,
): Item | null {
  const deck = deckBelow(scene, eyes, ground);
  return deck && canCarry(scene, deck, player) && (deck === current || ground.distance >= MIN_DEPTH) ? deck : null;
}

/** Whether a player holds or wears an object, or what it is part of. */
export function isBorneBy(scene: Scene, object: SceneObject, player: number): boolean {
  for (let part: SceneObject | null = object; part; part = scene.parentOf(part))
    if (part.mount?.player === player || (isHeld(part) && shareOf(part.claim, player))) return true;
  return false;
}

/** A deck that followed its rider's hand would carry that hand on, and so run away. */
export function canCarry(scene: Scene, deck: SceneObject, player: number): boolean {
  return deck.kind.carries && scene.get(deck.index) === deck && !isBorneBy(scene, deck, player);
}
