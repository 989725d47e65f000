import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf } from '../../../../shared/math/heading.ts';
import type { ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { speedField, withinField } from '../../../../shared/mechanics/npcs/rows.ts';
import type { Walk } from '../../../../shared/mechanics/npcs/schema.ts';
import { deckBelow } from '../../../../shared/scene/decks.ts';
import { playerId, playerNumber } from '../../../../shared/scene/scene.ts';
import * as field from '../../../../shared/world/fields.ts';
import { EYE_HEIGHT, MAX_DROP } from '../../../../shared/world/limits.ts';
import type { Parts } from '../../core.ts';
import { bearerOf, deckOf, isPlayer, type Thing } from '../../motion/carriers.ts';
import { isClockwork } from '../../motion/clockwork.ts';
import { floorUnder } from '../../poses/places.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { toChart, toRoom } from '../navigation/chart.ts';
import { type Goal, groundAt, objectGoal, placeGoal } from '../navigation/goals.ts';
import { isMoving, type ObstacleParts } from '../navigation/obstacles.ts';

export type TargetParts = ObstacleParts & Parts<'nowMs'>;

/** Where a walk leads now. */
export interface Target {
  /** Null for a place. */
  readonly thing: Thing | null;
  /** In the room's frame. */
  readonly position: ReadonlyVec3;
  /** The deck that a place is on. */
  readonly on: LiveObject | null;
}

const SPEED = 1.4;
const WITHIN = { place: 0, object: 0.5, player: 1 };
/** A player who has moved this lately is still on the move. */
const LIVELY_MS = 1000;

const walkOptions = field.record({ speed: field.orElse(speedField, SPEED), within: field.optional(withinField) });

/** Checks what `walkTo` was given. */
export function readWalk({ scene, players }: TargetParts, walker: LivePlayer, target: unknown, options: unknown): Walk {
  const { speed, within } = walkOptions(options, 'walkTo');
  const id = typeof target === 'string' ? target : (target as { id?: unknown } | null)?.id;
  if (typeof id !== 'string') {
    const { position, rotation } = field.placeField(target, 'walkTo target');
    const ground = groundAt(scene, position) ?? position;
    const deck = deckBelow(scene, [ground[0], ground[1] + 0.1, ground[2]]);
    const heading = rotation ? headingOf(rotation) - (deck ? headingOf(deck.rotation) : 0) : undefined;
    return { to: toChart(deck, ground), on: deck?.id, heading, speed, within: within ?? WITHIN.place };
  }
  const object = scene.byId.get(id);
  // One that the rules still hold may have gone, and then the walk fails like any other.
  const isKnown = typeof target !== 'string' || object || players.has(playerNumber(id));
  if (!isKnown || id === playerId(walker.number))
    field.expected('walkTo target', 'a place, an object or another player', id);
  const isEntered = object && (object.kind.carries || object.collider.radius === 0);
  return { to: id, speed, within: within ?? WITHIN[isEntered ? 'place' : playerNumber(id) ? 'player' : 'object'] };
}

/** Whether two walks lead to the same thing, or to places that are no farther apart than this. */
export function isSameTarget(a: Walk, b: Walk, apart: number): boolean {
  if (typeof a.to === 'string' || typeof b.to === 'string') return a.to === b.to;
  return a.on === b.on && vec3.distance(a.to, b.to) <= apart;
}

/** Null if it has gone. */
export function targetOf({ scene, players }: TargetParts, { to, on }: Walk): Target | null {
  if (typeof to !== 'string') {
    const deck = on === undefined ? null : scene.byId.get(on);
    return deck === undefined ? null : { thing: null, position: deck ? toRoom(deck, to) : to, on: deck };
  }
  const thing = scene.byId.get(to) ?? players.get(playerNumber(to));
  return thing ? { thing, position: isPlayer(thing) ? thing.head.position : thing.position, on: null } : null;
}

export function deckUnder(room: TargetParts, { thing, on }: Target): LiveObject | null {
  if (!thing) return on;
  return isPlayer(thing) ? thing.frame : thing.kind.carries ? thing : deckOf(room, thing);
}

/** Whether it is moving by itself, or by a player's or a rule's doing. What a motor moves would never stop. */
export function isLively(room: TargetParts, target: Target): boolean {
  const thing = target.thing ?? target.on;
  const player = thing && (isPlayer(thing) ? thing : bearerOf(room, thing));
  if (player) return room.nowMs - player.activeMs < LIVELY_MS;
  return !isDriven(room, target) && isMoving(room, thing as LiveObject | null);
}

/** Whether a motor moves it, or the deck that it is on. */
export function isDriven(room: TargetParts, target: Target): boolean {
  const { thing } = target;
  return (
    isClockwork(room.scene, deckUnder(room, target)) || (!!thing && !isPlayer(thing) && isClockwork(room.scene, thing))
  );
}

export function goalOf(room: TargetParts, deck: LiveObject | null, { thing, position }: Target): Goal {
  const { scene } = room;
  const [x, y, z] = position;
  if (!thing) return placeGoal(scene, deck, position);
  if (isPlayer(thing))
    return placeGoal(scene, deck, [x, floorUnder(scene, position, thing.floor[1]), z], WITHIN.player);
  // What is in flight is waited for underneath.
  const below = isMoving(room, thing) && !thing.kind.solid ? groundAt(scene, [x, y - 0.5, z], MAX_DROP) : null;
  return objectGoal(scene, deck, thing, [x, Math.min(y, (below?.[1] ?? y) + EYE_HEIGHT), z]);
}
