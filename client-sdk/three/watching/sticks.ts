import { type Object3D, type PerspectiveCamera, Vector3 } from 'three';

const DEAD_ZONE = 0.2;
const SNAP_ANGLE = Math.PI / 6;
const [SNAP_ON, SNAP_OFF] = [0.7, 0.3];
const UP = new Vector3(0, 1, 0);
const step = new Vector3();
const head = new Vector3();

/** Moves a spectator in a headset: the left stick flies the way they look, and the right one turns in steps. */
export class Sticks {
  readonly #rig: Object3D;
  readonly #camera: PerspectiveCamera;
  #snapped = false;

  constructor(rig: Object3D, camera: PerspectiveCamera) {
    this.#rig = rig;
    this.#camera = camera;
  }

  /** Returns whether the spectator is steering. */
  update(sources: Iterable<XRInputSource>, speed: number, seconds: number): boolean {
    let steering = false;
    for (const { handedness, gamepad } of sources) {
      // The standard mapping has a touchpad first and a stick after it.
      const [padX = 0, padY = 0, stickX = 0, stickY = 0] = gamepad?.axes ?? [];
      const [x, y] = [stickX || padX, stickY || padY];
      if (handedness === 'right') this.#turn(x);
      if (handedness !== 'left' || Math.hypot(x, y) < DEAD_ZONE) continue;
      step.set(x, 0, y).applyQuaternion(this.#camera.quaternion).applyQuaternion(this.#rig.quaternion);
      this.#rig.position.addScaledVector(step, speed * seconds);
      steering = true;
    }
    return steering;
  }

  /** About the head, so that the wearer stays where they are. */
  #turn(x: number): void {
    const wasSnapped = this.#snapped;
    this.#snapped = Math.abs(x) > (wasSnapped ? SNAP_OFF : SNAP_ON);
    if (wasSnapped || !this.#snapped) return;
    const angle = -Math.sign(x) * SNAP_ANGLE;
    head.copy(this.#camera.position).applyQuaternion(this.#rig.quaternion);
    this.#rig.position.add(head).sub(head.applyAxisAngle(UP, angle));
    this.#rig.rotation.y += angle;
  }
}
