import type { Refusal } from '../../api/reasons.ts';
import { isBorneBy } from '../../scene/decks.ts';
import type { Scene } from '../../scene/scene.ts';
import type { SceneObject, SceneSource } from '../../scene/state.ts';
import { matchesTags } from '../../world/tags.ts';
import type { Hold } from './schema.ts';

/** Whether this hand could hold on to it, were it near enough. */
export function isClimbable(scene: Scene, object: SceneObject, player: number, source: SceneSource): boolean {
  return !!object.kind.climb && matchesTags(object.kind, source.allowedTags) && !isBorneBy(scene, object, player);
}

/** Gives the first reason that applies, apart from reach. */
export function checkClimb(
  scene: Scene,
  player: { readonly number: number; readonly holds: readonly Hold[] },
  source: SceneSource,
  object: SceneObject | null,
  sinceLastMs: number,
): Refusal | null {
  if (sinceLastMs < source.limits.minActionIntervalMs) return 'Cooldown';
  if (!object) return 'InvalidTarget';
  if (!source.valid) return 'InvalidPose';
  if (source.held || player.holds.some((hold) => hold.source === source.index)) return 'HandBusy';
  return isClimbable(scene, object, player.number, source) ? null : 'Unavailable';
}
