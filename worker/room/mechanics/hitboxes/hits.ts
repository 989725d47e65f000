import { vec3 } from 'gl-matrix';
import { newPlacement, type Placement, pointToRoom } from '../../../../shared/math/pose.ts';
import { newQuat, newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Part } from '../../../../shared/mechanics/hitboxes/parts.ts';
import { isWalledOff } from '../../../../shared/scene/sight.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import { TICK_S } from '../../../physics/bodies.ts';
import type { Room } from '../../core.ts';
import type { Lag } from '../../motion/lag.ts';
import { announcePose, moveObject } from '../../motion/move.ts';
import { isFree } from '../../simulation/body-options.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import { type Contact, firstContact, type Sweep } from './sweep.ts';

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
}

/**
 * Finds the players whom thrown and swung things hit. A swing is judged at once, against where the swinger sees the
 * others. A flight waits for each player's poses from the moment at which they saw it, so a dodge or a catch counts.
 */
export class Hits {
  readonly #room: Room;
  readonly #lag: Lag;
  readonly #parts: readonly Part[];
  /** What has moved since the last tick, with where from. */
  readonly #moved = new Map<LiveObject, Placement>();
  /** Oldest first. They outlive their objects: a snowball may burst on a wall before the verdict is in. */
  #flights: Leg[] = [];
  /** The time up to which each player has been judged against flights. */
  readonly #judgedMs = new WeakMap<LivePlayer, number>();
  readonly #throwers = new WeakMap<LiveObject, LivePlayer>();
  /** When each object last touched each player, and when its flight was last cut short. */
  readonly #touchedMs = new WeakMap<LiveObject, WeakMap<LivePlayer, number>>();
  readonly #endedMs = new WeakMap<LiveObject, number>();
  /** What the rules have put somewhere else since a leg is not fetched back to bounce. */
  readonly #jumpedMs = new WeakMap<LiveObject, number>();

  constructor(room: Room, lag: Lag, parts: readonly Part[]) {
    this.#room = room;
    this.#lag = lag;
    this.#parts = parts;
  }

  get busy(): boolean {
    return this.#flights.length > 0;
  }

