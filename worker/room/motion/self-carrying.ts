import { isBorneBy } from '../../../shared/scene/decks.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { assemblyOf } from './assemblies.ts';
import { isDynamic } from './carriers.ts';

/** Whether a player's hand or body moves an object. Riding on that would be lifting oneself by one's bootstraps. */
export function isMovedBy(scene: Scene<LiveObject>, object: LiveObject, { number }: LivePlayer): boolean {
  const root = scene.rootOf(object);
  const { members, supports } = isDynamic(root) ? assemblyOf(scene, root, isDynamic) : { members: [], supports: [] };
  const carrier = scene.get(root.ride?.carrier);
  return [object, carrier, ...members, ...supports].some((part) => part && isBorneBy(scene, part, number));
}

/** Whether a push on a loose body would move the player too. Their own hands pass through it, or they could row for ever. */
export function ridesOn(scene: Scene<LiveObject>, { frame }: LivePlayer, body: LiveObject): boolean {
  const root = frame && scene.rootOf(frame);
  return !!root && isDynamic(root) && assemblyOf(scene, root, isDynamic).members.has(scene.rootOf(body));
}
