import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Joint } from '../../../shared/api/joints.ts';
import { nearestOnCollider, rayToCollider } from '../../../shared/math/collider.ts';
import { type MutablePose, newPose, type Pose, pointToRoom, poseToLocal } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { SLOP } from '../../../shared/math/time-of-impact.ts';
import { newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { halt } from '../../../shared/math/velocity.ts';
import { byShape, type Measure } from '../../../shared/scene/scene.ts';
import { isParked } from '../../../shared/scene/shares.ts';
import { OVERSHOOT } from '../../../shared/scene/sight.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { Engine } from '../../physics/engine.ts';
import type { Pull } from '../../physics/pulls.ts';
import type { Rapier } from '../../physics/rapier.ts';
import type { Touch } from '../../physics/touches.ts';
import { hasJoints } from '../motion/assemblies.ts';
import { isDynamic, isFree } from '../motion/carriers.ts';
import { isAtLoose, isClockwork } from '../motion/clockwork.ts';
import { modeBetween } from '../motion/move.ts';
import { type Moves, speedScaleOf } from '../motion/moves.ts';
import type { Physics } from '../motion/ports.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';
import { isOnlySettling } from '../state/unrest.ts';
import { EngineSync } from './engine-sync.ts';
import { stops } from './recovery.ts';
import { Resting, type RestingParts } from './resting.ts';

type Parts = RestingParts & Pick<RoomState, 'journal'> & { readonly moves: Moves };

const MAX_FAILURES = 3;
/** A body this near to something may be resting on it. */
const NEARBY = 10 * SLOP;

const from = newVec3();
const to = newVec3();
const unused = newVec3();
const local = newPose();

/** Solids, and boxes that stay where they are put. */
const byBarrier: Measure = (kind) =>
  kind.solid || (!kind.falls && kind.portable && kind.collider.parts) ? byShape(kind) : null;

/** Runs the physics for as long as anything moves, and takes its results into the room. */
export class Simulation implements Physics {
  /** Bodies that a restart left on or over a carrier. They take up its speed, which is known once it moves. */
  readonly resumed = new Map<LiveObject, LiveObject>();
  /** The joints that the last tick broke. */
  readonly broken: Joint[] = [];
  readonly #room: Parts;
  readonly #sync: EngineSync;
  readonly #resting: Resting;
  /** How fast the holders of objects have been walking since the last tick. */
  readonly #travel = new Map<LiveObject, Vec3>();
  /** Each rider, with its carrier. */
  #rides: ReadonlyMap<LiveObject, LiveObject> = new Map();
  #failures = 0;

  constructor(room: Parts, rapier: Rapier) {
    this.#room = room;
    this.#sync = new EngineSync(room, rapier);
    this.#resting = new Resting(room, this.#sync);
  }

  get busy(): boolean {
    return this.#room.awake.size + this.#resting.abandoned.size + this.#rides.size > 0;
  }

  refresh(object: LiveObject): void {
    if (!isFree(object)) this.#room.awake.delete(object);
    if (this.#sync.engine) this.#sync.stale.add(object);
    this.#room.undo.afterFailure(() => this.#sync.putBack(object));
    for (const child of object.children) this.refresh(child);
  }

  /** Call when the holder of an object has walked. */
  walked(object: LiveObject, step: ReadonlyVec3): void {
    this.#room.undo.keepEntry(this.#travel, object);
    this.#travel.set(
      object,
      vec3.scaleAndAdd(newVec3(), this.#travel.get(object) ?? ORIGIN, step, 1000 / TICK_MS) as Vec3,
    );
  }

  /** Sets the object off with its own velocities, if it is one that falls. */
  loosen(object: LiveObject): void {
    this.refresh(object);
    if (isFree(object)) this.#resting.launch(object);
    else halt(object);
  }

  /** Sets one of the world's objects off as the world has it start, if that is with a velocity. */
  setOff(object: LiveObject): void {
    const { linear, angular } = this.#room.world.objects[object.index] ?? {};
    if (!(linear || angular) || !isFree(object)) return;
    vec3.copy(object.linear, newVec3(linear));
    vec3.copy(object.angular, newVec3(angular));
    this.loosen(object);
  }

  letOut(object: LiveObject, source: LiveObject | null): void {
    this.loosen(object);
    this.#room.undo.keepEntry(this.#sync.emerging, object);
    if (isFree(object)) this.#sync.emerging.set(object, source);
  }

  /** Takes an awake body out of the engine, for a mechanic to move, or gives it back with the velocities that it has. */
  lend(object: LiveObject, lent: boolean): void {
    if (lent) this.#sync.lent.add(object);
    else this.#sync.lent.delete(object);
    this.refresh(object);
  }

  /** Moves a lent body by one tick. */
  moveLent(object: LiveObject, pose: Pose): void {
    this.#room.motion.move(object, pose, 'sweep');
    this.#room.changes.motion(object);
    this.#resting.moved(object, pose, true);
  }

  abandon(object: LiveObject): void {
    if (!object.kind.guide) this.#resting.abandoned.add(object);
  }

  /** `stirred` is as in `Unrest`. */
  wake(object: LiveObject, stirred = false): void {
    if (!isFree(object)) return;
    this.#room.undo.keep(this.#resting);
    if (!this.#room.awake.has(object)) this.#resting.inputMs = this.#room.tickMs;
    if (stirred) this.#resting.stir(object);
    else this.#resting.unrestOf(object);
    if (this.#sync.engine) this.#sync.launched.add(object);
  }

  /** For a body that a motor drives. It is not braked while it is awake, and `afresh` counts as a new push. */
  keepGoing(object: LiveObject, afresh: boolean): void {
    const { awake, tickMs, undo } = this.#room;
    if (afresh && isFree(object)) {
      if (!awake.has(object)) this.wake(object);
      undo.keep(this.#resting);
      this.#resting.inputMs = tickMs;
    }
    undo.keep(awake.get(object));
    awake.get(object)?.pushed(tickMs);
  }

  /** A freshly built engine knows of no contacts yet, so it cannot do this itself. */
  disturbAround(object: LiveObject, store = false): void {
    const { scene, saver, awake } = this.#room;
    for (const other of scene.shapes.near(object.position, object.collider.radius * object.scale + NEARBY)) {
      if (other === object || !isFree(other)) continue;
      const reach = other.collider.radius * other.scale + NEARBY;
      if (nearestOnCollider(object.collider, object, other.position, reach, to) === Infinity) continue;
      if (!awake.has(other)) this.wake(other);
      if (!store) continue;
      this.#room.undo.keep(other);
      other.displaced = true;
      saver.object(other);
    }
    for (const child of object.children) this.disturbAround(child, store);
  }

  ridersOf(object: LiveObject): LiveObject[] {
    return this.#withEngine([object], (engine) => engine.ridersOf(object)) ?? [];
  }

  /** `held` are the objects in hands. `targets` are where physics grips take theirs, and `pulls` are the limited grips. */
  tick(
    held: ReadonlySet<LiveObject>,
    targets: ReadonlyMap<LiveObject, Pose>,
    pulls: ReadonlyMap<Pull, LiveObject>,
  ): Touch<LiveObject>[] {
    const { scene, awake, tickMs } = this.#room;
    this.#resting.returnAbandoned();
    this.#resume();
    const swept = this.#takeSweeps();
    const isPushed = swept.size + held.size > 0;
    // Clockwork never stops, and nor does the tremor of an idle hand. They must not put off the rest of bodies far away.
    const isInput = (object: LiveObject): boolean =>
      !(isClockwork(scene, object) || isParked(scene.rootOf(object).claim)) || isAtLoose(scene, object);
    if (held.size > 0 || [...swept].some(isInput)) this.#resting.inputMs = tickMs;
    if (!isPushed && awake.size + this.#rides.size === 0 && !this.#sync.engine?.carrying) return [];
    const touches = this.#withEngine([...swept, ...held], (engine) => this.#step(engine, swept, held, targets, pulls));
    this.#travel.clear();
    this.#updateRides(this.#sync.engine?.rides ?? new Map());
    return touches ?? [];
  }

  free(): void {
    this.#sync.free();
  }

  /** Null if the engine failed. */
  #withEngine<Result>(movers: readonly LiveObject[], use: (engine: Engine<LiveObject>) => Result): Result | null {
    try {
      return use(this.#sync.prepare(movers));
    } catch (error) {
      this.#room.journal.failure('physicsFailed', error);
      this.free();
      // If every new engine fails too, stopping what moves is better than never resting.
      if (++this.#failures >= MAX_FAILURES) this.#resting.stop([...this.#room.awake.keys()]);
      return null;
    }
  }

  #resume(): void {
    for (const [body, carrier] of this.resumed) {
      const start = this.#room.moves.sweptFrom(carrier);
      if (!start || !isFree(body)) continue;
      poseToLocal(local, start, body);
      vec3.scale(
        body.linear,
        vec3.subtract(to, pointToRoom(to, carrier, local.position), body.position),
        1000 / TICK_MS,
      );
      this.wake(body);
    }
    this.resumed.clear();
  }

  /** What the room has moved, and the engine has to sweep. */
  #takeSweeps(): Set<LiveObject> {
    const { scene, world, moves, motion } = this.#room;
    const isRoomMoved = (object: LiveObject): boolean => !isDynamic(scene.rootOf(object));
    // Many steps in one tick can add up to a jump, which bats nothing away.
    for (const [object, { from: start }] of [...moves.objects])
      if (modeBetween(start, object) === 'teleport' && moves.sweptFrom(object) && isRoomMoved(object))
        motion.move(object, object, 'teleport');
    const swept = new Set<LiveObject>();
    for (const [object, move] of moves.objects) {
      if (move.teleported) this.#travel.delete(object);
      if (!move.swept || !isRoomMoved(object)) continue;
      swept.add(object);
      if (object.kind.guide ? object.kind.guide.turns : isHeld(object)) continue;
      // A drawer or a cart takes its load along. Only level travel counts, so that a piston can still launch a ball.
      vec3.subtract(to, object.position, move.from.position);
      vec3.normalize(from, world.gravity);
      this.walked(object, vec3.scaleAndAdd(to, to, from, -vec3.dot(to, from)) as Vec3);
    }
    return swept;
  }

  #step(
    engine: Engine<LiveObject>,
    moved: ReadonlySet<LiveObject>,
    held: ReadonlySet<LiveObject>,
    targets: ReadonlyMap<LiveObject, Pose>,
    pulls: ReadonlyMap<Pull, LiveObject>,
  ): Touch<LiveObject>[] {
    const { tickMs, awake, changes, motion, moves } = this.#room;
    const reports: [LiveObject, Pose, boolean][] = [];
    const scaleOf = (object: LiveObject): number | undefined => speedScaleOf(moves.objects.get(object));
    const touches = engine.tick(
      { moved, held, targets, pulls, travel: this.#travel, speedScaleOf: scaleOf },
      (...report) => reports.push(report),
    );
    for (const [object, pose, isAwake] of reports) {
      // One that has just been brought back with its assembly is no longer where the engine has it.
      if (this.#sync.stale.has(object) && hasJoints(object)) continue;
      if (this.#tunnels(object, pose)) continue;
      if (changes.isMoving(object) || !isOnlySettling(object, pose)) {
        motion.move(object, pose, 'sweep');
        changes.motion(object);
      }
      if (isFree(object)) this.#resting.moved(object, pose, isAwake);
    }
    const isMover = (object: LiveObject): boolean => held.has(object) || moved.has(object);
    for (const { item, other } of touches) {
      if (isMover(item) || isMover(other)) for (const object of [item, other]) awake.get(object)?.pushed(tickMs);
    }
    for (const body of [...engine.rides.keys(), ...engine.jointedTo(isMover)]) awake.get(body)?.pushed(tickMs);
    this.broken.push(...engine.broken);
    this.#resting.brake();
    this.#failures = 0;
    return touches;
  }

  /** A hand can squeeze a body through a wall, whatever the engine's own sweep does. Such a step is taken back. */
  #tunnels(object: LiveObject, pose: Pose): boolean {
    const { scene, moves } = this.#room;
    const squares = vec3.squaredLength(object.linear) + vec3.squaredLength(object.angular);
    const sane = Number.isFinite(squares + vec3.squaredLength(pose.position) + quat.squaredLength(pose.rotation));
    pointToRoom(from, object, object.collider.core, object.scale);
    pointToRoom(to, pose, object.collider.core, object.scale);
    const length = vec3.distance(from, to);
    vec3.scale(to, vec3.subtract(to, to, from), 1 / length);
    // A solid that moved may have come to the body, and not the body to it.
    const crosses = (solid: LiveObject): boolean => {
      const hit = rayToCollider(solid.collider, solid, from, to, length + OVERSHOOT, unused);
      const stands = solid.kind.solid || (!solid.claim && !solid.mount);
      return stands && hit > 0 && hit < Infinity && !moves.sweptFrom(solid) && stops(scene, solid, object);
    };
    if (sane && !(length > 0 && scene.indexOf(byBarrier).along(from, to, length).some(crosses))) return false;
    halt(object);
    this.refresh(object);
    return true;
  }

  /** Clients draw a rider from where they draw its carrier. */
  #updateRides(rides: ReadonlyMap<LiveObject, LiveObject>): void {
    const { changes, saver } = this.#room;
    for (const rider of this.#rides.keys()) {
      if (rides.has(rider)) continue;
      rider.ride = null;
      if (!rider.destroyed) changes.object(rider, 'ride');
    }
    for (const [rider, carrier] of rides) {
      if (rider.ride?.carrier !== carrier.index) {
        rider.ride = { carrier: carrier.index, offset: newPose() };
        changes.object(rider, 'ride');
        saver.boarded(carrier);
      }
      poseToLocal(rider.ride.offset as MutablePose, carrier, rider);
    }
    this.#rides = rides;
  }
}
