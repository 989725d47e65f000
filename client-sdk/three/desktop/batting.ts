import { Quaternion, Vector3 } from 'three';
import type { RoomObject } from '../../../shared/api/views.ts';
import { isPuck, newState, radiusOf } from '../../../shared/mechanics/strikes/contact.ts';
import { canHit } from '../../../shared/mechanics/strikes/definition.ts';
import { Path } from '../../../shared/mechanics/strikes/path.ts';
import type { SceneObject } from '../../../shared/scene/state.ts';
import type { Room } from '../../core/api.ts';
import type { ShownObject } from '../../core/state.ts';
import { internalsOf } from '../../internals.ts';
import type { Arm } from './arm.ts';
import type { Body } from './body.ts';
import type { Cursor } from './cursor.ts';
import { kindOf } from './landing.ts';
import { faceOf, planPutt, planStroke } from './stroke.ts';

/** A click stays good for this long, so that it need not be timed to the frame. */
const READY_MS = 500;
/** The hand is on the line of its stroke from this long before the contact until this long after. */
const LEAD_MS = 130;
const FOLLOW_MS = 80;
/** The ball is met when it has come this near to the eyes, measured level, or else where it passes nearest. */
const MEETING_DISTANCE = 0.75;
const STRIDE_MS = 10;
/** A press this soon after a strike is not meant for the same ball again. */
const RECOVERY_MS = 500;
/** For this long, a jump of the ball may be the room's own account of the strike. */
const ECHO_MS = 1000;
/** A ball lies on the ground if it is this slow, and this near to it. */
const LYING = { speed: 0.05, gap: 0.01 };
/** The ball must be this far inside the arm's length, to leave room for the swing. */
const SLACK = 0.1;

/** The hand's way through the ball. */
interface Swing {
  readonly ball: ShownObject;
  readonly dueMs: number;
  /** At the contact. */
  readonly position: Vector3;
  readonly rotation: Quaternion;
  readonly velocity: Vector3;
}

const point = new Vector3();

/**
 * Swings a bat for a mouse. While the button is down, a ball that comes within reach is hit towards the cursor, once.
 * One that lies on the ground is putted, once for each press.
 * The player does not steer the bat, so it strikes nothing on its way to a swing or back.
 */
export class Batting {
  readonly #room: Room;
  readonly #body: Body;
  /** Of the last frame, which is the one that the room's objects show. */
  #timeMs = 0;
  #readyUntilMs = 0;
  #isPressed = false;
  #swing: Swing | null = null;
  /** The ball that was last hit, until it has left, been hit by another, been put somewhere or been asked for again. */
  #spent: { ball: ShownObject; jumpFrame: number; timeMs: number } | null = null;
  readonly #unsubscribe: () => void;

