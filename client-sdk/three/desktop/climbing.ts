import { Vector3 } from 'three';
import type { RoomObject } from '../../../shared/api/views.ts';
import type { Room } from '../../core/api.ts';
import type { Body } from './body.ts';
import type { Cursor } from './cursor.ts';
import type { Hands } from './hands.ts';
import { kindOf } from './landing.ts';

const PULL_SPEED = 2;
/** Where a hand ends up from the eyes: this far towards the wall, and this far below or, to go down or hang, above. */
const FROM_WALL = 0.35;
const PULLED_UP = 0.6;
const HANGING = 0.4;
/** A click this near to the eyes' height goes sideways, and one further below goes down. */
const LEVEL = 0.15;
const DOWN = [0, -1, 0];
const point = new Vector3();

/** Climbs by clicks. Each one takes a hold with the active hand, which then becomes the other, and pulls the body to it. */
export class Climber {
  readonly #room: Room;
  readonly #body: Body;
  readonly #cursor: Cursor;
  readonly #hands: Hands;
  readonly #send: () => void;
  /** From the eyes to the hand, along the room's axes, so that looking round does not move the body. */
  readonly #reach = new Vector3();
  readonly #goal = new Vector3();

  constructor(room: Room, body: Body, cursor: Cursor, hands: Hands, send: () => void) {
    this.#room = room;
    this.#body = body;
    this.#cursor = cursor;
    this.#hands = hands;
    this.#send = send;
  }

  take(object: RoomObject): void {
    const { point: spot, normal } = this.#cursor;
    const { active: arm, other } = this.#hands;
    arm.moveTo(spot);
    this.#send();
    void arm.hand.grab(object.id);
    if (!arm.hand.held) return;
    if (other.hand.held) void other.hand.cancel();
    this.#hands.active = other;
    this.#reach.subVectors(arm.position, this.#body.eyes);
    const { body, handle } = kindOf(this.#room, object);
    const hangs = body || handle || normal.y < -0.5 || this.#reach.y < -2 * LEVEL;
    const height = hangs ? HANGING : this.#reach.y > LEVEL || normal.y > 0.5 ? -PULLED_UP : this.#reach.y;
    const inwards = Math.abs(normal.y) < 0.5 ? point.copy(normal).negate() : point.copy(this.#reach);
    this.#goal
      .copy(inwards)
      .setY(0)
      .setLength(FROM_WALL)
      .setY(normal.y > 0.5 && !body && !handle ? -PULLED_UP : height);
  }

  /** Call after the hands have been placed for the frame. */
  update(seconds: number): void {
    const arm = this.#hands.other;
    if (!this.#room.me.climbing) return;
    const { eyes } = this.#body;
    this.#reach.add(point.subVectors(this.#goal, this.#reach).clampLength(0, PULL_SPEED * seconds));
    const hasArrived = point.lengthSq() === 0;
    arm.moveTo(point.addVectors(eyes, this.#reach));
    if (!hasArrived || this.#goal.y !== -PULLED_UP) return;
    // Letting go with the eyes over a ledge steps on to it.
    const beyond = point.copy(this.#goal).setY(0).multiplyScalar(2).add(eyes).toArray();
    const ledge = this.#room.castRay(beyond, DOWN, { solid: true, maxDistance: PULLED_UP + 2 * LEVEL });
    if (ledge && ledge.distance > 0 && ledge.normal[1] > 0.7) void arm.hand.cancel();
  }
}
