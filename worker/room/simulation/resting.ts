import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Pose } from '../../../shared/math/pose.ts';
import { newVec3, ORIGIN, type Vec3 } from '../../../shared/math/vectors.ts';
import { halt } from '../../../shared/math/velocity.ts';
import { hasParent } from '../../../shared/scene/mounts.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import { assemblyOf, hasJoints } from '../motion/assemblies.ts';
import { isDynamic, isFree } from '../motion/carriers.ts';
import type { PoseHistory } from '../motion/history.ts';
import type { MountParts, Mounts } from '../objects/mounting.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';
import { UndoSet } from '../state/undo.ts';
import { mustStop, Unrest } from '../state/unrest.ts';
import { isOutOfBounds } from './bounds.ts';
import type { EngineSync } from './engine-sync.ts';
import { isLost, wayOut } from './recovery.ts';

export type RestingParts = Omit<MountParts, 'simulation'> &
  Pick<RoomState, 'world' | 'awake' | 'hasCompany' | 'tickMs'> & {
    readonly history: PoseHistory;
    readonly mounts: Mounts;
  };

const down = newVec3();

/** Sees every loose body to its rest, in the level, so that the room can sleep. */
export class Resting {
  /** When a player or a rule last moved anything. */
  inputMs = 0;
  /** Objects that may have been left out of the level. */
  readonly abandoned: Set<LiveObject>;
  readonly #room: RestingParts;
  readonly #sync: EngineSync;
  /** Objects that fell out of the world and have not been moved by anyone since. */
  readonly #returned = new WeakSet<LiveObject>();
  /** Jointed bodies that have been dug out since then. Their joints may well pull them in again. */
  readonly #dug = new WeakSet<LiveObject>();
  /** The input that each body was last woken after. */
  readonly #wokenAfterMs = new WeakMap<LiveObject, number>();

  constructor(room: RestingParts, sync: EngineSync) {
    this.#room = room;
    this.#sync = sync;
    this.abandoned = new UndoSet(room.undo);
  }

  /** For a body that a player or a rule sets off. */
  launch(object: LiveObject): void {
    const { awake, tickMs } = this.#room;
    this.#room.undo.keep(this);
    this.inputMs = tickMs;
    this.#returned.delete(object);
    this.#dug.delete(object);
    awake.set(object, new Unrest(object, tickMs, tickMs, 'launched'));
    this.stir(object);
  }