  constructor(room: Room, body: Body) {
    this.#room = room;
    this.#body = body;
    this.#unsubscribe = room.on('struck', ({ object, player }) => {
      const ball = this.#swing?.ball;
      if (player === room.me.id && ball) this.#spent = { ball, jumpFrame: ball.jumps.frame, timeMs: this.#timeMs };
      else if (object === this.#spent?.ball.id) this.#spent = null;
    });
  }

  press(): void {
    if (this.#spent && this.#timeMs > this.#spent.timeMs + RECOVERY_MS) this.#spent = null;
    this.#isPressed = true;
    this.#readyUntilMs = this.#timeMs + READY_MS;
  }

  release(): void {
    this.#isPressed = false;
  }

  /** The loose balls nearby that this can hit. */
  ballsFor(held: RoomObject | undefined): ShownObject[] {
    const { scene } = internalsOf(this.#room).client;
    const bat = scene.byId.get(held?.id ?? '');
    if (!bat?.kind.strike) return [];
    return scene.shapes.near(this.#body.head.position, 5).filter(({ kind, claim }) => canHit(bat.kind, kind) && !claim);
  }

  /** Moves the arm if it is in a swing, and returns whether it is. */
  update(arm: Arm, held: RoomObject | undefined, cursor: Cursor, seconds: number): boolean {
    const frameMs = seconds * 1000;
    if (!held || this.#timeMs > (this.#swing?.dueMs ?? Infinity) + FOLLOW_MS) this.#swing = null;
    if (this.#spent) {
      const { ball, timeMs } = this.#spent;
      if (this.#timeMs < timeMs + ECHO_MS) this.#spent.jumpFrame = ball.jumps.frame;
      const hasLeft = point.fromArray(ball.position).sub(this.#body.eyes).setY(0).length() > arm.length;
      if (!this.#swing && (hasLeft || ball.jumps.frame !== this.#spent.jumpFrame)) this.#spent = null;
    }
    // Before planning, since a swing's first frame only brings the hand to its line.
    this.#allow(this.#swing && this.#swing.ball !== this.#spent?.ball ? this.#swing.ball : null);
    const isReady = this.#isPressed || this.#timeMs < this.#readyUntilMs;
    // At any frame rate, the frames on both sides of the contact must have the hand on the line.
    if (held && isReady) this.#swing ??= this.#plan(arm, held, cursor, Math.max(LEAD_MS, 2.5 * frameMs));
    this.#timeMs += frameMs;
    if (!this.#swing) return false;
    const { dueMs, position, rotation, velocity } = this.#swing;
    arm.moveTo(point.copy(position).addScaledVector(velocity, (this.#timeMs - dueMs) / 1000));
    arm.turnTo(rotation);
    return true;
  }

  dispose(): void {
    this.#unsubscribe();
    this.#allow(undefined);
  }

  #allow(ball: ShownObject | null | undefined): void {
    for (const source of internalsOf(this.#room).client.me.sources) source.swingsAt = ball;
  }

  #plan(arm: Arm, held: RoomObject, cursor: Cursor, leadMs: number): Swing | null {
    const { scene } = internalsOf(this.#room).client;
    const bat = scene.byId.get(held.id);
    const grip = bat?.claim?.grips[0];
    if (!bat || !grip) return null;
    const surroundings = { scene, isMoving: () => false, obstructs: () => false };
    for (const ball of this.ballsFor(held)) {
      if (ball === this.#spent?.ball) continue;
      const path = new Path(surroundings, ball, { position: ball.position, ...ball.view.velocity });
      const ground = this.#groundUnder(ball, arm, cursor);
      if (ground && this.#timeMs >= this.#readyUntilMs) continue;
      const ageMs = ground ? leadMs : this.#meeting(path, arm, leadMs);
      if (ageMs === null) continue;
      const state = path.read(newState(), ground ? 0 : ageMs);
      const { normal, velocity } = ground
        ? planPutt(scene.world.gravity, bat.kind, ball, ground, cursor.point)
        : planStroke(scene.world.gravity, bat.kind, ball, state, cursor.point);

      const face = faceOf(bat.collider);
      const rotation = new Quaternion().fromArray(bat.rotation);
      const facing = face.normal.applyQuaternion(rotation);
      if (facing.dot(normal) < 0) facing.negate();
      rotation.premultiply(new Quaternion().setFromUnitVectors(facing, normal));
      if (ground) {
        // The face stays square, and the shaft turns up towards the player.
        const shaft = new Vector3().fromArray(grip.offset.position).negate();
        shaft.applyQuaternion(new Quaternion().fromArray(grip.offset.rotation).invert()).divideScalar(bat.scale);
        shaft.sub(face.middle).applyQuaternion(rotation).projectOnPlane(normal);
        const up = this.#body.eyes.clone().sub(point.fromArray(ball.position)).projectOnPlane(normal);
        const angle = Math.atan2(point.crossVectors(shaft, up).dot(normal), shaft.dot(up));
        rotation.premultiply(new Quaternion().setFromAxisAngle(normal, angle));
      }
      const position = new Vector3()
        .fromArray(state.position)
        .addScaledVector(normal, -radiusOf(ball) - face.depth * bat.scale)
        .addScaledVector(face.middle.applyQuaternion(rotation), -bat.scale);
      // From the bat's pose to the hand's.
      rotation.multiply(new Quaternion().fromArray(grip.offset.rotation).invert());
      position.sub(point.fromArray(grip.offset.position).applyQuaternion(rotation));
      if (ground && position.distanceTo(this.#body.eyes) > arm.length) continue;
      this.#readyUntilMs = 0;
      return { ball, dueMs: this.#timeMs + ageMs, position, rotation, velocity };
    }
    return null;
  }

  /** What a ball lies still on, if that is a green or is too low for any other stroke. A ball on a tee is neither. */
  #groundUnder(ball: ShownObject, arm: Arm, { target }: Cursor): Parameters<typeof planPutt>[3] | null {
    if (isPuck(ball) || Math.hypot(...ball.view.velocity.linear) > LYING.speed) return null;
    const maxDistance = 1.1 * radiusOf(ball) + LYING.gap;
    const hit = this.#room.castRay(ball.position, [0, -1, 0], { solid: true, maxDistance });
    if (!hit) return null;
    const [here, there] = [hit.object, target].map((on) => on && kindOf(this.#room, on).surface?.rolling);
    if (!here && this.#body.eyes.y - ball.position[1] < arm.length - SLACK) return null;
    // A putt out of sand, or towards the rough, rolls mostly on the faster of the two.
    return { normal: hit.normal, rolling: here ? Math.min(here, there || here) : undefined };
  }

  /** When to meet the ball, if that is `leadMs` away. Null while it is still coming, and if it is out of reach. */
  #meeting(path: Path<SceneObject>, arm: Arm, leadMs: number): number | null {
    const { eyes } = this.#body;
    const state = newState();
    const levelDistance = (ageMs: number): number => {
      point.fromArray(path.read(state, ageMs).position).sub(eyes);
      return Math.hypot(point.x, point.z);
    };
    const isComing = levelDistance(leadMs + STRIDE_MS) < levelDistance(leadMs);
    if (isComing && levelDistance(leadMs) > MEETING_DISTANCE) return null;
    return point.length() < arm.length - SLACK ? leadMs : null;
  }
}
