import { MathUtils, type PerspectiveCamera, Quaternion, Vector3 } from 'three';
import type { RoomObject } from '../../../shared/api/views.ts';
import type { Room } from '../../core/api.ts';
import { Arm } from './arm.ts';
import { Batting } from './batting.ts';
import type { Body } from './body.ts';
import type { Cursor } from './cursor.ts';
import { HandleDrag } from './drag.ts';
import { Haul } from './haul.ts';
import { holsterPlace, kindOf, restingPlace, secondGrip, socketPlace, Toss } from './landing.ts';

/** A longer press is a wind-up and not a click. */
const CLICK_SECONDS = 0.2;
const WIND_UP_SECONDS = 0.9;
const PLACING_SECONDS = 0.3;
/** The waiting hand points at the middle of the view, this far off. */
const OTHER_AIM = 6;
/** A click on a socket within this many arm's lengths is meant to seat, and so never throws. */
const SEATING_ARMS = 3;
/** A surface may be this far beyond the arm, since the hand stays above it. */
const PUTTING_SLACK = 0.05;
const HAND_WIDTH = 0.08;
const STILL = { linear: [0, 0, 0], angular: [0, 0, 0] };
const goal = new Vector3();
const offset = new Vector3();
const turn = new Quaternion();

/** Works two hands from one cursor. The active hand follows it, and the other waits or helps. */
export class Hands {
  readonly left: Arm;
  readonly right: Arm;
  readonly toss = new Toss();
  active: Arm;
  /** What the cursor must look past: the things in the active hand. */
  readonly carried: string[] = [];
  readonly #room: Room;
  readonly #body: Body;
  readonly #cursor: Cursor;
  readonly #send: () => void;
  readonly #batting: Batting;
  /** The second hand of a two-hand grip, in the frame of the first. */
  readonly #helper = { position: new Vector3(), rotation: new Quaternion() };
  #reach = 0.6;
  /** On an upright screen the hands keep nearer the middle, to stay in view. */
  #spread = 1;
  /** How far the object's middle is from the hand. Big things are carried lower, to keep the view clear. */
  #bulk = 0;
  #drag: HandleDrag | null = null;
  readonly #hauls = new Map<Arm, Haul | null>();
  #windUp: number | null = null;
  /** A toss that waits, in case its click is the first of two. */
  #lob: { id: string; to: Vector3 } | null = null;
  /** Both hands were on the last thing that the active one held. */
  #wasTogether = false;
  #placing: { where: () => Vector3 | null; seconds: number } | null = null;

  /** `send` gives the room the arms' poses, ahead of a request. */
  constructor(room: Room, body: Body, cursor: Cursor, send: () => void) {
    this.#room = room;
    this.#body = body;
    this.#cursor = cursor;
    this.#send = send;
    this.#batting = new Batting(room, body);
    this.left = new Arm(room, body, 'left');
    this.right = new Arm(room, body, 'right');
    this.active = this.right;
  }

  get other(): Arm {
    return this.active === this.left ? this.right : this.left;
  }

  get held(): RoomObject | undefined {
    return this.#room.objects.get(this.active.hand.held);
  }

  get together(): boolean {
    return this.active.hand.held !== null && this.active.hand.held === this.other.hand.held;
  }

  get isLobbing(): boolean {
    return this.#lob?.id === this.active.hand.held;
  }

  /** Whether the active hand has a bat, and a ball for it is near. */
  get isBatting(): boolean {
    return this.#batting.ballsFor(this.held).length > 0;
  }

