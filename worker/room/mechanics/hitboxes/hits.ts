import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPlacement, pointToRoom } from '../../../../shared/math/pose.ts';
import type { Sweep } from '../../../../shared/math/time-of-impact.ts';
import { newQuat, newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Part } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { isWalledOff } from '../../../../shared/scene/sight.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import type { Parts } from '../../core.ts';
import { isFree } from '../../motion/carriers.ts';
import { isInContainer } from '../../motion/contents.ts';
import { speedScaleOf, type TickMoves } from '../../motion/moves.ts';
import { UNSEEN_STEP } from '../../motion/provisional.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { type Contact, firstContact, reachOf } from './sweep.ts';

export type HitParts = Parts<
  | 'scene'
  | 'world'
  | 'players'
  | 'awake'
  | 'motion'
  | 'history'
  | 'lag'
  | 'provisional'
  | 'simulation'
  | 'rules'
  | 'changes'
  | 'tickMs'
>;

/** A throw starts beside its thrower, who may also be running after it. */
const OWN_THROW_MS = 500;
/** Touches that follow each other within this time are one contact. */
const CONTACT_MS = 250;
/** A body is soft, so it keeps this share of an object's own bounce and of its speed along the surface. */
const SOFTNESS = 0.5;

/** One tick of one object's motion. */
interface Leg extends Sweep {
  readonly object: LiveObject;
  /** What it is attached to, or else the object itself. */
  readonly root: LiveObject;
  /** Who held it, or else who threw it. */
  readonly by: LivePlayer | null;
  readonly timeMs: number;
  /** See `speedScaleOf`. */
  readonly speedScale: number;
}

/**
 * Finds the players whom thrown and swung things hit. A swing is judged at once, against where the swinger sees the
 * others. A flight waits for each player's poses from the moment at which they saw it, so a dodge or a catch counts.
 */
export class Hits {
  readonly #room: HitParts;
  readonly #parts: readonly Part[];
  #swings: Leg[] = [];
  /** Oldest first. They outlive their objects: a snowball may burst on a wall before the verdict is in. */
  #flights: Leg[] = [];
  /** The time up to which each player has been judged against flights. */
  readonly #judgedMs = new WeakMap<LivePlayer, number>();
  /** When each object last touched each player. */
  readonly #touchedMs = new WeakMap<LiveObject, WeakMap<LivePlayer, number>>();

  constructor(room: HitParts, parts: readonly Part[]) {
    this.#room = room;
    this.#parts = parts;
  }

  get busy(): boolean {
    return this.#flights.length > 0;
  }

