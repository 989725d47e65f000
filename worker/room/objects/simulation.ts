import { nearestOnCollider } from '../../../shared/math/collider.ts';
import { newPose, type Pose, pointToRoom } from '../../../shared/math/pose.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import { firstSolid, NOBODY, newBlock } from '../../../shared/scene/sight.ts';
import { Engine } from '../../physics/engine.ts';
import type { Rapier } from '../../physics/rapier.ts';
import type { Touch } from '../../physics/touches.ts';
import type { LiveObject, Room } from '../state.ts';
import { Dormant } from './dormant.ts';
import { bodyOptions, isFree, isOnlySettling, isTrembling, type Motion, newMotion, notePose } from './motion.ts';
import { attach, canMount } from './mounting.ts';
import { announcePose, halt, moveObject } from './placing.ts';

const GHOST_MS = 200;
/** A weightless body may never meet anything, and must still be damped. */
const MAX_FLIGHT_MS = 5000;
const MAX_FAILURES = 3;

const from = newVec3();
const to = newVec3();
const block = newBlock();

/** Keeps a physics world in step with the room's objects, for as long as anything moves. */
export class Simulation {
  /** Loose bodies that have not come to rest. */
  readonly awake = new Map<LiveObject, Motion>();
  readonly #room: Room;
  readonly #rapier: Rapier;
  readonly #stale = new Set<LiveObject>();
  readonly #launched = new Set<LiveObject>();
  readonly #dormant = new Dormant();
  /** Objects that fell out of the world and have not been moved by anyone since. */
  readonly #returned = new WeakSet<LiveObject>();
  #engine: Engine<LiveObject> | null = null;
  #failures = 0;

  constructor(room: Room, rapier: Rapier) {
    this.#room = room;
    this.#rapier = rapier;
  }

