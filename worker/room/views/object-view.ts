import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type CancelReason, cancelledAs } from '../../../shared/api/reasons.ts';
import type { DataOptions, MoveOptions, ServerObject } from '../../../shared/api/server.ts';
import type { Velocities } from '../../../shared/api/views.ts';
import { newPose, type Pose, poseToLocal } from '../../../shared/math/pose.ts';
import { clampLength, newVec3, turnBetween } from '../../../shared/math/vectors.ts';
import { MAX_SPEED } from '../../../shared/math/velocity.ts';
import { bodyOf, hasParent, mountPose } from '../../../shared/scene/mounts.ts';
import { ObjectView } from '../../../shared/scene/object-view.ts';
import { playerNumber } from '../../../shared/scene/scene.ts';
import { isTaken, socketMount } from '../../../shared/scene/sockets.ts';
import { fixedAt, isHeld, type Mount } from '../../../shared/scene/state.ts';
import { INSIDE } from '../../../shared/scene/view.ts';
import type { Kind, KindSettings } from '../../../shared/world/compiled.ts';
import * as field from '../../../shared/world/fields.ts';
import { matchesTags } from '../../../shared/world/tags.ts';
import type { Room } from '../core.ts';
import { patchData } from '../rules/data.ts';
import { keepObject } from '../state/keeping.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';

/** In metres and in radians. */
const ROUNDING = 2e-5;

/** Each method checks its arguments before it changes anything. */
export class ServerObjectView extends ObjectView<LiveObject> {
  readonly #room: Room;
  readonly #object: LiveObject;

  constructor(room: Room, object: LiveObject) {
    super(room.scene, object);
    this.#room = room;
    this.#object = object;
  }

  get destroyed(): boolean {
    return this[INSIDE]().object.destroyed;
  }

  get velocity(): ServerObject['velocity'] {
    const { linear, angular } = this[INSIDE]().object;
    return { linear, angular };
  }

  get attached(): ServerObject[] {
    return [...this[INSIDE]().object.children].map((child) => child.view);
  }

  setData(patch: unknown, options?: DataOptions): void {
    if (this.destroyed) return;
    if (patchData(this.#room, this.#object, this.#object.start.data, patch, options))
      this.#room.saver.object(this.#object);
  }

  move(to: MoveOptions & { readonly scale?: number }): void {
    const room = this.#room;
    const object = this.#object;
    const pose = poseFrom(object, to);
    const scale = field.scale(to.scale ?? object.scale, 'scale');
    const rests =
      !isHeld(object) && !hasParent(object.mount) && !room.awake.has(object) && !room.changes.isMoving(object);
    if (this.destroyed || (rests && scale === object.scale && object.travel === 0 && isSamePose(object, pose))) return;
    keepObject(room, object);
    room.ledger.release(object, 'Cancelled');
    room.mounts.detach(object);
    object.scale = scale;
    if (object.kind.guide) {
      room.mounts.set(object, fixedAt(pose));
      room.changes.object(object, 'mount');
    }
    room.motion.put(object, object.kind.guide ? room.motion.mountedPose(object) : pose);
    room.history.renew(object);
    room.simulation.loosen(object);
    room.saver.object(object);
  }

  push(velocity: Velocities): void {
    const object = this.#object;
    const added = field.velocity(velocity, 'push');
    settingsOf(object, 'body', 'push');
    if (this.destroyed || isHeld(object)) return;
    keepObject(this.#room, object);
    this.#room.mounts.detach(object);
    for (const part of ['linear', 'angular'] as const) {
      vec3.add(object[part], object[part], added[part]);
      clampLength(object[part], MAX_SPEED);
    }
    this.#room.simulation.loosen(object);
  }

  attach(parent: string, socket?: string): boolean {
    const mount = this.destroyed ? null : this.#mountOn(field.text(parent, 'attach parent'), socket);
    if (!mount) return false;
    this.#room.ledger.release(this.#object, 'Cancelled');
    this.#room.mounts.attach(this.#object, mount);
    return true;
  }

  detach(): void {
    if (this.destroyed || !hasParent(this.#object.mount)) return;
    this.#room.ledger.release(this.#object, 'Cancelled');
    this.#room.mounts.detach(this.#object);
  }

  link(id: string): boolean {
    const parent = this.#room.scene.byId.get(field.text(id, 'link parent'));
    return !this.destroyed && parent !== undefined && this.#room.ledger.link(this.#object, parent);
  }

  unlink(): void {
    this.#room.ledger.unlink(this.#object);
  }

  cancel(reason?: CancelReason): void {
    this.#room.ledger.end(this.#object, cancelledAs(reason));
  }

  destroy(): void {
    this.#room.lifetime.destroy(this.#object, 'rules');
  }

  #mountOn(id: string, socketName: string | undefined): Mount | null {
    const { scene, players, world } = this.#room;
    const object = this.#object;
    const parent = scene.byId.get(id);
    const player = players.get(playerNumber(id));
    if (parent ? scene.isWithin(parent, object) : !player || object.kind.guide) return null;
    // What goes with them has been packed, and their holsters are kept free in case it comes back.
    if (player && this.#room.leaving.has(player.number)) return null;
    const ids = { object: parent?.index ?? null, player: player?.number ?? null };
    if (socketName === undefined) {
      const offset = newPose(object);
      if (object.kind.guide && object.mount) mountPose(offset, scene, object.mount, undefined);
      poseToLocal(offset, parent ?? bodyOf(player as LivePlayer), offset, parent?.scale);
      return { ...ids, socket: null, offset };
    }
    const sockets = parent?.kind.sockets ?? world.holsters;
    const socket = field.pick(sockets, socketName, 'socket');
    const seat = socketMount(ids.object, ids.player, sockets, sockets.indexOf(socket));
    return matchesTags(object.kind, socket.accepts) && !isTaken(scene, seat) ? seat : null;
  }
}

/** The settings that a method needs an object's kind to have. Throws if it lacks them. */
export function settingsOf<Key extends keyof KindSettings>(
  { id, kind }: LiveObject,
  key: Key,
  method: string,
): NonNullable<Kind[Key]> {
  const settings = kind[key];
  if (!settings) throw new TypeError(`${method}: ${id} is a ${kind.name}, which has no \`${key}\``);
  return settings;
}

/** To within what a pose at rest has been rounded by. */
export function isSamePose(a: Pose, b: Pose): boolean {
  return (
    vec3.distance(a.position, b.position) < ROUNDING &&
    vec3.length(turnBetween(newVec3(), a.rotation, b.rotation)) < ROUNDING
  );
}

/** Checks the pose that a rule gives. Parts that it leaves out are the object's own. */
export function poseFrom(object: Pose, { position = object.position, rotation = object.rotation }: MoveOptions): Pose {
  return { position: field.vector(position, 'position'), rotation: field.rotation(rotation, 'rotation') };
}
