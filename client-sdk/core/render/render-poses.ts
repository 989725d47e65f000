import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingOfFrame, wrapAngle } from '../../../shared/math/heading.ts';
import { newSample } from '../../../shared/math/history.ts';
import { copyPose, type MutablePose, newPlacement, newPose, poseToRoom } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { turnBetween } from '../../../shared/math/vectors.ts';
import { noVelocity, type Velocity } from '../../../shared/math/velocity.ts';
import { followMount, hasParent } from '../../../shared/scene/mounts.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import { HEAD, hasSlot } from '../../../shared/wire/packets.ts';
import type { PoseDriver } from '../mechanic.ts';
import { type Attachment, type ClientState, findPlayer, type ShownObject } from '../state.ts';
import { coreDrivers, MOUNT_DRIVER } from './drivers.ts';
import { type Drawn, Easing } from './easing.ts';

/** What last drove an object's pose, by driver, and the easing away from what did before. */
interface Animation {
  readonly causes: unknown[];
  frame: number;
  readonly easing: Easing;
  /** Where it was drawn this long ago. 0 if it has not come from there by moving. */
  readonly before: MutablePose;
  beforeMs: number;
}

/**
 * The playout delay allows for the latest sample of the last two seconds, so the next one has usually come long before it
 * is needed. Hands use up that slack, to just under half a tick. Heads do not, because shots are judged where they are drawn.
 */
export const HAND_LEAD_MS = 16;

const was: Drawn = { ...newPlacement(), travel: 0 };
const is: Drawn = { ...newPlacement(), travel: 0 };
const sample = newSample();
const causes: unknown[] = [];

/**
 * Works out the poses to draw: the room's own account, with the pose drivers laid over it. The loops copy poses part by
 * part, because `copyPose` meets so many shapes of object that the engine cannot optimise it.
 */
export class RenderPoses {
  readonly #client: ClientState;
  /** Only these cost anything in a frame. */
  readonly #animated = new Map<ShownObject, Animation>();
  #allDrivers: readonly PoseDriver[] | null = null;
  #frame = 0;
  #frameMs = 0;
  #drawnMs = Number.NaN;

  constructor(client: ClientState) {
    this.#client = client;
  }

