import { refId } from '../../scene/refs.ts';
import type { Scene } from '../../scene/scene.ts';

export type LockEvent = 'locked' | 'targetSwitched' | 'unlocked';

/** The event that a change of target is, with whichever of the two ids it has. */
export function describeChange(
  scene: Scene,
  target: number | null,
  previous: number | null,
): { name: LockEvent; ids: { target?: string; previous?: string } } {
  const [to, from] = [refId(scene, target), refId(scene, previous)];
  return {
    name: to === null ? 'unlocked' : from === null ? 'locked' : 'targetSwitched',
    ids: { ...(to && { target: to }), ...(from && { previous: from }) },
  };
}
