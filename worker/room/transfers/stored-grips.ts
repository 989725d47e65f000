import { inFrame, newPose, type Pose, poseToRoom } from '../../../shared/math/pose.ts';
import { bodyOf, hasParent } from '../../../shared/scene/mounts.ts';
import { shareOf, sharesOf, withShare } from '../../../shared/scene/shares.ts';
import { type Claim, type Grip, reservation } from '../../../shared/scene/state.ts';
import type { StoredGrip } from '../../../shared/scene/transfer-fields.ts';
import { matchesTags } from '../../../shared/world/tags.ts';
import type { Parts } from '../core.ts';
import { keepPlayer } from '../state/keeping.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';

export type StoredGripParts = Parts<'world' | 'undo' | 'ledger' | 'simulation' | 'mounts'> &
  Parameters<typeof keepPlayer>[0];

/** A player's grips on an object, in a form that outlasts a deploy. */
export function storedGrips({ world }: Parts<'world'>, player: LivePlayer, { claim, kind }: LiveObject): StoredGrip[] {
  const share = shareOf(claim, player.number);
  if (!share) return [];
  return share.grips.map(({ source, point, offset, phase }) => ({
    source: world.sources[source] as string,
    point: kind.grab?.points[point ?? -1]?.name ?? null,
    offset: newPose(offset),
    phase,
    scale: share.scale,
    hand: inFrame(newPose(), bodyOf(player), player.sources[source] as Pose),
  }));
}

/** The share that those grips would make now, or null if none can be had. Untracked hands are put where they were. */
export function shareFrom(
  room: StoredGripParts,
  player: LivePlayer,
  object: LiveObject,
  stored: readonly StoredGrip[],
): Claim | null {
  const { kind, claim } = object;
  const own = shareOf(claim, player.number);
  const isFree = kind.handle ? !claim || !!own : !hasParent(object.mount) && sharesOf(claim).length < kind.maxHolders;
  if (!kind.grab || !isFree) return null;
  const { points, hands } = kind.grab;
  const grips = stored.slice(0, hands).flatMap(({ source: name, point, offset, phase, hand }): Grip[] => {
    const source = player.sources[room.world.sources.indexOf(name)];
    if (!source?.enabled || source.held || !matchesTags(kind, source.allowedTags)) return [];
    keepPlayer(room, player);
    if (!player.connection || !source.valid) poseToRoom(source, bodyOf(player), hand);
    const index = points.findIndex((each) => each.name === point);
    return [{ source: source.index, number: 0, point: index < 0 ? null : index, offset: newPose(offset), phase }];
  });
  if (grips.length === 0) return null;
  return { ...(own ?? reservation(object, player.number)), grips, scale: stored[0]?.scale ?? object.scale };
}

/** For a room that is loading, so nobody is told. The grips are idle, and need no ticks. */
export function loadShare(room: StoredGripParts, object: LiveObject, share: Claim): void {
  room.ledger.write(object, withShare(object.claim, share.player, { ...share, idle: true }));
  object.pull = object.travel;
  room.simulation.refresh(object);
  for (const child of object.children) room.mounts.reserve(child);
}
