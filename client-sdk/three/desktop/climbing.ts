import { Vector3 } from 'three';
import type { RoomObject } from '../../../shared/api/views.ts';
import { EYE_HEIGHT } from '../../../shared/world/limits.ts';
import type { Room } from '../../core/api.ts';
import type { Body } from './body.ts';
import type { Cursor } from './cursor.ts';
import type { Hands } from './hands.ts';
import { kindOf } from './landing.ts';

const PULL_SPEED = 2;
/** How far from the wall the eyes end up. Any nearer, and too little of it is in view to choose the next hold. */
const FROM_WALL = 0.55;
/** How far under the eyes a hand ends up after a pull, and how far above and ahead of them when the body hangs. */
const PULLED_UP = 0.6;
const HANGING = 0.4;
/** A click further under the eyes than this goes down, unless it is `ASIDE` and more to the side than up or down. */
const LOWEST_PULL = 0.15;
const ASIDE = 0.25;
/** A pull that ends at a ledge takes the eyes this far above it, and letting go takes them as far past the hold. */
const OVER_LEDGE = 0.3;
const DOWN = [0, -1, 0];
const point = new Vector3();
const inwards = new Vector3();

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
  #way: 'up' | 'down' | 'across' | 'hang' = 'hang';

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
    const { eyes } = this.#body;
    arm.moveTo(spot);
    this.#send();
    void arm.hand.grab(object.id);
    if (!arm.hand.held) return;
    if (other.hand.held) void other.hand.cancel();
    this.#hands.active = other;
    const reach = this.#reach.subVectors(arm.position, eyes);
    const { body, handle } = kindOf(this.#room, object);
    const hangs = body || handle || normal.y < -0.5;
    if (hangs || normal.y > 0.5) inwards.copy(reach);
    else inwards.copy(normal).negate();
    inwards.setY(0).normalize();
    const aside = Math.abs(reach.x * inwards.z - reach.z * inwards.x);
    const isStanding = this.#groundUnder(eyes, EYE_HEIGHT + 0.05) !== null;
    if (hangs) this.#way = 'hang';
    else if (isStanding || normal.y > 0.5) this.#way = 'up';
    else if (aside > Math.max(ASIDE, 1.5 * Math.abs(reach.y))) this.#way = 'across';
    else this.#way = reach.y < -LOWEST_PULL ? 'down' : 'up';

    point.copy(arm.position).addScaledVector(inwards, OVER_LEDGE).y += PULLED_UP + 0.05;
    const ledgeY = this.#groundUnder(point, PULLED_UP + OVER_LEDGE) ?? -Infinity;
    const up = Math.min(reach.y, -PULLED_UP, arm.position.y - ledgeY - OVER_LEDGE);
    this.#goal
      .copy(inwards)
      .multiplyScalar(hangs ? HANGING : FROM_WALL)
      .setY({ up, across: reach.y, down: HANGING, hang: HANGING }[this.#way]);
  }

  /** Call after the hands have been placed for the frame. */
  update(seconds: number): void {
    const arm = this.#hands.other;
    if (!this.#room.me.climbing) return;
    const { eyes } = this.#body;
    this.#reach.add(point.subVectors(this.#goal, this.#reach).clampLength(0, PULL_SPEED * seconds));
    const hasArrived = point.lengthSq() < 1e-12;
    arm.moveTo(point.addVectors(eyes, this.#reach));
    const isDown = this.#way === 'down' && this.#groundUnder(eyes, EYE_HEIGHT) !== null;
    if (isDown || (this.#way === 'up' && hasArrived && this.#isAtLedge())) void arm.hand.cancel();
  }

  /** Whether letting go would step on to a ledge. */
  #isAtLedge(): boolean {
    const { eyes } = this.#body;
    const way = point.copy(this.#goal).setY(0).normalize();
    const maxDistance = FROM_WALL + OVER_LEDGE;
    if (this.#room.castRay(eyes.toArray(), way.toArray(), { solid: true, maxDistance })) return false;
    return this.#groundUnder(way.multiplyScalar(maxDistance).add(eyes), OVER_LEDGE - this.#goal.y) !== null;
  }

  /** The height of level ground, if there is any so near. */
  #groundUnder(from: Vector3, maxDistance: number): number | null {
    const hit = this.#room.castRay(from.toArray(), DOWN, { solid: true, maxDistance });
    return hit && hit.distance > 0 && hit.normal[1] > 0.7 ? hit.position[1] : null;
  }
}
