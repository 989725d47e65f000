import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose } from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import { newQuat, newVec3, rotationFromTurn } from '../../../../shared/math/vectors.ts';
import { asSent, type BallState, canFly, copyState, gapTo } from '../../../../shared/mechanics/strikes/contact.ts';
import { Path, STEP_MS, type Surroundings } from '../../../../shared/mechanics/strikes/path.ts';
import { ballState } from '../../../../shared/mechanics/strikes/schema.ts';
import { isHeld } from '../../../../shared/scene/state.ts';
import { wireTime } from '../../../../shared/wire/downstream.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Touch } from '../../../physics/touches.ts';
import { isFree } from '../../motion/carriers.ts';
import type { LiveObject } from '../../state/live-object.ts';
import { UndoMap } from '../../state/undo.ts';
import type { StrikeParts } from './parts.ts';
import { isInTraffic } from './traffic.ts';

/** A flight is restated this often, so that a client which has just joined has little to work out. */
const RESTATE_MS = 1000;
/** The engine gives a ball up only if it has a clear way for this long, and is this far from any bat. */
const CLEAR_MS = 3 * TICK_MS;
const CLEAR_OF_BATS = 0.03;

/** One flight of a ball, as the room keeps it for as long as a strike could refer to it. */
export interface LiveFlight {
  readonly number: number;
  readonly by: number | null;
  /** The bat that began it. */
  readonly bat: LiveObject | null;
  readonly startMs: number;
  readonly path: Path<LiveObject>;
  endMs: number;
}

/** A ball that is in flight, as it was left after the last tick. */
interface Flown extends BallState {
  readonly flight: LiveFlight;
  timeMs: number;
  /** How far along its flight it is. */
  ageMs: number;
}

const turn = newQuat();
const unused = newVec3();

/** Moves balls along their paths, and hands them to the physics engine and takes them back. */
export class Flights {
  readonly #room: StrikeParts;
  readonly #surroundings: Surroundings<LiveObject>;
  readonly #flown: Map<LiveObject, Flown>;
  /** Each ball's flights since it was last struck, held or put somewhere, oldest first. */
  readonly #recent: Map<LiveObject, LiveFlight[]>;
  /** Bounces that no tick has reported yet. */
  #touches: Touch<LiveObject>[] = [];
  #lastNumber = 0;

