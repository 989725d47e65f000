import { vec3 } from 'gl-matrix';
import { carryPose, type Placement, type Ray } from '../../../shared/math/pose.ts';
import { clamp, newQuat, newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import { msBefore } from '../../../shared/wire/downstream.ts';
import type { Sighting } from '../../../shared/wire/upstream.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import { roundTripOf } from '../connections/round-trip.ts';
import type { Room } from '../core.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { Trail } from './trail.ts';

/** What a client may claim beyond its round trip and the gap between two samples: jitter both ways, and a frame. */
const MARGIN_MS = 100;
/** What an honest client needs of that, for when it has claimed nothing. */
const USUAL_MARGIN_MS = 15;

/** How far behind the room a client said that it was drawing. */
interface Claimed {
  readonly atMs: number;
  readonly objectsMs: number;
  readonly playersMs: ReadonlyMap<number, number>;
}

/** Lag compensation: works out where a player was seeing the others and the objects. */
export class Lag {
  readonly #room: Room;
  readonly #trails = new WeakMap<LivePlayer, Trail>();
  readonly #claims = new WeakMap<LivePlayer, Claimed>();

  constructor(room: Room) {
    this.#room = room;
  }

  trailOf(player: LivePlayer): Trail {
    const trail = this.#trails.get(player) ?? new Trail(player, this.#room.tickMs);
    this.#trails.set(player, trail);
    return trail;
  }

  /** A claim stands until the next, so that a gun which fires from `onTick` is rewound too. */
  claim(player: LivePlayer, { seenMs, players }: Sighting): void {
    const { nowMs } = this.#room;
    const playersMs = new Map(players.map((other) => [other.number, msBefore(nowMs, other.seenMs)]));
    this.#claims.set(player, { atMs: nowMs, objectsMs: msBefore(nowMs, seenMs), playersMs });
  }

  /** How far behind the room the viewer draws a player or, with none, the objects. It takes no client's word. */
  usualMs(viewer: LivePlayer, target: LivePlayer | null): number {
    return this.#boundMs(viewer, target, USUAL_MARGIN_MS);
  }

  /** The room time that the viewer says they are drawing, as far as their link can explain it. */
  claimedTime(viewer: LivePlayer, target: LivePlayer | null): number {
    const claimed = this.#claims.get(viewer);
    const behindMs = (target && claimed?.playersMs.get(target.number)) ?? claimed?.objectsMs;
    const mostMs = this.#boundMs(viewer, target, MARGIN_MS);
    return this.#room.nowMs - clamp(behindMs ?? this.usualMs(viewer, target), 0, mostMs);
  }

  /** The same, for the moment of the viewer's latest poses. Without a claim that came with them, it is a guess. */
  timeOfPoses(viewer: LivePlayer, target: LivePlayer | null): number {
    const { nowMs, tickMs } = this.#room;
    const agoMs = nowMs - (this.#claims.get(viewer)?.atMs ?? -Infinity);
    return agoMs < 2 * TICK_MS ? this.claimedTime(viewer, target) - agoMs : tickMs - this.usualMs(viewer, target);
  }

  claimedEyes(viewer: LivePlayer, target: LivePlayer): Vec3 {
    if (!viewer.connection) return target.head.position;
    return this.trailOf(target).eyesAt(
      this.claimedTime(viewer, target),
      this.claimedTime(viewer, null),
      this.#room.rewind,
    );
  }

  /** The room has a rider on the deck as it is now. This takes a ray of theirs back to where they saw the deck. */
  claimedRay(viewer: LivePlayer, { origin, direction }: Ray): Ray {
    const { frame, connection } = viewer;
    if (!frame || !connection) return { origin, direction };
    const seen = { position: newVec3(origin), rotation: newQuat() };
    carryPose(seen, frame, this.#room.rewind.placementAt(frame, this.claimedTime(viewer, null)));
    return { origin: seen.position, direction: vec3.transformQuat(newVec3(), direction, seen.rotation) as Vec3 };
  }

  /** Where the viewer says they are drawing each object that has moved lately. */
  claimedObjects(viewer: LivePlayer): Map<LiveObject, Placement> {
    const { rewind } = this.#room;
    const placed = new Map<LiveObject, Placement>();
    for (const object of viewer.connection ? rewind.recent : []) {
      const holder = this.#holderOf(object);
      if (holder === viewer) continue;
      const timeMs = this.claimedTime(viewer, holder);
      const placement = rewind.placementAt(object, timeMs - rewind.lateMs(object));
      placed.set(object, rewind.carry(placement, holder?.frame ?? null, timeMs, this.claimedTime(viewer, null)));
    }
    return placed;
  }

  /** The player whose poses clients draw this object from. */
  #holderOf(object: LiveObject): LivePlayer | null {
    const { scene, players } = this.#room;
    const root = scene.rootOf(scene.get(object.ride?.carrier) ?? object);
    const inHand = isHeld(root) && root.kind.pullForce === 0 && !root.kind.guide;
    return players.get((inHand ? root.claim?.player : root.mount?.player) ?? 0) ?? null;
  }

  #boundMs(viewer: LivePlayer, target: LivePlayer | null, marginMs: number): number {
    const { nowMs, world } = this.#room;
    if (!viewer.connection) return 0;
    const gapMs = target ? this.trailOf(target).gapMs(nowMs) : TICK_MS;
    return Math.min(world.limits.maxRewindMs, roundTripOf(viewer) + gapMs + marginMs);
  }
}