  animate(object: ShownObject): void {
    if (this.#animated.has(object)) return;
    // An object that starts out mounted is not eased into its place.
    const { mount } = object.attachments[0] as Attachment;
    const first = this.#drivers.map((_, i) => (i === MOUNT_DRIVER && hasParent(mount) ? mount : null));
    this.#animated.set(object, { causes: first, frame: -1, easing: new Easing(), before: newPose(), beforeMs: 0 });
  }

  forget(object: ShownObject): void {
    this.#animated.delete(object);
  }

  /** How it has moved since the last frame, unless its driver knows better. */
  velocityOf(object: ShownObject): Velocity {
    const velocity = noVelocity();
    const { linear, angular } = velocity;
    const { before, beforeMs = 0 } = this.#animated.get(object) ?? {};
    if (object.drawnAs) {
      vec3.copy(linear, object.drawnAs.velocity.linear);
      vec3.copy(angular, object.drawnAs.velocity.angular);
    } else if (before && beforeMs > 0) {
      vec3.scale(linear, vec3.subtract(linear, object.position, before.position), 1000 / beforeMs);
      vec3.scale(angular, turnBetween(angular, before.rotation, object.rotation), 1000 / beforeMs);
    }
    return velocity;
  }

  update(): void {
    const client = this.#client;
    const { nowMs, playout } = client;
    this.#frame++;
    this.#frameMs = Math.max(0, nowMs - this.#drawnMs || 0);
    this.#drawnMs = nowMs;
    playout.advance(nowMs, this.#frameMs);
    client.riding?.beforeDraw(this.#drawn, this.#frameMs);
    this.#drawPlayers();
    for (const object of this.#animated.keys()) this.#draw(object);
  }

  /** Draws an object again without moving time on. With `snap`, nothing is eased. */
  redraw(object: ShownObject, snap: boolean): void {
    this.#frame++;
    this.#frameMs = 0;
    this.animate(object);
    this.#draw(object, snap);
  }

  /** After a snapshot, so that the poses are right before the first frame. */
  redrawAll(): void {
    this.#frame++;
    this.#frameMs = 0;
    this.#drawPlayers(true);
    for (const object of this.#animated.keys()) this.#draw(object, true);
  }

  readonly #drawn = (object: ShownObject): ShownObject => {
    this.#draw(object);
    return object;
  };

  #drawPlayers(snap = false): void {
    const { players, me, nowMs, scene } = this.#client;
    for (const player of players) {
      const isOwn = player.number === me.number;
      const { jumps, playout } = player;
      const { frame } = isOwn ? me : player;
      const under = scene.get(frame?.index);
      playout.advance(nowMs, this.#frameMs);
      jumps.draw(playout.timeMs, this.#frame);
      if (under) {
        this.#draw(under, snap);
        jumps.frame = Math.max(jumps.frame, under.jumps.frame);
      }
      if (isOwn) continue;
      if (frame && under) copyPose(frame, under);
      for (let slot = 0; slot <= HEAD; slot++) {
        const history = player.histories[slot];
        if (!hasSlot(player.tracked, slot) || !history || history.isEmpty) continue;
        if (slot === HEAD) history.read(sample, playout);
        else history.readAhead(sample, playout, HAND_LEAD_MS);
        if (frame) poseToRoom(sample, frame, sample);
        const pose = player.poses[slot] as MutablePose;
        vec3.copy(pose.position, sample.position);
        quat.copy(pose.rotation, sample.rotation);
        if (slot === HEAD) player.heading = wrapAngle(sample.value + headingOfFrame(frame));
      }
    }
  }

  /** The mechanics are made after the core, so their drivers are collected on first use. */
  get #drivers(): readonly PoseDriver[] {
    const client = this.#client;
    this.#allDrivers ??= [...coreDrivers(client), ...client.mechanics.flatMap(({ poseDriver }) => poseDriver ?? [])];
    return this.#allDrivers;
  }

  #draw(object: ShownObject, snap = false): void {
    const animation = this.#animated.get(object);
    if (!animation || animation.frame === this.#frame) return;
    const lastFrame = animation.frame < 0 ? this.#frame - 1 : animation.frame;
    animation.frame = this.#frame;
    const { scene, playout, moving } = this.#client;
    const { attachments, jumps } = object;
    while (attachments[1] && attachments[1].fromMs <= playout.timeMs) attachments.shift();
    const attachment = object.predicted ? object : (attachments[0] as Attachment);
    const { mount } = attachment;
    if (object.riding && object.riding.untilMs <= playout.timeMs) object.riding = null;
    const parent = scene.get(mount?.object ?? object.riding?.carrier);
    if (parent) this.#draw(parent, snap);

    const drivers = this.#drivers;
    const { causes: previous, easing } = animation;
    let changed = false;
    let driven = isHeld(attachment);
    for (let i = 0; i < drivers.length; i++) {
      const driver = drivers[i] as PoseDriver;
      const cause = driver.causeOf(object, attachment);
      if (cause !== null) driver.advance?.(object, cause, previous[i], this.#frameMs);
      causes[i] = cause;
      changed ||= cause !== previous[i];
      driven ||= cause !== null;
    }
    const player = findPlayer(this.#client, attachment.claim?.player ?? mount?.player);
    // A driver may give way a little before the room's picture shows the jump that ended its cause.
    if ((changed && jumps.isWaiting) || Math.max(parent?.jumps.frame ?? 0, player?.jumps.frame ?? 0) > lastFrame)
      jumps.frame = this.#frame;
    if (jumps.isWaiting) jumps.draw(Math.min(playout.timeMs, object.drawnAs?.timeMs ?? Infinity), this.#frame);
    const jumped = snap || jumps.frame === this.#frame;
    if (changed && !jumped) this.#evaluate(was, object, previous);
    this.#evaluate(is, object, causes);
    if (jumped) easing.clear();
    else if (changed) easing.add(was, is);
    for (let i = 0; i < drivers.length; i++) previous[i] = causes[i];
    if (easing.active) easing.apply(is, this.#frameMs);

    if (this.#frameMs > 0) {
      vec3.copy(animation.before.position, object.position);
      quat.copy(animation.before.rotation, object.rotation);
      animation.beforeMs = this.#frameMs;
    }
    if (jumped) animation.beforeMs = 0;
    vec3.copy(object.position, is.position);
    quat.copy(object.rotation, is.rotation);
    object.scale = is.scale;
    object.travel = is.travel;
    if (object.kind.guide && mount) followMount(object, scene, mount, undefined);
    else scene.moved(object);
    const streams = object.history?.goesPast(playout) || moving.has(object);
    if (!streams && !driven && !easing.active && attachments.length === 1) {
      this.#animated.delete(object);
      object.history = null;
    }
  }

  /** Where these causes put the object on this frame. */
  #evaluate(out: Drawn, object: ShownObject, given: readonly unknown[]): void {
    const { kind, rest, history } = object;
    history?.read(sample, this.#client.playout);
    const { position, rotation } = history && !kind.guide ? sample : rest;
    vec3.copy(out.position, position);
    quat.copy(out.rotation, rotation);
    out.scale = rest.scale;
    out.travel = history && kind.guide ? sample.value : rest.travel;
    const drivers = this.#drivers;
    for (let i = 0; i < drivers.length; i++) if (given[i] !== null) drivers[i]?.place(out, object, given[i]);
  }
}
