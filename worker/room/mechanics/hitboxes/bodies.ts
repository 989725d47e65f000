import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyPart } from '../../../../shared/api/shots.ts';
import { pointToRoom } from '../../../../shared/math/pose.ts';
import { newQuat, newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { isWalledOff } from '../../../../shared/scene/sight.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { forceOf, type HitParts, type Leg, type ObjectLeg } from './legs.ts';
import { type Contact, firstContact } from './sweep.ts';

/** A leg has met a player. */
export interface Landing<Where = BodyPart> extends Omit<Contact, 'part' | 'axis'> {
  readonly player: LivePlayer;
  readonly part: Where;
  /** The room time of the player's poses that it met. */
  readonly poseMs: number;
  readonly speed: number;
  readonly isHard: boolean;
}

export function canBeMet({ history }: HitParts, player: LivePlayer, poseMs: number): boolean {
  return !player.gone && player.awayUntilMs === null && !history.isOutdated(player, poseMs);
}

/** Tests a leg against a player's own motion in the tick that ended at `poseMs`. `swinger` is null for a flight. */
export function landOnBody(
  room: HitParts,
  leg: Leg,
  player: LivePlayer,
  poseMs: number,
  swinger: LivePlayer | null,
): Landing | null {
  const { scene, history, lag } = room;
  const parts = partsOf(room.world.playerBody, player);
  if (parts.length === 0 || !canBeMet(room, player, poseMs)) return null;
  // A flight is seen together with the decks. A swing is made on the swinger's deck as that is now.
  const decksMs = swinger ? lag.timeOfPoses(swinger) : leg.timeMs;
  const frame = swinger?.frame ?? null;
  const eyesAt = (agoMs: number): Vec3 => {
    const position = history.eyesAt(player, poseMs - agoMs, decksMs - agoMs);
    return history.carry({ position, rotation: newQuat() }, frame, decksMs - agoMs, leg.timeMs - agoMs).position;
  };
  const after = eyesAt(0);
  const before = history.trailOf(player).jumpedAround(poseMs) ? after : eyesAt(TICK_MS);
  const contact = firstContact(leg, parts, before, after);
  if (!contact) return null;
  // A body is wider than the gap that eyes keep from a wall, and a held thing can poke through one.
  const { at, position, axis } = contact;
  const core = pointToRoom(newVec3(), at, leg.collider.core, at.scale);
  const held = leg.object && leg.root;
  if (isWalledOff(scene, core, position, held, leg.object) || isWalledOff(scene, position, axis, held, leg.object))
    return null;
  return {
    ...contact,
    player,
    poseMs,
    ...forceOf(room, leg, contact, frame, vec3.subtract(after, after, before) as Vec3),
  };
}

/** Whether the rules allow a hit. */
export function allowsHit({ rules }: HitParts, leg: ObjectLeg, landing: Landing): boolean {
  return rules.ask('canHit', eventOf(leg, landing)) && !landing.player.gone;
}

export function reportHit({ changes, rules }: HitParts, leg: ObjectLeg, landing: Landing): void {
  const { player, part, position, speed } = landing;
  const ids = { object: leg.object.index, player: player.number, by: leg.by?.number ?? null };
  changes.event({ type: 'hit', ...ids, part, position, speed });
  rules.notify('onHit', eventOf(leg, landing));
}

function eventOf({ object, by }: ObjectLeg, { player, part, position, speed }: Landing) {
  return { object: object.view, player: player.view, by: by?.view ?? null, part, position, speed };
}
