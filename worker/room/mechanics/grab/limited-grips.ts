import * as vec3 from 'gl-matrix/esm/vec3.js';
import { carryPoint, carryPose, newPose, type Pose, pointToRoom } from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import { clampLength, newQuat, newVec3, type ReadonlyVec3, type Vec3, yawOf } from '../../../../shared/math/vectors.ts';
import { maxForceOf } from '../../../../shared/mechanics/grab/force.ts';
import { anchorOf } from '../../../../shared/mechanics/grab/solve.ts';
import { isParked, sharesOf } from '../../../../shared/scene/shares.ts';
import { isWalledOff } from '../../../../shared/scene/sight.ts';
import { type Grip, hasLimitedGrip, isHeld } from '../../../../shared/scene/state.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import type { Pull } from '../../../physics/pulls.ts';
import { assemblyOf } from '../../motion/assemblies.ts';
import { isDynamic } from '../../motion/carriers.ts';
import { keepObject } from '../../state/keeping.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import type { Step } from '../../state/mechanic.ts';
import type { GrabParts } from './parts.ts';
import { breaks, type Strain } from './strain.ts';

/** One hand on one object. Its pull is as of the last tick. */
type Hold = { -readonly [Key in keyof Pull]: Pull[Key] } & Strain & {
    readonly player: LivePlayer;
    readonly hand: LiveSource;
  };

/** A hand that has got this much further away in one tick has jumped, and has left the object behind. */
const MAX_STEP = 1.5;
const MAX_HAND_SPEED = 20;
/** Samples do not come one to a tick, so each tick's step is only this much of the hand's velocity. */
const SMOOTHING = 0.5;
/** A wrist's torque, in newton metres, and for something heavy, for each kilogram. Less, and a sofa would roll over. */
const WRIST = { least: 5, perKilogram: 0.8 };
/** A throw adds what the hand's force could in this many seconds. */
const THROW_S = 0.2;

/** The grip on what is jointed or shared: each hand pulls the spot that it took, with a limited force. */
export class LimitedGrips {
  readonly #room: GrabParts;
  readonly #holds = new WeakMap<Grip, Hold>();

  constructor(room: GrabParts) {
    this.#room = room;
  }