  /** Takes in this tick's moves. What flies near a player has no consequences until it is known whether it hit them. */
  awaitTargets(moves: TickMoves): void {
    const { scene, world, players, awake, lag, provisional, tickMs } = this.#room;
    for (const [object, { from, swept }] of moves.objects) {
      const root = scene.rootOf(object);
      const swung = isHeld(root) && !root.kind.guide;
      if (!swept || object.kind.solid || !(swung || (awake.has(root) && !root.ride))) continue;
      const leg = {
        object,
        root,
        by: root.sentBy,
        collider: object.collider,
        from,
        to: newPlacement(object),
        timeMs: tickMs,
        speedScale: speedScaleOf(moves.objects.get(root)) ?? 1,
      };
      (swung ? this.#swings : this.#flights).push(leg);
    }
    for (const player of players.values()) {
      lag.probe(player);
      if (player.awayUntilMs !== null || awake.size === 0) continue;
      const couldHit = (body: LiveObject): boolean =>
        !body.ride &&
        !isOwnThrow(body, body.sentBy, player, tickMs) &&
        vec3.length(body.linear) >= (world.playerBody?.minSpeed ?? 0);
      const waitMs = tickMs - this.#seenMs(player) + TICK_MS;
      provisional.holdNear(player.head.position, reachOf(this.#parts) + UNSEEN_STEP, waitMs, couldHit);
    }
  }

  judge(): void {
    const { players, lag, provisional, tickMs } = this.#room;
    let oldestMs = tickMs;
    for (const player of [...players.values()]) {
      const seenMs = this.#seenMs(player);
      const judgedMs = this.#judgedMs.get(player) ?? seenMs - TICK_MS;
      this.#judgedMs.set(player, Math.max(judgedMs, seenMs));
      oldestMs = Math.min(oldestMs, seenMs);
      for (const leg of this.#flights) {
        const { root, by, timeMs } = leg;
        if (timeMs <= judgedMs || timeMs > seenMs || provisional.isUndone(root, timeMs)) continue;
        if (!isOwnThrow(root, by, player, timeMs)) this.#judge(leg, player, tickMs - (seenMs - timeMs), true);
      }
      for (const leg of this.#swings) {
        if (leg.by && leg.by !== player) this.#judge(leg, player, lag.timeOfPoses(leg.by, player), false);
      }
    }
    this.#swings = [];
    this.#flights = this.#flights.filter(({ timeMs }) => timeMs > oldestMs);
  }

  /** A client with slow frames sees things later than its link explains, and says so in its requests. */
  #seenMs(player: LivePlayer): number {
    const { lag, tickMs } = this.#room;
    return Math.min(tickMs - lag.usualMs(player), lag.viewTime(player));
  }

  /** Tests a leg against the player's own motion in the tick that ended at `poseMs`. */
  #judge(leg: Leg, player: LivePlayer, poseMs: number, flies: boolean): void {
    const room = this.#room;
    const { object, root, by, timeMs } = leg;
    const { history, lag } = room;
    if (player.gone || player.awayUntilMs !== null || history.isOutdated(player, poseMs)) return;
    // A flight is seen together with the decks. A swing is made on the swinger's deck as that is now.
    const decksMs = flies ? timeMs : lag.timeOfPoses(by as LivePlayer);
    const eyesAt = (agoMs: number): Vec3 => {
      const position = history.eyesAt(player, poseMs - agoMs, decksMs - agoMs);
      const frame = flies ? null : (by as LivePlayer).frame;
      return history.carry({ position, rotation: newQuat() }, frame, decksMs - agoMs, timeMs - agoMs).position;
    };
    const after = eyesAt(0);
    const before = history.trailOf(player).jumpedAround(poseMs) ? after : eyesAt(TICK_MS);
    const contact = firstContact(leg, this.#parts, before, after);
    if (!contact || this.#isThroughWall(leg, contact) || (flies && isInContainer(room, root))) return;

    const touched = this.#touchedMs.get(root) ?? new WeakMap<LivePlayer, number>();
    const isNew = !(contact.isOld && flies) && timeMs - (touched.get(player) ?? -Infinity) > CONTACT_MS;
    const { part, position } = contact;
    const borne = vec3.scale(newVec3(), history.velocityAt(flies ? null : (by as LivePlayer).frame, position), TICK_S);
    const travel = vec3.lerp(borne, borne, contact.travel, leg.speedScale);
    const speed = vec3.distance(travel, vec3.subtract(newVec3(), after, before)) / TICK_S;
    // Walking into something that is slow is no hit.
    const isHard = Math.min(speed, vec3.length(travel) / TICK_S) >= (room.world.playerBody?.minSpeed ?? 0);
    this.#touchedMs.set(root, touched.set(player, timeMs));
    if (!isHard || !isNew) return;

    const event = { object: object.view, player: player.view, by: by?.view ?? null, part, position, speed };
    if (!room.rules.ask('canHit', event) || player.gone) return;
    const contactMs = timeMs - (1 - contact.share) * TICK_MS;
    if (flies) {
      // What it met on its way here did happen, and what it met beyond did not.
      room.provisional.confirm(root, contactMs);
      room.provisional.undo(root);
      // It is about to be put back, touching the player.
      touched.set(player, room.tickMs);
    }
    const ids = { object: object.index, player: player.number, by: by?.number ?? null };
    room.changes.event({ type: 'hit', ...ids, part, position, speed });
    room.rules.notify('onHit', event);
    // What the rules have put somewhere else since is not fetched back to bounce.
    if (flies && isFree(root) && object === root && !history.teleportedSince(root, timeMs))
      this.#bounce(object, contact, player.frame, contactMs);
  }

  /** A body is wider than the gap that eyes keep from a wall, and a held thing can poke through one. */
  #isThroughWall({ object, root, collider }: Leg, { at, position, axis }: Contact): boolean {
    const { scene } = this.#room;
    const core = pointToRoom(newVec3(), at, collider.core, at.scale);
    return isWalledOff(scene, core, position, root, object) || isWalledOff(scene, position, axis, root, object);
  }

  /** It has flown on while the verdict was awaited, so it is put back where it hit. */
  #bounce(object: LiveObject, { at, normal, travel }: Contact, frame: LiveObject | null, contactMs: number): void {
    const { motion, history, simulation } = this.#room;
    history.carry(at, frame, contactMs);
    // A box has been carried to that place since.
    if (isInContainer(this.#room, object, at)) return;
    motion.put(object, at);
    const carried = history.velocityAt(frame, at.position);
    const relative = vec3.scaleAndAdd(newVec3(), vec3.negate(newVec3(), carried), travel, 1 / TICK_S);
    const inwards = Math.min(0, vec3.dot(relative, normal));
    vec3.scaleAndAdd(relative, relative, normal, -inwards * (1 + (object.kind.body?.restitution ?? 0)));
    vec3.scaleAndAdd(object.linear, carried, relative, SOFTNESS);
    simulation.loosen(object);
  }
}

function isOwnThrow(object: LiveObject, by: LivePlayer | null, player: LivePlayer, timeMs: number): boolean {
  return by === player && timeMs - object.releasedMs < OWN_THROW_MS;
}
