import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { TouchPart } from '../../../../shared/api/shots.ts';
import { type Collider, colliderOf } from '../../../../shared/math/collider.ts';
import { newPlacement, newPose, type Placement, pointToRoom, ROOM_FRAME } from '../../../../shared/math/pose.ts';
import { SLOP, travelAt } from '../../../../shared/math/time-of-impact.ts';
import { clampLength, newQuat, newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { BareHands } from '../../../../shared/mechanics/hitboxes/definition.ts';
import { HANDS, isNearLoose } from '../../../../shared/mechanics/hitboxes/hands.ts';
import { isWalledOff } from '../../../../shared/scene/sight.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import { giveWay, type HandContact, type HandSweep, meetHand } from '../../../physics/hands.ts';
import { isFree, withParts } from '../../motion/carriers.ts';
import { firstMeeting } from '../../motion/meeting.ts';
import { speedScaleOf } from '../../motion/moves.ts';
import { CONTACT_MS, RecentTouches } from '../../motion/recent-touches.ts';
import { ridesOn } from '../../motion/self-carrying.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer, LiveSource } from '../../state/live-player.ts';
import { canBeMet, type Landing } from './bodies.ts';
import { forceOf, type HandLeg, type HitParts } from './legs.ts';

/** Further than this in a tick is a tracking snap, which touches nothing on its way. */
const MAX_STEP = 0.7;
/** After a longer gap between two samples, there is no telling when the hand set off. */
const MAX_GAP_MS = 80;
/** Clients draw hands this far ahead of heads. */
const HAND_LEAD_MS = 16;
/** For the rounding of the times and the poses that a client sends. */
const MARGIN = 0.01;
/** How far a fast body comes in a tick. */
const MAX_TRAVEL = 1;
/** In m/s. A faster body is brought up to the hand before it is turned. */
const FLYING_SPEED = 1;
/** More than an arm's length, and the way that a runner goes in the longest rewind. */
const FAR = 8;
/** Long enough for the next packet. */
const LINGER_MS = 200;

type HandSweeps = Omit<HandLeg, 'timeMs'>;

/** Follows bare hands through each tick, and has them push loose things. */
export class Hands {
  /** Those whose players have not moved them in this tick. */
  readonly resting = new Set<object>();
  readonly #room: HitParts;
  readonly #settings: BareHands;
  readonly #collider: Collider;
  readonly #pushed = new RecentTouches();
  #sweeps: HandSweeps[] = [];

  constructor(room: HitParts, settings: BareHands) {
    this.#room = room;
    this.#settings = settings;
    this.#collider = colliderOf({ type: 'sphere', radius: settings.radius });
  }

  /** Of the tick that has just run. */
  get legs(): HandLeg[] {
    return this.#sweeps.map((sweep) => ({ ...sweep, timeMs: this.#room.tickMs }));
  }

  /** A player who is alone does not make the room tick just by moving. */
  onPoses(player: LivePlayer): void {
    const room = this.#room;
    for (const hand of handsOf(player)) {
      room.history.trailOf(player).lastOf(hand);
      if (!hand.held && isNearLoose(room.scene, hand.position)) room.stayAwake(LINGER_MS);
    }
  }

  /** A player's bare hands, standing where the latest packet has them. */
  standing(by: LivePlayer): HandLeg[] {
    const rest = { object: null, by, collider: this.#collider, timeMs: this.#room.tickMs, speedScale: 1 };
    return handsOf(by)
      .filter(({ held }) => !held)
      .map((root) => {
        const at = { ...placeOf(root.position), scale: 1 + MARGIN / this.#settings.radius };
        return { ...rest, root, from: at, to: at };
      });
  }

  /** Call once decks have moved, and before loose bodies do. */
  push(): void {
    const { scene, players } = this.#room;
    this.#sweeps = [];
    this.resting.clear();
    for (const player of players.values()) {
      for (const hand of handsOf(player)) {
        const sweep = this.#sweepOf(player, hand);
        if (!hand.held) this.#sweeps.push(sweep);
      }
    }
    for (const sweep of this.#sweeps) {
      const { from, to, by, root, speedScale } = sweep;
      const borne = this.#room.history.velocityAt(by.frame, to.position);
      const velocity = vec3.scale(newVec3(), vec3.subtract(newVec3(), to.position, from.position), 1 / TICK_S) as Vec3;
      clampLength(
        vec3.scale(velocity, vec3.subtract(velocity, velocity, borne), speedScale) as Vec3,
        root.limits.maxThrowSpeed,
      );
      vec3.add(velocity, velocity, borne);
      const way = { from: from.position, to: to.position, radius: this.#settings.radius, velocity };
      for (const body of scene.shapes.near(to.position, MAX_STEP + MAX_TRAVEL).filter(isFree))
        this.#push(sweep, way, body);
    }
  }

  #sweepOf(player: LivePlayer, hand: LiveSource): HandSweeps {
    const { history, moves } = this.#room;
    const trail = history.trailOf(player);
    const { frame } = trail;
    const last = trail.lastOf(hand);
    const step = vec3.distance(pointToRoom(newVec3(), frame ?? ROOM_FRAME, last.position), hand.position);
    const jumped = trail.isJumping || step > MAX_STEP || (frame && moves.objects.get(frame)?.teleported);
    const deckBefore = frame ? (moves.sweptFrom(frame) ?? frame) : ROOM_FRAME;
    const from = jumped ? hand.position : pointToRoom(newVec3(), deckBefore, last.position);
    if (step < SLOP) this.resting.add(hand);
    const gapMs = player.stamps.nowMs - last.value;
    const speedScale = speedScaleOf({ tookMs: gapMs > MAX_GAP_MS ? 0 : gapMs }) || 1;
    const ends = { from: placeOf(from), to: placeOf(hand.position) };
    return { object: null, root: hand, by: player, collider: this.#collider, ...ends, speedScale };
  }

  #push({ root: hand, by }: HandSweeps, way: HandSweep, body: LiveObject): void {
    const { scene, awake, simulation, tickMs } = this.#room;
    // The hand follows through after a throw.
    if (body.sentBy === by && tickMs - body.releasedMs < CONTACT_MS) return;
    const isResting = this.resting.has(hand);
    const contact = isResting && (!awake.has(body) || body.ride) ? null : meetHand(way, body);
    if (!contact || ridesOn(scene, by, body)) return;
    // A hand that finds itself in something, as after letting go, comes out without moving it.
    if (contact.depth > (this.#pushed.has(hand, body, tickMs) ? 2 * way.radius : 2 * SLOP)) return;
    if (isWalledOff(scene, way.from, this.#justInside(body, contact), null, null)) return;
    this.#pushed.add(hand, body, tickMs);
    const before = newVec3(body.linear);
    if (!giveWay(body, way, contact, this.#settings.maxForce)) return;
    if (vec3.length(before) > FLYING_SPEED && awake.has(body)) this.#turnInFlight(body, before, contact);
    else if (body.kind.isBall) simulation.loosen(body);
    else simulation.wake(body, true);
    if (isResting) return;
    body.sentBy = by;
    awake.get(body)?.pushed(tickMs);
  }

  /** The engine gives it its new velocity for the whole tick, so it must start from where that ends in the right place. */
  #turnInFlight(body: LiveObject, before: ReadonlyVec3, { share }: HandContact): void {
    const { scene, motion, changes, simulation } = this.#room;
    const pose = newPose(body);
    vec3.scaleAndAdd(pose.position, pose.position, vec3.subtract(newVec3(), before, body.linear), share * TICK_S);
    if (!isWalledOff(scene, body.position, pose.position, null, null)) motion.move(body, pose, 'sweep');
    changes.motion(body);
    simulation.loosen(body);
  }

  /** The contact itself may be on the table that the body lies on. */
  #justInside({ position }: LiveObject, { arm }: HandContact): Vec3 {
    return vec3.scaleAndAdd(newVec3(), position, arm, 0.9) as Vec3;
  }
}

function handsOf({ sources, awayUntilMs }: LivePlayer): LiveSource[] {
  return sources.filter(({ index, present }) => present && index < HANDS.length && awayUntilMs === null);
}

function placeOf(position: ReadonlyVec3): Placement {
  return newPlacement({ position, rotation: newQuat(), scale: 1 });
}

/** Tests a bare hand against another player's hands, whose head was seen as it was at `poseMs`. */
export function landOnHands(
  room: HitParts,
  leg: HandLeg,
  player: LivePlayer,
  poseMs: number,
): Landing<TouchPart> | null {
  const { scene, history, lag } = room;
  const { by, collider, timeMs } = leg;
  if (vec3.distance(player.head.position, leg.to.position) > FAR || !canBeMet(room, player, poseMs)) return null;
  const decksMs = lag.timeOfPoses(by);
  let first: Landing<TouchPart> | null = null;
  for (const hand of handsOf(player)) {
    // It is behind its shield or its hilt.
    if (hand.held && withParts(hand.held).some(({ kind }) => kind.blocks)) continue;
    const placeAt = (agoMs: number): Placement => {
      const at = placeOf(history.handAt(player, hand, poseMs + HAND_LEAD_MS - agoMs, decksMs - agoMs));
      return history.carry(at, by.frame, decksMs - agoMs, timeMs - agoMs);
    };
    const to = placeAt(0);
    const way = {
      collider,
      from: history.trailOf(player).jumpedAround(poseMs + HAND_LEAD_MS) ? to : placeAt(TICK_MS),
      to,
    };
    const meeting = firstMeeting(leg, way);
    if (!meeting || (first && first.share <= meeting.share)) continue;
    const { at, otherAt, position } = meeting;
    if (isWalledOff(scene, at.position, otherAt.position, null, null)) continue;
    const contact = { ...meeting, travel: travelAt(leg, at, position) };
    const force = forceOf(room, leg, contact, by.frame, travelAt(way, otherAt, position));
    first = { ...contact, ...force, player, poseMs, part: HANDS[hand.index] as TouchPart };
  }
  return first;
}

export function reportTouch({ changes, rules }: HitParts, { root, by }: HandLeg, landing: Landing<TouchPart>): void {
  const { player, part, position, speed } = landing;
  const touch = { source: HANDS[root.index] as 'left' | 'right', part, position, speed };
  changes.event({ type: 'touched', player: player.number, by: by.number, ...touch });
  rules.notify('onTouch', { player: player.view, by: by.view, ...touch });
}
