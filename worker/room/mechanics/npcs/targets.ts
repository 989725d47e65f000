import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOf } from '../../../../shared/math/heading.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../shared/math/vectors.ts';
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
import { type Goal, groundAt, KNEES, objectGoal, placeGoal, viewGoal } from '../navigation/goals.ts';
import type { Navigation } from '../navigation/index.ts';
import { isMoving, type ObstacleParts } from '../navigation/obstacles.ts';

export type TargetParts = ObstacleParts & Parts<'nowMs' | 'counts'>;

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

type Destination = Pick<Walk, 'to' | 'on' | 'heading'>;

/** Checks what `walkTo` was given. */
export function readWalk(room: TargetParts, walker: LivePlayer, target: unknown, options: unknown): Walk {
  const { speed, within } = walkOptions(options, 'walkTo');
  const destination = readTarget(room, target, 'walkTo target');
  const { to } = destination;
  if (to === playerId(walker.number)) field.expected('walkTo target', 'a place, an object or another player', to);
  if (within !== null && within !== undefined) return { ...destination, speed, within, ranged: true };
  const object = typeof to === 'string' && room.scene.byId.get(to);
  const isEntered = typeof to !== 'string' || (object && (object.kind.carries || object.collider.radius === 0));
  return { ...destination, speed, within: WITHIN[isEntered ? 'place' : playerNumber(to) ? 'player' : 'object'] };
}

function readTarget({ scene, players, counts }: TargetParts, target: unknown, path: string): Destination {
  const id = typeof target === 'string' ? target : (target as { id?: unknown } | null)?.id;
  if (typeof id !== 'string') {
    const { position, rotation } = field.placeField(target, path);
    const ground = groundAt(scene, position) ?? position;
    const deck = deckBelow(scene, [ground[0], ground[1] + 0.1, ground[2]]);
    const heading = rotation ? headingOf(rotation) - (deck ? headingOf(deck.rotation) : 0) : undefined;
    return { to: toChart(deck, ground), on: deck?.id, heading };
  }
  // What the rules remember may have gone, and then there is no way to it.
  const { starts } = scene.world;
  const wasPlayer = playerNumber(id) > 0 && playerNumber(id) < counts.nextPlayer;
  const wasSpawned = /^#[1-9]\d*$/.test(id);
  if (
    typeof target !== 'string' ||
    scene.byId.has(id) ||
    wasPlayer ||
    wasSpawned ||
    starts.some((start) => start.id === id)
  )
    return { to: id };
  if ([...players.values()].some(({ npcKey }) => npcKey === id))
    throw new TypeError(`${path}: "${id}" is an NPC's key, and not an id. Give room.npcs.get("${id}")`);
  return field.expected(path, 'a place, an object or a player', id);
}

/** Answers `findPath`. */
export function pathBetween(room: TargetParts, navigation: Navigation, from: unknown, to: unknown): Vec3[] | null {
  const start = targetOf(room, readTarget(room, from, 'findPath from'));
  const end = targetOf(room, readTarget(room, to, 'findPath to'));
  return start && end && navigation.findPath(goalOf(room, null, start), goalOf(room, null, end));
}

/** Whether two walks lead to the same thing, or to places that are no farther apart than this. */
export function isSameTarget(a: Walk, b: Walk, apart: number): boolean {
  if (typeof a.to === 'string' || typeof b.to === 'string') return a.to === b.to;
  return a.on === b.on && vec3.distance(a.to, b.to) <= apart;
}

/** Null if it has gone. */
export function targetOf({ scene, players }: TargetParts, { to, on }: Destination): Target | null {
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

/** Where the target is in range and in sight. A player is seen by the head, and measured to by the whole body. */
export function viewOf({ scene }: TargetParts, deck: LiveObject | null, target: Target, range: number): Goal {
  const { thing, position } = target;
  if (!thing) return viewGoal(scene, deck, null, [position[0], position[1] + KNEES, position[2]], KNEES, range);
  if (isPlayer(thing)) return viewGoal(scene, deck, null, position, EYE_HEIGHT, range);
  return viewGoal(scene, deck, thing, position, 0, range);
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
