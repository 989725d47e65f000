import { vec3 } from 'gl-matrix';
import { type CancelReason, cancelledAs } from '../../../shared/api/reasons.ts';
import type { DataOptions, MoveOptions, ServerObject } from '../../../shared/api/server.ts';
import type { Velocities } from '../../../shared/api/views.ts';
import { socketMount } from '../../../shared/mechanics/grab/sockets.ts';
import { halt } from '../../../shared/mechanics/grab/throws.ts';
import { newPose, type Pose, poseToLocal } from '../../../shared/math/pose.ts';
import { clampLength } from '../../../shared/math/vectors.ts';
import { bodyOf, hasParent, mountPose } from '../../../shared/scene/mounts.ts';
import { ObjectView } from '../../../shared/scene/object-view.ts';
import { playerNumber } from '../../../shared/scene/scene.ts';
import { fixedAt, isHeld, type Mount } from '../../../shared/scene/state.ts';
import { INSIDE } from '../../../shared/scene/view.ts';
import * as field from '../../../shared/world/fields.ts';
import { matchesTags } from '../../../shared/world/tags.ts';
import { damage, destroy } from '../objects/lifetime.ts';
import { attach, detach, setMount } from '../objects/mounting.ts';
import { announcePose, followParent, moveObject } from '../objects/placing.ts';
import type { LiveObject, Room } from '../state.ts';
import { setState } from '../objects/states.ts';
import { patchData } from './data.ts';

/** The engine's own limit. */
const MAX_SPEED = 100;

/** Each method checks its arguments before it changes anything. */
export class ServerObjectView extends ObjectView<LiveObject> implements ServerObject {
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
    const { send, save } = patchData(this.#room, this.#object, patch, options);
    if (send) this.#room.changes.object(this.#object, 'data');
    if (save) this.#room.saver.object(this.#object);
  }

  setGrabbable(grabbable: boolean): void {
    const object = this.#object;
    this.#needs('grab', 'setGrabbable');
    if (field.flag(grabbable, 'grabbable') === object.grabbable || this.destroyed) return;
    object.grabbable = grabbable;
    if (!grabbable) this.#room.grips.dropAll(object, 'Cancelled');
    this.#flagsChanged();
  }

