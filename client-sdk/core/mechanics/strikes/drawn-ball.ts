import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type MutablePose, newPose } from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import { newQuat, newVec3, type ReadonlyVec3, rotationFromTurn } from '../../../../shared/math/vectors.ts';
import { type BallState, newState, radiusOf } from '../../../../shared/mechanics/strikes/contact.ts';
import { Path, type Surroundings } from '../../../../shared/mechanics/strikes/path.ts';
import { type Flight, OWN_FLIGHT } from '../../../../shared/mechanics/strikes/schema.ts';
import type { Stretch } from '../../../../shared/mechanics/strikes/search.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Client } from '../../core.ts';
import { firstMeeting, moversNear } from '../../render/movers.ts';
import type { ShownObject } from '../../state.ts';
import { nearTime } from './near-time.ts';
import { HORIZON_MS, paceOf, type Receiver } from './pace.ts';

/** While doors close and things are put in the way, the path ahead is worked out afresh no more often than this. */
const RETHINK_MS = 250;
/** The pace is chosen no more often than this, since each choice looks along the whole path. */
const PACE_MS = 25;
/** How much of the path behind is kept. */
const KEEP_MS = 500;
/** A picture that is further behind than this skips ahead. */
const MAX_LAG_MS = 700;
/** A smaller correction is not worth easing, and a larger one is a jump. */
const EASED = { from: 0.01, to: 1.5 };
/** Flights that may wait to be drawn, should no frames be drawn. */
const MAX_LEGS = 32;
/** The number of a flight of this player's that the room took, but never flew. */
const ENDED = -1;

/** One flight, on this client's reckoning of the room's time. */
interface Leg {
  readonly number: number;
  readonly by: number | null;
  /** Known only for this player's own strikes. */
  readonly bat: ShownObject | null;
  readonly path: Path<ShownObject>;
  readonly startMs: number;
  /** When it takes over from the flight before, on that one's time. */
  readonly cutMs: number;
  endMs: number;
  /** The room's newer word on it, which applies once that moment is drawn. */
  restated: Flight | null;
}

const turn = newQuat();
const ahead = newState();

/** One ball's flights, and the moment of them that is drawn. That runs ahead of the room's picture, or behind it. */
export class DrawnBall {
  /** Null leaves the ball to the room's own picture. A change from one to another is eased. */
  pose: MutablePose | null = null;
  readonly state: BallState = { position: newVec3(), linear: newVec3(), angular: newVec3() };
  /** Whether the room has refused this player's last strike at it. */
  refused = false;
  readonly #client: Client;
  readonly #surroundings: Surroundings<ShownObject>;
  readonly #ball: ShownObject;
  #told: Flight | null = null;
  #leg: Leg | null = null;
  /** Those after the one that is drawn, oldest first. */
  #coming: Leg[] = [];
  #fromMs = 0;
  #ageMs = 0;
  #drawnMs: number;
  #rethoughtMs = 0;
  #revision = 0;
  #movers: readonly ShownObject[] = [];
  #paced: Readonly<{ leg: Leg; pace: number; meetingMs: number; atMs: number }> | null = null;

  constructor(client: Client, surroundings: Surroundings<ShownObject>, ball: ShownObject) {
    this.#client = client;
    this.#surroundings = surroundings;
    this.#ball = ball;
    this.#drawnMs = client.nowMs;
  }

  get isOver(): boolean {
    return !this.#leg && this.#coming.length === 0;
  }

  /** The room time that is drawn. */
  get timeMs(): number | null {
    return this.#leg && this.#leg.startMs + this.#ageMs;
  }

