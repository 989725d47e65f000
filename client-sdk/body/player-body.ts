import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Player, RoomObject } from '../../shared/api/views.ts';
import { type MutablePose, newPose, type Pose, poseToRoom } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { offsetOf } from '../../shared/world/defaults.ts';
import { EYE_HEIGHT } from '../../shared/world/limits.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import { wristOfGrip } from './arm.ts';
import { pointing } from './axes.ts';
import { Body, type Tracking } from './body.ts';
import type { Build } from './build.ts';
import type { Side } from './limb.ts';
import type { Stature } from './stature.ts';

/** What a body reads of a room, joined or watched. */
export type Surroundings = Pick<WatchedRoom, 'world' | 'objects' | 'castRay' | 'joints'>;

/** Of WebXR's joints. */
const INDEX_KNUCKLE = 6;
const MIDDLE_KNUCKLE = 11;
const LITTLE_KNUCKLE = 21;
const ANY_DEPTH = 100;

const point = newVec3();
const across = newVec3();

export function jointAt(out: Vec3, joints: ArrayLike<number>, index: number): Vec3 {
  for (let axis = 0; axis < 3; axis++) out[axis] = joints[3 * index + axis] as number;
  return out;
}

/** One player's body, solved from what a client draws. */
export class PlayerBody {
  readonly body: Body;
  scale = 1;
  readonly #room: Surroundings;
  readonly #player: Player;
  readonly #stature: Stature;
  readonly #tracking: { -readonly [Key in keyof Tracking]: Tracking[Key] };
  readonly #left = newPose();
  readonly #right = newPose();
  readonly #seat = newPose();
  readonly #ray = { solid: true, maxDistance: 0, ignore: [] as string[] };
  #sitsOn: RoomObject | undefined;
  #sitsAt: Pose = newPose();

  constructor(room: Surroundings, player: Player, build: Build, stature: Stature) {
    this.#room = room;
    this.#player = player;
    this.#stature = stature;
    this.body = new Body(build, this.#cast);
    const eyes = player.head;
    this.#tracking = { eyes, heading: 0, left: null, right: null, carrier: null, seat: null, climbing: false };
  }

  update(seconds: number): void {
    const { body } = this;
    const player = this.#player;
    const tracking = this.#tracking;
    const { head, sittingOn, climbing } = player;
    const carrier = this.#room.objects.get(sittingOn ?? climbing ?? player.standingOn);
    tracking.eyes = head;
    tracking.heading = player.heading;
    tracking.left = this.#wrist(this.#left, 'left', -1);
    tracking.right = this.#wrist(this.#right, 'right', 1);
    tracking.carrier = carrier ?? null;
    tracking.seat = sittingOn && carrier ? this.#seatOf(carrier) : null;
    tracking.climbing = climbing !== null;
    this.scale = this.#stature.eyeHeight / body.build.eyeHeight;
    body.solve(tracking, this.scale, seconds);

    const height = head.position[1] - body.ground.height;
    // Until a player's first poses come, they have no hands, and eyes at the height of a spawn.
    const isUnknown = !tracking.left && !tracking.right && Math.abs(height - EYE_HEIGHT) < 0.003;
    const stands = !sittingOn && !climbing && !player.flying && !(isUnknown && !player.npc);
    this.#stature.update(stands ? height : Number.NaN, Math.min(seconds, 0.1), !player.npc);
  }

  #wrist(out: MutablePose, name: 'left' | 'right', side: Side): Pose | null {
    const grip = this.#player[name];
    const joints = grip && this.#room.joints(this.#player.id, name);
    if (!joints) return grip && wristOfGrip(out, grip, side);
    vec3.subtract(across, jointAt(across, joints, INDEX_KNUCKLE), jointAt(point, joints, LITTLE_KNUCKLE));
    pointing(out.rotation, jointAt(out.position, joints, 0), jointAt(point, joints, MIDDLE_KNUCKLE), across);
    return out;
  }

  #seatOf(object: RoomObject): Pose {
    if (object !== this.#sitsOn) this.#sitsAt = offsetOf(this.#room.world.definition.kinds[object.kind]?.sit ?? {});
    this.#sitsOn = object;
    poseToRoom(this.#seat, object, this.#sitsAt, object.scale);
    return this.#seat;
  }

  readonly #cast = (origin: ReadonlyVec3, direction: ReadonlyVec3, max: number, normal: Vec3): number => {
    const { id } = this.#player;
    const ray = this.#ray;
    const isDown = direction[1] === -1;
    ray.maxDistance = isDown ? ANY_DEPTH : max;
    ray.ignore.length = 0;
    let hit = this.#room.castRay(origin, direction, ray);
    // Nobody stands on what they carry or wear.
    while (hit && (hit.object.heldBy === id || hit.object.attachedTo === id)) {
      ray.ignore.push(hit.object.id);
      hit = this.#room.castRay(origin, direction, ray);
    }
    // A world needs no floor, and then its players stand at the height of its origin.
    const distance = hit?.distance ?? (isDown && origin[1] > 0 ? origin[1] : Infinity);
    if (hit) vec3.copy(normal, hit.normal);
    else vec3.set(normal, 0, 1, 0);
    return distance <= max ? distance : Infinity;
  };
}
