import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3 } from '../../../../shared/math/vectors.ts';
import { partsOf } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import type { Touch } from '../../../physics/touches.ts';
import { isFree } from '../../motion/carriers.ts';
import { isInContainer } from '../../motion/contents.ts';
import { UNSEEN_STEP } from '../../motion/provisional.ts';
import type { RecentTouches } from '../../motion/recent-touches.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { type Block, type Defenders, type Interception, intercept, reportBlock } from './blocks.ts';
import { allowsHit, canBeMet, landOnBody, reportHit } from './bodies.ts';
import { type HitParts, minSpeedIn, type ObjectLeg } from './legs.ts';
import { type Contact, reachOf } from './sweep.ts';

/** A throw starts beside its thrower, who may also be running after it. */
const OWN_THROW_MS = 500;
/** A body is soft, so it keeps this share of an object's own bounce and of its speed along the surface. */
const SOFTNESS = 0.5;
/** Someone who is this near to a defender may be sheltering behind them. */
const SHELTER = 3;

interface Flight extends ObjectLeg {
  /** The engine has bounced it off a blocker, where the room had that. */
  readonly bounce: Block | undefined;
}

/**
 * Finds the players whom thrown things hit, or who block them. A flight waits for each player's poses from the moment
 * at which they saw it, so a dodge, a block or a catch counts.
 */
export class Throws {
  readonly #room: HitParts;
  readonly #recent: RecentTouches;
  /** Oldest first. They outlive their objects: a snowball may burst on a wall before the verdict is in. */
  #flights: Flight[] = [];
  /** The time up to which each player has been judged against flights. */
  readonly #judgedMs = new WeakMap<LivePlayer, number>();

  constructor(room: HitParts, recent: RecentTouches) {
    this.#room = room;
    this.#recent = recent;
  }

  get busy(): boolean {
    return this.#flights.length > 0;
  }

  /** Takes in this tick's flights. One that passes near a player has no consequences until it is known whether it hit them. */
  awaitTargets(legs: readonly ObjectLeg[], touches: readonly Touch<LiveObject>[], defenders: Defenders): void {
    const { world, players, awake, lag, provisional, tickMs } = this.#room;
    for (const leg of legs) this.#flights.push({ ...leg, bounce: this.#bounceOf(leg, touches, defenders) });
    for (const player of players.values()) {
      lag.probe(player);
      if (player.awayUntilMs !== null || awake.size === 0) continue;
      const couldHit = (body: LiveObject): boolean =>
        !body.ride && !isOwnThrow(body, body.sentBy, player, tickMs) && vec3.length(body.linear) >= minSpeedIn(world);
      const waitMs = tickMs - this.#dueMs(player, defenders) + TICK_MS;
      if (world.playerBody)
        provisional.holdNear(
          player.head.position,
          reachOf(partsOf(world.playerBody, player)) + UNSEEN_STEP,
          waitMs,
          couldHit,
        );
      for (const { position, collider, scale } of defenders.get(player) ?? [])
        provisional.holdNear(position, collider.radius * scale + 2 * UNSEEN_STEP, waitMs, couldHit);
    }
  }

  judge(defenders: Defenders): void {
    const { players, provisional, tickMs } = this.#room;
    const targets = [...players.values()].map((player) => {
      const dueMs = this.#dueMs(player, defenders);
      const judgedMs = this.#judgedMs.get(player) ?? dueMs - TICK_MS;
      this.#judgedMs.set(player, Math.max(judgedMs, dueMs));
      return { player, dueMs, judgedMs, lateMs: tickMs - this.#seenMs(player) };
    });
    if (defenders.size > 0) targets.sort((a, b) => Number(defenders.has(b.player)) - Number(defenders.has(a.player)));
    for (const flight of this.#flights) {
      const { root, by, timeMs } = flight;
      for (const { player, dueMs, judgedMs, lateMs } of targets) {
        if (timeMs <= judgedMs || timeMs > dueMs || provisional.isUndone(root, timeMs)) continue;
        if (!isOwnThrow(root, by, player, timeMs)) this.#judge(flight, player, defenders.get(player), timeMs + lateMs);
      }
    }
    const oldestMs = Math.min(tickMs, ...targets.map(({ dueMs }) => dueMs));
    this.#flights = this.#flights.filter(({ timeMs }) => timeMs > oldestMs);
  }

  /** A client with slow frames sees things later than its link explains, and says so in its requests. */
  #seenMs(player: LivePlayer): number {
    const { lag, tickMs } = this.#room;
    return Math.min(tickMs - lag.usualMs(player), lag.viewTime(player));
  }