  /** Call before the physics runs. `lose` hears of each hand that its object has not kept up with. */
  pull(held: Iterable<LiveObject>, lose: (player: LivePlayer, hand: LiveSource) => void): Map<Pull, LiveObject> {
    const objects = [...held].filter(hasLimitedGrip);
    for (const object of objects) {
      for (const hold of this.#holdsOn(object)) {
        const gap = gapOf(hold, object) + hold.hand.overreach;
        const hasJumped = hold.closest < Infinity && gap > hold.last + MAX_STEP;
        if (breaks(hold, gap, object) || hasJumped) lose(hold.player, hold.hand);
      }
    }
    const pulls = new Map<Pull, LiveObject>();
    for (const object of objects) {
      for (const hold of this.#holdsOn(object, true)) pulls.set(hold, object);
    }
    return pulls;
  }

  /** A pull does the rest, so this is only for a holder who has jumped, or who is carried along while idle. */
  follow(player: LivePlayer, object: LiveObject, { from, jumped, passive }: Step): void {
    const { scene, motion } = this.#room;
    const grip = sharesOf(object.claim).find((share) => share.player === player.number)?.grips[0] as Grip;
    const hold = this.#holdsOn(object).find(({ hand }) => hand === player.sources[grip.source]) as Hold;
    const aim = aimOf(hold.hand, grip);
    if (!jumped) {
      if (!passive || !isParked(object.claim) || object.claim?.player !== player.number) return;
      const pose = newPose(object);
      carryPose(pose, hold, aim);
      motion.move(object, pose, 'sweep');
      motion.announce(object);
      return this.measure(object);
    }
    const { members, supports } = assemblyOf(scene, object, isDynamic);
    const turn = yawOf(newQuat(), quat.multiply(newQuat(), aim.rotation, quat.conjugate(newQuat(), hold.rotation)));
    const carried = (member: LiveObject): Pose => {
      const pose = newPose(member);
      carryPoint(pose.position, from, player.head.position, turn);
      quat.multiply(pose.rotation, turn, pose.rotation);
      return pose;
    };
    // It stays if it is tied down, if it would leave another hand behind, or if any of it would land beyond a wall.
    const fits = (member: LiveObject): boolean => {
      const pose = carried(member);
      const core = pointToRoom(newVec3(), pose, member.collider.core, member.scale);
      const keepsHands = this.#holdsOn(member).every((each) => gapOf(each, pose) < gapOf(each, member));
      return keepsHands && !isWalledOff(scene, player.head.position, core, member, null);
    };
    if (supports.size > 0 || ![...members].every(fits)) return;
    motion.put(object, carried(object));
    for (const member of members) this.measure(member);
  }

  /** Call as the last hand leaves. The whole assembly gets as much of the throw as that hand could give its mass. */
  throw(object: LiveObject, linear: ReadonlyVec3): void {
    const { scene, simulation } = this.#room;
    const members = [...assemblyOf(scene, object, isDynamic).members];
    if (members.some(isHeld)) return;
    const mass = members.reduce((sum, { kind }) => sum + (kind.body?.mass ?? 0), 0);
    const change = vec3.subtract(newVec3(), linear, object.linear) as Vec3;
    clampLength(change, (maxForceOf(object.kind) * THROW_S) / mass);
    for (const member of members) {
      keepObject(this.#room, member);
      vec3.add(member.linear, member.linear, change);
      member.sentBy = object.sentBy;
      member.releasedMs = this.#room.tickMs;
      simulation.wake(member, true);
    }
  }

  /** Starts each hand's pull afresh, from where that hand is now. */
  measure(object: LiveObject): void {
    for (const share of sharesOf(object.claim)) {
      for (const grip of share.grips) {
        this.#room.undo.keepEntry(this.#holds, grip);
        this.#holds.delete(grip);
      }
    }
    this.#holdsOn(object);
  }

  /** With `advance`, each pull is brought up to its hand. */
  #holdsOn(object: LiveObject, advance = false): Hold[] {
    const { kind, claim } = object;
    const torque = Math.max(WRIST.least, WRIST.perKilogram * (kind.body?.mass ?? 0));
    return sharesOf(claim).flatMap((share) =>
      share.grips.map((grip) => {
        const player = this.#room.ledger.owner(share);
        const hand = player.sources[grip.source] as LiveSource;
        const aim = aimOf(hand, grip);
        const hold = this.#holds.get(grip) ?? {
          ...aim,
          player,
          hand,
          anchor: anchorOf(newVec3(), grip),
          velocity: newVec3(),
          force: 0,
          torque: 0,
          closest: Infinity,
          last: 0,
        };
        this.#holds.set(grip, hold);
        if (!advance) return hold;
        const velocity = vec3.scale(
          newVec3(),
          vec3.subtract(newVec3(), aim.position, hold.position),
          1 / TICK_S,
        ) as Vec3;
        clampLength(velocity, MAX_HAND_SPEED);
        vec3.lerp(velocity, hold.velocity, velocity, SMOOTHING);
        // A player is no stronger with two hands.
        const hands = share.grips.length;
        return Object.assign(hold, aim, { velocity, force: maxForceOf(kind) / hands, torque: torque / hands });
      }),
    );
  }
}

/** The hand's position, with the rotation that it wants the object to have. */
function aimOf(hand: Pose, { offset }: Grip): Pose {
  return { position: newVec3(hand.position), rotation: quat.multiply(newQuat(), hand.rotation, offset.rotation) };
}

function gapOf({ hand, anchor }: Hold, at: Pose): number {
  return vec3.distance(hand.position, pointToRoom(newVec3(), at, anchor));
}
