import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPlacement } from '../../../../shared/math/pose.ts';
import { SLOP } from '../../../../shared/math/time-of-impact.ts';
import { ORIGIN } from '../../../../shared/math/vectors.ts';
import type { Handle } from '../../../../shared/mechanics/handles/definition.ts';
import { cycleMsOf, motorTravel } from '../../../../shared/mechanics/handles/motor.ts';
import { MAX_DEPTH } from '../../../../shared/scene/decks.ts';
import { isPulled } from '../../../../shared/scene/state.ts';
import { FRAME_TIME_SPAN } from '../../../../shared/wire/downstream.ts';
import { passes } from '../../../../shared/world/filters.ts';
import { TICK_MS } from '../../../../shared/world/limits.ts';
import type { Parts } from '../../core.ts';
import { isFree, withParts } from '../../motion/carriers.ts';
import { isAtLoose, isClockwork, timeBefore } from '../../motion/clockwork.ts';
import { sweepsEyes } from '../../motion/eyes.ts';
import { gapBetween } from '../../motion/meeting.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic, Step } from '../../state/mechanic.ts';
import { UndoSet } from '../../state/undo.ts';

type MotorParts = Parts<
  | 'scene'
  | 'players'
  | 'hasCompany'
  | 'world'
  | 'changes'
  | 'motion'
  | 'history'
  | 'saver'
  | 'undo'
  | 'tickMs'
  | 'stayAwake'
>;
/** When something else will next come of a motor, whose parts stay within `reach` of where it is now. */
type Foresee = (motor: LiveObject, reach: number, cycleMs: number) => number;

/** The room wakes this long before a motor gets to something, which allows for a late alarm. */
const LEAD_MS = 300;
/** A body that a motor has pushed aside lies just on the edge of its way, so only this much of its size counts. */
const INNER = 0.9;

/** Keeps handles that have a motor where the clock says, and wakes the room when one is about to meet something. */
export class Motors implements ServerMechanic {
  readonly #room: MotorParts;
  readonly #foresee: Foresee;
  readonly #motors: Set<LiveObject>;
  /** Those that stand still, stored with their loads, until somebody comes. */
  readonly #halted = new WeakSet<LiveObject>();
  /** When one next gets to something. Null while nobody is there to see it. */
  #dueMs: number | null = null;
  #tickedMs = -Infinity;

  constructor(room: MotorParts, foresee: Foresee) {
    this.#room = room;
    this.#foresee = foresee;
    this.#motors = new UndoSet(room.undo);
  }

