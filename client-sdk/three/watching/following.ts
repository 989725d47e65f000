import { MathUtils, type Object3D, type PerspectiveCamera, Vector3 } from 'three';
import type { Pose } from '../../../shared/math/pose.ts';
import { EYE_HEIGHT } from '../../../shared/world/limits.ts';
import type { WatchedRoom } from '../../core/watched-room.ts';

const DISTANCE = 2.2;
const WALL_GAP = 0.15;
/** The camera looks past the head, over one shoulder, so that the hands are in view. */
const SHOULDER = new Vector3(0.2, 0.12, 1).normalize();
/** Smooth motion that the wearer does not cause is sickening, so a headset jumps, and only when this far behind. */
const LEASH = 5;
const UP = new Vector3(0, 1, 0);
const back = new Vector3();
const goal = new Vector3();

/** Keeps a rig behind a player's head. */
export class Following {
  readonly #room: WatchedRoom;
  readonly #rig: Object3D;
  readonly #camera: PerspectiveCamera;
  /** The head's heading on the last frame, smoothed. Null until following begins. */
  #heading: number | null = null;

  constructor(room: WatchedRoom, rig: Object3D, camera: PerspectiveCamera) {
    this.#room = room;
    this.#rig = rig;
    this.#camera = camera;
  }

  restart(): void {
    this.#heading = null;
  }

  /** The camera turns with the player, and whatever the spectator turns it by is kept on top of that. */
  glide(head: Pose, seconds: number): void {
    const rig = this.#rig;
    const first = this.#heading === null;
    if (first) rig.rotation.y = headingOf(head);
    this.#heading ??= headingOf(head);
    const behind = MathUtils.euclideanModulo(headingOf(head) - this.#heading + Math.PI, 2 * Math.PI) - Math.PI;
    const turn = behind * (1 - Math.exp(-2 * seconds));
    this.#heading += turn;
    rig.rotation.y += turn;
    back.copy(SHOULDER).applyEuler(this.#camera.rotation).applyAxisAngle(UP, rig.rotation.y);
    rig.position.lerp(this.#placeBehind(head).sub(this.#camera.position), first ? 1 : 1 - Math.exp(-8 * seconds));
  }

  jump(head: Pose): void {
    const rig = this.#rig;
    const camera = this.#camera;
    const distance = rig.localToWorld(goal.copy(camera.position)).distanceTo(back.fromArray(head.position));
    if (this.#heading !== null && distance < LEASH) return;
    this.#heading = headingOf(head);
    rig.rotation.y = this.#heading - headingOf({ rotation: camera.quaternion.toArray() });
    back.set(0, 0, 1).applyAxisAngle(UP, this.#heading);
    rig.position.copy(this.#placeBehind(head));
    rig.position.sub(back.copy(camera.position).setY(EYE_HEIGHT).applyQuaternion(rig.quaternion));
  }

  /** As far along `back` as the walls allow. */
  #placeBehind({ position }: Pose): Vector3 {
    const hit = this.#room.castRay(position, back.toArray(), { solid: true, maxDistance: DISTANCE + WALL_GAP });
    return goal.fromArray(position).addScaledVector(back, hit ? Math.max(0, hit.distance - WALL_GAP) : DISTANCE);
  }
}

function headingOf({ rotation: [, y, , w] }: Pick<Pose, 'rotation'>): number {
  return 2 * Math.atan2(y, w);
}
