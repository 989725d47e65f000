import type { Refusal } from '../../api/reasons.ts';
import type { Placement, Ray } from '../../math/pose.ts';
import type { Scene } from '../../scene/scene.ts';
import { shareOf, sharesOf } from '../../scene/shares.ts';
import { isHeld, isOfferedTo, type SceneObject, type ScenePlayer, type SceneSource } from '../../scene/state.ts';
import { matchesTags } from '../../world/tags.ts';
import { type Contact, type Grazes, newContact, pointsAt, touches } from './reach.ts';

/** A grab or an interaction, with what either side knows about it. */
export interface Attempt<Item extends SceneObject = SceneObject> {
  readonly player: ScenePlayer;
  readonly source: SceneSource;
  readonly object: Item | null;
  readonly number: number;
  /** Since this source's last accepted request. */
  readonly sinceLastMs: number;
  /** False if the packet that came with it was thrown out. */
  readonly hasPose: boolean;
  /** Absent when the client found the object by touch. */
  readonly aim: Ray | null;
  /** Where the player may have been seeing the object. */
  readonly seen: readonly Placement[];
  readonly tolerance: number;
  /** Only the server allows a near miss. */
  readonly grazes?: Grazes;
  /** The server's own check that what was reached has not been inside something that moves all along. */
  isShielded?(reached: Reached): boolean;
}

/** How a source got to an object. */
export interface Reached {
  readonly contact: Contact;
  readonly at: Placement;
}

/** Gives the first reason that applies. The order is part of the API. */
export function checkGrab(scene: Scene, attempt: Attempt): Refusal | Reached {
  const { player, source, object } = attempt;
  const refusal = checkSource(attempt);
  if (refusal || !object) return refusal ?? 'InvalidTarget';
  if (source.held) return 'HandBusy';
  if (!isFreeFor(object, player.number)) return 'Claimed';
  if (!hasRoomFor(object, player.number, source)) return 'Unavailable';
  return search(scene, attempt, object) ?? 'NotReachable';
}

/** Whether the player has it already, can join those who hold it, or can take it from one of them. */
export function isFreeFor(object: SceneObject, player: number): boolean {
  const shares = sharesOf(object.claim);
  return (
    shares.length < (isHeld(object) ? object.kind.maxHolders : 1) ||
    shares.some((share) => share.player === player || isOfferedTo(share, player))
  );
}

/** Null lets it through. */
export function checkInteract(scene: Scene, attempt: Attempt): Refusal | null {
  const { player, source, object } = attempt;
  const refusal = checkSource(attempt);
  if (refusal || !object) return refusal ?? 'InvalidTarget';
  if (source.held && source.held !== object) return 'HandBusy';
  if (object.claim && !shareOf(object.claim, player.number)) return 'Claimed';
  if (!hasInteraction(object, source)) return 'Unavailable';
  return source.held || search(scene, attempt, object) ? null : 'NotReachable';
}

function checkSource({ source, object, number, sinceLastMs, hasPose }: Attempt): Refusal | null {
  if (sinceLastMs < source.limits.minActionIntervalMs) return 'Cooldown';
  if (!object) return 'InvalidTarget';
  if (!hasPose || !source.valid) return 'InvalidPose';
  return number > source.lastNumber ? null : 'HandBusy';
}

export function hasInteraction({ kind }: SceneObject, source: SceneSource): boolean {
  return (kind.interact || kind.handle?.type === 'button') && matchesTags(kind, source.allowedTags);
}

/** Whether this hand of this player could take it, were it not another player's. */
export function hasRoomFor(object: SceneObject, player: number, source: SceneSource): boolean {
  const { kind, grabbable, claim } = object;
  const { grab } = kind;
  if (!grab || !grabbable || !matchesTags(kind, source.allowedTags)) return false;
  const grips = shareOf(claim, player)?.grips.length ?? 0;
  if (grips >= grab.hands) return false;
  return grab.points.length === 0 || !!kind.gripping?.hasOpenPoint(object, source.index, grips);
}

function search(scene: Scene, attempt: Attempt, object: SceneObject): Reached | null {
  const { player, source, aim, seen, tolerance } = attempt;
  const contact = newContact();
  for (const at of seen) {
    const reaches =
      (aim && pointsAt(scene, player, source, aim, object, at, tolerance, contact, attempt.grazes)) ||
      touches(scene, source, object, at, tolerance, contact);
    if (reaches && !attempt.isShielded?.({ contact, at })) return { contact, at };
  }
  return null;
}