  /** What this frame shows. */
  get stretch(): (Stretch & { readonly path: Path<ShownObject> }) | null {
    if (!this.#leg || !this.pose || this.#leg.number === ENDED) return null;
    const { number, path, bat } = this.#leg;
    return { number, path, bat, fromMs: this.#fromMs, toMs: this.#ageMs };
  }

  /**
   * Draws this player's throw or strike at once, `ageMs` into its flight. The room will begin it about `lagMs` after
   * the time that is being drawn. Without `flies`, the ball waits where it is for the room's picture.
   */
  launch(state: BallState, bat: ShownObject | null, ageMs: number, lagMs: number, flies = true): void {
    const { me, playout, nowMs } = this.#client;
    const startMs = playout.timeMs + lagMs;
    const path = new Path(this.#surroundings, this.#ball, state);
    const endMs = flies ? Infinity : startMs;
    this.#leg = { number: OWN_FLIGHT, by: me.number, bat, path, startMs, cutMs: startMs, endMs, restated: null };
    this.#coming = [];
    this.#fromMs = 0;
    this.#ageMs = flies ? path.reach(ageMs) : 0;
    this.#drawnMs = nowMs;
    this.refused = false;
    this.#show(false);
  }

  /** Call when the ball's confirmed state has changed, or a request about it has been answered. */
  hear(): void {
    const { confirmed, predicted } = this.#ball;
    const { flight } = confirmed;
    const isNews = flight !== this.#told;
    this.#told = flight;
    if (this.#leg?.number === OWN_FLIGHT) return predicted ? undefined : this.#settle(this.#leg, flight);
    if (!isNews) return;

    const last = this.#coming.at(-1) ?? this.#leg;
    if (flight && flight.number !== last?.number) {
      const leg = this.#legOf(flight, null);
      this.#coming = [...this.#coming.filter(({ cutMs }) => cutMs < leg.cutMs), leg].slice(-MAX_LEGS);
    } else if (last) {
      last.restated = flight;
      last.endMs = flight ? Infinity : this.#client.roomMs - TICK_MS;
    }
  }

  /** Moves on to this frame. `revision` changes when the scene does, and `receiversFor` gives the bats in play. */
  advance(revision: number, receiversFor: (by: number | null) => readonly Receiver[]): void {
    const { nowMs, playout } = this.#client;
    const frameMs = nowMs - this.#drawnMs;
    if (frameMs <= 0) return;
    this.#drawnMs = nowMs;
    this.#fromMs = this.#ageMs;
    if (this.#leg) this.#runOn(this.#leg, frameMs, revision, receiversFor);

    let corrects = false;
    for (let next = this.#coming[0]; next; next = this.#coming[0]) {
      const { timeMs } = this;
      const ageMs = timeMs === null ? playout.timeMs - next.startMs : timeMs - next.cutMs;
      if (ageMs < next.path.firstMs) break;
      // The news came after its moment had been drawn.
      corrects ||= ageMs > frameMs * 2;
      this.#leg = this.#coming.shift() as Leg;
      this.#fromMs = Math.max(0, ageMs - frameMs);
      this.#ageMs = ageMs;
    }
    const leg = this.#leg;
    if (!leg) return;
    if (leg.restated && leg.restated.ageMs <= this.#fromMs) {
      leg.path.restate(leg.restated.state, leg.restated.ageMs);
      leg.restated = null;
      const was = this.pose?.position;
      corrects ||= !!was && vec3.distance(was, leg.path.read(this.state, this.#fromMs).position) > EASED.from;
    }
    if (!this.#keepToPath(leg)) return;
    const { rotation } = this.#show(corrects);
    quat.multiply(rotation, rotationFromTurn(turn, this.state.angular, frameMs / 1000), rotation);
    quat.normalize(rotation, rotation);
  }

  #runOn(leg: Leg, frameMs: number, revision: number, receiversFor: (by: number | null) => readonly Receiver[]): void {
    const { nowMs, playout } = this.#client;
    if (nowMs - this.#rethoughtMs >= RETHINK_MS) {
      this.#rethoughtMs = nowMs;
      leg.path.forgetBefore(this.#ageMs - KEEP_MS);
      if (revision !== this.#revision) leg.path.forgetAfter(this.#ageMs);
      this.#revision = revision;
    }
    const playedMs = playout.timeMs - leg.startMs;
    if (this.#paced?.leg !== leg || nowMs - this.#paced.atMs >= PACE_MS) {
      const lagMs = playedMs - frameMs - this.#ageMs;
      const receivers = receiversFor(leg.by);
      const meetingMs = this.#findMeeting(leg, lagMs, Math.max(lagMs, 0, ...receivers.map((each) => each.lagMs ?? 0)));
      this.#paced = { leg, pace: paceOf(leg.path, this.#ageMs, lagMs, receivers, meetingMs), meetingMs, atMs: nowMs };
    }
    const { pace, meetingMs } = this.#paced;
    const ageMs = this.#ageMs + pace * frameMs;
    const latestMs = Math.max(meetingMs, this.#ageMs);
    // Where the pace has not been enough, it waits for the room's picture or skips to it.
    if (leg.number === OWN_FLIGHT) this.#ageMs = Math.min(ageMs, latestMs);
    else this.#ageMs = ageMs < meetingMs ? Math.max(ageMs, playedMs - MAX_LAG_MS) : Math.max(latestMs, playedMs);
  }

  /** The age at which the ball comes to something that moves. It is `lagMs` behind now, and may fall `mostLagMs` behind. */
  #findMeeting({ path, startMs, number }: Leg, lagMs: number, mostLagMs: number): number {
    const client = this.#client;
    const playedMs = this.#ageMs + lagMs;
    const fall = (vec3.length(client.world.gravity) * HORIZON_MS) / 1000;
    const speed = Math.hypot(vec3.length(this.state.linear), fall / 2);
    const movers = moversNear(client, this.#ball, (speed * HORIZON_MS) / 1000);
    // The path goes through what moves and bounces off what does not. As far as the room has flown it, it stands.
    if (movers.length !== this.#movers.length || movers.some((mover) => !this.#movers.includes(mover)))
      path.forgetAfter(Math.max(this.#ageMs, number === OWN_FLIGHT ? 0 : client.roomMs - TICK_MS - startMs));
    this.#movers = movers;
    if (movers.length === 0) return Infinity;
    const course = {
      fromMs: -lagMs,
      toMs: path.reach(this.#ageMs + HORIZON_MS) - playedMs,
      radius: radiusOf(this.#ball),
      speed,
      leadMs: Math.max(0, -lagMs),
      lagMs: mostLagMs,
      positionAt: (timeMs: number): ReadonlyVec3 => path.read(ahead, playedMs + timeMs).position,
    };
    // The room ends a flight at the tick before.
    return playedMs + firstMeeting(client, movers, course) - TICK_MS;
  }

  /** At the end of its path the ball waits for the room's picture, and is then left to that. False once it has been. */
  #keepToPath(leg: Leg): boolean {
    const lastMs = leg.path.reach(Math.min(this.#ageMs, leg.endMs - leg.startMs));
    if (this.#ageMs <= lastMs) return true;
    const playedMs = this.#client.playout.timeMs - leg.startMs;
    if (leg.number === OWN_FLIGHT || (this.pose && playedMs <= lastMs)) {
      this.#ageMs = Math.max(this.#fromMs, lastMs);
      return true;
    }
    this.pose = null;
    this.#ageMs = playedMs;
    if (leg.endMs < Infinity) this.#leg = null;
    return false;
  }

  /** The room has answered this player's launch, and `flight` is what came of it. */
  #settle(own: Leg, flight: Flight | null): void {
    const { roomMs, playout } = this.#client;
    if (!flight) {
      // The engine has the ball, so it stays as it is drawn until the room's picture shows that.
      const endMs = roomMs + TICK_MS;
      this.#leg = this.refused ? null : { ...own, number: ENDED, startMs: endMs - this.#ageMs, endMs };
      if (this.refused) this.pose = null;
      return;
    }
    const isOwn = !this.refused && flight.by === own.by;
    const leg = this.#legOf(flight, isOwn ? own.bat : null);
    this.#leg = leg;
    this.#fromMs = this.#ageMs = Math.max(flight.ageMs, isOwn ? this.#ageMs : playout.timeMs - leg.startMs);
    this.#show(true);
  }

  #legOf({ number, by, startMs: wireMs, rewoundMs, ageMs, state }: Flight, bat: ShownObject | null): Leg {
    const startMs = nearTime(this.#client, wireMs + ageMs) - ageMs;
    const path = new Path(this.#surroundings, this.#ball, state, ageMs);
    return { number, by, bat, path, startMs, cutMs: startMs - rewoundMs, endMs: Infinity, restated: null };
  }

  #show(eases: boolean): MutablePose {
    const { position } = (this.#leg as Leg).path.read(this.state, this.#ageMs);
    const gap = this.pose ? vec3.distance(this.pose.position, position) : 0;
    if (!this.pose || (eases && gap > EASED.from && gap < EASED.to)) this.pose = newPose(this.pose ?? this.#ball);
    vec3.copy(this.pose.position, position);
    return this.pose;
  }
}
