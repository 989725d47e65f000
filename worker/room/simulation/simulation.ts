import { quat, vec3 } from 'gl-matrix';
import { nearestOnCollider, rayToCollider } from '../../../shared/math/collider.ts';
import { directionToLocal, newPose, type Pose, pointToRoom } from '../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { halt } from '../../../shared/math/velocity.ts';
import { hasParent } from '../../../shared/scene/mounts.ts';
import { isWalledOff, OVERSHOOT } from '../../../shared/scene/sight.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import { TICK_S } from '../../physics/bodies.ts';
import { Engine } from '../../physics/engine.ts';
import type { Rapier } from '../../physics/rapier.ts';
import type { Touch } from '../../physics/touches.ts';
import type { Room } from '../core.ts';
import { announcePose, moveObject } from '../motion/move.ts';
import type { LiveObject } from '../state/live-object.ts';
import { isOnlySettling, mustStop, Unrest } from '../state/unrest.ts';
import { bodyOptions, isFree, isTooFarToSweep } from './body-options.ts';
import { Dormant } from './dormant.ts';
import { digOut, isLost, isOutOfBounds, returnToStart } from './recovery.ts';
import { updateRides } from './rides.ts';

const MAX_FAILURES = 3;
/** A body this near to something may be resting on it. */
const TOUCHING = 0.01;

const from = newVec3();
const to = newVec3();
const unused = newVec3();

/** Keeps a physics world in step with the room's objects, for as long as anything moves. */
export class Simulation {
  /** What the room has moved since the last tick, with where the coming one sweeps it from. */
  readonly sweptFrom = new Map<LiveObject, Pose>();
  readonly #room: Room;
  readonly #awake: Room['awake'];
  readonly #rapier: Rapier;
  readonly #down: Vec3;
  readonly #stale = new Set<LiveObject>();
  readonly #launched = new Set<LiveObject>();
  /** New bodies that may be inside held things, each with what it has come out of. */
  readonly #emerging = new Map<LiveObject, LiveObject | null>();
  /** Objects that may have been left out of the level. */
  readonly #abandoned = new Set<LiveObject>();
  /** How fast the holders of objects have been walking since the last tick. */
  readonly #travel = new Map<LiveObject, Vec3>();
  readonly #dormant = new Dormant();
  /** Loose bodies that a mechanic moves in place of the engine. */
  readonly #guided = new Set<LiveObject>();
  #riding: ReadonlyMap<LiveObject, LiveObject> = new Map();
  /** Objects that fell out of the world and have not been moved by anyone since. */
  readonly #returned = new WeakSet<LiveObject>();
  #engine: Engine<LiveObject> | null = null;
  #failures = 0;
  /** When a player or a rule last moved anything. */
  #inputMs = 0;

  constructor(room: Room, rapier: Rapier) {
    this.#room = room;
    this.#awake = room.awake;
    this.#rapier = rapier;
    this.#down = vec3.normalize(newVec3(), room.world.gravity) as Vec3;
  }

  get busy(): boolean {
    return this.#awake.size + this.#abandoned.size + this.#riding.size > 0;
  }

