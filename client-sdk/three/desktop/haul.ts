import { MathUtils, type Ray, Vector3 } from 'three';
import type { RoomObject } from '../../../shared/api/views.ts';
import { pointToLocal, pointToRoom } from '../../../shared/math/pose.ts';
import { newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { hasLimitedGrip } from '../../../shared/scene/state.ts';
import type { Room } from '../../core/api.ts';
import type { ShownObject } from '../../core/state.ts';
import { internalsOf } from '../../internals.ts';
import type { Arm } from './arm.ts';

/** A mouse feels no weight and no rope, so the hand is kept this near to where the room has the spot that it holds. */
const LEASH = 0.3;
const MIN_REACH = 0.4;
const goal = new Vector3();
const spot = new Vector3();
const point = newVec3();

/** Keeps the spot by which something jointed or shared was taken under the cursor, since it cannot be held up to the eyes. */
export class Haul {
  readonly #arm: Arm;
  readonly #object: ShownObject;
  /** In the object's frame. */
  readonly #anchor: Vec3;
  #reach: number;

  /** Null for an object that simply follows the hand. */
  static of(room: Room, arm: Arm, { id }: RoomObject, taken: Vector3, eyes: Vector3): Haul | null {
    const object = internalsOf(room).client.scene.byId.get(id);
    return object && hasLimitedGrip(object) ? new Haul(arm, object, taken, eyes) : null;
  }

  private constructor(arm: Arm, object: ShownObject, taken: Vector3, eyes: Vector3) {
    this.#arm = arm;
    this.#object = object;
    this.#anchor = pointToLocal(newVec3(), object, taken.toArray());
    this.#reach = Math.min(taken.distanceTo(eyes), arm.length);
  }

  /** It is over once the joints are gone, too. */
  get isOver(): boolean {
    return this.#arm.hand.held !== this.#object.id || !hasLimitedGrip(this.#object);
  }

  stretch(factor: number): void {
    this.#reach = MathUtils.clamp(this.#reach * factor, MIN_REACH, this.#arm.length);
  }

  update(ray: Ray, share: number): void {
    const { history, rest } = this.#object;
    spot.fromArray(pointToRoom(point, history?.newest() ?? rest, this.#anchor));
    this.#arm.moveTo(ray.at(this.#reach, goal).sub(spot).clampLength(0, LEASH).add(spot), share);
  }
}