  constructor(room: StrikeParts) {
    this.#room = room;
    this.#flown = new UndoMap(room.undo);
    this.#recent = new UndoMap(room.undo);
    this.#surroundings = {
      scene: room.scene,
      isMoving: (object) => !!room.moves.sweptFrom(object),
      obstructs: () => true,
    };
  }

  get flying(): Iterable<LiveObject> {
    return this.#flown.keys();
  }

  current(ball: LiveObject): LiveFlight | undefined {
    return this.#flown.get(ball)?.flight;
  }

  recent(ball: LiveObject): readonly LiveFlight[] {
    return this.#recent.get(ball) ?? [];
  }

  /** Begins a flight from where the ball is, unless the engine has to move it within `clearMs`. */
  launch(
    ball: LiveObject,
    { by = null, bat = null }: Partial<Pick<LiveFlight, 'by' | 'bat'>>,
    startMs: number,
    clearMs: number,
    rewoundMs = 0,
  ): boolean {
    const room = this.#room;
    const motion = room.awake.get(ball);
    if (!motion || motion.needsBraking(room.tickMs) || !isFree(ball) || ball.ride || !canFly(ball)) return false;
    if (!bat && this.#isOnBat(ball)) return false;
    const state = asSent(ballState, ball);
    const path = new Path(this.#surroundings, ball, state);
    if (path.reach(clearMs) < clearMs) return false;

    this.#end(ball);
    const flight = { number: ++this.#lastNumber, by, bat, startMs, path, endMs: Infinity };
    this.#flown.set(ball, { ...copyState(ball), flight, timeMs: room.tickMs, ageMs: 0 });
    this.#recent.set(ball, [...this.recent(ball), flight]);
    room.simulation.lend(ball, true);
    const times = { startMs: wireTime(startMs), rewoundMs: Math.round(rewoundMs), ageMs: 0 };
    room.setObjectField(ball, 'flight', { number: flight.number, by, ...times, state });
    return true;
  }

  /** The ball is somewhere that its flights do not lead to, so none of them can be struck any more. */
  forget(ball: LiveObject): void {
    this.#end(ball);
    this.#recent.delete(ball);
  }

  /** A strike can come from between the last tick and now. The bounces on the way to it did happen. */
  catchUp(ball: LiveObject, timeMs: number): void {
    const flown = this.#flown.get(ball);
    if (flown) this.#report(ball, flown, timeMs);
  }

  /** Moves every ball on to this time, before the engine moves the rest. Returns their bounces. */
  tick(timeMs: number): Touch<LiveObject>[] {
    const room = this.#room;
    for (const [ball, flown] of [...this.#flown]) {
      const { by } = flown.flight;
      if (isInTraffic(room, ball, TICK_MS)) this.#end(ball);
      else if (!this.#isUndisturbed(ball, flown) && !this.launch(ball, { by }, room.tickMs, TICK_MS)) this.#end(ball);
    }
    for (const ball of room.awake.keys()) {
      if (ball.kind.isBall && !this.#flown.has(ball) && !isInTraffic(room, ball, CLEAR_MS))
        this.launch(ball, {}, room.tickMs, CLEAR_MS);
    }
    for (const [ball, flown] of [...this.#flown]) this.#advance(ball, flown, timeMs);

    const keptMs = timeMs - room.world.limits.maxRewindMs - TICK_MS;
    for (const [ball, flights] of this.#recent) {
      while (flights[0] && flights[0].endMs < keptMs) flights.shift();
      if (flights[0]) flights[0].path.forgetBefore(keptMs - flights[0].startMs);
      else this.#recent.delete(ball);
    }
    return this.#touches.splice(0);
  }

  /** Whether nothing else, such as a rule's push or a stall of the room, has come between the ball and its path. */
  #isUndisturbed(ball: LiveObject, flown: Flown): boolean {
    const { awake, tickMs } = this.#room;
    return (
      flown.timeMs === tickMs &&
      awake.get(ball)?.needsBraking(tickMs) === false &&
      vec3.exactEquals(ball.linear, flown.linear) &&
      vec3.exactEquals(ball.angular, flown.angular) &&
      vec3.exactEquals(ball.position, flown.position)
    );
  }

  #advance(ball: LiveObject, flown: Flown, timeMs: number): void {
    const room = this.#room;
    const { path, startMs } = flown.flight;
    const ageMs = timeMs - startMs;
    path.forgetAfter(flown.ageMs);
    if (path.reach(ageMs) < ageMs) return this.#end(ball);
    if (ball.flight && ageMs - ball.flight.ageMs > RESTATE_MS) {
      const wholeMs = Math.floor(flown.ageMs / STEP_MS) * STEP_MS;
      const state = asSent(ballState, path.read(flown, wholeMs));
      path.restate(state, wholeMs);
      room.setObjectField(ball, 'flight', { ...ball.flight, ageMs: wholeMs, state });
    }
    path.read(flown, ageMs);
    this.#report(ball, flown, timeMs);
    Object.assign(flown, { timeMs, ageMs: Math.max(0, ageMs) });

    const pose = newPose({ position: flown.position, rotation: ball.rotation });
    quat.multiply(pose.rotation, rotationFromTurn(turn, flown.angular, TICK_MS / 1000), pose.rotation);
    quat.normalize(pose.rotation, pose.rotation);
    vec3.copy(ball.linear, flown.linear);
    vec3.copy(ball.angular, flown.angular);
    room.simulation.moveLent(ball, pose);
  }

  #report(item: LiveObject, { flight, ageMs: sinceMs }: Flown, untilMs: number): void {
    flight.path.reach(untilMs - flight.startMs);
    for (const { ageMs, other, position, speed } of flight.path.bounces) {
      const timeMs = flight.startMs + ageMs;
      if (ageMs < sinceMs || timeMs >= untilMs) continue;
      this.#touches.push({ item, other, position, speed, timeMs });
      const motion = this.#room.awake.get(item);
      if (motion) motion.flying = false;
    }
  }

  #end(ball: LiveObject): void {
    const flown = this.#flown.get(ball);
    if (!flown) return;
    this.#room.undo.keep(flown.flight);
    flown.flight.endMs = this.#room.tickMs;
    this.#flown.delete(ball);
    this.#room.simulation.lend(ball, false);
    this.#room.setObjectField(ball, 'flight', null);
  }

  #isOnBat(ball: LiveObject): boolean {
    const reach = ball.collider.radius * ball.scale + CLEAR_OF_BATS;
    const isNear = (bat: LiveObject): boolean =>
      gapTo(ball, ball.position, bat.collider, bat, CLEAR_OF_BATS, unused) < CLEAR_OF_BATS;
    return this.#room.scene.shapes
      .near(ball.position, reach)
      .some((bat) => bat.kind.strike && isHeld(bat) && isNear(bat));
  }
}