  get #haul(): Haul | null {
    const haul = this.#hauls.get(this.active);
    return haul && !haul.isOver ? haul : null;
  }

  /** What a click would do with an object in the active hand. */
  landing(object: RoomObject): 'seat' | 'tooFarToSeat' | 'put' | 'toss' {
    const { target, normal, distance } = this.#cursor;
    const { length } = this.active;
    const toSocket = socketPlace(this.#room, object, this.#cursor)?.distanceTo(this.#body.eyes) ?? Infinity;
    if (toSocket < SEATING_ARMS * length) return toSocket < length ? 'seat' : 'tooFarToSeat';
    if (this.#haul) return 'put';
    return target && normal.y >= 0.7 && distance < length + PUTTING_SLACK ? 'put' : 'toss';
  }

  /** Turns the active hand to the cursor at once, since a tap can come anywhere. */
  aimNow(): void {
    const { ray, distance } = this.#cursor;
    this.active.pointAt(ray.at(Math.max(distance, 2.5), goal));
    this.#send();
  }

  /** Holds things as the last room's hands did. */
  carryOn(before: Hands): void {
    this.left.copy(before.left);
    this.right.copy(before.right);
    this.active = before.active === before.left ? this.left : this.right;
    this.#reach = before.#reach;
    this.#bulk = before.#bulk;
    this.#helper.position.copy(before.#helper.position);
    this.#helper.rotation.copy(before.#helper.rotation);
  }

  swap(): void {
    if (this.#drag || this.#placing || this.#room.me.climbing) return;
    this.#windUp = null;
    this.active = this.other;
    if (this.together) this.#noteHelper();
  }

  /** Reaches for a spot on an object, as far as the arm goes, and grabs. */
  take(arm: Arm, object: RoomObject, spot: Vector3): void {
    const { eyes } = this.#body;
    const { handle, grab } = kindOf(this.#room, object);
    if (arm === this.active)
      this.#bulk = grab?.points ? 0 : Math.min(0.4, spot.distanceTo(offset.fromArray(object.position)));
    // A hand on a handle needs room to move.
    const far = handle && spot.distanceTo(eyes) > arm.length - 0.2;
    arm.moveTo(
      offset
        .subVectors(spot, eyes)
        .clampLength(0, far ? arm.length / 2 : arm.length)
        .add(eyes),
    );
    this.#send();
    void arm.hand.grab(object.id);
    this.#hauls.set(arm, Haul.of(this.#room, arm, object, spot, eyes));
    if (handle) this.#drag = new HandleDrag(arm, object, handle, this.#room.objects.get(object.attachedTo), spot);
    else if (this.left.hand.held === object.id && this.right.hand.held === object.id) {
      this.active = arm === this.left ? this.right : this.left;
      this.#noteHelper();
    }
    if (handle?.bothHands && arm.hand.held && !this.other.hand.held) this.#joinDrag(object);
  }

  windUp(): void {
    const { held } = this;
    if (held && kindOf(this.#room, held).strike) this.#batting.press();
    else if (!this.#placing) this.#windUp = 0;
  }

  /** The button came up: lets a handle go, puts the object down, or throws it. A toss that `waits` needs `endLob`. */
  finishPress(waits: () => boolean): void {
    const object = this.held;
    const seconds = this.#windUp;
    this.interrupt();
    if (seconds === null) return;
    if (!object) return this.letGo();
    const landing = seconds < CLICK_SECONDS ? this.landing(object) : 'toss';
    if (landing === 'put' && this.#haul) this.letGo();
    else if (landing === 'seat' || landing === 'put') {
      const place = (landing === 'seat' ? socketPlace : restingPlace)(this.#room, object, this.#cursor);
      this.#place(() => place);
    } else if (landing === 'toss') {
      this.#aim(object, seconds);
      if (seconds < CLICK_SECONDS && waits()) this.#lob = { id: object.id, to: this.#cursor.point.clone() };
      else this.#throw();
    }
  }

  endLob(throws: boolean): void {
    if (throws && this.#aimLob()) this.#throw();
    this.#lob = null;
  }

  interrupt(): void {
    if (this.#drag && this.together) void this.other.hand.release(STILL);
    if (this.#drag) void this.#drag.arm.hand.release(STILL);
    this.#drag = null;
    this.#windUp = null;
    this.#batting.release();
  }

  letGo(velocity: typeof STILL = STILL): void {
    if (this.together || (this.#wasTogether && !this.held && !this.other.hand.held))
      void this.other.hand.release(STILL);
    // Even an empty hand lets go, since what it held may be in a transfer.
    void this.active.hand.release(velocity);
  }

  /** Drops what the active hand holds, or else what the other does. */
  drop(): void {
    if (this.active.hand.held || !this.other.hand.held) this.letGo();
    else void this.other.hand.release(STILL);
  }

  toggleHelper(): void {
    const { held, other } = this;
    if (!held || this.#drag) return;
    if (this.together) void other.hand.release(STILL);
    else if (!other.hand.held) {
      const sideways = new Vector3(other.side, 0, 0).applyQuaternion(this.#body.facing);
      this.take(other, held, secondGrip(this.#room, held, this.active.position, sideways));
    }
  }

  toggleHolster(): void {
    const { held } = this;
    const worn = [...this.#room.objects.values()].find(({ attachedTo }) => attachedTo === this.#room.me.id);
    if (held && holsterPlace(this.#room, held)) this.#place(() => holsterPlace(this.#room, held));
    else if (!held && worn) this.take(this.active, worn, new Vector3().fromArray(worn.position));
  }

  /** Spreads two hands on something that scales, and otherwise pushes the held object away. */
  stretch(factor: number): void {
    const { held } = this;
    if (held && this.together && kindOf(this.#room, held).grab?.scale) {
      this.#helper.position.multiplyScalar(factor).clampLength(0.03, 0.9);
    } else if (this.#haul) this.#haul.stretch(factor);
    else this.#reach = MathUtils.clamp(this.#reach * factor, 0.4, this.active.length - 0.2);
  }

  /** Moves the second hand alone across the view, which steers a two-hand grip. */
  steer(right: number, up: number): void {
    turn.copy(this.active.rotation).invert().multiply(this.#body.facing);
    this.#helper.position.add(offset.set(right, up, 0).applyQuaternion(turn)).clampLength(0.03, 0.9);
  }

  update(camera: PerspectiveCamera, seconds: number): void {
    this.#spread = Math.min(1, camera.aspect);
    const { active, other, held } = this;
    const share = 1 - Math.exp(-16 * seconds);
    this.toss.arc.count = 0;
    if (held) this.#wasTogether = this.together;
    else if (this.#placing) this.letGo();
    if (!held) this.#placing = null;
    const swings = this.#batting.update(active, held, this.#cursor, seconds);
    if (this.#drag) this.#drag.update(camera, this.#cursor.screen);
    else if (held && this.#placing) this.#continuePlacing(held, this.#placing, seconds, share);
    else if (!swings) this.#follow(held, seconds, share);
    if (this.together) {
      other.moveTo(goal.copy(this.#helper.position).applyQuaternion(active.rotation).add(active.position));
      other.turnTo(turn.multiplyQuaternions(active.rotation, this.#helper.rotation));
    } else {
      other.moveTo(other.hand.held ? this.#inView(other.side * 0.2, -0.2, -0.75) : this.#rest(other), share);
      other.pointAt(this.#inView(0, 0, -OTHER_AIM), share);
    }
  }

  /** Lists what is in the active hand, and whatever rides on that. */
  listCarried(): void {
    const { carried } = this;
    carried.length = 0;
    if (!this.active.hand.held) return;
    carried.push(this.active.hand.held);
    for (const parent of carried) {
      for (const { id, attachedTo } of this.#room.objects.values()) if (attachedTo === parent) carried.push(id);
    }
  }

  dispose(): void {
    this.#batting.dispose();
  }

  #follow(held: RoomObject | undefined, seconds: number, share: number): void {
    const { active } = this;
    const { ray, distance } = this.#cursor;
    if (held) {
      if (this.#windUp !== null) this.#windUp += seconds;
      const power = powerAfter(this.#windUp ?? 0);
      this.#inView(active.side * (0.2 + 0.06 * power), 0.08 * power - 0.2 - this.#bulk, 0.15 * power - this.#bulk / 2);
      goal.addScaledVector(ray.direction, this.#reach);
      if (power > 0) this.#aim(held, this.#windUp ?? 0);
      else this.#aimLob();
      if (this.#haul) return this.#haul.update(ray, share);
    } else this.#rest(active).lerp(ray.at(0.7, offset), 0.2);
    active.moveTo(goal, share);
    active.pointAt(ray.at(Math.max(distance, 2.5), goal), share);
  }

  #aim(object: RoomObject, seconds: number): void {
    this.#cursor.findPlayer();
    this.toss.aim(this.#room, object, this.#cursor.point, powerAfter(seconds), this.active.hand.limits.maxThrowSpeed);
  }

  #aimLob(): boolean {
    const { held } = this;
    if (!held || held.id !== this.#lob?.id || this.#placing) return false;
    this.toss.aim(this.#room, held, this.#lob.to, 0, this.active.hand.limits.maxThrowSpeed);
    return true;
  }

  #throw(): void {
    this.letGo({ linear: this.toss.linear, angular: STILL.angular });
  }

  #place(where: () => Vector3 | null): void {
    this.#placing = { where, seconds: 0 };
  }

  #continuePlacing(
    held: RoomObject,
    placing: { where(): Vector3 | null; seconds: number },
    seconds: number,
    share: number,
  ): void {
    const place = placing.where();
    // Released a frame after it arrives, so that the room has been given that pose.
    if (!place || placing.seconds >= PLACING_SECONDS) {
      this.#placing = null;
      if (place) this.letGo();
      return;
    }
    placing.seconds += seconds;
    goal.copy(place).sub(offset.fromArray(held.position)).add(this.active.position);
    const direct = kindOf(this.#room, held).grab?.mode !== 'physics';
    this.active.moveTo(goal, direct && placing.seconds >= PLACING_SECONDS ? 1 : share);
  }

  /** Puts the other hand beside the one that drags, where it then keeps its place. */
  #joinDrag(object: RoomObject): void {
    const { active, other } = this;
    other.moveTo(
      offset
        .set(other.side * HAND_WIDTH, 0, 0)
        .applyQuaternion(this.#body.facing)
        .add(active.position),
    );
    other.turnTo(active.rotation);
    this.#send();
    void other.hand.grab(object.id);
    this.#noteHelper();
  }

  #noteHelper(): void {
    const { active, other } = this;
    turn.copy(active.rotation).invert();
    this.#helper.position.subVectors(other.position, active.position).applyQuaternion(turn);
    this.#helper.rotation.multiplyQuaternions(turn, other.rotation);
  }

  #rest(arm: Arm): Vector3 {
    return this.#inView(arm.side * 0.27, -0.27, -0.58);
  }

  #inView(x: number, y: number, z: number): Vector3 {
    return goal
      .set(x * this.#spread, y, z)
      .applyQuaternion(this.#body.facing)
      .add(this.#body.eyes);
  }
}

function powerAfter(seconds: number): number {
  return MathUtils.clamp((seconds - CLICK_SECONDS) / WIND_UP_SECONDS, 0, 1);
}
