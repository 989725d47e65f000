import { MathUtils, type Object3D, type PerspectiveCamera, Quaternion, type Vector2, Vector3 } from 'three';
import { newPose } from '../../../shared/math/pose.ts';
import { newQuat, newVec3, yawOf } from '../../../shared/math/vectors.ts';
import { EYE_HEIGHT } from '../../../shared/world/limits.ts';
import { keepGrips } from '../../controls/keep-grips.ts';
import { FADE_MS } from '../../controls/teleport.ts';
import { Walker } from '../../controls/walk.ts';
import type { Room } from '../../core/api.ts';
import { internalsOf } from '../../internals.ts';

const MAX_PITCH = 1.4;
const TURN_SPEED = 2;
const UP = new Vector3(0, 1, 0);
const wish = new Vector3();
const step = newVec3();

/** Where a player with no headset stands and looks. */
export class Body {
  readonly eyes = new Vector3();
  readonly facing = new Quaternion();
  readonly head = newPose();
  fade = 0;
  /** The room moved the player since this was last cleared. */
  jumped = false;
  readonly #room: Room;
  readonly #rig: Object3D;
  readonly #camera: PerspectiveCamera;
  readonly #walker: Walker;
  readonly #velocity = new Vector3();
  readonly #subscriptions: (() => void)[];

  constructor(room: Room, rig: Object3D, camera: PerspectiveCamera) {
    this.#room = room;
    this.#rig = rig;
    this.#camera = camera;
    camera.position.set(0, EYE_HEIGHT, 0);
    // For a view made after the spawn was announced, or after a headset has had the head.
    const { me, input } = internalsOf(room).client;
    rig.position.fromArray(me.head.position).y = input.everTracked ? me.head.position[1] - EYE_HEIGHT : me.floor[1];
    rig.quaternion.fromArray(yawOf(newQuat(), room.me.head.rotation));
    this.#walker = new Walker(room);
    this.#subscriptions = [
      ...this.#walker.subscriptions,
      keepGrips(room),
      room.on('moved', ({ position: [x, y, z], rotation, cause }) => {
        const keeps = cause === 'resume' && this.#walker.isLevelWith(this.eyes.y);
        rig.position.set(x, keeps ? rig.position.y : y, z);
        if (!keeps) this.#walker.placed();
        if (rotation) rig.quaternion.fromArray(yawOf(newQuat(), rotation));
        this.#jump(cause === 'teleport');
      }),
      room.on('carried', ({ by, turn }) => {
        rig.position.add(wish.fromArray(by));
        rig.rotation.y += turn;
        this.#velocity.applyAxisAngle(UP, turn);
        this.#measure();
      }),
      room.on('corrected', ({ position }) => {
        const before = rig.position.y;
        rig.position.fromArray(position).y -= camera.position.y;
        this.#walker.corrected(position, rig.position.y, rig.position.y - before);
        this.#jump(true);
      }),
    ];
    this.#measure();
  }

  /** Carries on from where a headset left the head. */
  takeOver(floorY: number): void {
    this.#rig.position.y = floorY;
    this.#walker.placed();
    this.#camera.rotation.set(0, 0, 0);
    this.#jump(false);
  }

  look(right: number, down: number): void {
    this.#rig.rotation.y -= right;
    this.#camera.rotation.x = MathUtils.clamp(this.#camera.rotation.x - down, -MAX_PITCH, MAX_PITCH);
  }

  update(keys: ReadonlySet<string>, stick: Vector2 | undefined, speed: number, seconds: number): void {
    const axis = (less: string, more: string): number => Number(keys.has(more)) - Number(keys.has(less));
    const turn = TURN_SPEED * seconds;
    this.look(axis('ArrowLeft', 'ArrowRight') * turn, axis('ArrowUp', 'ArrowDown') * turn);
    wish.set(axis('KeyA', 'KeyD') + (stick?.x ?? 0), 0, axis('KeyW', 'KeyS') + (stick?.y ?? 0));
    wish.clampLength(0, 1).multiplyScalar(speed);
    if (this.#room.me.flying) wish.applyQuaternion(this.facing);
    else wish.applyAxisAngle(UP, this.#rig.rotation.y);
    this.#velocity.lerp(wish, 1 - Math.exp(-14 * seconds));
    wish
      .copy(this.#velocity)
      .multiplyScalar(this.#velocity.lengthSq() > 1e-4 ? seconds : 0)
      .toArray(step);
    // The game may have moved the rig since the last frame.
    this.#measure();
    this.#walker.move(step, this.head.position, this.#rig.position.y, seconds);
    this.#rig.position.add(wish.fromArray(step));
    this.fade = Math.max(0, this.fade - (1000 * seconds) / FADE_MS);
    this.#measure();
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }

  #jump(fade: boolean): void {
    this.jumped = true;
    if (fade) this.fade = 1;
    this.#measure();
  }

  #measure(): void {
    this.#camera.updateWorldMatrix(true, false);
    this.#camera.matrixWorld.decompose(this.eyes, this.facing, wish);
    this.eyes.toArray(this.head.position);
    this.facing.toArray(this.head.rotation);
  }
}