  /** Has `onRest` run when an awake body stops, even if it does not move or the room restarts first. */
  stir(object: LiveObject): void {
    this.unrestOf(object).stirred = true;
    if (this.#room.rules.has('onRest')) this.#room.saver.restChanged(object);
  }

  /** Wakes a body that was at rest. */
  unrestOf(object: LiveObject): Unrest {
    const { awake, tickMs } = this.#room;
    let unrest = awake.get(object);
    if (!unrest) {
      const isFirst = this.#wokenAfterMs.get(object) !== this.inputMs;
      this.#wokenAfterMs.set(object, this.inputMs);
      unrest = new Unrest(object, tickMs, this.inputMs, isFirst ? 'reached' : 'jostled');
      awake.set(object, unrest);
    }
    return unrest;
  }

  /** Sees to what follows from a loose body's move: it may have left the world, or come to rest. */
  moved(object: LiveObject, pose: Pose, awake: boolean): void {
    const { scene, world, tickMs } = this.#room;
    const unrest = this.unrestOf(object);
    // Something light and damped would take minutes to sink as far as the bounds.
    if (isOutOfBounds(world, pose.position) || (unrest.isOverdue(tickMs) && isLost(scene, object))) {
      this.#bringBack(object);
    } else if (awake) {
      vec3.normalize(down, vec3.scale(down, world.gravity, object.kind.body?.gravityScale ?? 1));
      // Joints can lift a body again, so its fall is no sign of an end.
      unrest.note(pose, object.angular, hasJoints(object) ? ORIGIN : down, tickMs);
    } else if (!this.#digOut(object)) {
      if (!isLost(scene, object)) this.#returned.delete(object);
      this.#rest(object);
    }
  }

  /** Call after each step. Brakes what is going nowhere, and stops it if that has not been enough. */
  brake(): void {
    const { awake, tickMs, hasCompany } = this.#room;
    const { engine } = this.#sync;
    for (const [object, unrest] of engine ? awake : []) {
      if (unrest.hasFlownTooLong(tickMs)) engine?.damp(object);
      unrest.flying &&= !engine?.isDamped(object);
      engine?.brake(object, unrest.needsBraking(tickMs));
    }
    if (awake.size > 0 && mustStop(awake.values(), tickMs, this.inputMs, hasCompany)) this.stop([...awake.keys()]);
  }

  /** Only a new engine can start a body asleep. */
  stop(objects: readonly LiveObject[]): void {
    for (const object of objects) {
      // That wakes its neighbours, and with joints they would keep one another going.
      if (!hasJoints(object)) this.#digOut(object);
      this.#rest(object);
    }
    this.#sync.free();
  }

  /** One that falls is checked once it has come to rest. */
  returnAbandoned(): void {
    const { scene, awake } = this.#room;
    for (const object of this.abandoned) {
      if (awake.has(object)) continue;
      this.abandoned.delete(object);
      const left = !object.destroyed && !isHeld(object) && !hasParent(object.mount);
      if (left && isLost(scene, object)) this.#bringBack(object);
    }
  }

  #rest(object: LiveObject): void {
    const { scene, awake, changes, motion, saver, rules } = this.#room;
    const unrest = awake.get(object);
    const hasMoved = changes.isMoving(object);
    // An object that is lost has not stopped yet, since it is about to be brought back.
    if ((unrest?.stirred || hasMoved) && rules.has('onRest') && !isLost(scene, object)) {
      // Stored with whatever the rule makes of it, or a restart could roll a die that has been counted.
      saver.object(object);
      // Its own row then has no pose, and does not overrule the checkpoint.
      if (!hasMoved && !object.displaced) saver.restChanged(object);
      rules.notify('onRest', { object: object.view });
    }
    if (unrest?.flying) this.#sync.engine?.damp(object);
    this.#sync.engine?.brake(object, false);
    awake.delete(object);
    halt(object);
    object.sentBy = null;
    if (!hasMoved) return saver.poseChanged(object);
    motion.announce(object);
    this.abandoned.add(object);
  }

  /** Moves a body aside if it has ended up inside a solid, as under a gate that shut at once. Returns whether it did. */
  #digOut(object: LiveObject): boolean {
    const way = wayOut(this.#room.scene, object);
    if (!way || this.#dug.has(object)) return false;
    if (hasJoints(object)) this.#dug.add(object);
    const position = vec3.add(way, way, object.position) as Vec3;
    this.#room.motion.put(object, { position, rotation: object.rotation }, 'everything');
    return true;
  }

  /** Puts an object and its assembly back where they started, each in its socket if it had one and that is free. */
  #bringBack(object: LiveObject): void {
    const { scene, awake, ledger, motion, history, mounts, tickMs } = this.#room;
    const members = isFree(object) ? [...assemblyOf(scene, object, isDynamic).members] : [object];
    for (const member of members) {
      const { position, rotation, mount } = member.start;
      // What floats inside it is left behind, and may be as lost.
      for (const other of scene.shapes.near(member.position, member.collider.radius * member.scale))
        if (other !== member && isFree(other)) this.abandoned.add(other);
      ledger.release(member, 'Cancelled');
      motion.put(member, { position, rotation }, isFree(member) ? 'everything' : 'nothing');
      history.renew(member);
      if (mounts.isOpen(member, mount)) mounts.attach(member, mount);
    }
    const loose = members.filter(isFree);
    if (loose.some((member) => !awake.has(member))) this.inputMs = tickMs;
    // With nothing under its starting place it would fall for ever, so the second time it stays.
    if (loose.length > 0 && this.#returned.has(object)) this.stop(loose);
    else for (const member of loose) this.unrestOf(member).stirred = true;
    for (const member of loose) this.#returned.add(member);
  }
}