  onLoad(): void {
    for (const object of this.#room.scene.objects.values()) if (object.kind.handle?.motor) this.#motors.add(object);
    this.onTime();
  }

  onSpawn(object: LiveObject): void {
    if (!object.kind.handle?.motor) return;
    this.#motors.add(object);
    this.#skipTo(object, this.#room.tickMs, false);
  }

  onDestroy(object: LiveObject): void {
    this.#motors.delete(object);
  }

  /** What the world starts on it is put back there, and then goes with it to where the clock has it. */
  onReset(object: LiveObject): void {
    if (!object.kind.handle?.motor) return;
    this.#skipTo(object, null, false);
    this.#room.stayAwake();
  }

  /** The room times a link only while it ticks, and a shot at a motor may be the first thing that a player does. */
  onConnect(): void {
    if (this.#motors.size > 0) this.#room.stayAwake();
  }

  /** What is foreseen holds only for players who keep still. */
  onPoses({ head }: LivePlayer, { passive }: Step): void {
    if (passive || this.#motors.size === 0) return;
    for (const motor of this.#motors)
      if (vec3.distance(head.position, motor.position) < reachOf(motor) + MAX_DEPTH) this.#room.stayAwake();
  }

  /** Clients do not draw a physics grip from the hand, so they must be told where a motor takes it. */
  needsTicks(): boolean {
    const { scene, players } = this.#room;
    const pulls = ({ frame, sources }: LivePlayer): boolean =>
      isClockwork(scene, frame) && sources.some(({ held }) => held && isPulled(held));
    return this.#motors.size > 0 && [...players.values()].some(pulls);
  }

  onTime(): void {
    if (this.#motors.size === 0) return;
    const { tickMs } = this.#room;
    for (const motor of this.#outermost()) {
      if (motorsIn(motor).every((each) => each.travel === travelOf(each, tickMs))) continue;
      const isLoaded = this.#isLoaded(motor);
      if (!isLoaded || this.#room.hasCompany) this.#skipTo(motor, tickMs, isLoaded);
    }
  }

  /** Moves them to the coming tick's time. */
  tick(timeMs: number): void {
    if (this.#motors.size === 0) return;
    const { motion, saver, changes } = this.#room;
    // A gap may hide a clock that was set, which clients cannot tell from the low bits that frames carry.
    if (timeMs - this.#tickedMs > 2 * TICK_MS)
      changes.event({ type: 'clock', rounds: Math.floor(Math.round(timeMs) / FRAME_TIME_SPAN) });
    this.#tickedMs = timeMs;
    this.onTime();
    for (const motor of this.#outermost()) {
      // Otherwise a crate on a turntable would keep an empty room awake for ever.
      if (this.#room.hasCompany || !this.#isLoaded(motor)) {
        this.#halted.delete(motor);
        for (const each of motorsIn(motor)) each.travel = travelOf(each, timeMs);
        motion.move(motor, motion.mountedPose(motor), 'sweep');
      } else if (!this.#halted.has(motor)) {
        this.#halted.add(motor);
        for (const each of motorsIn(motor)) {
          each.displaced = true;
          saver.object(each);
        }
      }
    }
  }

  beforeSleep(changed: boolean): void {
    const { tickMs } = this.#room;
    if (this.#motors.size === 0 || !this.#room.hasCompany) {
      this.#dueMs = null;
      return;
    }
    if (changed || this.#dueMs === null || this.#dueMs < tickMs)
      this.#dueMs = [...this.#motors].reduce((dueMs, motor) => Math.min(dueMs, this.#nextMeetingMs(motor)), Infinity);
    if (this.#dueMs < tickMs + 2 * LEAD_MS) this.#room.stayAwake(this.#dueMs - tickMs + LEAD_MS);
  }

  wakeMs(): number {
    return (this.#dueMs ?? Infinity) - LEAD_MS;
  }

  /** A wheel and its gondolas move as one, or their riders would be tipped over in between. */
  #outermost(): LiveObject[] {
    const { scene } = this.#room;
    return [...this.#motors].filter((motor) => !isClockwork(scene, scene.parentOf(motor)));
  }

  #isLoaded(motor: LiveObject): boolean {
    return withParts(motor).some((part) => isAtLoose(this.#room.scene, part));
  }

  /** Null is for where the world starts it. */
  #skipTo(motor: LiveObject, timeMs: number | null, withLoad: boolean): void {
    const { motion, saver, undo } = this.#room;
    const { checkpointDueMs } = saver;
    for (const each of motorsIn(motor)) {
      undo.keep(each);
      each.travel = timeMs === null ? 0 : travelOf(each, timeMs);
    }
    motion.skip(motor, withLoad);
    // Riders and what they wear are stored in its frame. A checkpoint for them would wake the room, and so cause the next.
    if (!withLoad) saver.checkpointDueMs = checkpointDueMs;
  }

  #nextMeetingMs(motor: LiveObject): number {
    const { scene, history, tickMs } = this.#room;
    const parts = withParts(motor);
    const reach = reachOf(motor);
    let cycleMs = 0;
    for (let each: LiveObject | null = motor; each; each = scene.parentOf(each))
      if (each.kind.handle?.motor) cycleMs = Math.max(cycleMs, cycleMsOf(each.kind.handle));
    const { body, portable, guide } = scene.rootOf(motor).kind;
    // What is mounted on something that can be carried about does not collide.
    const collides = guide || !(body || portable);
    const loose = (collides ? scene.shapes.near(motor.position, reach).filter(isFree) : []).map((each) => ({
      ...newPlacement(each),
      scale: each.scale * INNER,
      collider: each.collider,
      kind: each.kind,
    }));
    const meets = (part: LiveObject, timeMs: number): boolean => {
      const at = { ...history.poseAt(part, timeMs), collider: part.collider };
      return loose.some(
        (each) =>
          vec3.distance(at.position, each.position) <
            at.collider.radius * at.scale + each.collider.radius * each.scale &&
          !passes(part.kind, each.kind) &&
          gapBetween(at, each) < SLOP / 10,
      );
    };
    const touchMs =
      loose.length > 0 ? timeBefore(tickMs, cycleMs, (timeMs) => parts.some((part) => meets(part, timeMs))) : Infinity;
    return Math.min(touchMs, this.#nextShoveMs(motor, reach, cycleMs), this.#foresee(motor, reach, cycleMs));
  }

  /** When it next gets to the eyes of someone who stands in its way. */
  #nextShoveMs(motor: LiveObject, reach: number, cycleMs: number): number {
    const { scene, world, players, history, tickMs } = this.#room;
    const solids = withParts(motor).filter(({ kind }) => kind.solid);
    const near = [...players.values()].filter(
      ({ head, frame }) => vec3.distance(head.position, motor.position) < reach && !scene.isWithin(frame, motor),
    );
    if (!world.limits.wallChecks || near.length === 0) return Infinity;
    return timeBefore(tickMs, cycleMs, (timeMs, beforeMs) =>
      solids.some((solid) => {
        const before = newPlacement(history.poseAt(solid, beforeMs));
        const after = history.poseAt(solid, timeMs);
        return near.some(({ head }) => sweepsEyes(head.position, solid.collider, before, after));
      }),
    );
  }
}

function motorsIn(whole: LiveObject): LiveObject[] {
  return withParts(whole).filter(({ kind }) => kind.handle?.motor);
}

function travelOf({ kind }: LiveObject, timeMs: number): number {
  return motorTravel(kind.handle as Handle, timeMs);
}

/** How far from an object's present place any of it, or of its parts, can get. */
function reachOf({ kind, collider, scale, children }: LiveObject): number {
  const { guide, volume } = kind;
  let reach = (volume ?? collider).radius * scale;
  for (const part of children)
    reach = Math.max(reach, vec3.length(part.mount?.offset.position ?? ORIGIN) * scale + reachOf(part));
  if (!guide) return reach;
  const [low, high] = guide.range ?? [0, 0];
  return reach + (guide.turns ? 2 * vec3.length(guide.pivot) * scale : high - low);
}