  willMove(object: LiveObject): void {
    if (!this.#moved.has(object)) this.#moved.set(object, newPlacement(object));
  }

  jumped(object: LiveObject): void {
    this.#moved.delete(object);
    this.#jumpedMs.set(object, this.#room.tickMs);
  }

  /** A player has caught or turned the object, so its flight so far hits nobody who is still to be judged. */
  takenBy(object: LiveObject, player: LivePlayer): void {
    this.#throwers.set(object, player);
    this.#endedMs.set(object, this.#room.tickMs);
  }

  tick(): void {
    const { players, tickMs } = this.#room;
    const swings = this.#takeLegs();
    let oldestMs = tickMs;
    for (const player of [...players.values()]) {
      // A client with slow frames sees things later than its link explains, and says so in its requests.
      const seenMs = Math.min(tickMs - this.#lag.usualMs(player, null), this.#lag.claimedTime(player, null));
      const judgedMs = this.#judgedMs.get(player) ?? seenMs - TICK_MS;
      this.#judgedMs.set(player, Math.max(judgedMs, seenMs));
      oldestMs = Math.min(oldestMs, seenMs);
      for (const leg of this.#flights) {
        if (leg.timeMs <= judgedMs || leg.timeMs > seenMs) continue;
        const isOwn = leg.by === player && leg.timeMs - leg.root.releasedMs < OWN_THROW_MS;
        const isOver = leg.timeMs <= (this.#endedMs.get(leg.root) ?? -Infinity);
        if (!isOwn && !isOver) this.#judge(leg, player, tickMs - (seenMs - leg.timeMs), true);
      }
      for (const leg of swings) {
        if (leg.by !== player) this.#judge(leg, player, this.#lag.timeOfPoses(leg.by as LivePlayer, player), false);
      }
    }
    this.#flights = this.#flights.filter(({ timeMs }) => timeMs > oldestMs);
  }

  /** Adds this tick's flights to those that are waiting, and returns its swings. */
  #takeLegs(): Leg[] {
    const { scene, players, awake, tickMs } = this.#room;
    const swings: Leg[] = [];
    for (const [object, from] of this.#moved) {
      const root = scene.rootOf(object);
      const swung = isHeld(root) && !root.kind.guide;
      if (!swung && !awake.has(root)) this.#throwers.delete(root);
      if (object.kind.solid || !(swung || (awake.has(root) && !root.ride))) continue;
      const by = (swung ? players.get(root.claim?.player ?? 0) : this.#throwers.get(root)) ?? null;
      const leg = { object, root, by, collider: object.collider, from, to: newPlacement(object), timeMs: tickMs };
      (swung ? swings : this.#flights).push(leg);
    }
    this.#moved.clear();
    return swings;
  }

  /** Tests a leg against the player's own motion in the tick that ended at `poseMs`. */
  #judge(leg: Leg, player: LivePlayer, poseMs: number, flies: boolean): void {
    const room = this.#room;
    const { object, root, by, timeMs } = leg;
    if (player.gone || player.awayUntilMs !== null) return;
    const trail = this.#lag.trailOf(player);
    // A flight is seen together with the decks. A swing is made on the swinger's deck as that is now.
    const decksMs = flies ? timeMs : this.#lag.timeOfPoses(by as LivePlayer, null);
    const eyesAt = (agoMs: number): Vec3 => {
      const position = trail.eyesAt(poseMs - agoMs, decksMs - agoMs, room.rewind);
      const frame = flies ? null : (by as LivePlayer).frame;
      return room.rewind.carry({ position, rotation: newQuat() }, frame, decksMs - agoMs, timeMs - agoMs).position;
    };
    const after = eyesAt(0);
    const before = trail.jumpedAround(poseMs) ? after : eyesAt(TICK_MS);
    const contact = firstContact(leg, this.#parts, before, after);
    if (!contact || this.#isThroughWall(leg, contact)) return;

    const touched = this.#touchedMs.get(root) ?? new WeakMap<LivePlayer, number>();
    const isNew = (contact.share > 0 || !flies) && timeMs - (touched.get(player) ?? -Infinity) > CONTACT_MS;
    const { part, position, travel } = contact;
    const speed = vec3.distance(travel, vec3.subtract(newVec3(), after, before)) / TICK_S;
    // Walking into something that is slow is no hit.
    const isHard = Math.min(speed, vec3.length(travel) / TICK_S) >= (room.world.playerBody?.minSpeed ?? 0);
    this.#touchedMs.set(root, touched.set(player, timeMs));
    if (!isHard || !isNew) return;

    const event = { object: object.view, player: player.view, by: by?.view ?? null, part, position, speed };
    if (!room.rules.ask('canHit', event) || player.gone) return;
    const ids = { object: object.index, player: player.number, by: by?.number ?? null };
    room.changes.event({ type: 'hit', ...ids, part, position, speed });
    room.rules.notify('onHit', event);
    if (!flies) return;
    this.#endedMs.set(root, room.tickMs);
    if (isFree(root) && object === root && timeMs > (this.#jumpedMs.get(root) ?? -Infinity))
      this.#bounce(leg, contact, player.frame);
  }

  /** A body is wider than the gap that eyes keep from a wall, and a held thing can poke through one. */
  #isThroughWall({ object, root, collider }: Leg, { at, position, axis }: Contact): boolean {
    const { scene } = this.#room;
    const core = pointToRoom(newVec3(), at, collider.core, at.scale);
    return isWalledOff(scene, core, position, root, object) || isWalledOff(scene, position, axis, root, object);
  }

  /** It has flown on while the verdict was awaited, so it is put back where it hit. */
  #bounce({ object, timeMs }: Leg, { at, normal, travel, share }: Contact, frame: LiveObject | null): void {
    const room = this.#room;
    moveObject(room, object, room.rewind.carry(at, frame, timeMs - (1 - share) * TICK_MS), true);
    const carried = room.rewind.velocityAt(frame, at.position);
    const relative = vec3.scaleAndAdd(newVec3(), vec3.negate(newVec3(), carried), travel, 1 / TICK_S);
    const inwards = Math.min(0, vec3.dot(relative, normal));
    vec3.scaleAndAdd(relative, relative, normal, -inwards * (1 + (object.kind.body?.restitution ?? 0)));
    vec3.scaleAndAdd(object.linear, carried, relative, SOFTNESS);
    announcePose(room, object, true);
    room.simulation.loosen(object);
  }
}