  /** The time up to which flights can be judged against a player, who may be behind somebody else's shield. */
  #dueMs(player: LivePlayer, defenders: Defenders): number {
    let dueMs = this.#seenMs(player);
    for (const other of defenders.keys())
      if (vec3.distance(other.head.position, player.head.position) < SHELTER)
        dueMs = Math.min(dueMs, this.#seenMs(other));
    return dueMs;
  }

  #bounceOf({ root }: ObjectLeg, touches: readonly Touch<LiveObject>[], defenders: Defenders): Block | undefined {
    const { world, history, tickMs } = this.#room;
    const minSpeed = minSpeedIn(world);
    const placeAt = (ticksAgo: number) => history.poseAt(root, tickMs - ticksAgo * TICK_MS).position;
    for (const { item, other, position, speed } of defenders.size > 0 ? touches : []) {
      if ((item !== root && other !== root) || speed < minSpeed) continue;
      // Batting something that lay still is no block.
      if (item !== root && vec3.distance(placeAt(1), placeAt(2)) < minSpeed * TICK_S) continue;
      const blocker = item === root ? other : item;
      for (const [player, blockers] of defenders)
        if (blockers.includes(blocker)) return { player, blocker, position, speed };
    }
    return undefined;
  }

  #judge(flight: Flight, player: LivePlayer, blockers: readonly LiveObject[] | undefined, poseMs: number): void {
    const room = this.#room;
    const { root, timeMs, bounce } = flight;
    const landing = landOnBody(room, flight, player, poseMs, null);
    const block =
      blockers && canBeMet(room, player, poseMs) ? intercept(room, flight, [player, blockers], poseMs) : null;
    if ((!landing && !block && bounce?.player !== player) || isInContainer(room, root)) return;

    if (bounce?.player === player) {
      if (this.#recent.add(root, player, timeMs)) reportBlock(room, 'throw', flight, bounce);
    } else if (block && stops(block) && block.share <= (landing?.share ?? 1)) {
      if (!this.#recent.add(root, player, timeMs)) return;
      // If the engine is about to do the same, its bounce is the better one, and everyone has drawn it already.
      const bounces = (next: Flight): boolean =>
        next.root === root && next.bounce?.player === player && Math.abs(next.timeMs - timeMs) < 1.5 * TICK_MS;
      const report = (): void => reportBlock(room, 'throw', flight, block);
      if (this.#flights.some(bounces)) report();
      else this.#stop(flight, player, block, report);
    } else if (landing && this.#recent.add(root, player, timeMs) && !landing.isOld && landing.isHard) {
      if (allowsHit(room, flight, landing)) this.#stop(flight, player, landing, () => reportHit(room, flight, landing));
    }
  }

  #stop({ object, root, timeMs }: Flight, player: LivePlayer, contact: Bounce, report: () => void): void {
    const { provisional, history, tickMs } = this.#room;
    const contactMs = timeMs - (1 - contact.share) * TICK_MS;
    // What it met on its way here did happen, and what it met beyond did not.
    provisional.confirm(root, contactMs);
    provisional.undo(root);
    // It is about to be put back, touching the player.
    this.#recent.add(root, player, tickMs);
    report();
    // What the rules have put somewhere else since is not fetched back to bounce.
    if (isFree(root) && object === root && !history.teleportedSince(root, timeMs))
      this.#bounce(object, contact, player.frame, contactMs);
  }

  /** It has flown on while the verdict was awaited, so it is put back where it hit. */
  #bounce(object: LiveObject, { at, normal, travel }: Bounce, frame: LiveObject | null, contactMs: number): void {
    const { motion, history, simulation } = this.#room;
    history.carry(at, frame, contactMs);
    // A box has been carried to that place since.
    if (isInContainer(this.#room, object, at)) return;
    motion.put(object, at);
    const carried = history.velocityAt(frame, at.position);
    const relative = vec3.scaleAndAdd(newVec3(), vec3.negate(newVec3(), carried), travel, 1 / TICK_S);
    // With no normal, as when a blocker has jumped on to it, it goes back the way that it came.
    if (vec3.length(normal) === 0) vec3.normalize(normal, vec3.negate(normal, relative));
    const inwards = Math.min(0, vec3.dot(relative, normal));
    vec3.scaleAndAdd(relative, relative, normal, -inwards * (1 + (object.kind.body?.restitution ?? 0)));
    vec3.scaleAndAdd(object.linear, carried, relative, SOFTNESS);
    simulation.loosen(object);
  }
}

type Bounce = Pick<Contact, 'share' | 'at' | 'normal' | 'travel'>;

/** A blocker that catches up with something from behind does not stop it. */
function stops({ isHard, normal, travel }: Interception): boolean {
  return isHard && vec3.dot(normal, travel) <= 0;
}

function isOwnThrow(object: LiveObject, by: LivePlayer | null, player: LivePlayer, timeMs: number): boolean {
  return by === player && timeMs - object.releasedMs < OWN_THROW_MS;
}
