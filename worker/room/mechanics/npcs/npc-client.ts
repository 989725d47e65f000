import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Answer, Refusal } from '../../../../shared/api/reasons.ts';
import type { PoseInput, Poses } from '../../../../shared/api/views.ts';
import { aimToOffset, offsetToAim } from '../../../../shared/math/aim.ts';
import { headingOf, headingToRotation } from '../../../../shared/math/heading.ts';
import {
  carryPoint,
  copyPose,
  inFrame,
  type MutablePose,
  newPose,
  type Pose,
  poseToRoom,
  type Ray,
} from '../../../../shared/math/pose.ts';
import * as quat from '../../../../shared/math/quat.ts';
import { newQuat, newVec3, type ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import type { KeptHand } from '../../../../shared/mechanics/npcs/schema.ts';
import { firstSolid, newBlock } from '../../../../shared/scene/sight.ts';
import { wireTime } from '../../../../shared/wire/downstream.ts';
import { AIMS, HEAD, hasSlot, newPacket, type Packet } from '../../../../shared/wire/packets.ts';
import type { Request } from '../../../../shared/wire/upstream.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { Parts } from '../../core.ts';
import { takePacket } from '../../poses/packets.ts';
import { handleRequest, type RequestParts } from '../../requests.ts';
import type { LivePlayer } from '../../state/live-player.ts';

export type NpcParts = RequestParts & Parts<'players' | 'tickMs' | 'beforeChange'>;

/** An NPC lowers its eyes by no more than this, and far enough to leave its arm this much to spare. */
const MAX_STOOP = 1.1;
const SPARE = 0.01;
/** A head that the rules give this near to the height that it has stooped to is only being turned or carried. */
const SAME_HEIGHT = 0.02;

const wall = newBlock();

/** Stands in for a client: it writes the packets and requests that one would, and hands them to the same pipeline. */
export class NpcClient {
  readonly #room: NpcParts;
  readonly #player: LivePlayer;
  readonly #onPosed: () => void;
  readonly #packet = newPacket();
  /** The poses that were last taken, unless the eyes were still on their way to them. */
  #taken = '';
  /** The rules have given it poses, and not only a place. */
  isPosed = false;

  constructor(room: NpcParts, player: LivePlayer, onPosed: () => void) {
    this.#onPosed = onPosed;
    this.#room = room;
    this.#player = player;
  }

  /** It sees the room as it is. */
  get seenMs(): number {
    return wireTime(this.#room.tickMs);
  }

  setPose(poses: Poses): void {
    const room = this.#room;
    const player = this.#player;
    const names = [...room.world.sources, 'head'];
    const given = Object.entries(poses).filter(([, pose]) => pose !== undefined);
    const checked = given.map(([name, pose]) => {
      const index = names.indexOf(field.oneOf(...names)(name, 'setPose'));
      return { slot: name === 'head' ? HEAD : index, pose: pose && checkPose(pose, `setPose.${name}`) };
    });
    if (player.gone) return;
    this.isPosed = true;
    const packet = this.#nextPacket();
    for (const { slot, pose } of checked) {
      put(packet, slot, pose);
      if (slot !== HEAD) put(packet, AIMS + slot, pose?.aim && aimToOffset(newPose(), pose, pose.aim));
    }
    const uprightY = this.#bend(checked.map(({ slot }) => slot));
    // Rules that set the same poses on every tick must not keep the room awake.
    const taken = JSON.stringify([packet.epoch, packet.tracked, packet.poses]);
    if (taken === this.#taken) return;
    const eyes = newVec3(player.head.position);
    takePacket(room, player, packet);
    this.setStoop(uprightY === null ? 0 : uprightY - player.head.position[1]);
    this.#onPosed();
    // A walk that is led from `onTick` would otherwise stop in mid-stride. Poses that are being loaded are no walk.
    const moved = player.activeMs === room.nowMs && room.saver.started;
    if (moved && [...room.players.values()].some(({ connection }) => connection)) room.stayAwake();
    const arrived = vec3.exactEquals(player.head.position, (packet.poses[HEAD] as MutablePose).position);
    this.#taken = arrived || vec3.exactEquals(eyes, player.head.position) ? taken : '';
  }

  /** Each tracked source in the frame of the body, by name. Undefined if there is none. */
  get hands(): Record<string, KeptHand> | undefined {
    const { sources } = this.#player;
    const names = this.#room.world.sources;
    const entries = sources
      .filter(({ present }) => present)
      .map((source) => [
        names[source.index],
        { ...inFrame(newPose(), this.#body, source), ...(source.aim && { aim: source.aim }) },
      ]);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  /** Puts the sources where `hands` had them. Any that this world lacks is left out. */
  restoreHands(hands: Readonly<Record<string, KeptHand>>): void {
    const poses: Record<string, PoseInput> = {};
    for (const name of this.#room.world.sources.filter((known) => Object.hasOwn(hands, known))) {
      const pose = newPose();
      const hand = hands[name] as KeptHand;
      poseToRoom(pose, this.#body, hand);
      poses[name] = { ...pose, aim: hand.aim && offsetToAim(pose, hand.aim) };
    }
    this.setPose(poses);
  }

  /** Moves and turns the whole body, which stands up if it had stooped. A hand that would be in a wall is drawn in, until it has room again. */
  stride(eyes: ReadonlyVec3, turn: number): void {
    const room = this.#room;
    const player = this.#player;
    const packet = this.#nextPacket(false);
    const head = packet.poses[HEAD] as MutablePose;
    const from = newVec3(head.position);
    // A deck may have turned the body since the packet was written.
    const rotation = headingToRotation(newQuat(), player.heading + turn - headingOf(head.rotation));
    for (let slot = 0; slot <= HEAD; slot++) {
      if (!hasSlot(packet.tracked, slot)) continue;
      const pose = packet.poses[slot] as MutablePose;
      carryPoint(pose.position, from, eyes, rotation);
      quat.normalize(pose.rotation, quat.multiply(pose.rotation, rotation, pose.rotation));
    }
    this.#taken = '';
    takePacket(room, player, packet);
    this.setStoop(0);
    const blocked = player.sources.filter(
      ({ index, valid, enabled }) => enabled && !valid && hasSlot(packet.tracked, index),
    );
    if (blocked.length === 0) return;
    const wanted = blocked.map(({ index }) => newPose(packet.poses[index]));
    for (const { index, held } of blocked) {
      const { position } = packet.poses[index] as MutablePose;
      const isWalled = firstSolid(room.scene, player.head.position, position, held, null, wall);
      vec3.lerp(position, player.head.position, isWalled ? wall.point : position, 0.9);
    }
    packet.gapMs = 0;
    takePacket(room, player, packet);
    for (const [i, { index }] of blocked.entries()) copyPose(packet.poses[index] as MutablePose, wanted[i] as Pose);
  }

  refuse(reason: Refusal): Answer<never> {
    return { ok: false, reason: this.#player.gone ? 'Disconnected' : reason };
  }

  ask<Target>(request: Request, target: () => Target): Answer<Target> {
    const player = this.#player;
    this.#room.beforeChange();
    if (player.gone) return { ok: false, reason: 'Disconnected' };
    const { lastNumber } = ('source' in request && player.sources[request.source]) || player;
    const refused = handleRequest(this.#room, player, lastNumber + 1, request, this.#nextPacket());
    return refused ? { ok: false, ...refused } : { ok: true, target: target() };
  }

  /** Lowers the packet's head as far as its hands need. Returns the eyes' upright height, or null if no stoop is involved. */
  #bend(given: readonly number[]): number | null {
    const { head, sources, stoop } = this.#player;
    const { poses, tracked } = this.#packet;
    const eyes = (poses[HEAD] as MutablePose).position;
    const isStooped = stoop > 0 && (!given.includes(HEAD) || Math.abs(eyes[1] - head.position[1]) < SAME_HEIGHT);
    const uprightY = isStooped ? head.position[1] + stoop : eyes[1];
    eyes[1] = uprightY;
    for (const { index, enabled, limits } of sources) {
      // It does not bend for a hand that its head is only leaving behind.
      if (!enabled || !hasSlot(tracked, index) || !(isStooped || given.includes(index))) continue;
      const hand = (poses[index] as Pose).position;
      if (vec3.distance(eyes, hand) <= limits.maxOriginDistance) continue;
      // NaN if the hand is too far to the side.
      const y =
        hand[1] +
        Math.sqrt((limits.maxOriginDistance - SPARE) ** 2 - (hand[0] - eyes[0]) ** 2 - (hand[2] - eyes[2]) ** 2);
      if (y < eyes[1] && y >= uprightY - MAX_STOOP) eyes[1] = y;
    }
    return isStooped || eyes[1] < uprightY ? uprightY : null;
  }

  /** It is stored along with the eyes, so that a restart leaves nobody bent for good. */
  setStoop(depth: number): void {
    const player = this.#player;
    const stoop = depth > 1e-6 ? depth : 0;
    if (Math.abs(stoop - player.stoop) < 1e-6) return;
    this.#room.undo.keep(player);
    player.stoop = stoop;
    this.#room.saver.playerSoon(player);
  }

  get #body(): Pose {
    const { head, heading } = this.#player;
    return { position: head.position, rotation: headingToRotation(newQuat(), heading) };
  }

  #nextPacket(followsDeck = true): Packet {
    const player = this.#player;
    const packet = this.#packet;
    this.#room.undo.onFailure(() => {
      packet.active = 0;
      this.#taken = '';
    });
    // After a teleport, on a deck, or in a room that has just woken, the standing poses are the ones that the room has.
    if (packet.active === 0 || packet.epoch !== player.epoch || (followsDeck && player.frame)) {
      packet.tracked = 1 << HEAD;
      copyPose(packet.poses[HEAD] as MutablePose, player.head);
      for (const source of player.sources) {
        if (!source.present) continue;
        put(packet, source.index, source);
        put(packet, AIMS + source.index, source.aim);
      }
    }
    packet.active = (1 << player.sources.length) - 1;
    packet.epoch = player.epoch;
    packet.gapMs = this.#room.nowMs - player.stamps.nowMs;
    return packet;
  }
}

function put(packet: Packet, slot: number, pose: Pose | null | undefined): void {
  packet.tracked = pose ? packet.tracked | (1 << slot) : packet.tracked & ~(1 << slot);
  if (pose) copyPose(packet.poses[slot] as MutablePose, pose);
}

function checkPose({ position, rotation, aim }: PoseInput, path: string): MutablePose & { aim: Ray | null } {
  return {
    position: field.vector(position, `${path}.position`),
    rotation: field.rotation(rotation, `${path}.rotation`),
    aim: aim
      ? {
          origin: field.vector(aim.origin, `${path}.aim.origin`),
          direction: field.direction(aim.direction, `${path}.aim.direction`),
        }
      : null,
  };
}
