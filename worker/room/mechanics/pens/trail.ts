import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPlacement, type Placement, type Pose, poseToRoom } from '../../../../shared/math/pose.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../shared/math/vectors.ts';
import { pointIn, tipOf } from '../../../../shared/mechanics/pens/stroke.ts';
import { shareOf } from '../../../../shared/scene/shares.ts';
import { wireTime } from '../../../../shared/wire/downstream.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';

/** How far from the room's tip a client's may be. It moves between packets, is eased into the hand, and sinks into a canvas. */
export const SLACK = 0.35;
/** Longer than a client holds points back. */
const KEEP_MS = 1500;
const MAX_MARKS = 150;

/** Where a tip was at one packet, in the frame of a stroke. There are several places if either of the two is lagging. */
export interface Mark {
  readonly stampMs: number;
  readonly tips: readonly Vec3[];
}

export function markOf({ lag }: Parts<'lag'>, player: LivePlayer, tool: LiveObject, frame: LiveObject | null): Mark {
  const grip = shareOf(tool.claim, player.number)?.grips[0];
  const inHand = newPlacement(tool);
  // A tool that the physics pulls trails the hand, where its holder sees it.
  if (grip && !tool.kind.guide) poseToRoom(inHand, player.sources[grip.source] as Pose, grip.offset);
  const frames: (Placement | null)[] = [frame];
  if (frame) frames.push(...lag.placesSeen(player, frame, { seenMs: wireTime(lag.viewTime(player)) }));
  const tips: Vec3[] = [];
  for (const tip of [tipOf(tool), tipOf(tool, inHand)].flatMap((tip) => frames.map((at) => pointIn(at, tip))))
    if (!tips.some((other) => vec3.distance(tip, other) * (frame?.scale ?? 1) < SLACK / 8)) tips.push(tip);
  return { stampMs: player.stamps.nowMs, tips };
}

export function withMark(trail: readonly Mark[], mark: Mark): Mark[] {
  const firstKept = trail.findIndex(({ stampMs }) => stampMs > mark.stampMs - KEEP_MS);
  // One from before then stays, since after a pause the next points follow on from it.
  return [...trail.slice(firstKept < 0 ? -1 : Math.max(0, firstKept - 1)), mark].slice(-MAX_MARKS);
}

/** Whether the tip has been at a point. `scale` is that of the stroke's frame. */
export function isOnTrail(trail: readonly Mark[], point: ReadonlyVec3, scale: number): boolean {
  return trail.some(({ tips }) => tips.some((tip) => vec3.distance(tip, point) <= SLACK / scale));
}