  /** Call when what moves the object has changed: its grip, mount or shape. */
  refresh(object: LiveObject): void {
    if (!isFree(object)) this.#awake.delete(object);
    if (this.#engine) this.#stale.add(object);
    for (const child of object.children) this.refresh(child);
  }

  /** Call before moving an object, so that it meets what is in its way. */
  willMove(object: LiveObject): void {
    const dynamic = isFree(object) || (isHeld(object) && object.kind.pullForce > 0);
    if (!dynamic && !this.sweptFrom.has(object)) this.sweptFrom.set(object, newPose(object));
  }

  /** Call after a move that passed through nothing on its way. */
  snapped(object: LiveObject): void {
    this.sweptFrom.delete(object);
    this.#travel.delete(object);
    this.refresh(object);
    for (const mechanic of this.#room.mechanics) mechanic.onJump?.(object);
    for (const child of object.children) this.snapped(child);
  }

  /** Call when the holder of an object has walked. */
  walked(object: LiveObject, step: ReadonlyVec3): void {
    const travel = this.#travel.get(object) ?? newVec3();
    this.#travel.set(object, vec3.scaleAndAdd(travel, travel, step, 1 / TICK_S) as Vec3);
  }

  /** Sets the object off with its own velocities, if it is one that falls. */
  loosen(object: LiveObject): void {
    this.refresh(object);
    this.#returned.delete(object);
    if (!isFree(object)) return halt(object);
    this.#inputMs = this.#room.tickMs;
    this.#awake.set(object, new Unrest(object, this.#inputMs, this.#inputMs, true));
  }

  /** Loosens an object that passes the held things that it starts inside, and `source`. */
  letOut(object: LiveObject, source: LiveObject | null): void {
    this.loosen(object);
    if (isFree(object)) this.#emerging.set(object, source);
  }

  /** Takes an awake body out of the engine, for a mechanic to move, or gives it back with the velocities that it has. */
  guide(object: LiveObject, guided: boolean): void {
    if (guided) this.#guided.add(object);
    else this.#guided.delete(object);
    this.refresh(object);
  }

  /** Moves a guided body by one tick. */
  moveGuided(object: LiveObject, pose: Pose): void {
    moveObject(this.#room, object, pose);
    this.#room.changes.motion(object);
    this.#follow(object, pose, true);
  }

  /** Call when a player has left an object somewhere. One that falls is checked when it comes to rest. */
  abandon(object: LiveObject): void {
    if (!object.kind.guide) this.#abandoned.add(object);
  }

  /** Wakes a body, with whatever velocities it has been given since the last tick. `stirred` is as in `Unrest`. */
  wake(object: LiveObject, stirred = false): void {
    if (!isFree(object)) return;
    if (!this.#awake.has(object)) this.#inputMs = this.#room.tickMs;
    this.#motionOf(object).stirred ||= stirred;
    if (this.#engine) this.#launched.add(object);
  }

  /**
   * Wakes what may be resting on an object or its parts. A freshly built engine knows of no contacts yet.
   * `store` is for a change that is stored at once, or a restart would leave those bodies asleep in mid-air.
   */
  disturbAround(object: LiveObject, store = false): void {
    const { scene, saver } = this.#room;
    for (const other of scene.shapes.near(object.position, object.collider.radius * object.scale + TOUCHING)) {
      if (other === object || !isFree(other)) continue;
      const reach = other.collider.radius * other.scale + TOUCHING;
      if (nearestOnCollider(object.collider, object, other.position, reach, to) === Infinity) continue;
      if (!this.#awake.has(other)) this.wake(other);
      if (!store) continue;
      other.displaced = true;
      saver.object(other);
    }
    for (const child of object.children) this.disturbAround(child, store);
  }

  remove(object: LiveObject): void {
    this.disturbAround(object, true);
    this.snapped(object);
  }

  /** The loose bodies that lie in or on an object. */
  ridersOf(object: LiveObject): LiveObject[] {
    return this.#withEngine([object], (engine) => engine.ridersOf(object)) ?? [];
  }

  /** `held` are the objects in hands, and `targets` are where physics grips pull theirs. */
  tick(held: ReadonlySet<LiveObject>, targets: ReadonlyMap<LiveObject, Pose>): Touch<LiveObject>[] {
    const { sweptFrom } = this;
    this.#returnAbandoned();
    for (const [object, start] of sweptFrom) if (isTooFarToSweep(start, object)) this.snapped(object);
    const moves = sweptFrom.size + held.size > 0;
    if (moves) this.#inputMs = this.#room.tickMs;
    if (!moves && this.#awake.size + this.#riding.size === 0 && !this.#engine?.carrying) return [];
    const touches = this.#withEngine(held, (engine) => this.#step(engine, held, targets));
    sweptFrom.clear();
    this.#travel.clear();
    const riding = this.#engine?.rides ?? new Map();
    updateRides(this.#room, this.#riding, riding);
    this.#riding = riding;
    return touches ?? [];
  }

  free(): void {
    try {
      this.#engine?.free();
    } catch {
      // An engine that has panicked cannot always be freed.
    }
    this.#engine = null;
    for (const kept of [this.#stale, this.#launched, this.#dormant, this.sweptFrom]) kept.clear();
  }

  /** Null if the engine failed. `movers` may be about to meet bodies that it has not been given. */
  #withEngine<Result>(movers: Iterable<LiveObject>, use: (engine: Engine<LiveObject>) => Result): Result | null {
    try {
      return use(this.#prepare(movers));
    } catch (error) {
      this.#room.journal.failure('physicsFailed', error);
      this.free();
      // If every new engine fails too, stopping what moves is better than never resting.
      if (++this.#failures >= MAX_FAILURES) this.#forceRest([...this.#awake.keys()]);
      return null;
    }
  }

  #prepare(movers: Iterable<LiveObject>): Engine<LiveObject> {
    const { scene } = this.#room;
    const fresh = !this.#engine || this.#engine.cluttered;
    const engine = this.#engine && !fresh ? this.#engine : this.#newEngine();
    for (const object of this.sweptFrom.keys()) if (engine.modeOf(object) === 'fixed') this.#stale.add(object);
    for (const object of [...this.#stale, ...this.#launched]) if (this.#dormant.remove(object)) this.#stale.add(object);
    const near: LiveObject[] = [];
    for (const objects of [this.#awake.keys(), this.sweptFrom.keys(), movers])
      for (const object of objects) this.#dormant.takeNear(object, near);
    for (const object of [...this.#stale, ...near]) {
      const options = bodyOptions(scene, object, this.#awake.get(object), this.sweptFrom.get(object));
      engine.put(object, this.#guided.has(object) ? null : options);
    }
    for (const [object, source] of this.#emerging) engine.letOut(object, source);
    if (fresh || near.length > 0) engine.settle();
    for (const object of this.#launched) if (this.#awake.has(object)) engine.launch(object);
    for (const done of [this.#stale, this.#launched, this.#emerging]) done.clear();
    return engine;
  }

  #newEngine(): Engine<LiveObject> {
    const { scene, world } = this.#room;
    this.#engine?.free();
    this.#dormant.clear();
    this.#engine = new Engine<LiveObject>(this.#rapier, {
      gravity: world.gravity,
      near: (point, radius) => scene.shapes.near(point, radius),
      reachesThroughWall(object, at, point): boolean {
        const grip = object.claim?.grips[0];
        if (!grip) return false;
        pointToRoom(from, at, directionToLocal(from, grip.offset, grip.offset.position), -1);
        return isWalledOff(scene, from, point, object, null);
      },
    });
    for (const object of scene.objects.values()) {
      const rests = isFree(object) && !this.#awake.has(object);
      if (!rests || !this.#dormant.keep(object, scene.objects.size)) this.#stale.add(object);
    }
    return this.#engine;
  }

  #step(
    engine: Engine<LiveObject>,
    held: ReadonlySet<LiveObject>,
    targets: ReadonlyMap<LiveObject, Pose>,
  ): Touch<LiveObject>[] {
    const { tickMs, connections } = this.#room;
    for (const [object, start] of this.sweptFrom) {
      const { guide } = object.kind;
      if (guide ? guide.turns : isHeld(object)) continue;
      // A drawer or a cart takes its load along. Only level travel counts, so that a piston can still launch a ball.
      const step = vec3.subtract(newVec3(), object.position, start.position) as Vec3;
      this.walked(object, vec3.scaleAndAdd(step, step, this.#down, -vec3.dot(step, this.#down)) as Vec3);
    }
    const reports: [LiveObject, Pose, boolean][] = [];
    const touches = engine.tick(
      { moved: this.sweptFrom.keys(), held, targets, travel: this.#travel },
      (object, pose, awake) => reports.push([object, pose, awake]),
    );
    for (const [object, pose, awake] of reports) this.#take(object, pose, awake);
    const isMover = (object: LiveObject): boolean => held.has(object) || this.sweptFrom.has(object);
    for (const { item, other } of touches) {
      if (isMover(item) || isMover(other)) for (const object of [item, other]) this.#awake.get(object)?.pushed(tickMs);
    }
    for (const rider of engine.rides.keys()) this.#awake.get(rider)?.pushed(tickMs);
    for (const [object, motion] of this.#engine ? this.#awake : []) {
      if (motion.hasFlownTooLong(tickMs)) engine.damp(object);
      motion.flying &&= !engine.isDamped(object);
      engine.brake(object, motion.needsBraking(tickMs));
    }
    if (this.#awake.size > 0 && mustStop(this.#awake.values(), tickMs, this.#inputMs, connections.size > 0))
      this.#forceRest([...this.#awake.keys()]);
    this.#failures = 0;
    return touches;
  }

  #take(object: LiveObject, pose: Pose, awake: boolean): void {
    const room = this.#room;
    if (this.#tunnels(object, pose)) return;
    if (room.changes.isMoving(object) || !isOnlySettling(object, pose)) {
      moveObject(room, object, pose);
      room.changes.motion(object);
    }
    if (isFree(object)) this.#follow(object, pose, awake);
  }

  /** Sees to what follows from a loose body's move: it may have left the world, or come to rest. */
  #follow(object: LiveObject, pose: Pose, awake: boolean): void {
    const room = this.#room;
    const motion = this.#motionOf(object);
    // Something light and damped would take minutes to sink as far as the bounds.
    if (isOutOfBounds(room.world, pose.position) || (motion.isOverdue(room.tickMs) && isLost(room.scene, object))) {
      this.#bringBack(object);
    } else if (awake) {
      motion.note(
        pose,
        object.angular,
        vec3.scale(from, this.#down, Math.sign(object.kind.body?.gravityScale ?? 1)) as Vec3,
        room.tickMs,
      );
    } else if (!digOut(room, object)) {
      this.#returned.delete(object);
      this.#rest(object);
    }
  }

  /** A hand can squeeze a body through a wall, whatever the engine's own sweep does. Such a step is taken back. */
  #tunnels(object: LiveObject, pose: Pose): boolean {
    const squares = vec3.squaredLength(object.linear) + vec3.squaredLength(object.angular);
    const sane = Number.isFinite(squares + vec3.squaredLength(pose.position) + quat.squaredLength(pose.rotation));
    pointToRoom(from, object, object.collider.core, object.scale);
    pointToRoom(to, pose, object.collider.core, object.scale);
    const length = vec3.distance(from, to);
    vec3.scale(to, vec3.subtract(to, to, from), 1 / length);
    // A solid that moved may have come to the body, and not the body to it.
    const crosses = (solid: LiveObject): boolean => {
      const hit = rayToCollider(solid.collider, solid, from, to, length + OVERSHOOT, unused);
      return hit > 0 && hit < Infinity && !this.sweptFrom.has(solid);
    };
    if (sane && !(length > 0 && this.#room.scene.solids.along(from, to, length).some(crosses))) return false;
    halt(object);
    this.refresh(object);
    return true;
  }

  #motionOf(object: LiveObject): Unrest {
    const motion = this.#awake.get(object) ?? new Unrest(object, this.#room.tickMs, this.#inputMs, false);
    this.#awake.set(object, motion);
    return motion;
  }

  #rest(object: LiveObject): void {
    const room = this.#room;
    const motion = this.#awake.get(object);
    if (motion?.stirred || room.changes.isMoving(object)) this.#tellRest(object);
    if (motion?.flying) this.#engine?.damp(object);
    this.#engine?.brake(object, false);
    this.#awake.delete(object);
    halt(object);
    if (room.changes.isMoving(object)) {
      announcePose(room, object);
      this.abandon(object);
    } else {
      room.saver.poseChanged(object);
    }
  }

  /** An object that is lost has not stopped yet, since it is about to be brought back. */
  #tellRest(object: LiveObject): void {
    const { rules, scene, saver } = this.#room;
    if (!rules.has('onRest') || isLost(scene, object)) return;
    // Stored with whatever the rule makes of it, or a restart could roll a die that has been counted.
    saver.object(object);
    rules.notify('onRest', { object: object.view });
  }

  /** Only a new engine can start a body asleep. */
  #forceRest(objects: readonly LiveObject[]): void {
    for (const object of objects) {
      digOut(this.#room, object);
      this.#rest(object);
    }
    this.free();
  }

  #bringBack(object: LiveObject): void {
    // What floats inside it is left behind, and may be as lost.
    const near = this.#room.scene.shapes.near(object.position, object.collider.radius * object.scale);
    for (const other of near) if (other !== object && isFree(other)) this.abandon(other);
    returnToStart(this.#room, object);
    if (!isFree(object)) return;
    // With nothing under its starting place it would fall for ever, so the second time it stays.
    if (this.#returned.has(object)) this.#forceRest([object]);
    else this.wake(object, true);
    this.#returned.add(object);
  }

  #returnAbandoned(): void {
    for (const object of this.#abandoned) {
      if (this.#awake.has(object)) continue;
      this.#abandoned.delete(object);
      const left = !object.destroyed && !isHeld(object) && !hasParent(object.mount);
      if (left && isLost(this.#room.scene, object)) this.#bringBack(object);
    }
  }
}
