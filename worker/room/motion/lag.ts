import { newPlacement, type Placement } from '../../../shared/math/pose.ts';
import { clamp } from '../../../shared/math/vectors.ts';
import { msBefore } from '../../../shared/wire/downstream.ts';
import type { Sighting } from '../../../shared/wire/upstream.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';
import { bearerOf } from './carriers.ts';
import type { PoseHistory } from './history.ts';

type Parts = Pick<RoomState, 'scene' | 'world' | 'players' | 'awake' | 'changes' | 'nowMs' | 'tickMs'> & {
  readonly history: PoseHistory;
};

/** What a client may claim beyond its round trip and the gap between two samples: jitter both ways, and a frame. */
const MARGIN_MS = 100;
/** What an honest client needs of that, for when it has claimed nothing. */
const USUAL_MARGIN_MS = 15;
const PROBE_INTERVAL_MS = 2000;
/** A round trip this long, and unlike the last, has waited in a queue or a stall. */
const HELD_UP_MS = 500;
/** The median of three follows a slower route after two probes, and is not moved by one stall. */
const SAMPLES = 3;

/** How far behind the room a client said that it was drawing. */
interface Claimed {
  readonly atMs: number;
  readonly objectsMs: number;
  readonly playersMs: ReadonlyMap<number, number>;
}

/** What a request says of when its object was seen. */
export interface Seen {
  readonly seenMs: number;
  /** `seenMs` counts from the object's release. */
  readonly sinceRelease?: boolean;
}

/**
 * The one policy for how far to look back: as far as a player says that they saw, but no further than their measured
 * round trip explains. A `target` is the player who is looked at. Without one, it is the objects.
 */
export class Lag {
  readonly #room: Parts;
  readonly #claims = new WeakMap<LivePlayer, Claimed>();

  constructor(room: Parts) {
    this.#room = room;
  }

  /** Times the player's link, unless that was done lately. Call only where a frame is written at once. */
  probe(player: LivePlayer): void {
    const { changes, nowMs } = this.#room;
    const { connection } = player;
    if (!connection || connection.probing || connection.viewer.wantsSnapshot) return;
    if (player.roundTripsMs.length >= SAMPLES && nowMs - connection.probedMs < PROBE_INTERVAL_MS) return;
    connection.probing = true;
    connection.probedMs = nowMs;
    changes.sendTo(player, { type: 'probe' });
  }

  /** An echo carries no time, so a client can make its link look slow only by really answering late. */
  takeEcho(player: LivePlayer): void {
    const { connection } = player;
    if (!connection?.probing) return;
    connection.probing = false;
    const tripMs = this.#room.nowMs - connection.probedMs;
    const changeMs = Math.abs(tripMs - (player.roundTripsMs.at(-1) ?? 0));
    player.roundTripsMs = [...player.roundTripsMs, tripMs].slice(-SAMPLES);
    if (tripMs < HELD_UP_MS || changeMs < MARGIN_MS) return;
    // The room may be asleep by now, and the client would keep the clock that it took from late frames.
    connection.probedMs = -Infinity;
    this.probe(player);
  }

  /** A claim stands until the next, so that a gun which fires from `onTick` is rewound too. */
  claim(player: LivePlayer, { seenMs, players }: Sighting): void {
    const { nowMs } = this.#room;
    const playersMs = new Map(players.map((other) => [other.number, msBefore(nowMs, other.seenMs)]));
    this.#claims.set(player, { atMs: nowMs, objectsMs: msBefore(nowMs, seenMs), playersMs });
  }