  setState(state: string): void {
    setState(this.#room, this.#object, field.oneOf(...this.#needs('use', 'setState').states)(state, 'state'));
  }

  setUsable(usable: boolean): void {
    this.#needs('use', 'setUsable');
    this.#setFlag('usable', field.flag(usable, 'usable'));
  }

  setTargetable(targetable: boolean): void {
    this.#needs('target', 'setTargetable');
    this.#setFlag('targetable', field.flag(targetable, 'targetable'));
  }

  setOwner(id: string | null): void {
    const { use, claim } = this.#object;
    if (id !== null && !this.#room.players.has(playerNumber(id)))
      field.expected('setOwner', 'a player in the room, or null', id);
    if (use?.owns && playerNumber(id) !== use.player)
      this.#room.ledger.setUse(this.#object, { ...use, owns: false }, claim);
    this.#setFlag('owner', id === null ? null : playerNumber(id));
  }

  setGripPointEnabled(name: string, enabled: boolean): void {
    const room = this.#room;
    const object = this.#object;
    const { points } = this.#needs('grab', 'setGripPointEnabled');
    const point = points.indexOf(field.pick(points, name, 'grip point'));
    const closed = field.flag(enabled, 'enabled')
      ? object.closedPoints & ~(1 << point)
      : object.closedPoints | (1 << point);
    if (closed === object.closedPoints || this.destroyed) return;
    object.closedPoints = closed;
    const owner = object.claim && room.ledger.owner(object.claim);
    for (const grip of object.claim?.grips ?? []) {
      const source = owner?.sources[grip.source];
      if (owner && source && !enabled && grip.point === point) room.grips.letGo(owner, source, 'Cancelled');
    }
    this.#flagsChanged();
  }

  setTravel(travel: number, durationMs = 0): void {
    const object = this.#object;
    this.#needs('handle', 'setTravel');
    const distance = Math.abs(field.finite(travel, 'travel') - object.travel);
    const speed = field.nonNegative(durationMs, 'durationMs') > 0 ? distance / durationMs : Infinity;
    if (this.destroyed) return;
    this.#room.grips.dropAll(object, 'Cancelled');
    this.#room.mechanisms.send(object, travel, speed);
    object.displaced = true;
    this.#room.saver.object(object);
  }

  move(to: MoveOptions & { readonly scale?: number }): void {
    const room = this.#room;
    const object = this.#object;
    const pose = this.#poseFrom(to);
    const scale = field.scale(to.scale ?? object.scale, 'scale');
    if (this.destroyed) return;
    room.grips.dropAll(object, 'Cancelled');
    detach(room, object);
    object.scale = scale;
    if (object.kind.handle) {
      setMount(room, object, fixedAt(pose));
      room.changes.object(object, 'mount');
      followParent(room, object, true);
    } else {
      moveObject(room, object, pose, true);
    }
    halt(object);
    announcePose(room, object, true);
    room.simulation.loosen(object);
    room.saver.object(object);
  }

  steer(to: MoveOptions): void {
    const object = this.#object;
    const pose = this.#poseFrom(to);
    if (object.kind.body || object.kind.handle)
      throw new TypeError(`steer: ${this.id} has a body or is a handle; use push or setTravel`);
    if (!this.destroyed && !isHeld(object) && !hasParent(object.mount)) this.#room.steering.steer(object, pose);
  }

  push(velocity: Velocities): void {
    const object = this.#object;
    const added = field.velocity(velocity, 'push');
    this.#needs('body', 'push');
    if (this.destroyed || isHeld(object)) return;
    detach(this.#room, object);
    for (const part of ['linear', 'angular'] as const) {
      vec3.add(object[part], object[part], added[part]);
      clampLength(object[part], MAX_SPEED);
    }
    this.#room.simulation.loosen(object);
  }

  attach(parent: string, socket?: string): boolean {
    const mount = this.destroyed ? null : this.#mountOn(parent, socket);
    if (!mount) return false;
    this.#room.grips.dropAll(this.#object, 'Cancelled');
    attach(this.#room, this.#object, mount);
    return true;
  }

  detach(): void {
    if (this.destroyed || !hasParent(this.#object.mount)) return;
    this.#room.grips.dropAll(this.#object, 'Cancelled');
    detach(this.#room, this.#object);
  }

  link(id: string): boolean {
    const parent = this.#room.scene.byId.get(id);
    return !this.destroyed && parent !== undefined && this.#room.ledger.link(this.#object, parent);
  }

  unlink(): void {
    this.#room.ledger.unlink(this.#object);
  }

  cancel(reason?: CancelReason): void {
    this.#room.ledger.end(this.#object, cancelledAs(reason));
  }

  damage(amount: number): void {
    this.#needs('damage', 'damage');
    damage(this.#room, this.#object, field.finite(amount, 'amount'));
  }

  destroy(): void {
    destroy(this.#room, this.#object, 'rules');
  }

  #needs<Part extends 'grab' | 'handle' | 'body' | 'damage' | 'use' | 'target'>(
    part: Part,
    method: string,
  ): NonNullable<LiveObject['kind'][Part]> {
    const settings = this.#object.kind[part];
    if (!settings) throw new TypeError(`${method}: ${this.id} is a ${this.kind}, which has no \`${part}\``);
    return settings;
  }

  #poseFrom({ position = this.position, rotation = this.rotation }: MoveOptions): Pose {
    return { position: field.vector(position, 'position'), rotation: field.rotation(rotation, 'rotation') };
  }

  #mountOn(id: string, socketName: string | undefined): Mount | null {
    const { scene, players, world } = this.#room;
    const object = this.#object;
    const parent = scene.byId.get(id);
    const player = players.get(playerNumber(id));
    if (parent ? scene.isWithin(parent, object) : !player || object.kind.handle) return null;
    const ids = { object: parent?.index ?? null, player: player?.number ?? null };
    if (socketName === undefined) {
      const offset = newPose(object);
      if (object.kind.handle && object.mount) mountPose(offset, scene, object.mount, undefined);
      poseToLocal(offset, parent ?? bodyOf(player?.head as Pose), offset, parent?.scale);
      return { ...ids, socket: null, offset };
    }
    const sockets = parent?.kind.sockets ?? world.holsters;
    const socket = field.pick(sockets, socketName, 'socket');
    const seat = socketMount(ids.object, ids.player, sockets, sockets.indexOf(socket));
    return matchesTags(object.kind, socket.accepts) && !scene.isTaken(seat) ? seat : null;
  }

  #setFlag<Flag extends 'usable' | 'targetable' | 'owner'>(flag: Flag, value: LiveObject[Flag]): void {
    if (this.destroyed || this.#object[flag] === value) return;
    this.#object[flag] = value;
    this.#flagsChanged();
  }

  #flagsChanged(): void {
    this.#room.changes.object(this.#object, 'flags');
    this.#room.saver.object(this.#object);
  }
}
