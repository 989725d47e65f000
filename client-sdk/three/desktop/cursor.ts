import { type Camera, Ray, Vector2, Vector3 } from 'three';
import type { Player, RoomObject } from '../../../shared/api/views.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import type { Room } from '../../core/api.ts';
import type { Body } from './body.ts';

const RANGE = 30;
/** How far a throw at nothing goes. */
const OPEN_AIR = 8;
const PLAYER_RADIUS = 0.45;
/** In radians. */
const MISS_STEP = 0.007;
const NEAR_MISSES = [1, -1, 2, -2].flatMap(
  (steps) =>
    [
      [0, steps],
      [steps, 0],
    ] as const,
);
const nudge = new Vector3();
const chest = new Vector3();
const direction = newVec3();

/** What the mouse points at. */
export class Cursor {
  /** From -1 to 1 across the canvas. */
  readonly screen = new Vector2();
  readonly ray = new Ray();
  readonly point = new Vector3();
  readonly normal = new Vector3();
  target: RoomObject | null = null;
  distance = OPEN_AIR;
  readonly #room: Room;
  readonly #body: Body;
  readonly #camera: Camera;

  constructor(room: Room, body: Body, camera: Camera) {
    this.#room = room;
    this.#body = body;
    this.#camera = camera;
  }

  /** If `wanted` is given, a near miss of such an object counts, since an arrow is only a few pixels wide. */
  update(ignore: readonly string[], wanted: (() => boolean) | null): void {
    this.#cast(0, 0, ignore);
    if (!wanted || wanted()) return;
    for (const [right, up] of NEAR_MISSES) {
      this.#cast(right * MISS_STEP, up * MISS_STEP, ignore);
      if (wanted()) return;
    }
    this.#cast(0, 0, ignore);
  }

  #cast(right: number, up: number, ignore: readonly string[]): void {
    const { ray } = this;
    ray.origin.copy(this.#body.eyes);
    ray.direction.set(this.screen.x, this.screen.y, 0.5).unproject(this.#camera).sub(ray.origin).normalize();
    ray.direction.add(nudge.set(right, up, 0).applyQuaternion(this.#body.facing)).normalize();
    ray.direction.toArray(direction);
    const hit = this.#room.castRay(this.#body.head.position, direction, { maxDistance: RANGE, ignore });
    this.target = hit?.object ?? null;
    this.distance = hit?.distance ?? OPEN_AIR;
    if (hit) this.normal.fromArray(hit.normal);
    ray.at(this.distance, this.point);
  }

  /** If another player is roughly under the cursor, a throw is meant for their chest and not for the wall behind. */
  findPlayer(): Player | null {
    let found: Player | null = null;
    for (const player of this.#room.players.values()) {
      if (player.id === this.#room.me.id || player.away) continue;
      chest.fromArray(player.head.position).y -= 0.25;
      const distance = chest.distanceTo(this.ray.origin);
      const hidden = (this.target || found) && distance > this.distance + PLAYER_RADIUS;
      if (hidden || distance < 2 * PLAYER_RADIUS || this.ray.distanceToPoint(chest) > PLAYER_RADIUS) continue;
      found = player;
      this.target = null;
      this.distance = distance;
      this.point.copy(chest);
    }
    return found;
  }
}
