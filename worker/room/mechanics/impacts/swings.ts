import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Placement } from '../../../../shared/math/pose.ts';
import { type Sweep, travelAt } from '../../../../shared/math/time-of-impact.ts';
import { mayPass } from '../../../../shared/world/filters.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Touch } from '../../../physics/touches.ts';
import type { Parts } from '../../core.ts';
import { bearerOf, isFree } from '../../motion/carriers.ts';
import { firstMeeting } from '../../motion/meeting.ts';
import { speedScaleOf, type TickMoves } from '../../motion/moves.ts';
import { CONTACT_MS, RecentTouches } from '../../motion/recent-touches.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';

export type SwingParts = Parts<'scene' | 'players' | 'history' | 'lag' | 'tickMs'>;

/** As far as anything goes in the longest rewind. */
const MAX_TRAVEL = 15;
/** In m/s. A slower body is drawn so near to where it is that the engine's own touch will do. */
const MIN_BODY_SPEED = 1;

/** Finds the impacts of held things on moving ones, which the holder sees somewhere else than the engine has them. */
export class Swings {
  readonly #room: SwingParts;
  readonly #recent = new RecentTouches();

  constructor(room: SwingParts) {
    this.#room = room;
  }

  /** The engine's touches, with those of swings as their holders saw them. */
  asSeen(moves: TickMoves, touches: readonly Touch<LiveObject>[], held: Iterable<LiveObject>): Touch<LiveObject>[] {
    const { scene, history, lag, tickMs } = this.#room;
    let all = [...touches];
    for (const blade of held) {
      const holder = bearerOf(this.#room, blade);
      if (!holder?.connection || blade.kind.guide) continue;
      const seenMs = lag.timeOfPoses(holder);
      const move = moves.objects.get(blade);
      const swing = {
        collider: blade.collider,
        from: move?.from ?? blade,
        to: blade,
        speedScale: speedScaleOf(move) ?? 1,
      };
      for (const target of history.recent) {
        const range = blade.collider.radius * blade.scale + target.collider.radius * target.scale + MAX_TRAVEL;
        if (vec3.distance(blade.position, target.position) > range || !this.#isJudged(blade, holder, target)) continue;
        const isPair = ({ item, other }: Touch<LiveObject>): boolean =>
          (item === blade && other === target) || (item === target && other === blade);
        // The engine has really turned a loose body that it touched, so that counts too.
        const real = isFree(target) ? all.find(isPair) : undefined;
        if (all.some(isPair)) all = all.filter((each) => !isPair(each));
        const isThere = !history.isOutdated(target, seenMs) && !history.teleportedSince(target, seenMs - TICK_MS);
        const seen = isThere && !scene.isWithin(target, blade) && this.#touch(blade, swing, holder, target, seenMs);
        const touch = real ?? seen;
        if (touch && this.#recent.add(blade, target, tickMs, isFree(target) ? lag.usualMs(holder) : 0)) all.push(touch);
      }
      // What it has set moving is judged as seen from now on, and must not be struck again by the same stroke.
      for (const { item, other } of all)
        if (item === blade || other === blade) this.#recent.add(blade, item === blade ? other : item, tickMs);
    }
    return all;
  }

  #isJudged(blade: LiveObject, holder: LivePlayer, target: LiveObject): boolean {
    const { scene, history, tickMs } = this.#room;
    if (target.destroyed || target.collider.triangles + blade.collider.triangles > 0) return false;
    // The engine knows which of their parts meet.
    if (mayPass(blade, target)) return false;
    // Whoever carries a thing is drawn on a time line of their own.
    if (bearerOf(this.#room, target) || history.teleportedSince(target, tickMs - CONTACT_MS)) return false;
    if (!isFree(scene.rootOf(target))) return true;
    // A player's own throw is drawn ahead of the room, and a bat's ball is struck.
    const isForecast = target.sentBy === holder || blade.kind.strikes?.includes(target.kind);
    return !isForecast && !target.ride && vec3.length(target.linear) >= MIN_BODY_SPEED;
  }

  #touch(
    blade: LiveObject,
    swing: Sweep & { readonly speedScale: number },
    holder: LivePlayer,
    target: LiveObject,
    seenMs: number,
  ): Touch<LiveObject> | null {
    const { history, lag, tickMs } = this.#room;
    // A swing is made on the holder's deck as that is now.
    const seenAt = (agoMs: number): Placement =>
      history.carry(lag.drawnAt(target, seenMs - agoMs), holder.frame, seenMs - agoMs, tickMs - agoMs);
    const way = { collider: history.shapeAt(target, seenMs), from: seenAt(TICK_MS), to: seenAt(0) };
    const meeting = firstMeeting(swing, way);
    if (!meeting) return null;
    const { at, otherAt, position, normal, isOld } = meeting;
    const borne = (vec3.dot(history.velocityAt(holder.frame, position), normal) * TICK_MS) / 1000;
    const towards = borne + (vec3.dot(travelAt(swing, at, position), normal) - borne) * swing.speedScale;
    const against = -vec3.dot(travelAt(way, otherAt, position), normal);
    const [item, other] = towards >= against ? [blade, target] : [target, blade];
    // One that they began the tick in is too slow to be an impact, but still counts as contact.
    return { item, other, position, speed: isOld ? 0 : ((towards + against) * 1000) / TICK_MS };
  }
}