  /** The most that a player may be behind the room. */
  mostMs(viewer: LivePlayer, target: LivePlayer | null = null, marginMs = MARGIN_MS): number {
    const { nowMs, world, history } = this.#room;
    const { roundTripsMs, connection } = viewer;
    // A request can come before the first echo, as when a newcomer grabs at once.
    const waitedMs = connection?.probing ? nowMs - connection.probedMs : 0;
    const roundTripMs = [...roundTripsMs].sort((a, b) => a - b)[(roundTripsMs.length - 1) >> 1] ?? waitedMs;
    const gapMs = target ? history.trailOf(target).gapMs(nowMs) : TICK_MS;
    return Math.min(world.limits.maxRewindMs, roundTripMs + gapMs + marginMs);
  }

  /** How far behind they are likely to be. It takes no client's word. */
  usualMs(viewer: LivePlayer, target: LivePlayer | null = null): number {
    return viewer.connection ? this.mostMs(viewer, target, USUAL_MARGIN_MS) : 0;
  }

  /** The room time that a player is drawing. */
  viewTime(viewer: LivePlayer, target: LivePlayer | null = null): number {
    const claimed = this.#claims.get(viewer);
    const behindMs = (target && claimed?.playersMs.get(target.number)) ?? claimed?.objectsMs;
    return this.#bound(viewer, target, this.#room.nowMs - (behindMs ?? this.usualMs(viewer, target)));
  }

  /** The same, for the moment of their latest poses. Without a claim that came with them, it is a guess. */
  timeOfPoses(viewer: LivePlayer, target: LivePlayer | null = null): number {
    const { nowMs, tickMs } = this.#room;
    const agoMs = nowMs - (this.#claims.get(viewer)?.atMs ?? -Infinity);
    return agoMs < 2 * TICK_MS ? this.viewTime(viewer, target) - agoMs : tickMs - this.usualMs(viewer, target);
  }

  /** The same, for the object of a request. */
  timeSeen(viewer: LivePlayer, object: LiveObject, { seenMs, sinceRelease }: Seen): number {
    const { nowMs } = this.#room;
    return this.#bound(viewer, null, sinceRelease ? object.releasedMs + seenMs : nowMs - msBefore(nowMs, seenMs));
  }

  /** Where an object was drawn at a time. One that is not sent on every tick is drawn later than the others. */
  drawnAt(object: LiveObject, timeMs: number): Placement {
    const { scene, history, changes, awake } = this.#room;
    const root = scene.rootOf(scene.get(object.ride?.carrier) ?? object);
    const lateMs = (changes.moving.get(root)?.lateTicks ?? 0) * TICK_MS;
    return history.poseAt(object, timeMs - lateMs, awake.has(root) ? TICK_MS : 0);
  }

  /** The places where a player may have been seeing the object of a request, the likeliest first. */
  placesSeen(viewer: LivePlayer, object: LiveObject, seen: Seen): Placement[] {
    const room = this.#room;
    const { history } = room;
    const bearer = bearerOf(room, object);
    const timeMs = this.timeSeen(viewer, object, seen);
    const now = newPlacement(object);
    const isOwn = bearer === viewer && room.scene.rootOf(object).kind.pullForce === 0;
    if (isOwn || !viewer.connection || history.isOutdated(object, timeMs)) return [now];
    // A player who moves with something saw everything from where that then was.
    const places = [history.carry(this.drawnAt(object, timeMs), viewer.frame, timeMs)];
    // What a player carries is drawn on that player's own time line, which the request does not give.
    const borne = bearer ? history.posesSince(object, room.nowMs - this.mostMs(viewer, bearer) - TICK_MS) : [];
    for (const pose of borne.reverse()) {
      if (history.isOutdated(object, pose.timeMs)) break;
      places.push(history.carry(newPlacement({ ...pose, scale: object.scale }), viewer.frame, pose.timeMs));
    }
    return bearer || object.kind.guide ? [...places, now] : places;
  }

  /** A player with no link sees the room as it is. */
  #bound(viewer: LivePlayer, target: LivePlayer | null, timeMs: number): number {
    const { nowMs } = this.#room;
    return viewer.connection ? clamp(timeMs, nowMs - this.mostMs(viewer, target), nowMs) : nowMs;
  }
}