  /** Call when what moves the object has changed: its grip, mount or shape, or after a jump. */
  refresh(object: LiveObject): void {
    if (!isFree(object)) this.awake.delete(object);
    if (this.#engine) this.#stale.add(object);
    for (const child of object.children) this.refresh(child);
  }

  /** Sets the object off with its own velocities, if it is one that falls. */
  loosen(object: LiveObject, ghost = false): void {
    this.refresh(object);
    this.#returned.delete(object);
    if (!isFree(object)) return halt(object);
    const motion = this.#wake(object);
    motion.flying = true;
    if (ghost) motion.ghostUntilMs = this.#room.nowMs + GHOST_MS;
  }

  /** Wakes a body, with whatever velocities it has been given since the last tick. */
  wake(object: LiveObject): void {
    if (!isFree(object)) return;
    this.#wake(object);
    if (this.#engine) this.#launched.add(object);
  }

  /**
   * Wakes what may be resting on an object or its parts. A freshly built engine knows of no contacts yet.
   * `store` is for a change that is stored at once, or a restart would leave those bodies asleep in mid-air.
   */
  disturbAround(object: LiveObject, store = false): void {
    const { scene, saver } = this.#room;
    for (const other of scene.objects.values()) {
      if (other === object || !isFree(other)) continue;
      const reach = other.collider.radius * other.scale + 0.01;
      if (nearestOnCollider(object.collider, object, other.position, reach, to) === Infinity) continue;
      if (!this.awake.has(other)) this.wake(other);
      if (!store) continue;
      other.displaced = true;
      saver.object(other);
    }
    for (const child of object.children) this.disturbAround(child, store);
  }

  remove(object: LiveObject): void {
    this.disturbAround(object, true);
    this.awake.delete(object);
    if (this.#engine) this.#stale.add(object);
  }

  /** `targets` are where physics grips pull their objects. */
  tick(targets: ReadonlyMap<LiveObject, Pose>): Touch<LiveObject>[] {
    const { moved } = this.#room.rewind;
    if (this.awake.size + targets.size + moved.size === 0 && !this.#engine?.carrying) return [];
    try {
      const engine = this.#prepare(targets.keys());
      const reports: [LiveObject, Pose, boolean][] = [];
      const touches = engine.tick(moved, targets, (object, pose, awake) =>
        reports.push([object, newPose(pose), awake]),
      );
      for (const report of reports) this.#take(...report);
      for (const [object, motion] of this.awake) motion.flying &&= !this.#engine?.isDamped(object);
      this.#stopTrembling();
      this.#failures = 0;
      return touches;
    } catch (error) {
      this.#room.journal.failure('physicsFailed', error);
      this.free();
      // If every new engine fails too, stopping what moves is better than never resting.
      if (++this.#failures >= MAX_FAILURES) for (const object of [...this.awake.keys()]) this.#rest(object);
      return [];
    }
  }

  free(): void {
    try {
      this.#engine?.free();
    } catch {
      // An engine that has panicked cannot always be freed.
    }
    this.#engine = null;
    this.#stale.clear();
    this.#launched.clear();
    this.#dormant.clear();
  }

  #prepare(driven: Iterable<LiveObject>): Engine<LiveObject> {
    const { scene, world, rewind, nowMs } = this.#room;
    if (this.#engine?.cluttered) this.free();
    const fresh = !this.#engine;
    if (!this.#engine) {
      this.#engine = new Engine(this.#rapier, world.gravity);
      for (const object of scene.objects.values()) {
        const rests = isFree(object) && !this.awake.has(object);
        if (!rests || !this.#dormant.keep(object, scene.objects.size)) this.#stale.add(object);
      }
    }
    const engine = this.#engine;
    for (const [object, motion] of this.awake) {
      if (motion.ghostUntilMs === 0 || motion.ghostUntilMs > nowMs) continue;
      motion.ghostUntilMs = 0;
      this.#stale.add(object);
    }
    for (const object of rewind.moved) if (engine.modeOf(object) === 'fixed') this.#stale.add(object);
    for (const object of [...this.#stale, ...this.#launched]) if (this.#dormant.remove(object)) this.#stale.add(object);
    const near: LiveObject[] = [];
    for (const object of [...this.awake.keys(), ...rewind.moved, ...driven]) this.#dormant.takeNear(object, near);
    for (const object of [...this.#stale, ...near])
      engine.put(object, bodyOptions(this.#room, object, this.awake.get(object)));
    if (fresh || near.length > 0) engine.settle();
    for (const object of this.#launched) if (this.awake.has(object)) engine.launch(object);
    this.#stale.clear();
    this.#launched.clear();
    return engine;
  }

  #take(object: LiveObject, pose: Pose, awake: boolean): void {
    const room = this.#room;
    if (this.#tunnels(object, pose)) return;
    if (room.changes.isMoving(object) || !isOnlySettling(object, pose)) {
      moveObject(room, object, pose);
      room.changes.motion(object);
    }
    if (!isFree(object)) return;
    const motion = this.awake.get(object) ?? this.#wake(object);
    const { min, max } = room.world.bounds;
    if (pose.position.some((value, axis) => value < (min[axis] as number) || value > (max[axis] as number))) {
      this.#bringBack(object);
    } else if (!awake) {
      this.#returned.delete(object);
      this.#rest(object);
    } else {
      notePose(motion, pose, room.tickMs);
      if (motion.flying && room.tickMs - motion.wokeMs > MAX_FLIGHT_MS) this.#land(object);
    }
  }

  /** A hand can squeeze a body through a wall, whatever the engine's own sweep does. Such a step is taken back. */
  #tunnels(object: LiveObject, pose: Pose): boolean {
    const sane = [pose.position, pose.rotation, object.linear, object.angular].every((part) =>
      part.every(Number.isFinite),
    );
    pointToRoom(from, object, object.collider.core, object.scale);
    pointToRoom(to, pose, object.collider.core, object.scale);
    const wall = sane ? firstSolid(this.#room.scene, from, to, NOBODY, null, block) : null;
    // A solid that moved may have come to the body, and not the body to it.
    if (sane && (!wall || block.distance === 0 || this.#room.rewind.moved.has(wall))) return false;
    halt(object);
    this.refresh(object);
    return true;
  }

  #wake(object: LiveObject): Motion {
    const motion = newMotion(object, this.#room.tickMs, this.awake.get(object));
    this.awake.set(object, motion);
    return motion;
  }

  #land(object: LiveObject): void {
    const motion = this.awake.get(object);
    if (!motion?.flying) return;
    motion.flying = false;
    this.#engine?.damp(object);
  }

  #rest(object: LiveObject): void {
    this.#land(object);
    this.awake.delete(object);
    halt(object);
    if (this.#room.changes.isMoving(object)) announcePose(this.#room, object);
    else this.#room.saver.poseChanged(object);
  }

  /** Only a new engine can start a body asleep. */
  #forceRest(objects: readonly LiveObject[]): void {
    for (const object of objects) this.#rest(object);
    this.free();
  }

  /** All at once, since any that was left awake would wake the rest of its heap again. */
  #stopTrembling(): void {
    for (const motion of this.awake.values()) if (!isTrembling(motion, this.#room.tickMs)) return;
    if (this.awake.size > 0) this.#forceRest([...this.awake.keys()]);
  }

  #bringBack(object: LiveObject): void {
    halt(object);
    moveObject(this.#room, object, object.start, true);
    announcePose(this.#room, object, true);
    const { mount } = object.start;
    if (canMount(this.#room, object, mount)) return attach(this.#room, object, mount);
    // With nothing under its starting place it would fall for ever, so the second time it stays.
    if (this.#returned.has(object)) this.#forceRest([object]);
    this.#returned.add(object);
  }
}
