import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { TouchPart } from '../../../../shared/api/shots.ts';
import { travelOf } from '../../../../shared/math/time-of-impact.ts';
import { newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import { CONTACT_MS, type RecentTouches } from '../../motion/recent-touches.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { type Defenders, type Interception, intercept, reportBlock } from './blocks.ts';
import { allowsHit, canBeMet, type Landing, landOnBody, reportHit } from './bodies.ts';
import { landOnHands, reportTouch } from './hands.ts';
import { forceOf, type HandLeg, type HitParts, type Leg } from './legs.ts';

/** How far a blocker may be brought in the time that a verdict waits for it. */
const BLOCKER_TRAVEL = 1.5;

/** A leg of a swung thing or a bare hand, until its verdict. */
interface Stroke {
  readonly leg: Leg;
  readonly by: LivePlayer;
  /** On the others, as the swinger saw them. */
  readonly landings: readonly Landing<TouchPart>[];
  /** The defenders whose poses from when they saw it have yet to come. */
  readonly awaited: Set<LivePlayer>;
  /** How far along it a blocker stopped it. */
  blockedShare: number;
}

/**
 * Finds the players whom swung things hit and bare hands touch, where the swinger sees them. A blocker stops a stroke
 * if either player saw it do so, so near to one the verdict waits for its holder.
 */
export class Strokes {
  readonly #room: HitParts;
  /** A root's touch of itself stands for its being stopped by a blocker, which shelters everyone. */
  readonly #recent: RecentTouches;
  /** Oldest first. */
  readonly #waiting = new Set<Stroke>();
  readonly #glimpsed = new Map<Leg['root'], Landing<TouchPart>[]>();
  #judgedMs = -Infinity;

  constructor(room: HitParts, recent: RecentTouches) {
    this.#room = room;
    this.#recent = recent;
  }

  get busy(): boolean {
    return this.#waiting.size + this.#glimpsed.size > 0;
  }

  /** `isAtRest` says of a leg that its player has not moved, so it is not worth keeping the room awake for. */
  judge(legs: readonly Leg[], defenders: Defenders, isAtRest: (leg: Leg) => boolean): void {
    const { lag, tickMs } = this.#room;
    const hasSlept = tickMs - this.#judgedMs > CONTACT_MS;
    this.#judgedMs = tickMs;
    for (const leg of legs) if (leg.by) this.#add(leg, leg.by, defenders, isAtRest(leg), hasSlept);
    this.#glimpsed.clear();
    const undecided = new Set<Leg['root']>();
    for (const stroke of this.#waiting) {
      const { leg, by, awaited } = stroke;
      for (const defender of awaited) {
        const blockers = defenders.get(defender);
        const seenMs = lag.timeOfPoses(defender, by);
        if (blockers && seenMs < leg.timeMs) continue;
        awaited.delete(defender);
        if (blockers)
          this.#block(stroke, intercept(this.#room, leg, [defender, blockers], tickMs - seenMs + leg.timeMs));
      }
      if (awaited.size > 0) undecided.add(leg.root);
      if (undecided.has(leg.root)) continue;
      this.#waiting.delete(stroke);
      this.#decide(stroke);
    }
  }

  /**
   * A quick tag can be in and out between two ticks, so a client sends its poses when it draws one. Call with a hand
   * as each packet has it. What that touches counts with the hand's next leg.
   */
  glimpse(leg: HandLeg): void {
    const landings = this.#landingsOf(leg, leg.by);
    if (landings.length > 0) this.#glimpsed.set(leg.root, landings);
  }

  #landingsOf(leg: Leg, by: LivePlayer): Landing<TouchPart>[] {
    const room = this.#room;
    const landings: Landing<TouchPart>[] = [];
    for (const player of room.players.values()) {
      if (isOwn(leg, player)) continue;
      const poseMs = room.lag.timeOfPoses(by, player);
      const onBody = landOnBody(room, leg, player, poseMs, by);
      const onHand = leg.object ? null : landOnHands(room, leg, player, poseMs);
      const landing = onHand && onHand.share < (onBody?.share ?? Infinity) ? onHand : onBody;
      if (landing) landings.push(landing);
    }
    return landings;
  }

  #add(leg: Leg, by: LivePlayer, defenders: Defenders, isAtRest: boolean, hasSlept: boolean): void {
    const room = this.#room;
    const { lag } = room;
    const landings = this.#landingsOf(leg, by);
    for (const landing of this.#glimpsed.get(leg.root) ?? []) {
      if (landings.some(({ player }) => player === landing.player)) continue;
      const travel = vec3.subtract(newVec3(), leg.to.position, leg.from.position) as Vec3;
      const borne = vec3.scale(newVec3(), room.history.velocityAt(by.frame, landing.position), TICK_S) as Vec3;
      landings.push({ ...landing, ...forceOf(room, leg, { ...landing, travel }, by.frame, borne), share: 1 });
    }
    // A hand that has lain on a shoulder all through a sleep has not touched it again.
    if (hasSlept && !leg.object)
      for (const { player, isOld } of landings) if (isOld) this.#recent.add(leg.root, player, leg.timeMs);
    const reach = leg.collider.radius * leg.to.scale + travelOf(leg) + BLOCKER_TRAVEL;
    const isNear = ({ position, collider, scale }: LiveObject): boolean =>
      vec3.distance(position, leg.to.position) < reach + collider.radius * scale;
    const near = [...defenders].filter(([player, blockers]) => !isOwn(leg, player) && blockers.some(isNear));
    if (landings.length + near.length === 0) return;
    const awaited = new Set(isAtRest ? [] : near.map(([player]) => player));
    const stroke = { leg, by, landings, awaited, blockedShare: Infinity };
    this.#waiting.add(stroke);
    for (const defender of near)
      this.#block(
        stroke,
        intercept(room, leg, defender, lag.timeOfPoses(by, defender[0]), lag.timeOfPoses(by), by.frame),
      );
  }

  #block(stroke: Stroke, block: Interception | null): void {
    if (!block) return;
    const { leg } = stroke;
    stroke.blockedShare = Math.min(stroke.blockedShare, block.share);
    // What has landed first may yet be a hit, and then this was too late.
    const landsFirst = (other: Stroke): boolean =>
      other.leg.root === leg.root &&
      other.leg.timeMs <= leg.timeMs &&
      other.landings.some(({ share }) => share < other.blockedShare);
    if ([...this.#waiting].some(landsFirst)) return;
    if (this.#recent.add(leg.root, block.player, leg.timeMs) && block.isHard)
      reportBlock(this.#room, leg.object ? 'swing' : 'hand', leg, block);
  }

  #decide({ leg, landings, blockedShare }: Stroke): void {
    const room = this.#room;
    const recent = this.#recent;
    const { root, timeMs } = leg;
    // Nothing holds a real hand back, so a blade goes on through the shield. It does no harm until it has come clear.
    const wasStopped = recent.has(root, root, timeMs);
    if (blockedShare <= 1 || (wasStopped && landings.length > 0)) recent.add(root, root, timeMs);
    for (const landing of landings) {
      const { player, poseMs, share } = landing;
      const isNew = recent.add(root, player, timeMs);
      if (!isNew || wasStopped || blockedShare <= share || !canBeMet(room, player, poseMs)) continue;
      if (!leg.object) reportTouch(room, leg, landing);
      else if (landing.isHard && allowsHit(room, leg, landing as Landing)) reportHit(room, leg, landing as Landing);
    }
  }
}

function isOwn(leg: Leg, player: LivePlayer): boolean {
  return player === leg.by || (!!leg.object && leg.bearers.includes(player));
}
