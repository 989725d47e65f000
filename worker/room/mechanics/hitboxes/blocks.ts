import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BlockCause } from '../../../../shared/api/shots.ts';
import { newPlacement, type Placement } from '../../../../shared/math/pose.ts';
import { travelAt } from '../../../../shared/math/time-of-impact.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { hasParent } from '../../../../shared/scene/mounts.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { passes } from '../../../../shared/world/filters.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import { withParts } from '../../motion/carriers.ts';
import { firstMeeting } from '../../motion/meeting.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { forceOf, type HitParts, type Leg } from './legs.ts';
import type { Contact } from './sweep.ts';

/** The room has a hand's poses 33 ms apart, so it cuts the corners of what the player drew. */
const MARGIN = 0.01;

/** What each player holds that blocks. Those who hold no such thing are left out. */
export type Defenders = ReadonlyMap<LivePlayer, readonly LiveObject[]>;

export interface Block {
  readonly player: LivePlayer;
  readonly blocker: LiveObject;
  readonly position: ReadonlyVec3;
  readonly speed: number;
}

/** A leg has met a blocker. The normal is out of that. */
export interface Interception extends Block, Pick<Contact, 'share' | 'at' | 'normal' | 'travel'> {
  readonly isHard: boolean;
}

export function blockersOf({ claims }: LivePlayer): LiveObject[] {
  const roots = [...claims].filter((object) => isHeld(object) && !hasParent(object.mount));
  return roots.flatMap(withParts).filter(({ kind }) => kind.blocks);
}

/**
 * Tests a leg against a player's blockers, as they moved in the tick that ended at `poseMs`. They are taken along with
 * the player's deck to where that was at `decksMs`, and from there with `frame` to the leg's own time.
 */
export function intercept(
  room: HitParts,
  leg: Leg,
  [player, blockers]: readonly [LivePlayer, readonly LiveObject[]],
  poseMs: number,
  decksMs = leg.timeMs,
  frame: LiveObject | null = null,
): Interception | null {
  const { history } = room;
  let first: Interception | null = null;
  for (const blocker of blockers) {
    const kind = leg.object?.kind;
    // A bat's ball is struck.
    if (kind && (blocker.kind.strikes?.includes(kind) || passes(blocker.kind, kind))) continue;
    const placeAt = (agoMs: number): Placement => {
      const at = history.carry(history.poseAt(blocker, poseMs - agoMs), player.frame, poseMs - agoMs, decksMs - agoMs);
      return history.carry(at, frame, decksMs - agoMs, leg.timeMs - agoMs);
    };
    const to = placeAt(0);
    const jumped = history.teleportedSince(blocker, poseMs - 2 * TICK_MS);
    const way = { collider: blocker.collider, from: jumped ? to : placeAt(TICK_MS), to };
    const meeting = firstMeeting(leg, way, MARGIN);
    if (!meeting || (first && first.share <= meeting.share)) continue;
    const { share, at, otherAt, position } = meeting;
    const contact = { share, position, at: newPlacement(at), travel: travelAt(leg, at, position) };
    const normal = vec3.negate(newVec3(), meeting.normal) as Vec3;
    const force = forceOf(room, leg, contact, leg.by?.frame ?? null, travelAt(way, otherAt, position));
    first = { ...contact, ...force, normal, player, blocker };
  }
  return first;
}

export function reportBlock(
  { changes, rules }: HitParts,
  cause: BlockCause,
  { object, by }: Pick<Leg, 'object' | 'by'>,
  { player, blocker, position, speed }: Block,
): void {
  const ids = { object: object?.index ?? null, blocker: blocker.index, player: player.number, by: by?.number ?? null };
  changes.event({ type: 'blocked', cause, ...ids, position, speed });
  const views = { object: object?.view ?? null, blocker: blocker.view, player: player.view, by: by?.view ?? null };
  rules.notify('onBlock', { cause, ...views, position, speed });
}
