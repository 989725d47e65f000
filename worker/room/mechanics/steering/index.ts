import type { Pose } from '../../../../shared/math/pose.ts';
import { hasParent } from '../../../../shared/scene/mounts.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import type { Parts } from '../../core.ts';
import { modeBetween } from '../../motion/move.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { isSamePose, poseFrom } from '../../views/object-view.ts';

type SteeringParts = Parts<'motion' | 'simulation' | 'changes' | 'undo'>;

/** Objects that the rules move tick by tick. Each streams for as long as they keep moving it. */
export class Steering implements ServerMechanic {
  readonly objectApi: ServerMechanic['objectApi'] = {
    steer: (object, to) => {
      const pose = poseFrom(object, to);
      if (object.kind.body || object.kind.guide) {
        throw new TypeError(`steer: ${object.id} has a body or is a handle; use push or setTravel`);
      }
      if (!object.destroyed && !isHeld(object) && !hasParent(object.mount)) this.#steer(object, pose);
    },
  };
  readonly #room: SteeringParts;
  #now = new Set<LiveObject>();
  #before = new Set<LiveObject>();

  constructor(room: SteeringParts) {
    this.#room = room;
  }

  #steer(object: LiveObject, to: Pose): void {
    // Rules that steer to the same pose on every tick must not keep the room awake.
    if (isSamePose(object, to)) return;
    if (!this.#before.has(object) && !this.#now.has(object)) this.#room.simulation.disturbAround(object);
    if (modeBetween(object, to) === 'teleport') return this.#room.motion.put(object, to);
    this.#room.motion.move(object, to, 'sweep');
    this.#room.changes.motion(object);
    if (!this.#now.has(object)) this.#room.undo.onFailure(() => this.#now.delete(object));
    this.#now.add(object);
  }

  tick(): void {
    for (const object of this.#before) {
      if (!this.#now.has(object) && this.#room.changes.isMoving(object)) this.#room.motion.announce(object);
    }
    this.#before = this.#now;
    this.#now = new Set();
  }
}
